/* Homework 6 - final version */
#include <stdio.h>

char board[3][3];

void initBoard(void) {
   int i;
   for (i = 0; i < 9; ++i)
      board[i / 3][i % 3] = i + 1;
}

void printBoard(void) {
   int i;
   for (i = 0; i < 9; ++i) {
      char here = board[i / 3][i % 3];
      if (here > 9) printf("%c ", here);
      else printf("%d ", (int)here);
      if (i % 3 == 2) printf("\n");
   }
}

void markBoard(int playerNum) {
   int spot;
   printf("it's player #%d's turn. please enter spot: ", playerNum);
   scanf("%d", &spot);
   if (playernum == 1)
      board[(spot - 1) / 3][(spot - 1) % 3] = 'X';
   else
      board[(spot - 1) / 3][(spot - 1) % 3] = 'O';
}

int winnerFound(void) {
   int i;
   for (i = 0; i < 3; ++i) {
      if (board[i][0] == board[i][1] && board[i][0] == board[i][2])
         return board[i][0] == 'X' ? 1 : 2;
      if (board[0][i] == board[1][i] && board[0][i] == board[2][i])
         return board[0][i] == 'X' ? 1 : 2;
   }
   for (i = 0; i < 3; i += 2)
      if (board[0][i] == board[1][1] && board[1][1] == board[2][2 - i])
         return board[1][1] == 'X' ? 1 : 2;
   return 0;
}

int main(void) {
   int i, best = 0;
   initBoard();
   printBoard();
   for (i = 2; i < 11 && !best; ++i) {
      markBoard(i % 2 + 1);
      printBoard();
      best = winnerFound();
   }
   if (best) printf("player %d wins!!!\n", best);
   return 0;
}
