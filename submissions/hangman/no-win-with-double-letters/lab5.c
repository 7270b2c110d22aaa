#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

char words[8][8] = {"apple", "banana", "cherry", "grape", "kiwi", "lemon", "mango", "peach"};
char word[8];
int used[128];

void show(int lives)
{
    int i;
    printf("Word: ");
    for (i = 0; word[i] != 0; i++)
        putchar(used[(int)word[i]] ? word[i] : '_');
    printf("\nLives: %d\n", lives);
}

int main()
{
    int lives = 6, right = 0, len;
    char s[10];
    srand(time(NULL));
    strcpy(word, words[rand() % 8]);
    len = strlen(word);
    show(lives);
    while (lives > 0 && right < len) {
        printf("Letter: ");
        scanf("%s", s);
        if (used[(int)s[0]] == 1) {
            printf("Already tried.\n");
        } else {
            used[(int)s[0]] = 1;
            if (strchr(word, s[0]) != NULL)
                right++;
            else
                lives--;
            show(lives);
        }
    }
    if (right == len)
        printf("You win!\n");
    else
        printf("You lose. The word was %s.\n", word);
    return 0;
}
