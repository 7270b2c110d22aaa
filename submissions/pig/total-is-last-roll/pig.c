#include <stdio.h>
#include <stdlib.h>
#include <time.h>

int main()
{
    int score = 0, total = 0, turns = 0, die;
    char c;

    srand((unsigned) time(NULL));
    do {
        printf("Roll or hold? ");
        c = getchar();
        getchar();
        switch (c) {
        case 'r':
            die = rand() % 6 + 1;
            if (die == 1) {
                total = 0;
                turns++;
                printf("You rolled 1. Turn lost.\n");
            } else {
                total =+ die;
                printf("You rolled %d. Turn total: %d\n", die, total);
            }
            break;
        case 'h':
            score = score + total;
            total = 0;
            turns++;
            printf("Score: %d\n", score);
            break;
        }
    } while (score < 30);
    printf("You won in %d turns.\n", turns);
    return 0;
}
