"""Hangman: a model answer."""

import random

WORDS = ["apple", "banana", "cherry", "grape", "kiwi", "lemon", "mango", "peach"]


def ask(tried: set[str]) -> str:
    while (letter := input("Letter: ")) in tried:
        print("Already tried.")
    return letter


def main() -> None:
    word, tried, lives = random.choice(WORDS), set[str](), 6
    while True:
        print("Word:", "".join(letter if letter in tried else "_" for letter in word))
        print("Lives:", lives)
        if lives == 0 or tried.issuperset(word):
            break
        letter = ask(tried)
        tried.add(letter)
        lives -= letter not in word
    print("You win!" if lives else f"You lose. The word was {word}.")


main()
