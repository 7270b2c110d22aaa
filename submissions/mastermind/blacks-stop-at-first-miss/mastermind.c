/*
  Matric Number: Sample 12
  Userid: sample12
  Lab: 4
  Lab Group Number: 1
  Lab TA's Name: Course staff
  Lab Session Date: 05 April 2006
  Lab Session Time: 1000 - 1145
  Title: Mastermind
  Purpose: Practice with arrays and random numbers.
*/

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

int blacks(int code[], int guess[])
{
  int n = 0;
  while (n < 4 && code[n] == guess[n])
    n++;
  return n;
}

int whites(int code[], int guess[])
{
  int spare[9] = {0};
  int i, n = 0;
  for (i = 0; i < 4; i++)
    if (code[i] != guess[i])
      spare[code[i]]++;
  for (i = 0; i < 4; i++)
    if (code[i] != guess[i] && spare[guess[i]] > 0) {
      spare[guess[i]]--;
      n++;
    }
  return n;
}

int main(void)
{
  int code[4], guess[4], entry, i;

  srand(time(NULL));
  for (i = 0; i < 4; i++)
    code[i] = rand() % 8 + 1;

  do {
    printf("Enter guess: ");
    scanf("%i", &entry);
    if (entry == 0) {
      printf("The answer is: %i%i%i%i\n", code[0], code[1], code[2], code[3]);
      exit(0);
    }
    for (i = 0; i < 4; i++) {
      guess[3 - i] = entry % 10;
      entry = entry / 10;
    }
    printf("Blacks: %i, whites: %i\n", blacks(code, guess), whites(code, guess));
  } while (blacks(code, guess) != 4);

  printf("Congratulations, you win!\n");
  return 0;
}
