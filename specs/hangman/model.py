"""The rules of hangman."""

from collections.abc import Hashable
from string import ascii_lowercase
from typing import NamedTuple

from grader.model import Advice, Cause, Cell, Figure, Mistake, Model, OneOf, Screen, Wrong

WORDS = OneOf(["apple", "banana", "cherry", "grape", "kiwi", "lemon", "mango", "peach"], "word")
LIVES = 6


class State(NamedTuple):
    word: str
    tried: frozenset[str] = frozenset()
    lives: int = LIVES


class Hangman(Model):
    excused = ("win", "lose")
    mistakes = (
        Mistake(
            Cause("first-place-only", "The search stops at a letter's first place in the word."),
            "mask",
            lambda _, word, tried: "".join(
                c if c in tried and word.index(c) == at else "_" for at, c in enumerate(word)
            ),
        ),
        Mistake(Cause("always-costs", "A life is lost even on a hit."), "cost", lambda *_: 1),
        Mistake(Cause("never-costs", "A miss costs no life."), "cost", lambda *_: 0),
        Mistake(
            Cause("place-0-is-miss", "A letter found at place 0 is taken for a miss."),
            "cost",
            lambda _, word, letter: int(word.find(letter) <= 0),
        ),
        Mistake(
            Cause("misses-forgotten", "Only letters that the word has are remembered as tried."),
            "is_repeat",
            lambda _, state, letter: letter in state.tried and letter in state.word,
        ),
    )

    def start(self, screen: Screen) -> None:
        return self.show(State(screen.draw(WORDS)), screen)

    def moves(self, state: State) -> list[str]:
        return list(ascii_lowercase)

    def turn(self, state: State, letter: str, screen: Screen) -> None:
        word, tried, lives = state
        if screen.says("again", when=self.is_repeat(state, letter), item="repeat"):
            screen.blame("mask", "lives", on="repeat")
            return screen.ask("prompt", state, item="repeat")
        return self.show(State(word, tried | {letter}, lives - self.cost(word, letter)), screen)

    def show(self, state: State, screen: Screen) -> None:
        mask = screen.say("word", item="reveal", mask=self.mask(state.word, state.tried))["mask"]
        lives = screen.say("lives", item="lives", lives=state.lives)["lives"]
        if screen.says("win", when="_" not in mask, item="win"):
            return screen.end(item="win")
        if screen.says("lose", when=lives <= 0, item="lose", word=state.word):
            return screen.end(item="lose")
        return screen.ask("prompt", state._replace(lives=lives), item="lose")

    def is_repeat(self, state: State, letter: str) -> bool:
        return letter in state.tried

    def mask(self, word: str, tried: frozenset[str]) -> str:
        return "".join(letter if letter in tried else "_" for letter in word)

    def cost(self, word: str, letter: str) -> int:
        return int(letter not in word)

    def case(self, state: State, letter: str) -> Hashable:
        word, tried, lives = state
        if letter in tried:
            return "again", letter, letter in word
        if letter not in word:
            return ("miss", letter) if not tried else ("miss", word, lives)
        hidden = len(set(word) - tried)
        return ("last", word, letter, lives == 1) if hidden == 1 else (word, letter, hidden)

    def explain(self, wrong: Wrong) -> Advice:
        if wrong.kind != "value" or wrong.message != "word":
            return Advice()
        right, yours = wrong.due["mask"], wrong.printed["mask"][:20]
        return Advice(figures=[tiles("Right", right, right), tiles("Yours", yours, right)])


def tiles(caption: str, mask: str, right: str) -> Figure:
    cells = (
        Cell(c.strip("_"), "" if c == right[at : at + 1] else "marked") for at, c in enumerate(mask)
    )
    return Figure(caption, (tuple(cells),), "tiles")
