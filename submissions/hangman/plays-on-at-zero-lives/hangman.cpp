#include <cstdlib>
#include <ctime>
#include <iostream>
#include <set>
using namespace std;

int main() {
    string words[8] = {"apple", "banana", "cherry", "grape", "kiwi", "lemon", "mango", "peach"};
    srand(time(0));
    string word = words[rand() % 8];
    string shown(word.size(), '_');
    set<char> tried;
    int lives = 6;
    cout << "Word: " << shown << "\nLives: " << lives << "\n";
    while (lives >= 0) {
        char c;
        cout << "Letter: ";
        cin >> c;
        if (tried.count(c)) {
            cout << "Already tried.\n";
            continue;
        }
        tried.insert(c);
        string before = shown;
        for (size_t i = 0; i < word.size(); i++)
            if (word[i] == c) shown[i] = c;
        if (before == shown) lives--;
        cout << "Word: " << shown << "\nLives: " << lives << "\n";
        if (shown == word) {
            cout << "You win!\n";
            return 0;
        }
    }
    cout << "You lose. The word was " << word << ".\n";
}
