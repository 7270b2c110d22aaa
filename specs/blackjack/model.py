"""The rules of one round of blackjack."""

from collections import Counter
from collections.abc import Hashable
from typing import NamedTuple

from grader.model import Cause, Mistake, Model, Screen, SomeOf

POINTS = {"A": 1, **{str(n): n for n in range(2, 11)}, "J": 10, "Q": 10, "K": 10}
DECK = Counter(dict.fromkeys(POINTS, 4))

Cards = tuple[str, ...]


class State(NamedTuple):
    dealer: Cards  # Only the card that is face up. The other is drawn when it is shown.
    player: Cards
    total: int


def low_total(cards: Cards) -> int:
    return sum(POINTS[card] for card in cards)


class Blackjack(Model):
    excused = ("blackjack", "bust")
    mistakes = (
        Mistake(
            Cause("ace-always-11", "An ace counts 11 even when that goes over 21."),
            "total",
            lambda _, cards: low_total(cards) + 10 * cards.count("A"),
        ),
        Mistake(
            Cause("ace-always-1", "An ace counts 1 even when 11 would fit."),
            "total",
            lambda _, cards: low_total(cards),
        ),
        Mistake(
            Cause("hits-on-17", "The dealer hits on 17, but should stand."),
            "dealer_hits",
            lambda _, total: total <= 17,
        ),
    )

    def start(self, screen: Screen) -> None:
        shown = screen.say("face_up", item="hidden", cards=SomeOf(DECK, 1, item="deck"))
        return self.deal_to_player(shown["cards"][:1], (), 2, screen)

    def moves(self, state: State) -> list[str]:
        return ["h", "s", "x"]

    def turn(self, state: State, move: str, screen: Screen) -> None:
        if screen.says("invalid", when=move not in ("h", "s"), item="invalid"):
            return screen.ask("prompt", state, item="invalid")
        if move == "h":
            return self.deal_to_player(state.dealer, state.player, 1, screen)
        return self.stand(state, screen)

    def deal_to_player(self, dealer: Cards, player: Cards, count: int, screen: Screen) -> None:
        player, total = self.deal("player", player, count, dealer, screen)
        if screen.says("blackjack", when=total == 21 and len(player) == 2, item="blackjack"):
            screen.say("win", item="blackjack")
            return screen.end(item="blackjack")
        if screen.says("bust", when=total > 21, item="bust"):
            screen.say("lose", item="bust")
            return screen.end(item="bust")
        return screen.ask("prompt", State(dealer, player, total), item="bust")

    def stand(self, state: State, screen: Screen) -> None:
        dealer, total = self.deal("dealer", state.dealer, 1, state.player, screen)
        while screen.says("hits", when=self.dealer_hits(total), item="dealer"):
            dealer, total = self.deal("dealer", dealer, 1, state.player, screen)
        if total > 21 or total < state.total:
            screen.say("win", item="winner")
        else:
            screen.say("push" if total == state.total else "lose", item="winner")
        return screen.end(item="winner")

    def deal(
        self, who: str, hand: Cards, count: int, other_hand: Cards, screen: Screen
    ) -> tuple[Cards, int]:
        """Shows a hand with `count` more cards, and returns it and its total as printed."""
        new = SomeOf(DECK - Counter(hand + other_hand), count, item="deck")
        shown = screen.say(
            who, item="hand", items={"total": "total"}, cards=[*hand, new], total=self.total
        )
        return shown["cards"], shown["total"]

    def total(self, cards: Cards) -> int:
        low = low_total(cards)
        return low + 10 if "A" in cards and low + 10 <= 21 else low

    def dealer_hits(self, total: int) -> bool:
        return total < 17

    def case(self, state: State, move: str) -> Hashable:
        return move, state.total, min(state.player.count("A"), 2), len(state.player) == 2
