"""Pig: a model answer."""

import random


def play_turn(score: int) -> int:
    """The score after one turn."""
    total = 0
    while input("Roll or hold? ") == "r":
        die = random.randint(1, 6)
        if die == 1:
            print("You rolled 1. Turn lost.")
            return score
        total += die
        print(f"You rolled {die}. Turn total: {total}")
    print("Score:", score + total)
    return score + total


def main() -> None:
    score = turns = 0
    while score < 30:
        score, turns = play_turn(score), turns + 1
    print(f"You won in {turns} turns.")


main()
