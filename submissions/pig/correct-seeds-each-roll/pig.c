#include <stdio.h>
#include <stdlib.h>
#include <time.h>

int roll(void)
{
    srand(time(NULL));
    return rand() % 6 + 1;
}

int main(void)
{
    char line[16];
    int score = 0, sum = 0, turns = 0;

    while (score < 30) {
        printf("Roll or hold? ");
        fgets(line, 16, stdin);
        if (line[0] == 'h') {
            score += sum;
            printf("Score: %d\n", score);
            sum = 0;
            turns++;
        } else {
            int d = roll();
            if (d == 1) {
                printf("You rolled 1. Turn lost.\n");
                sum = 0;
                turns++;
            } else {
                sum += d;
                printf("You rolled %d. Turn total: %d\n", d, sum);
            }
        }
    }
    printf("You won in %d turns.\n", turns);
    return 0;
}
