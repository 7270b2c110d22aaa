#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

int main()
{
    char words[8][10] = {"apple", "banana", "cherry", "grape", "kiwi", "lemon", "mango", "peach"};
    char shown[10];
    int tried[26] = {0};
    int lives = 6, i, n, hit;
    char c;

    srand(time(NULL));
    n = rand() % 8;
    strcpy(shown, words[n]);
    for (i = 0; shown[i] != '\0'; i++)
        shown[i] = '_';
    printf("Word: %s\nLives: %d\n", shown, lives);

    while (lives > 0 && strcmp(shown, words[n]) != 0) {
        printf("Letter: ");
        scanf(" %c", &c);
        if (tried[c - 'a']) {
            printf("Already tried.\n");
            continue;
        }
        tried[c - 'a'] = 1;
        hit = 0;
        for (i = 0; words[n][i] != '\0'; i++) {
            if (words[n][i] == c) {
                shown[i] = c;
                hit = 1;
            }
        }
        if (!hit)
            lives--;
        printf("Word: %s\nLives: %d\n", shown, lives);
    }
    if (lives > 0)
        printf("You win!\n");
    else
        printf("You lose. The word was %s.\n", words[n]);
    return 0;
}
