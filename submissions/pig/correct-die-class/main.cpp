#include <iostream>
#include <random>
#include <string>

class Die {
    std::mt19937 gen{std::random_device{}()};
    std::uniform_int_distribution<int> sides{1, 6};

public:
    int roll() { return sides(gen); }
};

int main() {
    Die die;
    int score = 0, turns;
    for (turns = 0; score < 30; turns++) {
        int total = 0;
        while (true) {
            std::string answer;
            std::cout << "Roll or hold? ";
            std::getline(std::cin, answer);
            if (answer != "r") {
                score += total;
                std::cout << "Score: " << score << "\n";
                break;
            }
            int n = die.roll();
            std::cout << "You rolled " << n << ". ";
            if (n == 1) {
                std::cout << "Turn lost.\n";
                break;
            }
            total += n;
            std::cout << "Turn total: " << total << "\n";
        }
    }
    std::cout << "You won in " << turns << " turns.\n";
}
