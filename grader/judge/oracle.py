"""Generates games from a spec's inputs, and has the reference say what is right in them."""

import random
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from grader.errors import SpecError
from grader.judge.secrets import Secrets
from grader.run.build import Build
from grader.run.program import Program
from grader.run.runner import Runner
from grader.run.transcript import Chance, Ending, Game, Transcript
from grader.spec.inputs import Decisions, draw_lines
from grader.spec.load import Assignment
from grader.spec.model import Generator, ScriptedGame, Secret
from grader.spec.script import Script, write_script
from grader.text import decode

_MAX_SHRINK_TRIES = 300


class Case(NamedTuple):
    generator: Generator
    decisions: tuple[int, ...]
    chance: Chance
    """The luck under which the reference draws this game's secret."""
    script: Script
    game: ScriptedGame


def as_scripted(played: Transcript, name: str, item: str) -> ScriptedGame:
    """A game that the reference played, as a test."""
    if played.ending not in (Ending.EXITED, Ending.WAITING):
        raise SpecError(f'The reference does not finish the game "{name}": {played.ending.value}.')
    ends = played.ending is Ending.EXITED and not played.paused
    return ScriptedGame(name=name, item=item, ends=ends, transcript=write_script(_script(played)))


def _script(played: Transcript) -> Script:
    return Script(played.moves, tuple(map(decode, played.outputs)))


class Oracle:
    """Keeps its cases for a whole class, and no process between two calls."""

    def __init__(self, reference: Build, assignment: Assignment, seed: int) -> None:
        self._reference, self._assignment, self._seed = reference, assignment, seed
        self._secret = assignment.spec.secret or Secret()
        self._cases: dict[int, list[Case]] = {}

    def cases(self, number: int, secrets: Sequence[str] = ()) -> list[Case]:
        """Those of the spec's `number`th generator; with `secrets`, played with those alone."""
        if secrets:
            return list(self._generate(number, secrets))
        if number not in self._cases:
            self._cases[number] = list(self._generate(number, self._secret.values))
        return self._cases[number]

    def games(self) -> list[ScriptedGame]:
        numbers = range(len(self._assignment.spec.generate))
        return [case.game for number in numbers for case in self.cases(number)]

    def shrink(self, case: Case, still_fails: Callable[[Case], bool]) -> Case:
        untried = _simpler(case.decisions)
        with Runner(self._reference) as reference:
            for _ in range(_MAX_SHRINK_TRIES):
                if (simpler := next(untried, None)) is None:
                    break
                candidate = self._case(
                    reference, case.generator, Decisions(simpler), case.game.secret, case.chance
                )
                if _size(candidate) < _size(case) and still_fails(candidate):
                    case, untried = candidate, _simpler(candidate.decisions)
        return case

    def _generate(self, number: int, values: Sequence[str]) -> Iterator[Case]:
        generator = self._assignment.spec.generate[number]
        source = random.Random(f"{self._seed} {number} {generator.item}")
        with Runner(self._reference) as reference:
            secrets = Secrets(reference, self._assignment, self._seed)
            for _ in range(generator.games):
                pick = Decisions(source=source).below
                secret = values[pick(len(values), favour_ends=True)] if values else None
                if (chance := secrets.chance_for(secret)) is None:
                    raise SpecError(f"The reference cannot be led to draw the secret {secret}.")
                yield self._case(reference, generator, Decisions(source=source), secret, chance)

    def _case(
        self,
        reference: Program,
        generator: Generator,
        decisions: Decisions,
        secret: str | None,
        chance: Chance,
    ) -> Case:
        moves = tuple(draw_lines(generator.inputs, decisions, secret, self._secret.range))
        played = reference.play_all([Game(moves, chance)], check_memory=False)[0]
        game = as_scripted(played, "generated", generator.item)
        game = replace(game, secret=secret, hidden=generator.hidden)
        return Case(generator, tuple(decisions.made), chance, _script(played), game)


def _size(case: Case) -> tuple[int, int, tuple[int, ...]]:
    return len(case.script.moves), len(case.decisions), case.decisions


def _simpler(made: tuple[int, ...]) -> Iterator[tuple[int, ...]]:
    """Long deletions first, then short ones, then smaller numbers."""
    for size in filter(None, dict.fromkeys((len(made), len(made) // 2, 8, 6, 4, 3, 2, 1))):
        for start in range(0, len(made) - size + 1, 1 if size <= 4 else size):
            yield made[:start] + made[start + size :]
    for at, value in enumerate(made):
        for shift in range(value.bit_length()):
            yield (*made[:at], value - (value >> shift), *made[at + 1 :])
