#include <stdio.h>
#include <stdlib.h>

int sticks = 21;

int ask(void)
{
    char line[32];
    int n;
    printf("Take: ");
    fgets(line, sizeof line, stdin);
    n = atoi(line);
    if (n > 0 && n < 4 && n <= sticks)
        return n;
    puts("Illegal move.");
    return ask();
}

void take(int n, char *message)
{
    sticks = sticks - n;
    printf("Sticks: %d\n", sticks);
    if (sticks == 0) {
        puts(message);
        exit(0);
    }
}

void main()
{
    int n, i;
    puts("Sticks: 21");
    for (;;) {
        n = ask();
        take(n, "You win!");
        for (i = 1; i <= 3; i++)
            if ((sticks - i) % 4 == 0)
                n = i;
        printf("Computer takes %d.\n", n);
        take(n, "Computer wins!");
    }
}
