#include <iostream>
using namespace std;

void show(int sticks) {
    cout << "Sticks: " << sticks << "\n";
}

int main() {
    int sticks = 21;
    show(sticks);
    while (sticks > 0) {
        int mine;
        cout << "Take: ";
        cin >> mine;
        if (mine == 0 || mine > 3 || mine > sticks) {
            cout << "Illegal move.\n";
            continue;
        }
        sticks -= mine;
        show(sticks);
        if (sticks == 0) {
            cout << "You win!\n";
            return 0;
        }
        int reply = 4 - mine;
        if (reply > 3) reply = 3;
        if (reply > sticks) reply = sticks;
        cout << "Computer takes " << reply << ".\n";
        sticks -= reply;
        show(sticks);
    }
    cout << "Computer wins!\n";
}
