#include <stdio.h>

int main(void)
{
    int left = 21;
    int you, cpu;

    printf("Sticks: %d\n", left);
    do {
        printf("Take: ");
        scanf("%d", &you);
        while (you < 1 || you > 3 || you > left) {
            printf("Illegal move.\nTake: ");
            scanf("%d", &you);
        }
        left = left - you;
        printf("Sticks: %d\n", left);
        if (left == 0) {
            printf("You win!\n");
            return 0;
        }
        cpu = left % 4;
        printf("Computer takes %d.\n", cpu);
        left = left - cpu;
        printf("Sticks: %d\n", left);
    } while (left > 0);
    printf("Computer wins!\n");
    return 0;
}
