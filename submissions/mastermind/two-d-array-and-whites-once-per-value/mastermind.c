// Matric Number: Sample 18
// Userid: sample18
// Lab: 4
// Lab Group Number: 1
// Lab TA's Name: Course staff
// Lab Session Date: 05 April 2006
// Lab Session Time: 0800 - 0945
// Title: Mastermind
// Purpose: Gives black and white hints for each try.

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#define COMPUTER 0
#define PLAYER 1

int main(void)
{
    int answer[4], guess[4];
    int n, i, blacks, whites;

    srand(time(NULL));
    for (i = 0; i < 4; i++) {
        answer[i] = rand() % 8 + 1;
    }

    while (1) {
        int has[2][9] = {{0}};

        printf("Enter guess: ");
        scanf("%d", &n);
        if (n == 0) {
            printf("The answer is: %d%d%d%d\n", answer[0], answer[1], answer[2], answer[3]);
            break;
        }

        blacks = 0;
        for (i = 3; i >= 0; i--, n /= 10) {
            guess[i] = n % 10;
            if (guess[i] == answer[i]) {
                blacks++;
            }
            else {
                has[COMPUTER][answer[i]] = 1;
                has[PLAYER][guess[i]] = 1;
            }
        }

        whites = 0;
        for (i = 1; i < 9; i++) {
            if (has[COMPUTER][i] && has[PLAYER][i]) {
                whites++;
            }
        }

        printf("Blacks: %d, whites: %d\n", blacks, whites);
        if (blacks == 4) {
            printf("Congratulations, you win!\n");
            break;
        }
    }
    return 0;
}
