#include <cstdlib>
#include <iostream>
#include <string>

int main()
{
    std::string words[] = {"apple", "banana", "cherry", "grape", "kiwi", "lemon", "mango", "peach"};
    std::string word = words[rand() % 8];
    std::string shown(word.length(), '_');
    bool tried[26] = {};
    int lives = 5;
    char c;

    std::cout << "Word: " << shown << std::endl;
    std::cout << "Lives: " << lives << std::endl;
    while (shown != word && lives != 0)
    {
        std::cout << "Letter: ";
        std::cin >> c;
        if (tried[c - 'a'])
        {
            std::cout << "Already tried." << std::endl;
            continue;
        }
        tried[c - 'a'] = true;
        int count = 0;
        for (unsigned i = 0; i < word.length(); i++)
        {
            if (word[i] == c)
            {
                shown[i] = c;
                count++;
            }
        }
        if (count == 0)
            lives--;
        std::cout << "Word: " << shown << std::endl;
        std::cout << "Lives: " << lives << std::endl;
    }
    if (shown == word)
        std::cout << "You win!" << std::endl;
    else
        std::cout << "You lose. The word was " << word << "." << std::endl;
    return 0;
}
