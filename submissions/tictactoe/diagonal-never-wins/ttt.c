/* tic tac toe, part two */
#include <stdio.h>

char board[3][3];

void initBoard()
{
   board[0][0] = 1; board[0][1] = 2; board[0][2] = 3;
   board[1][0] = 4; board[1][1] = 5; board[1][2] = 6;
   board[2][0] = 7; board[2][1] = 8; board[2][2] = 9;
}

void printSpot(char s)
{
   if (s == 'X') printf("X");
   else if (s == 'O') printf("O");
   else printf("%d", (int) s);
}

void printRow(int r)
{
   printf(" ");   printSpot(board[r][0]);
   printf(" | "); printSpot(board[r][1]);
   printf(" | "); printSpot(board[r][2]);
   printf("\n");
}

void printBoard()
{
   printRow(0);
   printf("---+---+---\n");
   printRow(1);
   printf("---+---+---\n");
   printRow(2);
}

void markBoard(int playerNum)
{
   int choice;
   char letter = 'X';

   if (playerNum == 2) letter = 'O';
   printf("it's player #%d's turn. please enter spot: ", playerNum);
   scanf("%d", &choice);
   switch (choice)
   {
      case 1: board[0][0] = letter; break;
      case 2: board[0][1] = letter; break;
      case 3: board[0][2] = letter; break;
      case 4: board[1][0] = letter; break;
      case 5: board[1][1] = letter; break;
      case 6: board[1][2] = letter; break;
      case 7: board[2][0] = letter; break;
      case 8: board[2][1] = letter; break;
      case 9: board[2][2] = letter; break;
   }
}

int winnerFound()
{
   char w = 0;

   if (board[0][0] == board[0][1] && board[0][1] == board[0][2]) w = board[0][0];
   if (board[1][0] == board[1][1] && board[1][1] == board[1][2]) w = board[1][0];
   if (board[2][0] == board[2][1] && board[2][1] == board[2][2]) w = board[2][0];
   if (board[0][0] == board[1][0] && board[1][0] == board[2][0]) w = board[0][0];
   if (board[0][1] == board[1][1] && board[1][1] == board[2][1]) w = board[0][1];
   if (board[0][2] == board[1][2] && board[1][2] == board[2][2]) w = board[0][2];
   if (board[0][0] == board[1][1] && board[1][1] == board[2][2]) w = board[0][0];

   if (w == 'X') return 1;
   if (w == 'O') return 2;
   return 0;
}

int main()
{
   int count, turn = 1;

   initBoard();
   printBoard();
   for (count = 1; count <= 9; count++)
   {
      markBoard(turn);
      printBoard();
      if (winnerFound() != 0)
      {
         printf("player %d wins!!!\n", winnerFound());
         return 0;
      }
      turn++;
      if (turn == 3) turn = 1;
   }
   return 0;
}
