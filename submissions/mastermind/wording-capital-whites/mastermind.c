/*
  Matric Number: Sample 16
  Userid: sample16
  Lab: 4
  Lab Group Number: 5
  Lab TA's Name: Course staff
  Lab Session Date: 6 Apr 2006
  Lab Session Time: 1000 - 1145
  Title: Mastermind game
  Purpose: Code-breaking game against the computer.
*/

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

int main (void)
{
    int comp [4], user [4], colour [4], used [4];
    int number, b, w, x, y;

    srand (time (NULL));
    for (x = 0; x < 4; x++)
        comp [x] = rand () % 8 + 1;

    b = 0;
    while (b != 4)
    {
        printf ("Enter guess: ");
        scanf ("%d", &number);
        if (number == 0)
        {
            printf ("The answer is: %d%d%d%d\n", comp [0], comp [1], comp [2], comp [3]);
            return (0);
        }

        b = w = 0;
        for (x = 3; x > -1; x--)
        {
            user [x] = number % 10;
            number = number / 10;
            colour [x] = used [x] = (user [x] == comp [x]);
            b = b + colour [x];
        }
        for (x = 0; x < 4; x++)
            for (y = 0; y < 4; y++)
                if (colour [x] == 0 && used [y] == 0 && user [x] == comp [y])
                {
                    colour [x] = used [y] = 1;
                    w++;
                }
        printf ("Blacks: %d, Whites: %d\n", b, w);
    }
    printf ("Congratulations, you win!\n");
    return (0);
}
