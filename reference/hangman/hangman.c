/* Hangman: a model answer. */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define WORDS 8

static const char *const words[WORDS] = {"apple", "banana", "cherry", "grape",
                                         "kiwi",  "lemon",  "mango",  "peach"};

/* Prints the word and the lives, and returns how many places are still hidden. */
static int show(const char *word, const int tried[], int lives)
{
    int hidden = 0;

    printf("Word: ");
    for (int i = 0; word[i] != '\0'; i++) {
        putchar(tried[word[i] - 'a'] ? word[i] : '_');
        hidden += !tried[word[i] - 'a'];
    }
    printf("\nLives: %d\n", lives);
    return hidden;
}

int main(void)
{
    int tried[26] = {0}, lives = 6, hidden;
    const char *word;
    char letter;

    srand((unsigned int)time(NULL));
    word = words[rand() % WORDS];
    hidden = show(word, tried, lives);
    while (hidden > 0 && lives > 0) {
        printf("Letter: ");
        if (scanf(" %c", &letter) != 1) {
            return EXIT_FAILURE;
        }
        if (tried[letter - 'a']) {
            printf("Already tried.\n");
            continue;
        }
        tried[letter - 'a'] = 1;
        if (strchr(word, letter) == NULL) {
            lives--;
        }
        hidden = show(word, tried, lives);
    }
    if (hidden == 0) {
        printf("You win!\n");
    } else {
        printf("You lose. The word was %s.\n", word);
    }
    return EXIT_SUCCESS;
}
