#include <iostream>
#include <random>
#include <string>
#include <vector>
using namespace std;

const string NAMES[13] = {"2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A"};
const int VALUES[13] = {2, 3, 4, 5, 6, 7, 8, 9, 10, 10, 10, 10, 11};

// Keeps only how many cards of each rank are left.
class Deck {
    vector<int> left = vector<int>(13, 4);
    mt19937 engine{random_device{}()};

public:
    int draw() {
        discrete_distribution<int> pick(left.begin(), left.end());
        int rank = pick(engine);
        left[rank]--;
        return rank;
    }
};

struct Hand {
    string cards;
    int total = 0;
    int softAces = 0;

    void add(int rank) {
        cards += NAMES[rank] + " ";
        total += VALUES[rank];
        if (VALUES[rank] == 11) softAces++;
        while (total > 21 && softAces > 0) {
            total -= 10;
            softAces--;
        }
    }

    string text() const { return cards + "(" + to_string(total) + ")"; }
};

int main() {
    Deck deck;
    Hand dealer, you;

    // The dealer has no choices, so that whole hand is played now and shown later.
    dealer.add(deck.draw());
    cout << "Dealer: " << dealer.cards << "?" << endl;
    dealer.add(deck.draw());
    string dealersPlay = "Dealer: " + dealer.text() + "\n";
    while (dealer.total < 17) {
        dealer.add(deck.draw());
        dealersPlay += "Dealer hits.\nDealer: " + dealer.text() + "\n";
    }

    you.add(deck.draw());
    you.add(deck.draw());
    cout << "You: " << you.text() << endl;
    if (you.total == 21) {
        cout << "Blackjack!" << endl << "You win." << endl;
        return 0;
    }
    char answer = ' ';
    while (answer != 's') {
        cout << "Hit or stand? ";
        if (!(cin >> answer)) return 1;
        if (answer == 'h') {
            you.add(deck.draw());
            cout << "You: " << you.text() << endl;
            if (you.total > 21) {
                cout << "Bust!" << endl << "You lose." << endl;
                return 0;
            }
        } else if (answer != 's') {
            cout << "Please type h or s." << endl;
        }
    }
    cout << dealersPlay;
    if (dealer.total > 21 || you.total > dealer.total) cout << "You win." << endl;
    else cout << "You lose." << endl;
}
