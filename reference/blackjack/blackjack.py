"""Blackjack: a model answer."""

import random

POINTS = {"A": 1, **{str(n): n for n in range(2, 11)}, "J": 10, "Q": 10, "K": 10}


def total(hand: list[str]) -> int:
    low = sum(POINTS[card] for card in hand)
    return low + 10 if "A" in hand and low + 10 <= 21 else low


def show(who: str, hand: list[str]) -> None:
    print(f"{who}: {' '.join(hand)} ({total(hand)})")


def wants_a_card() -> bool:
    while (answer := input("Hit or stand? ")) not in ("h", "s"):
        print("Please type h or s.")
    return answer == "h"


def play(deck: list[str]) -> str:
    """Plays a round, and returns its last line."""
    player, dealer = [deck.pop(), deck.pop()], [deck.pop(), deck.pop()]
    print(f"Dealer: {dealer[0]} ?")
    show("You", player)
    if total(player) == 21:
        print("Blackjack!")
        return "You win."
    while wants_a_card():
        player.append(deck.pop())
        show("You", player)
        if total(player) > 21:
            print("Bust!")
            return "You lose."
    show("Dealer", dealer)
    while total(dealer) < 17:
        print("Dealer hits.")
        dealer.append(deck.pop())
        show("Dealer", dealer)
    if total(dealer) > 21 or total(player) > total(dealer):
        return "You win."
    return "Push." if total(player) == total(dealer) else "You lose."


def main() -> None:
    deck = list(POINTS) * 4
    random.shuffle(deck)
    print(play(deck))


main()
