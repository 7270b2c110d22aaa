/* Guess the number: a model answer. */

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

int main(void)
{
    int number, guess;

    srand((unsigned int)time(NULL));
    number = rand() % 100 + 1;
    for (;;) {
        printf("Guess: ");
        if (scanf("%d", &guess) != 1 || guess == 0) {
            printf("The number was %d.\n", number);
            break;
        }
        if (guess == number) {
            printf("Correct!\n");
            break;
        }
        printf(guess < number ? "Too low.\n" : "Too high.\n");
    }
    return 0;
}
