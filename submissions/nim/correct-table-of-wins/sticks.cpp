#include <iostream>
#include <string>
using namespace std;

int main() {
    // best[n] is a winning move with n sticks, or 0 if there is none
    int best[22] = {0};
    for (int n = 1; n <= 21; n++)
        for (int k = 1; k <= 3 && k <= n; k++)
            if (best[n - k] == 0) best[n] = k;

    int pile = 21, turn = 0;
    cout << "Sticks: 21" << endl;
    while (pile > 0) {
        int k;
        if (turn % 2 == 0) {
            string line;
            cout << "Take: ";
            getline(cin, line);
            k = stoi(line);
            if (k <= 0 || k > min(3, pile)) {
                cout << "Illegal move." << endl;
                continue;
            }
        } else {
            k = best[pile] ? best[pile] : 3;
            cout << "Computer takes " << k << "." << endl;
        }
        pile -= k;
        turn++;
        cout << "Sticks: " << pile << endl;
    }
    cout << (turn % 2 == 1 ? "You win!" : "Computer wins!") << endl;
}
