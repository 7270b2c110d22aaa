"""Plays the oracle's games on a submission, and shrinks the first that costs each check."""

import functools
from dataclasses import dataclass

from grader.judge.differences import Comparer
from grader.judge.games import charge_game
from grader.judge.oracle import Case, Oracle
from grader.judge.secrets import Secrets
from grader.judge.verdict import Verdict
from grader.run.program import Program
from grader.run.transcript import Chance, Ending, Game, Transcript
from grader.text import count


@dataclass
class Contest:
    oracle: Oracle
    program: Program
    secrets: Secrets
    comparer: Comparer
    verdict: Verdict

    def judge(self) -> None:
        for number, generator in sorted(
            enumerate(self.comparer.spec.generate), key=lambda g: g[1].hidden
        ):
            cases, charged = self._cases(number), set[str]()
            for case in cases:
                for check in sorted(self._faults(case) - charged):
                    charged.add(check)
                    self._charge(self.oracle.shrink(case, functools.partial(self._fails, check)))
                if generator.item in charged:
                    break
            if any(map(self._play, cases[:1])):
                self.verdict.passed(generator.item, count(len(cases), "generated game"))
                if wording := self.comparer.spec.item_checking("wording"):
                    self.verdict.passed(wording.id)

    def _cases(self, number: int) -> list[Case]:
        """A program that can draw none of the usual secrets is played with those that it can."""
        cases = [
            one for one in self.oracle.cases(number) if self.secrets.chance_for(one.game.secret)
        ]
        if cases or self.comparer.spec.secret is None:
            return cases
        own = sorted(self.secrets.seen.keys() & self.comparer.spec.secret.values)
        return self.oracle.cases(number, own) if own else []

    def _game(self, case: Case) -> Game:
        chance = self.secrets.chance_for(case.game.secret) or Chance()
        return Game(case.script.moves, chance, hidden=case.game.hidden)

    def _play(self, case: Case) -> Transcript | None:
        played = self.program.play_all([self._game(case)])[0]
        return None if played.ending is Ending.CUT_SHORT else played

    def _faults(self, case: Case) -> set[str]:
        if (played := self._play(case)) is None:
            return set()
        return {
            one.check for one in self.comparer.differences(played, case.script.outputs, case.game)
        }

    def _fails(self, check: str, case: Case) -> bool:
        return check in self._faults(case)

    def _charge(self, case: Case) -> None:
        game, expected = self._game(case), case.script.outputs
        charge_game(self.program, game, expected, case.game, self.comparer, self.verdict)
