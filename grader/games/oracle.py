"""Generates games from a spec's inputs, and has the reference say what is right in them."""

import hashlib
import random
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from grader.errors import SpecError
from grader.games.secrets import Secrets
from grader.judge.trials import Trial, trial_of
from grader.languages.build import Build
from grader.run.runner import Runner
from grader.run.transcript import Chance, Ending, Game, Transcript
from grader.spec.assignment import Assignment
from grader.spec.inputs import Decisions, draw_lines
from grader.spec.model import Generator, ScriptedGame, Secret
from grader.spec.script import Script, write_script
from grader.text import decode, to_utf8

_MAX_SHRINK_TRIES = 300
_TRIES_FOR_A_SPARE = 4


class Case(NamedTuple):
    generator: Generator
    decisions: tuple[int, ...]
    chance: Chance
    """The luck under which the reference draws this game's secret."""
    trial: Trial
    is_published: bool = False
    """A students' copy of the spec has it, unless it is hidden."""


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
        self._cases: list[Case] = []

    def published(self) -> list[Case]:
        """The games that `publish` and `record` write out. They are the same for every seed."""
        return [case for case in self.cases() if case.is_published]

    def cases(self) -> list[Case]:
        """Those, and as many again that follow from the reference's text, which students lack."""
        if not self._cases:
            source = to_utf8(self._assignment.files[str(self._assignment.spec.reference)])
            private = f"{self._seed} {hashlib.sha256(source).hexdigest()}"
            cases = [case._replace(is_published=True) for case in self._generate("0")]
            self._cases = _distinct([*cases, *self._generate(private)])
        return self._cases

    def cases_with(self, item: str, secrets: Sequence[str]) -> list[Case]:
        """For a program that can draw only these secrets."""
        return _distinct(list(self._generate("0", secrets, item)))

    def spares(self) -> list[Case]:
        """For each secret and generator, one game that shows as much as a few tries can."""

        def variety(case: Case) -> tuple[int, int]:
            return len(set(case.trial.outputs)), len(set(case.trial.game.moves))

        with Runner(self._reference.executable) as reference:
            secrets = Secrets(reference, self._assignment, self._seed)
            return [
                max(
                    (
                        self._case(reference, generator, Decisions(source=source), secret, chance)
                        for _ in range(_TRIES_FOR_A_SPARE)
                    ),
                    key=variety,
                )
                for secret in self._secret.values
                for source, chance in [(random.Random(secret), secrets.chance_for(secret))]
                if chance is not None
                for generator in self._assignment.spec.generate
            ]

    def shrink(self, case: Case, still_fails: Callable[[Case], bool]) -> Case:
        untried = _simpler(case.decisions)
        with Runner(self._reference.executable) as reference:
            for _ in range(_MAX_SHRINK_TRIES):
                if (simpler := next(untried, None)) is None:
                    break
                candidate = self._case(
                    reference,
                    case.generator,
                    Decisions(simpler),
                    case.trial.scripted.secret,
                    case.chance,
                )
                if _size(candidate) < _size(case) and still_fails(candidate):
                    case, untried = candidate, _simpler(candidate.decisions)
        return case

    def _generate(self, seed: str, values: Sequence[str] = (), item: str = "") -> Iterator[Case]:
        values = values or self._secret.values
        with Runner(self._reference.executable) as reference:
            secrets = Secrets(reference, self._assignment, self._seed)
            for number, generator in enumerate(self._assignment.spec.generate):
                source = random.Random(f"{seed} {number} {generator.item}")
                for _ in range(generator.games if item in ("", generator.item) else 0):
                    pick = Decisions(source=source).below
                    secret = values[pick(len(values), favour_ends=True)] if values else None
                    if (chance := secrets.chance_for(secret)) is None:
                        raise SpecError(f"The reference cannot be led to draw the secret {secret}.")
                    yield self._case(reference, generator, Decisions(source=source), secret, chance)

    def _case(
        self,
        reference: Runner,
        generator: Generator,
        decisions: Decisions,
        secret: str | None,
        chance: Chance,
    ) -> Case:
        moves = tuple(draw_lines(generator.inputs, decisions, secret, self._secret.range))
        played = reference.play_in_full(Game(moves, chance), in_bulk=True)
        game = as_scripted(played, "generated", generator.item)
        game = replace(game, secret=secret, hidden=generator.hidden)
        if marks := [
            mark for mark in self._assignment.spec.answer_marks if mark in game.transcript
        ]:
            raise SpecError(f'The reference prints "{marks[0]}"; choose other "answer_marks".')
        trial = trial_of(game, self._assignment, _script(played))
        return Case(generator, tuple(decisions.made), chance, trial)


def _distinct(cases: Sequence[Case]) -> list[Case]:
    first: dict[tuple[str, str | None, str], Case] = {}
    for case in cases:
        game = case.trial.scripted
        first.setdefault((case.generator.item, game.secret, game.transcript), case)
    return list(first.values())


def _size(case: Case) -> tuple[int, int, tuple[int, ...]]:
    return len(case.trial.game.moves), len(case.decisions), case.decisions


def _simpler(made: tuple[int, ...]) -> Iterator[tuple[int, ...]]:
    """Long deletions first, then short ones, then smaller numbers."""
    for size in filter(None, dict.fromkeys((len(made), len(made) // 2, 8, 6, 4, 3, 2, 1))):
        for start in range(0, len(made) - size + 1, 1 if size <= 4 else size):
            yield made[:start] + made[start + size :]
    for at, value in enumerate(made):
        for shift in range(value.bit_length()):
            yield (*made[:at], value - (value >> shift), *made[at + 1 :])
