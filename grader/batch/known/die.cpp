#include <iostream>
#include <random>

int twice(int n) { return 2 * n; }

int main()
{
    std::mt19937 engine{std::random_device{}()};
    int secret = std::uniform_int_distribution<int>(1, 6)(engine), guess;
    while (std::cout << "Guess: " && std::cin >> guess && guess && guess != secret)
        std::cout << "No.\n";
    if (guess)
        std::cout << "Yes.\n";
    else
        std::cout << "It was " << secret << ".\n";
}
