/* Program 6
   Plays tic tac toe with 2 players */

#include <stdio.h>

char board [3][3];
int i, j;

void initBoard (void)
  {
  for (i = 0; i <= 2; i++)
    for (j = 0; j <= 2; j++)
      board [i][j] = (i * 3) + (j + 1);
  }

void printBoard (void)
  {
  for (i = 0; i <= 2; i++)
    {
    for (j = 0; j <= 2; j++)
      if (board [i][j] > 9)
        printf ("%3c", board [i][j]);
      else
        printf ("%3d", (int) board [i][j]);
    printf ("\n");
    }
  }

void markBoard (int playerNum)
  {
  int num;
  printf ("it's player #%d's turn. please enter spot: ", playerNum);
  scanf ("%d", &num);
  i = (num - 1) / 3;
  j = num - 1 - 3 * i;
  if (playerNum == 1) board [i][j] = 'X';
  else board [i][j] = 'O';
  }

int check (char c)
  {
  for (i = 0; i <= 2; i++)
    if ((board [i][0] == board [i][1] == board [i][2] == c) ||
        (board [0][i] == board [1][i] == board [2][i] == c))
      return (1);
  if ((board [0][0] == board [1][1] == board [2][2] == c) ||
      (board [0][2] == board [1][1] == board [2][0] == c))
    return (1);
  return (0);
  }

int winnerFound (void)
  {
  if (check ('X')) return (1);
  else if (check ('O')) return (2);
  else return (0);
  }

int main (void)
  {
  int go, answer = 0;
  initBoard ();
  printBoard ();
  for (go = 0; go < 9 && answer == 0; go++)
    {
    if (go % 2 == 0) markBoard (1);
    else markBoard (2);
    printBoard ();
    answer = winnerFound ();
    }
  if (answer != 0) printf ("player %d wins!!!\n", answer);
  return (0);
  }
