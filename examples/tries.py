"""Guess a number up to a level, in five tries: a model answer."""

import random

number, left = random.randint(1, int(input("Level: "))), 5
while (guess := int(input("Guess: "))) != number:
    left -= 1
    print("Too small!" if guess < number else "Too large!", "Tries left:", left)
    if left == 0:
        print(f"It was {number}.")
        break
else:
    print("Just right!")
