/* Blackjack: a model answer. */

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#define CARDS 52
#define RANKS 13

struct hand {
    int ranks[CARDS];
    int size;
};

static const char *const names[RANKS] = {"A", "2", "3",  "4", "5", "6", "7",
                                         "8", "9", "10", "J", "Q", "K"};
static int deck[CARDS];
static int dealt;

static void shuffle(void)
{
    for (int i = 0; i < CARDS; i++) {
        deck[i] = i % RANKS;
    }
    for (int i = CARDS - 1; i > 0; i--) {
        int j = rand() % (i + 1), card = deck[i];
        deck[i] = deck[j];
        deck[j] = card;
    }
}

static void deal(struct hand *hand)
{
    hand->ranks[hand->size++] = deck[dealt++];
}

static int total(const struct hand *hand)
{
    int sum = 0, aces = 0;

    for (int i = 0; i < hand->size; i++) {
        int rank = hand->ranks[i];
        sum += rank < 10 ? rank + 1 : 10;
        aces += rank == 0;
    }
    return aces > 0 && sum + 10 <= 21 ? sum + 10 : sum;
}

static void show(const char *who, const struct hand *hand)
{
    printf("%s:", who);
    for (int i = 0; i < hand->size; i++) {
        printf(" %s", names[hand->ranks[i]]);
    }
    printf(" (%d)\n", total(hand));
}

static int wants_a_card(void)
{
    char answer;

    for (;;) {
        printf("Hit or stand? ");
        if (scanf(" %c", &answer) != 1) {
            exit(EXIT_FAILURE);
        }
        if (answer == 'h' || answer == 's') {
            return answer == 'h';
        }
        printf("Please type h or s.\n");
    }
}

int main(void)
{
    struct hand player = {{0}, 0}, dealer = {{0}, 0};

    srand((unsigned int)time(NULL));
    shuffle();
    for (int i = 0; i < 2; i++) {
        deal(&player);
        deal(&dealer);
    }
    printf("Dealer: %s ?\n", names[dealer.ranks[0]]);
    show("You", &player);
    if (total(&player) == 21) {
        printf("Blackjack!\nYou win.\n");
        return EXIT_SUCCESS;
    }
    while (wants_a_card()) {
        deal(&player);
        show("You", &player);
        if (total(&player) > 21) {
            printf("Bust!\nYou lose.\n");
            return EXIT_SUCCESS;
        }
    }
    show("Dealer", &dealer);
    while (total(&dealer) < 17) {
        printf("Dealer hits.\n");
        deal(&dealer);
        show("Dealer", &dealer);
    }
    if (total(&dealer) > 21 || total(&player) > total(&dealer)) {
        printf("You win.\n");
    } else if (total(&player) == total(&dealer)) {
        printf("Push.\n");
    } else {
        printf("You lose.\n");
    }
    return EXIT_SUCCESS;
}
