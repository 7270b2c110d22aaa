"""`calls`: the student's functions and methods, each called alone."""

import functools
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass

from grader.checks.call_problems import call_problems
from grader.explain.endings import code_title
from grader.games.calls.answers import read_answer
from grader.games.calls.driver import CallCase
from grader.games.calls.plan import plan_calls
from grader.games.calls.played import PlayedCalls
from grader.games.calls.review import CallReviewer
from grader.judge.check import Check, Play, Shared
from grader.judge.faults import Fault, Reviewed, record_faults
from grader.results.findings import Failure
from grader.run.program import Program
from grader.run.transcript import Ending, Transcript
from grader.spec.document import Problems
from grader.spec.model import Spec
from grader.text import count


class Calls(Check):
    @staticmethod
    def applies_to(spec: Spec) -> bool:
        return bool(spec.calls)

    def problems(self) -> Problems:
        return call_problems(self.assignment)

    def decides(self) -> Collection[str]:
        return [call.item for call in self.spec.calls]

    def prepare(self, shared: Shared) -> None:
        shared.once(plan_calls)

    def judge(self, play: Play) -> None:
        judge, verdict = _CallJudge(play), play.verdict
        calls = judge.calls
        for case in sorted(calls.cases, key=lambda one: one.call.hidden):
            if (misfit := calls.driver.misfit(case.at)) and not verdict.has_failed(case.call.item):
                title = code_title(f"{case.call.setup}\n{case.call.call}")
                fault = judge.reviewer.misfit(case.call.item, title, misfit)
                verdict.fail_with(
                    fault.check, [Failure(fault.summary, fault.cause, hidden=case.call.hidden)]
                )
        for item, made in Counter(case.call.item for case, _ in calls.played).items():
            verdict.passed(item, count(made, "call"))
        # As in a game, an item for memory that is worth points takes the blame for a crash.
        memory, played = self.spec.item_checking("memory"), calls.played
        if memory and memory.worth:
            for case, _ in (one for one in played if one[1].ending is Ending.CRASHED):
                verdict.blocked(case.call.item, by=memory.id)
            crashed = (one for one in played if one[1].ending is Ending.CRASHED)
            verdict.evidence.reviews += [(judge.reviewed(*one), ()) for one in crashed]
            played = [one for one in played if one[1].ending is not Ending.CRASHED]
        record_faults(calls.runner, verdict, (judge.reviewed(*one) for one in played))
        for item, why in judge.unknown.items():
            verdict.error(item, why)


class _CallJudge:
    def __init__(self, play: Play) -> None:
        self._play, self.calls = play, play.once(PlayedCalls)
        self.reviewer = CallReviewer(play.build, self.calls.driver.notation)
        self.unknown: dict[str, str] = {}

    def reviewed(self, case: CallCase, game: Transcript) -> Reviewed:
        faults = functools.partial(self._faults, case)
        return _Shrinkable(game, faults, judge=self, case=case)

    def _faults(self, case: CallCase, game: Transcript) -> Iterator[Fault]:
        due = self.calls.due(case) if read_answer(game).value else None
        if due and any(one.kind == "opaque" for one in due.walk()):
            self.unknown[case.call.item] = (
                f'with this program, "returns: {case.call.returns}" gives no value to compare'
            )
        else:
            yield from self.reviewer.faults(case, due, game)


@dataclass(frozen=True, kw_only=True)
class _Shrinkable(Reviewed):
    judge: _CallJudge
    case: CallCase

    def _simplest(self, program: Program, fault: Fault) -> Reviewed:
        best: Reviewed = self

        def has_it(case: CallCase) -> bool:
            nonlocal best
            (game,) = program.play_all([self.judge.calls.driver.game(case)], False)
            candidate = self.judge.reviewed(case, game)
            is_failing = game.ending is not Ending.CUT_SHORT and candidate._like(fault) is not None
            best = candidate if is_failing else best
            return is_failing

        self.judge.calls.plan.shrink(self.case, has_it)
        return best
