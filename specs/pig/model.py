"""The rules of pig, for one player."""

from collections.abc import Hashable
from typing import NamedTuple

from grader.model import Advice, Cause, Cell, Figure, Mistake, Model, OneOf, Screen, Wrong

DIE = OneOf(range(1, 7), item="die")
GOAL = 30


class State(NamedTuple):
    score: int = 0
    total: int = 0
    turns: int = 1
    """The one being played is counted."""


class Pig(Model):
    excused = ("bust", "win", "turns")
    long_game = 300
    mistakes = (
        Mistake(
            Cause("goal-must-be-passed", "A score of exactly 30 does not win, but it should."),
            "wins",
            lambda _, score: score > GOAL,
        ),
        Mistake(
            Cause("hold-keeps-total", "The total is not set back to 0 after a hold."),
            "after_a_hold",
            lambda _, state, score: State(score, state.total, state.turns + 1),
        ),
        Mistake(
            Cause("lost-turns-uncounted", "A turn that ends on a 1 is not counted."),
            "after_a_one",
            lambda _, state: state._replace(total=0),
        ),
        Mistake(
            Cause("one-keeps-total", "The total is not set back to 0 after a 1."),
            "after_a_one",
            lambda _, state: state._replace(turns=state.turns + 1),
        ),
        Mistake(
            Cause("one-clears-score", "A 1 clears the score as well as the total."),
            "after_a_one",
            lambda _, state: State(0, 0, state.turns + 1),
        ),
    )

    def start(self, screen: Screen) -> None:
        return screen.ask("prompt", State(), item="win")

    def moves(self, state: State) -> list[str]:
        return ["r", "h"]

    def turn(self, state: State, move: str, screen: Screen) -> None:
        return self.roll(state, screen) if move == "r" else self.hold(state, screen)

    def roll(self, state: State, screen: Screen) -> None:
        die = screen.say("rolled", item="die", die=DIE)["die"]
        if screen.says("lost", when=die == 1, item="bust"):
            screen.blame("total", "score", on="bust")
            return screen.ask("prompt", self.after_a_one(state), item="bust")
        total = screen.say("total", item="total", total=state.total + die)["total"]
        return screen.ask("prompt", state._replace(total=total), item="win")

    def hold(self, state: State, screen: Screen) -> None:
        score = screen.say("score", item="hold", score=state.score + state.total)["score"]
        if screen.says(
            "win", when=self.wins(score), item="win", items={"turns": "turns"}, turns=state.turns
        ):
            return screen.end(item="win")
        screen.blame("total", on="hold")
        return screen.ask("prompt", self.after_a_hold(state, score), item="win")

    def after_a_one(self, state: State) -> State:
        return State(state.score, 0, state.turns + 1)

    def after_a_hold(self, state: State, score: int) -> State:
        return State(score, 0, state.turns + 1)

    def wins(self, score: int) -> bool:
        return score >= GOAL

    def case(self, state: State, move: str) -> Hashable:
        return move, min(state.score + state.total, GOAL + 3), state.total == 0, state.turns == 1

    def explain(self, wrong: Wrong) -> Advice:
        if (die := wrong.printed.get("die")) not in DIE.values or wrong.kind == "draw":
            return Advice()
        pips = ("4", "08", "048", "0268", "02468", "023568")[die - 1]
        cells = tuple(Cell("", "pip" if spot in pips else "") for spot in "012345678")
        return Advice(figures=[Figure("The roll", (cells[:3], cells[3:6], cells[6:]), "die")])
