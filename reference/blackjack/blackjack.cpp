// Blackjack: a model answer.

#include <algorithm>
#include <cstdlib>
#include <iostream>
#include <random>
#include <string>
#include <vector>

using Cards = std::vector<int>;

const std::string names[] = {"", "A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K"};

int total(const Cards &hand)
{
    int sum = 0;
    for (int rank : hand) {
        sum += std::min(rank, 10);
    }
    bool has_ace = std::count(hand.begin(), hand.end(), 1) > 0;
    return has_ace && sum + 10 <= 21 ? sum + 10 : sum;
}

void show(const std::string &who, const Cards &hand)
{
    std::cout << who << ":";
    for (int rank : hand) {
        std::cout << " " << names[rank];
    }
    std::cout << " (" << total(hand) << ")\n";
}

void deal(Cards &deck, Cards &hand)
{
    hand.push_back(deck.back());
    deck.pop_back();
}

bool wants_a_card()
{
    for (std::string answer;;) {
        std::cout << "Hit or stand? ";
        if (!(std::cin >> answer)) {
            std::exit(EXIT_FAILURE);
        }
        if (answer == "h" || answer == "s") {
            return answer == "h";
        }
        std::cout << "Please type h or s.\n";
    }
}

// Plays a round, and returns its last line.
std::string play(Cards &deck)
{
    Cards player, dealer;
    for (int i = 0; i < 2; i++) {
        deal(deck, player);
        deal(deck, dealer);
    }
    std::cout << "Dealer: " << names[dealer[0]] << " ?\n";
    show("You", player);
    if (total(player) == 21) {
        std::cout << "Blackjack!\n";
        return "You win.";
    }
    while (wants_a_card()) {
        deal(deck, player);
        show("You", player);
        if (total(player) > 21) {
            std::cout << "Bust!\n";
            return "You lose.";
        }
    }
    show("Dealer", dealer);
    while (total(dealer) < 17) {
        std::cout << "Dealer hits.\n";
        deal(deck, dealer);
        show("Dealer", dealer);
    }
    if (total(dealer) > 21 || total(player) > total(dealer)) {
        return "You win.";
    }
    return total(player) == total(dealer) ? "Push." : "You lose.";
}

int main()
{
    Cards deck;
    for (int i = 0; i < 52; i++) {
        deck.push_back(i % 13 + 1);
    }
    std::random_device device;
    std::shuffle(deck.begin(), deck.end(), std::mt19937(device()));
    std::string result = play(deck);
    std::cout << result << "\n";
}
