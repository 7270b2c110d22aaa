/*
  Matric Number: Sample 08
  Userid: sample08
  Lab: 4
  Lab Group Number: 3
  Lab TA's Name: Course staff
  Lab Session Date: 04/04/2006
  Lab Session Time: 1000 - 1145
  Title: Lab 4 - Mastermind
  Purpose: Gives black and white hints for each try.
*/

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

int main(void)
{
    int answer[4], guess[4];
    int input, blacks, whites, i, j;

    srand(time(NULL));
    for (i = 0; i < 4; i++)
        answer[i] = rand() % 8 + 1;

    printf("Enter guess: ");
    scanf("%d", &input);
    while (input != 0)
    {
        for (i = 3; i >= 0; i--)
        {
            guess[i] = input % 10;
            input /= 10;
        }

        blacks = 0;
        whites = 0;
        for (i = 0; i < 4; i++)
        {
            if (guess[i] == answer[i])
                blacks++;
            else
                for (j = 0; j < 4; j++)
                    if (guess[i] == answer[j])
                    {
                        whites++;
                        break;
                    }
        }

        printf("Blacks: %d, whites: %d\n", blacks, whites);
        if (blacks == 4)
        {
            printf("Congratulations, you win!\n");
            return 0;
        }
        printf("Enter guess: ");
        scanf("%d", &input);
    }
    printf("The answer is: %d%d%d%d\n", answer[0], answer[1], answer[2], answer[3]);
    return 0;
}
