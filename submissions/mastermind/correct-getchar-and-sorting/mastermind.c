/************************************************************/
/* Matric Number: Sample 06                                 */
/* Userid: sample06                                         */
/* Lab: 4                                                   */
/* Lab Group Number: 1                                      */
/* Lab TA's Name: Course staff                              */
/* Lab Session Date: 05 April 2006                          */
/* Lab Session Time: 0800 - 0945                            */
/* Title: Mastermind                                        */
/* Purpose: Code-breaking game against the computer.        */
/************************************************************/

#include <stdio.h>
#include <stdlib.h>
#include <ctype.h>
#include <time.h>

int readNumber(void);
void bubbleSort(int list[], int size);

int main(void) {
    int answer[4], sortedAnswer[4], guess[4];
    int pick, number, blacks, matches, i, j;

    srand(time(NULL));

    /* There are 8*8*8*8 possible answers, so choose one of those. */
    pick = rand() % 4096;
    for (i = 0; i < 4; i++) {
        answer[i] = pick % 8 + 1;
        pick = pick / 8;
    }
    for (i = 0; i < 4; i++) {
        sortedAnswer[i] = answer[i];
    }
    bubbleSort(sortedAnswer, 4);

    do {
        printf("Enter guess: ");
        number = readNumber();
        if (number == 0) {
            printf("The answer is: %d%d%d%d\n", answer[0], answer[1], answer[2], answer[3]);
            return 0;
        }

        blacks = 0;
        for (i = 3; i >= 0; i--) {
            guess[i] = number % 10;
            number = number / 10;
            if (guess[i] == answer[i]) {
                blacks++;
            }
        }

        /* Walk along both sorted lists and pair up equal digits. */
        bubbleSort(guess, 4);
        i = j = matches = 0;
        while (i < 4 && j < 4) {
            if (guess[i] < sortedAnswer[j]) {
                i++;
            } else if (guess[i] > sortedAnswer[j]) {
                j++;
            } else {
                matches++;
                i++;
                j++;
            }
        }
        printf("Blacks: %d, whites: %d\n", blacks, matches - blacks);
    } while (blacks != 4);

    printf("Congratulations, you win!\n");
    return 0;
}

int readNumber(void) {
    int ch, value = 0;

    while ((ch = getchar()) != '\n' && ch != EOF) {
        if (isdigit(ch)) {
            value = value * 10 + (ch - '0');
        }
    }
    return value;
}

void bubbleSort(int list[], int size) {
    int pass, i, temp;

    for (pass = 1; pass < size; pass++) {
        for (i = 0; i < size - pass; i++) {
            if (list[i] > list[i + 1]) {
                temp = list[i];
                list[i] = list[i + 1];
                list[i + 1] = temp;
            }
        }
    }
}
