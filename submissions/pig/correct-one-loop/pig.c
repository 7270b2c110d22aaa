#include <stdio.h>
#include <stdlib.h>
#include <time.h>

int main()
{
    int score = 0, total = 0, turns = 0, die;
    char choice;

    srand(time(NULL));
    while (score < 30) {
        printf("Roll or hold? ");
        scanf(" %c", &choice);
        if (choice == 'r') {
            die = rand() % 6 + 1;
            if (die == 1) {
                printf("You rolled 1. Turn lost.\n");
                total = 0;
                turns++;
            } else {
                total += die;
                printf("You rolled %d. Turn total: %d\n", die, total);
            }
        } else {
            score += total;
            total = 0;
            turns++;
            printf("Score: %d\n", score);
        }
    }
    printf("You won in %d turns.\n", turns);
    return 0;
}
