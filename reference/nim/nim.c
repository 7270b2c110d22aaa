/* Nim: a model answer. */

#include <stdio.h>
#include <stdlib.h>

/* Asks until the move is legal. */
static int ask(int sticks)
{
    int take;

    for (;;) {
        printf("Take: ");
        if (scanf("%d", &take) != 1) {
            exit(EXIT_FAILURE);
        }
        if (take >= 1 && take <= 3 && take <= sticks) {
            return take;
        }
        printf("Illegal move.\n");
    }
}

int main(void)
{
    int sticks = 21, take;

    printf("Sticks: %d\n", sticks);
    for (;;) {
        sticks -= ask(sticks);
        printf("Sticks: %d\n", sticks);
        if (sticks == 0) {
            printf("You win!\n");
            break;
        }
        take = sticks % 4 == 0 ? 1 : sticks % 4;
        sticks -= take;
        printf("Computer takes %d.\nSticks: %d\n", take, sticks);
        if (sticks == 0) {
            printf("Computer wins!\n");
            break;
        }
    }
    return EXIT_SUCCESS;
}
