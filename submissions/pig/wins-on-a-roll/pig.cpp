#include <cstdlib>
#include <ctime>
#include <iostream>
#include <string>
using namespace std;

int main()
{
    int score = 0, total = 0, turn = 1;
    string answer;
    srand(time(NULL));
    while (score + total < 30)
    {
        cout << "Roll or hold? ";
        cin >> answer;
        if (answer == "r")
        {
            int die = rand() % 6 + 1;
            if (die == 1)
            {
                cout << "You rolled 1. Turn lost.\n";
                total = 0;
                turn++;
            }
            else
            {
                total += die;
                cout << "You rolled " << die << ". Turn total: " << total << "\n";
            }
        }
        else
        {
            score += total;
            total = 0;
            turn++;
            cout << "Score: " << score << "\n";
        }
    }
    cout << "You won in " << turn << " turns.\n";
}
