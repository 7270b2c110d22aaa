"""The rules of Mastermind."""

import functools
import random
from collections.abc import Hashable
from typing import NamedTuple

from grader.model import Advice, Code, Model, OneOf, Screen, Wrong, pattern

from .advice import advise
from .mistakes import MISTAKES
from .scoring import DIGITS, GIVE_UP, PLACES, has_repeat, score

SECRET = Code(DIGITS, PLACES, item="secret")
# Their blacks differ for every secret. None repeats a digit, where scoring is most often wrong.
PROBES = "2431 7281 7412 1835 8125 3164 8567 4678 1358 6543 2716 5247 3576 4753 5324 1672 7861"


class State(NamedTuple):
    secret: str
    has_guessed: bool = False


class Mastermind(Model):
    probes = (GIVE_UP, *PROBES.split())
    mistakes = MISTAKES
    # A secret that always repeats a digit is the draw's fault, and it poses the harder case.
    excused = ("whites/no-repeats",)
    hang_item = "win"
    # More guesses than there are codes.
    long_game = 4200

    def start(self, screen: Screen) -> None:
        return screen.ask("prompt", State(screen.draw(SECRET)), item="win")

    def moves(self, state: State) -> list[str]:
        return [GIVE_UP, *guesses(state.secret)]

    def allows(self, state: State, move: str) -> bool:
        return move == GIVE_UP or (len(move) == PLACES and not move.strip(DIGITS))

    def turn(self, state: State, guess: str, screen: Screen) -> None:
        secret = state.secret
        if guess == GIVE_UP:
            screen.say("answer", item="give-up", secret=secret)
            screen.says("win", when=False, item="format")
            return screen.end(item="give-up")
        part = "whites/repeats" if has_repeat(secret, guess) else "whites/no-repeats"
        printed = screen.say(
            "score",
            # A win shows the score well enough, so leaving it out there is only a slip.
            item="format" if guess == secret else "blacks",
            items={"blacks": "blacks", "whites": part},
            blacks=self.blacks(secret, guess),
            whites=self.whites(secret, guess),
        )
        # More than four blacks is the count's fault, and may or may not end the game.
        item = "win" if printed["blacks"] <= PLACES else ""
        if screen.says("win", when=printed["blacks"] == PLACES, item=item):
            return screen.end(item=item)
        return screen.ask("prompt", State(secret, True), item=item)

    def blacks(self, secret: str, guess: str) -> int | OneOf:
        return score(secret, guess)[0]

    def whites(self, secret: str, guess: str) -> int | OneOf:
        return score(secret, guess)[1]

    def case(self, state: State, move: str) -> Hashable:
        """Counts turns as alike if renaming digits makes them so. An ending may come first, or later."""
        return pattern(state.secret + move), move in (GIVE_UP, state.secret) and state.has_guessed

    def explain(self, wrong: Wrong) -> Advice:
        return advise(wrong)


@functools.lru_cache(maxsize=256)
def guesses(secret: str) -> list[str]:
    """Returns one guess of each case. Digits that the secret lacks are shuffled, so that all get used."""
    shuffler, found = random.Random(secret), [""]
    for _ in range(PLACES):
        longer = []
        for start in found:
            used = [digit for digit in DIGITS if digit in secret + start]
            fresh = [digit for digit in DIGITS if digit not in used]
            if fresh:
                used += shuffler.sample(fresh, 1)
            longer += [start + digit for digit in used]
        found = longer
    return found
