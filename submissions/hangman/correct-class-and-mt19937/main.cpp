#include <iostream>
#include <random>
#include <string>
#include <vector>
using namespace std;

class Game {
public:
    string word, used;
    int lives = 6;

    string masked() {
        string s;
        for (char c : word)
            s += used.find(c) == string::npos ? '_' : c;
        return s;
    }
    void show() {
        cout << "Word: " << masked() << endl << "Lives: " << lives << endl;
    }
    void guess(char c) {
        if (used.find(c) != string::npos) {
            cout << "Already tried." << endl;
            return;
        }
        used += c;
        if (word.find(c) == string::npos)
            lives--;
        show();
    }
};

int main() {
    vector<string> words = {"peach", "mango", "lemon", "kiwi", "grape", "cherry", "banana", "apple"};
    random_device rd;
    mt19937 gen(rd());
    uniform_int_distribution<int> pick(0, 7);
    Game g;
    g.word = words[pick(gen)];
    g.show();
    while (g.lives > 0 && g.masked() != g.word) {
        string line;
        cout << "Letter: ";
        getline(cin, line);
        g.guess(line[0]);
    }
    if (g.lives == 0)
        cout << "You lose. The word was " << g.word << "." << endl;
    else
        cout << "You win!" << endl;
}
