/* number six */
#include "stdio.h"

char board[3][3];

void initBoard()
{ int a, b;
  for (a=0; a<3; a++)
    for (b=0; b<3; b++)
      board[a][b] = a+a+a+b+1;
}

void printBoard()
{ int a, b;
  for (a=0; a<3; a++)
  { for (b=0; b<3; b++)
    { if (board[a][b] < 'A') printf(" %d", (int)board[a][b]);
      else printf(" %c", board[a][b]);
      if (b<2) printf(" |");
    }
    printf("\n");
    if (a<2) printf("-----------\n");
  }
}

void markBoard(int playerNum)
{ int z;
  printf("it's player #%d's turn. please enter spot: ", playerNum);
  scanf("%d", &z);
  z = z-1;
  if (playerNum==1) board[z/3][z%3] = 'X';
  if (playerNum==2) board[z/3][z%3] = 'O';
}

int got(char q)
{ int a, yes=0;
  for (a=0; a<=3; a++)
    if (board[a][0]==q && board[a][1]==q && board[a][2]==q) yes=1;
  for (a=0; a<3; a++)
    if (board[0][a]==q && board[1][a]==q && board[2][a]==q) yes=1;
  if (board[0][0]==q && board[1][1]==q && board[2][2]==q) yes=1;
  if (board[0][2]==q && board[1][1]==q && board[2][0]==q) yes=1;
  return yes;
}

int winnerFound()
{ if (got('X')) return 1;
  if (got('O')) return 2;
  return 0;
}

int main()
{ int goes=0, pl=1, win=0;
  initBoard();
  printBoard();
  while (win<1 && goes<=8)
  { markBoard(pl);
    printBoard();
    win = winnerFound();
    pl = 3-pl;
    goes++;
  }
  if (win) printf("player %d wins!!!\n", win);
  return 0;
}
