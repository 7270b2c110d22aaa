#include <cstdlib>
#include <ctime>
#include <iostream>
using namespace std;

const int GOAL = 30;

int main() {
    srand(time(0));
    int score = 0, total = 0, turns = 0;
    while (score <= GOAL) {
        char c;
        cout << "Roll or hold? ";
        cin >> c;
        if (c == 'h') {
            score += total;
            cout << "Score: " << score << endl;
        } else {
            int d = 1 + rand() % 6;
            if (d != 1) {
                total += d;
                cout << "You rolled " << d << ". Turn total: " << total << endl;
                continue;
            }
            cout << "You rolled 1. Turn lost." << endl;
        }
        total = 0;
        turns++;
    }
    cout << "You won in " << turns << " turns." << endl;
    return 0;
}
