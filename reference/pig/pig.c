/* Pig: a model answer. */

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

int main(void)
{
    int score = 0, total = 0, turns = 0, die;
    char choice;

    srand((unsigned int)time(NULL));
    while (score < 30) {
        printf("Roll or hold? ");
        if (scanf(" %c", &choice) != 1) {
            return EXIT_FAILURE;
        }
        if (choice == 'h') {
            score += total;
            printf("Score: %d\n", score);
            total = 0;
            turns++;
            continue;
        }
        die = rand() % 6 + 1;
        if (die == 1) {
            printf("You rolled 1. Turn lost.\n");
            total = 0;
            turns++;
        } else {
            total += die;
            printf("You rolled %d. Turn total: %d\n", die, total);
        }
    }
    printf("You won in %d turns.\n", turns);
    return EXIT_SUCCESS;
}
