#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

int main(void)
{
    char *words[] = {"apple", "banana", "cherry", "grape", "kiwi", "lemon", "mango", "peach"};
    char shown[20] = "", line[20];
    char *word;
    int lives = 6;

    srand(time(0));
    word = words[rand() % 8];
    memset(shown, '_', strlen(word));
    printf("Word: %s\nLives: %d\n", shown, lives);
    while (lives > 0 && strchr(shown, '_')) {
        printf("Letter: ");
        fgets(line, 20, stdin);
        if (strchr(shown, line[0])) {
            puts("Already tried.");
            continue;
        }
        if (!strchr(word, line[0]))
            lives--;
        for (int i = 0; word[i]; i++)
            if (word[i] == line[0])
                shown[i] = word[i];
        printf("Word: %s\nLives: %d\n", shown, lives);
    }
    if (lives == 0)
        printf("You lose. The word was %s.\n", word);
    else
        puts("You win!");
    return 0;
}
