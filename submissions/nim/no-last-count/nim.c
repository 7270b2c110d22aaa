#include <stdio.h>

int main()
{
    int s = 21, t, player = 1;

    while (s > 0) {
        printf("Sticks: %d\n", s);
        if (player == 1) {
            printf("Take: ");
            scanf("%d", &t);
            while (!(t >= 1 && t <= 3 && t <= s)) {
                printf("Illegal move.\n");
                printf("Take: ");
                scanf("%d", &t);
            }
        } else {
            t = s % 4 == 0 ? 2 : s % 4;
            printf("Computer takes %d.\n", t);
        }
        s -= t;
        player = !player;
    }
    if (player == 0)
        printf("You win!\n");
    else
        printf("Computer wins!\n");
    return 0;
}
