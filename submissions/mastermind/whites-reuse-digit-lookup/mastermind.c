// Matric Number: Sample 10
// Userid: sample10
// Lab: 4
// Lab Group Number: 5
// Lab TA's Name: Course staff
// Lab Session Date: 6 Apr 2006
// Lab Session Time: 0800 - 0945
// Title: Mastermind game
// Purpose: Lets the user try to crack a hidden code.

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#define SIZE 4

int secret[SIZE];
int present[10];    // present[d] is 1 when d is in the secret

void makeSecret(void) {
    for (int pos = 0; pos < SIZE; pos++) {
        secret[pos] = 1 + rand() % 8;
    }
    for (int pos = 0; pos < SIZE; pos++) {
        present[secret[pos]] = 1;
    }
}

void checkGuess(int value, int *blackPegs, int *whitePegs) {
    int digits[SIZE];
    int divisor = 1000;

    *blackPegs = *whitePegs = 0;
    for (int pos = 0; pos < SIZE; pos++, divisor /= 10) {
        digits[pos] = value / divisor % 10;
        if (digits[pos] == secret[pos]) {
            (*blackPegs)++;
        } else {
            *whitePegs += present[digits[pos]];
        }
    }
}

int main(void) {
    int value, blackPegs, whitePegs, playing = 1;

    srand(time(NULL));
    makeSecret();
    while (playing) {
        printf("Enter guess: ");
        scanf("%d", &value);
        if (value == 0) {
            printf("The answer is: ");
            for (int pos = 0; pos < SIZE; pos++) {
                printf("%d", secret[pos]);
            }
            printf("\n");
            playing = 0;
        } else {
            checkGuess(value, &blackPegs, &whitePegs);
            printf("Blacks: %d, whites: %d\n", blackPegs, whitePegs);
            if (blackPegs == SIZE) {
                printf("Congratulations, you win!\n");
                playing = 0;
            }
        }
    }
    return 0;
}
