/* a6.c */
#include <stdio.h>

char board[3][3];

void initBoard(void), printBoard(void), markBoard(int);
int winnerFound(void);

int main(void)
{
  int t = 9, p = 1, w;

  initBoard();
  printBoard();
  while (t--) {
    markBoard(p);
    printBoard();
    if ((w = winnerFound()) > 0) {
      printf("player %d wins!!!\n", w);
      break;
    }
    p = p == 1 ? 2 : 1;
  }
  return 0;
}

void initBoard(void)
{
  int s;
  for (s = 0; s != 9; s++) board[s / 3][s % 3] = s + 1;
}

void markBoard(int playerNum)
{
  int s;
  char m = playerNum == 1 ? 'X' : 'O';

  printf("it's player #%d's turn. please enter spot: ", playerNum);
  scanf("%d", &s);
  if (s <= 3)      board[0][s - 1] = m;
  else if (s <= 6) board[1][6 - s] = m;
  else             board[2][s - 7] = m;
}

void printBoard(void)
{
  int r, c;
  for (r = 0; r != 3; r++) {
    for (c = 0; c != 3; c++) {
      printf(board[r][c] > 9 ? " %c " : " %d ", board[r][c]);
      putchar(c == 2 ? '\n' : '|');
    }
    if (r != 2) puts("---|---|---");
  }
}

#define ALL(a, b, c) ((a) == m && (b) == m && (c) == m)

int winnerFound(void)
{
  int p, k;
  for (p = 1; p <= 2; p++) {
    char m = p == 1 ? 'X' : 'O';
    for (k = 0; k != 3; k++)
      if (ALL(board[k][0], board[k][1], board[k][2]) ||
          ALL(board[0][k], board[1][k], board[2][k])) return p;
    if (ALL(board[0][0], board[1][1], board[2][2]) ||
        ALL(board[0][2], board[1][1], board[2][0])) return p;
  }
  return 0;
}
