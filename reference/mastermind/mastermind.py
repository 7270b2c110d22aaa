# Matric Number: none (model answer)
# Userid: staff
# Lab: 4
# Lab Group Number: all
# Lab TA's Name: course staff
# Lab Session Date: any
# Lab Session Time: any
# Title: Mastermind
# Purpose: Draws a secret of four digits, and scores guesses until one is right or the player
#          gives up.

import random
from collections import Counter
from collections.abc import Sequence


def score(secret: Sequence[str], guess: Sequence[str]) -> tuple[int, int]:
    blacks = sum(ours == theirs for ours, theirs in zip(secret, guess, strict=False))
    shared = Counter(secret) & Counter(guess)
    return blacks, shared.total() - blacks


def play(secret: Sequence[str]) -> None:
    while (guess := input("Enter guess: ").strip()) != "0":
        blacks, whites = score(secret, guess)
        print(f"Blacks: {blacks}, whites: {whites}")
        if blacks == len(secret):
            print("Congratulations, you win!")
            return
    print(f"The answer is: {''.join(secret)}")


if __name__ == "__main__":
    play([random.choice("12345678") for _ in range(4)])
