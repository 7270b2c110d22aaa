"""Guess the number: a model answer."""

import random

number = random.randint(1, 100)
while (guess := int(input("Guess: "))) not in (0, number):
    print("Too low." if guess < number else "Too high.")
print("Correct!" if guess else f"The number was {number}.")
