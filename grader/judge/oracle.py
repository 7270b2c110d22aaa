"""Generated games: the reference says what is right, and any difference is shrunk."""

import functools
import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from grader.errors import GraderError
from grader.judge.games import charge_game, differences
from grader.judge.secrets import Secrets
from grader.judge.verdict import Verdict
from grader.run.program import Program
from grader.run.transcript import Chance, Ending, Game, Transcript
from grader.spec.inputs import Decisions, draw_lines
from grader.spec.load import Assignment
from grader.spec.model import Generator, ScriptedGame, Secret, Spec
from grader.spec.script import Script, write_script
from grader.text import count, decode

_MAX_SHRINK_TRIES = 300


class Case(NamedTuple):
    decisions: tuple[int, ...]
    script: Script
    game: ScriptedGame


class Oracle:
    def __init__(self, reference: Program, assignment: Assignment, seed: int) -> None:
        self._reference, self._assignment, self._seed = reference, assignment, seed
        self._secrets = Secrets(reference, assignment, seed)

    def cases(
        self, number: int, generator: Generator, secrets: Sequence[str] = ()
    ) -> Iterator[Case]:
        """`secrets` narrows those played with, for a program that can draw only some."""
        declared = self._assignment.spec.secret
        values = secrets or (declared.values if declared else ())
        source = random.Random(f"{self._seed} {number} {generator.item}")
        for _ in range(generator.games):
            secret = values[Decisions(source=source).below(len(values), True)] if values else None
            yield self.case(generator, Decisions(source=source), secret)

    def case(self, generator: Generator, decisions: Decisions, secret: str | None) -> Case:
        bounds = (self._assignment.spec.secret or Secret()).range
        moves = tuple(draw_lines(generator.inputs, decisions, secret, bounds))
        chance = self._secrets.chance_for(secret) if secret else Chance(self._seed << 8)
        if chance is None:
            raise GraderError(f"the reference cannot be led to draw the secret {secret}")
        played = self._reference.play_all([Game(moves, chance)], check_memory=False)[0]
        if played.ending not in (Ending.EXITED, Ending.WAITING):
            raise GraderError(
                f"the reference does not finish a generated game ({played.ending.value})"
            )
        script = Script(played.moves, tuple(map(decode, played.outputs)))
        game = ScriptedGame(
            name="generated",
            item=generator.item,
            secret=secret,
            hidden=generator.hidden,
            ends=played.ending is Ending.EXITED and not played.paused,
            transcript=write_script(script),
        )
        return Case(tuple(decisions.made), script, game)

    def judge(self, program: Program, secrets: Secrets, verdict: Verdict) -> None:
        spec = self._assignment.spec
        contest = _Contest(program, secrets, self._seed, spec, verdict)
        for number, generator in sorted(enumerate(spec.generate), key=lambda one: one[1].hidden):
            cases = [case for case in self.cases(number, generator) if contest.chance(case)]
            if (
                not cases
                and spec.secret
                and (own := sorted({*secrets.seen} & {*spec.secret.values}))
            ):
                cases = list(self.cases(number, generator, own))
            charged: set[str] = set()
            for case in cases:
                for check in sorted(contest.faults(case) - charged):
                    charged.add(check)
                    contest.charge(
                        self._shrink(generator, case, functools.partial(contest.fails, check))
                    )
                if generator.item in charged:
                    break
            if any(map(contest.play, cases[:1])):
                verdict.passed(generator.item, count(len(cases), "generated game"))
                if wording := spec.item_checking("wording"):
                    verdict.passed(wording.id)

    def _shrink(
        self, generator: Generator, case: Case, still_fails: Callable[[Case], bool]
    ) -> Case:
        tries = 0
        while True:
            for simpler in _simpler(case.decisions):
                if (tries := tries + 1) > _MAX_SHRINK_TRIES:
                    return case
                candidate = self.case(generator, Decisions(simpler), case.game.secret)
                if _size(candidate) < _size(case) and still_fails(candidate):
                    case = candidate
                    break
            else:
                return case


@dataclass
class _Contest:
    """The student's side of each case."""

    program: Program
    secrets: Secrets
    seed: int
    spec: Spec
    verdict: Verdict

    def chance(self, case: Case) -> Chance | None:
        return (
            self.secrets.chance_for(case.game.secret)
            if case.game.secret
            else Chance(self.seed << 8)
        )

    def play(self, case: Case) -> Transcript | None:
        game = Game(case.script.moves, self.chance(case) or Chance(), hidden=case.game.hidden)
        played = self.program.play_all([game])[0]
        return None if played.ending is Ending.CUT_SHORT else played

    def faults(self, case: Case) -> set[str]:
        game = self.play(case)
        found = (
            differences(game, case.script.outputs, case.game, self.spec, self.verdict)
            if game
            else ()
        )
        return {difference.check for difference in found}

    def fails(self, check: str, case: Case) -> bool:
        return check in self.faults(case)

    def charge(self, case: Case) -> None:
        game = self.program.play(
            Game(case.script.moves, self.chance(case) or Chance(), hidden=case.game.hidden)
        )
        charge_game(game, case.script.outputs, case.game, self.spec, self.verdict)


def _size(case: Case) -> tuple[int, int, tuple[int, ...]]:
    return len(case.script.moves), len(case.decisions), case.decisions


def _simpler(made: tuple[int, ...]) -> Iterator[tuple[int, ...]]:
    """Long deletions first, then short ones, then smaller numbers."""
    for size in dict.fromkeys((len(made), len(made) // 2, 8, 6, 4, 3, 2, 1)):
        for start in range(0, len(made) - size + 1, 1 if size <= 4 else size) if size else ():
            yield made[:start] + made[start + size :]
    for at, value in enumerate(made):
        for lower in (
            dict.fromkeys(
                (0, *(value - (value >> shift) for shift in range(1, value.bit_length())))
            )
            if value
            else ()
        ):
            yield (*made[:at], lower, *made[at + 1 :])
