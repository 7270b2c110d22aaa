"""`calls`: the student's functions and methods, each called alone."""

import functools
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass

from grader.checks.calls.answers import read_answer
from grader.checks.calls.driver import CallCase
from grader.checks.calls.own_values import OwnValues, Ruling
from grader.checks.calls.plan import plan_calls
from grader.checks.calls.played import PlayedCalls
from grader.checks.calls.problems import call_problems
from grader.checks.calls.review import CallReviewer, WrongValue
from grader.judge.check import Check, ClassContext, RunContext
from grader.judge.fault_loop import record_faults
from grader.judge.faults import Fault, Reviewed
from grader.languages.values import UNKNOWN, Value, read_value, write_value
from grader.output.endings import call_title, code_title
from grader.output.values import ValueComparer
from grader.results.findings import Failure
from grader.run.call_marks import read_call
from grader.run.program import Program
from grader.run.transcript import Ending, Transcript
from grader.spec.document import Problems
from grader.spec.model import Spec
from grader.text import count

_HIDDEN_DOUBT = "for a hidden call, the value cannot be compared with the expected one"


class Calls(Check):
    @staticmethod
    def applies_to(spec: Spec) -> bool:
        return bool(spec.calls)

    def problems(self) -> Problems:
        return call_problems(self.assignment)

    def decides(self) -> Collection[str]:
        return [call.item for call in self.spec.calls]

    def prepare(self, shared: ClassContext) -> None:
        shared.once(plan_calls)

    def judge(self, play: RunContext) -> None:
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
        for item, why in judge.doubts().items():
            verdict.cannot_tell(item, why)


class _CallJudge:
    def __init__(self, play: RunContext) -> None:
        self.calls, build = play.once(PlayedCalls), play.build
        self.reviewer = CallReviewer(build, self.calls.driver.notation)
        sources = build.sources.files.values()
        self._defined = {name for one in sources for name in build.language.defined_in(one)}
        self._own, self._how = OwnValues(play, self.calls, self._defined), build.spec.compare
        self._rulings: dict[tuple[int, str], Ruling] = {}

    def reviewed(self, case: CallCase, game: Transcript) -> Reviewed:
        return _Shrinkable(
            game,
            functools.partial(self._faults, case, False),
            review_edited=functools.partial(self._faults, case, True),
            judge=self,
            case=case,
        )

    def doubts(self) -> dict[str, str]:
        """By item, why one of its calls cannot be judged."""
        doubts: dict[str, str] = {}
        for case, game in self.calls.played:
            if doubt := self._rulings.get(_key(case), Ruling()).doubt:
                why = f"for {call_title(game)}, {doubt}"
                # A doubt may name a part of either value.
                doubts.setdefault(case.call.item, _HIDDEN_DOUBT if case.call.hidden else why)
        return doubts

    def _faults(self, case: CallCase, is_edited: bool, game: Transcript) -> Iterator[Fault]:
        answer, wrong = read_answer(game), None
        due = self.calls.due(case) if answer.has_returned else None
        if answer.has_returned and self._is_too_large(game, due) and not is_edited:
            self._rulings[_key(case)] = Ruling(doubt="the value is too large to compare")
            return
        if answer.value and due:
            wrong = self._wrong_value(case, answer.value, due, is_edited)
        yield from self.reviewer.faults(case, wrong, game)

    def _is_too_large(self, game: Transcript, due: Value | None) -> bool:
        """Whether a value ran into a limit while it was printed, and may be right all the same."""
        if not game.ending.is_runaway or read_value(read_call(game).detail):
            return False
        if game.ending is not Ending.OUTPUT_LIMIT or due is None:
            return True
        is_known = not any(one.kind in ("object", *UNKNOWN) for one in due.walk())
        return not is_known or 2 * len(write_value(due)) > self.calls.room

    def _wrong_value(
        self, case: CallCase, value: Value, due: Value, is_edited: bool
    ) -> WrongValue | None:
        how, notation = case.call.compare or self._how, self.calls.driver.notation
        is_literal = self.calls.driver.literals.get(case.at) is not None
        comparer = ValueComparer(how, notation.numbers_are_truths, self._defined, is_literal)
        comparison = comparer.compare(value, due, how.any_order)
        if is_edited:  # Only the program itself can be asked about its objects.
            return WrongValue(due, comparison.difference) if comparison.difference else None
        built_by = ""
        if self._own.is_own(case, due):
            built_by = str(case.call.returns) if due.has_objects() else ""
            ruling = self._own.ruling(case, due, comparison)
        elif comparison.difference:
            ruling = Ruling(is_wrong=True)
        else:
            ruling = Ruling(doubt=comparison.doubt)
        self._rulings[_key(case)] = ruling
        is_wrong = ruling.is_wrong or ruling.keeps_nothing
        return WrongValue(due, comparison.difference, built_by) if is_wrong else None


def _key(case: CallCase) -> tuple[int, str]:
    return case.at, repr(case.values)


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
            is_failing = (
                game.ending is not Ending.CUT_SHORT and candidate.fault_like(fault) is not None
            )
            best = candidate if is_failing else best
            return is_failing

        self.judge.calls.plan.shrink(self.case, has_it)
        return best
