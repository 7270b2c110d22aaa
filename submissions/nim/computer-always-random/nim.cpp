#include <cstdlib>
#include <ctime>
#include <iostream>
using namespace std;

int main() {
    srand(time(NULL));
    int sticks = 21, n;
    cout << "Sticks: " << sticks << endl;
    while (true) {
        cout << "Take: ";
        cin >> n;
        if (n < 1 || n > 3 || n > sticks) {
            cout << "Illegal move." << endl;
            continue;
        }
        sticks -= n;
        cout << "Sticks: " << sticks << endl;
        if (sticks == 0) {
            cout << "You win!" << endl;
            break;
        }
        if (sticks <= 3)
            n = sticks;
        else
            n = rand() % 3 + 1;
        sticks -= n;
        cout << "Computer takes " << n << "." << endl;
        cout << "Sticks: " << sticks << endl;
        if (sticks == 0) {
            cout << "Computer wins!" << endl;
            break;
        }
    }
    return 0;
}
