#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

int used[4][13];

int draw(void)
{
    int suit, rank;
    do {
        suit = rand() % 4;
        rank = rand() % 13;
    } while (used[suit][rank]);
    used[suit][rank] = 1;
    return rank + 1;
}

void print_card(int card)
{
    if (card == 1)
        printf("A ");
    else if (card > 10)
        printf("%c ", "JQK"[card - 11]);
    else
        printf("%d ", card);
}

int score(int hand[], int n)
{
    int sum = 0, aces = 0;
    for (int i = 0; i < n; i++) {
        if (hand[i] == 1) {
            sum += 11;
            aces++;
        } else {
            sum += hand[i] > 10 ? 10 : hand[i];
        }
    }
    if (sum > 21 && aces > 0)
        sum -= 10;
    return sum;
}

void print_hand(char name[], int hand[], int n)
{
    printf("%s: ", name);
    for (int i = 0; i < n; i++)
        print_card(hand[i]);
    printf("(%d)\n", score(hand, n));
}

int main(void)
{
    int you[22], dealer[22], yours = 2, dealers = 2;
    char answer[20] = "";

    srand(time(NULL));
    you[0] = draw();
    you[1] = draw();
    dealer[0] = draw();
    dealer[1] = draw();
    printf("Dealer: ");
    print_card(dealer[0]);
    printf("?\n");
    print_hand("You", you, yours);
    if (score(you, yours) == 21) {
        printf("Blackjack!\nYou win.\n");
        return 0;
    }
    while (strcmp(answer, "s") != 0) {
        printf("Hit or stand? ");
        if (scanf("%19s", answer) != 1)
            return 1;
        if (strcmp(answer, "h") == 0) {
            you[yours++] = draw();
            print_hand("You", you, yours);
            if (score(you, yours) > 21) {
                printf("Bust!\nYou lose.\n");
                return 0;
            }
        } else if (strcmp(answer, "s") != 0) {
            printf("Please type h or s.\n");
        }
    }
    print_hand("Dealer", dealer, dealers);
    while (score(dealer, dealers) < 17) {
        printf("Dealer hits.\n");
        dealer[dealers++] = draw();
        print_hand("Dealer", dealer, dealers);
    }
    int mine = score(you, yours), theirs = score(dealer, dealers);
    if (theirs > 21 || mine > theirs)
        printf("You win.\n");
    else if (mine < theirs)
        printf("You lose.\n");
    else
        printf("Push.\n");
    return 0;
}
