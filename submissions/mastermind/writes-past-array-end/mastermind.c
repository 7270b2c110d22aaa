/*
 * Matric Number: Sample 17
 * Userid: sample17
 * Lab: 4
 * Lab Group Number: 6
 * Lab TA's Name: Course staff
 * Lab Session Date: 04/04/2006
 * Lab Session Time: 1400 - 1545
 * Title: Lab 4 - Mastermind
 * Purpose: Practice with arrays and random numbers.
 */

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

int matched[5];

void reset(int flags[], int size)
{
    int i;
    for (i = 0; i <= size; i++)
        flags[i] = 0;
}

int main(void)
{
    /* places are numbered from 1 to 4 */
    int answer[5], guess[5];
    int in, blacks, whites, i, j;

    srand(time(NULL));
    for (i = 1; i <= 4; i++)
        answer[i] = rand() % 8 + 1;

    do {
        printf("Enter guess: ");
        scanf("%d", &in);
        if (in == 0) {
            printf("The answer is: %d%d%d%d\n", answer[1], answer[2], answer[3], answer[4]);
            return 0;
        }

        reset(matched, 5);
        blacks = 0;
        whites = 0;
        for (i = 4; i >= 1; i--) {
            guess[i] = in % 10;
            in /= 10;
            if (guess[i] == answer[i]) {
                matched[i] = 1;
                blacks++;
            }
        }
        for (i = 1; i <= 4; i++) {
            if (guess[i] != answer[i]) {
                for (j = 1; j <= 4; j++) {
                    if (!matched[j] && guess[i] == answer[j]) {
                        matched[j] = 1;
                        whites++;
                        break;
                    }
                }
            }
        }
        printf("Blacks: %d, whites: %d\n", blacks, whites);
    } while (blacks < 4);

    printf("Congratulations, you win!\n");
    return 0;
}
