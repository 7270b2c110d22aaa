#include <stdio.h>

int main()
{
    int sticks = 21, take;

    printf("Sticks: %d\n", sticks);
    while (sticks > 0) {
        printf("Take: ");
        scanf("%d", &take);
        if (take < 1 || take > 3 || take > sticks) {
            printf("Illegal move.\n");
            continue;
        }
        sticks -= take;
        printf("Sticks: %d\n", sticks);
        if (sticks == 0) {
            printf("You win!\n");
            break;
        }
        take = sticks % 4;
        if (take == 0)
            take = 1;
        sticks -= take;
        printf("Computer takes %d.\nSticks: %d\n", take, sticks);
        if (sticks == 0)
            printf("Computer wins!\n");
    }
    return 0;
}
