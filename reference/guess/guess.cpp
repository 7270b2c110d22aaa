// Guess the number: a model answer.

#include <iostream>
#include <random>

int main()
{
    std::mt19937 generator(std::random_device{}());
    int number = std::uniform_int_distribution<int>(1, 100)(generator);
    int guess;

    while (std::cout << "Guess: ", std::cin >> guess && guess != 0 && guess != number) {
        std::cout << (guess < number ? "Too low.\n" : "Too high.\n");
    }
    if (guess == number) {
        std::cout << "Correct!\n";
    } else {
        std::cout << "The number was " << number << ".\n";
    }
}
