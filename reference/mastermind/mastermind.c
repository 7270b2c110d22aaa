/*
 * Matric Number: none (model answer)
 * Userid: staff
 * Lab: 4
 * Lab Group Number: all
 * Lab TA's Name: course staff
 * Lab Session Date: any
 * Lab Session Time: any
 * Title: Mastermind
 * Purpose: Draws a secret of four digits, and scores guesses until one is
 *          right or the player gives up.
 */

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#define PLACES 4
#define HIGHEST_DIGIT 8
#define GIVE_UP 0

void draw_secret(int secret[]);
void print_secret(const int secret[]);
void split_digits(int number, int digits[]);
int count_blacks(const int secret[], const int guess[]);
int count_shared(const int secret[], const int guess[]);
int count_digit(const int code[], int digit);

int main(void)
{
    int secret[PLACES], guess[PLACES];
    int number, blacks = 0, whites;

    srand((unsigned int)time(NULL));
    draw_secret(secret);

    while (blacks != PLACES) {
        printf("Enter guess: ");
        if (scanf("%d", &number) != 1 || number == GIVE_UP) {
            print_secret(secret);
            return 0;
        }
        split_digits(number, guess);
        blacks = count_blacks(secret, guess);
        /* A shared digit gives one colour: white, unless it is already black. */
        whites = count_shared(secret, guess) - blacks;
        printf("Blacks: %d, whites: %d\n", blacks, whites);
    }
    printf("Congratulations, you win!\n");
    return 0;
}

/* Each place is drawn on its own, so digits may repeat. */
void draw_secret(int secret[])
{
    for (int i = 0; i < PLACES; i++) {
        secret[i] = rand() % HIGHEST_DIGIT + 1;
    }
}

void print_secret(const int secret[])
{
    printf("The answer is: ");
    for (int i = 0; i < PLACES; i++) {
        printf("%d", secret[i]);
    }
    printf("\n");
}

/* % 10 gives the last digit, so the array is filled from its end. */
void split_digits(int number, int digits[])
{
    for (int i = PLACES - 1; i >= 0; i--) {
        digits[i] = number % 10;
        number /= 10;
    }
}

int count_blacks(const int secret[], const int guess[])
{
    int blacks = 0;

    for (int i = 0; i < PLACES; i++) {
        if (secret[i] == guess[i]) {
            blacks++;
        }
    }
    return blacks;
}

/* A digit is shared as many times as it appears in the code that has fewer of it. */
int count_shared(const int secret[], const int guess[])
{
    int shared = 0;

    for (int digit = 1; digit <= HIGHEST_DIGIT; digit++) {
        int in_secret = count_digit(secret, digit);
        int in_guess = count_digit(guess, digit);

        shared += in_secret < in_guess ? in_secret : in_guess;
    }
    return shared;
}

int count_digit(const int code[], int digit)
{
    int count = 0;

    for (int i = 0; i < PLACES; i++) {
        if (code[i] == digit) {
            count++;
        }
    }
    return count;
}
