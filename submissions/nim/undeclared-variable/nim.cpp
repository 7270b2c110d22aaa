#include <iostream>
using namespace std;

int main() {
    int sticks = 21;
    cout << "Sticks: " << sticks << endl;
    while (sticks > 0) {
        int take;
        cout << "Take: ";
        cin >> take;
        if (take < 1 || take > 3 || take > sticks) {
            cout << "Illegal move." << endl;
            continue;
        }
        sticks -= take;
        cout << "Sticks: " << sticks << endl;
        bool won = sticks == 0;
        if (!won) {
            take = sticks % 4 == 0 ? 1 : sticks % 4;
            sticks -= take;
            cout << "Computer takes " << take << "." << endl;
            cout << "Sticks: " << sticks << endl;
        }
    }
    if (won)
        cout << "You win!" << endl;
    else
        cout << "Computer wins!" << endl;
}
