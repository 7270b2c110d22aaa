/************************************************************/
/* Matric Number: Sample 01                                 */
/* Userid: sample01                                         */
/* Lab: 4                                                   */
/* Lab Group Number: 2                                      */
/* Lab TA's Name: Course staff                              */
/* Lab Session Date: 6 Apr 2006                             */
/* Lab Session Time: 1400 - 1545                            */
/* Title: Mastermind game                                   */
/* Purpose: Code-breaking game against the computer.        */
/************************************************************/

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#define PLACES 4
#define HIGHEST 8

void split(int number, int digits[]);
int count_blacks(const int answer[], const int guess[]);
int count_shared(const int answer[], const int guess[]);

int main(void)
{
    int answer[PLACES], guess[PLACES];
    int number, blacks = 0, i;

    srand((unsigned) time(NULL));
    for (i = 0; i < PLACES; i++)
        answer[i] = rand() % HIGHEST + 1;

    while (blacks < PLACES)
    {
        printf("Enter guess: ");
        scanf("%d", &number);
        if (number == 0)
        {
            printf("The answer is: %d%d%d%d\n", answer[0], answer[1], answer[2], answer[3]);
            return 0;
        }
        split(number, guess);
        blacks = count_blacks(answer, guess);
        printf("Blacks: %d, whites: %d\n", blacks, count_shared(answer, guess) - blacks);
    }
    printf("Congratulations, you win!\n");
    return 0;
}

/* Puts the leftmost digit in digits[0]. */
void split(int number, int digits[])
{
    int i;

    for (i = PLACES - 1; i >= 0; i--)
    {
        digits[i] = number % 10;
        number /= 10;
    }
}

int count_blacks(const int answer[], const int guess[])
{
    int i, total = 0;

    for (i = 0; i < PLACES; i++)
        if (answer[i] == guess[i])
            total++;
    return total;
}

/* How many digits the two numbers have in common, in any order. */
int count_shared(const int answer[], const int guess[])
{
    int in_answer[HIGHEST + 1] = {0}, in_guess[HIGHEST + 1] = {0};
    int i, total = 0;

    for (i = 0; i < PLACES; i++)
    {
        in_answer[answer[i]]++;
        in_guess[guess[i]]++;
    }
    for (i = 1; i <= HIGHEST; i++)
        total += in_answer[i] < in_guess[i] ? in_answer[i] : in_guess[i];
    return total;
}
