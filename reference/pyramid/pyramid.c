/* A pyramid: a model answer. */

#include <stdio.h>

int main(void)
{
    int height;

    do {
        printf("Height: ");
        if (scanf("%d", &height) != 1) {
            return 1;
        }
    } while (height < 1 || height > 8);

    for (int row = 1; row <= height; row++) {
        printf("%*s", height - row, "");
        for (int brick = 1; brick < 2 * row; brick++) {
            putchar('#');
        }
        putchar('\n');
    }
    return 0;
}
