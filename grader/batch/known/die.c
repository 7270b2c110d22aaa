#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

int twice(int n) { return 2 * n; }

int main(void)
{
    char prompt[8] = "Guess: ";
    int seen[7] = {0}, guess, secret;
    srand(time(NULL));
    secret = rand() % 6 + 1;
    while (printf("%s", prompt) && scanf("%d", &guess) == 1) {
        if (guess == 0 || guess == secret)
            break;
        puts("No.");
    }
    seen[secret] = 1;
    printf(guess ? "Yes.\n" : "It was %d.\n", secret);
    return 0;
}
