// Matric Number: Sample 07
// Userid: sample07
// Lab: 4
// Lab Group Number: 2
// Lab TA's Name: Course staff
// Lab Session Date: 6 Apr 2006
// Lab Session Time: 12pm
// Title: Mastermind game
// Purpose: Practice with arrays and random numbers.

#include <stdio.h>
#include <stdlib.h>
#include <math.h>
#include <time.h>

// position 0 is the ones digit
int digit_at(int number, int position)
{
   return number / (int)(pow(10, position) + 0.5) % 10;
}

void play(int answer)
{
   int mine[4], yours[4];
   int guess, black = 0, white = 0, p, q;

   printf("Enter guess: ");
   scanf(" %d", &guess);
   if (guess == 0) {
      printf("The answer is: %d\n", answer);
      return;
   }

   for (p = 0; p <= 3; p++) {
      mine[p] = digit_at(answer, p);
      yours[p] = digit_at(guess, p);
      if (mine[p] == yours[p]) {
         black = black + 1;
         mine[p] = yours[p] = 0;
      }
   }
   for (p = 0; p <= 3; p++)
      for (q = 0; q <= 3; q++)
         if (mine[p] != 0 && mine[p] == yours[q]) {
            white = white + 1;
            mine[p] = yours[q] = 0;
         }

   printf("Blacks: %d, ", black);
   printf("whites: %d\n", white);
   if (guess == answer)
      printf("Congratulations, you win!\n");
   else
      play(answer);
}

int main(void)
{
   int answer = 0, d;

   srand(time(NULL));
   while (answer < 1000) {
      d = rand() % 10;
      if (d >= 1 && d <= 8)
         answer = answer * 10 + d;
   }
   play(answer);

   getchar();   // keep the window open
   getchar();
   return 0;
}
