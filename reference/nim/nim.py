"""Nim: a model answer, whose computer moves at random when it cannot win."""

import random


def ask(sticks: int) -> int:
    while not 1 <= (take := int(input("Take: "))) <= min(3, sticks):
        print("Illegal move.")
    return take


def main() -> None:
    sticks, is_players_turn = 21, True
    print("Sticks:", sticks)
    while sticks:
        if is_players_turn:
            take = ask(sticks)
        else:
            take = sticks % 4 or random.randint(1, 3)
            print(f"Computer takes {take}.")
        sticks, is_players_turn = sticks - take, not is_players_turn
        print("Sticks:", sticks)
    print("Computer wins!" if is_players_turn else "You win!")


main()
