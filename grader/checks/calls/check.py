"""`calls`: the student's functions and methods, each called alone."""

import dataclasses
import functools
from collections import Counter
from collections.abc import Collection, Iterator

from msgspec.structs import replace

from grader.checks.calls.answers import read_answer
from grader.checks.calls.driver import CallCase
from grader.checks.calls.own_fields import without_own_fields
from grader.checks.calls.own_values import OwnValues, ValueVerdict
from grader.checks.calls.plan import CallPlan, key_of, plan_calls
from grader.checks.calls.played import PlayedCalls
from grader.checks.calls.problems import call_problems
from grader.checks.calls.review import CallReviewer, WrongValue, outputs_of
from grader.judge.blame import item_blamed_for_crashes
from grader.judge.check import (
    BuildReference,
    Check,
    ClassContext,
    Needs,
    Replay,
    RunContext,
)
from grader.judge.fault_loop import record_faults
from grader.judge.faults import Fault, Reviewed, ReviewedCase
from grader.judge.packing import Packer
from grader.languages.values import UNKNOWN, Value, read_value, write_value
from grader.output.endings import call_title, code_title
from grader.output.slip_evidence import Output, confirmed_slip
from grader.output.values import ValueComparer
from grader.output.wording.fixed_text import FixedText
from grader.results.findings import Cause, Failure
from grader.run.call_marks import read_call
from grader.run.program import Program
from grader.run.transcript import Ending, Transcript
from grader.spec.assignment import Assignment
from grader.spec.document import Problems
from grader.spec.model import Recorded, Spec
from grader.text import count, decode

_HIDDEN_UNDECIDED = "for a hidden call, the value cannot be compared with the expected one"


class Calls(Check):
    key = "calls"

    def problems(self) -> Problems:
        return call_problems(self.assignment)

    def decides(self) -> Collection[str]:
        return [call.item for call in self.spec.calls]

    def needs(self) -> Needs:
        # The reference's text also seeds the generated values that students do not have.
        return Needs(reference=any(call.needs_reference or call.given for call in self.spec.calls))

    def replayed_by(self) -> Collection[str]:
        return ["memory", "leaks"] if any(call.frees for call in self.spec.calls) else ["memory"]

    def replays(self, play: RunContext) -> Iterator[Replay]:
        calls = play.once(PlayedCalls)
        must_free = None
        if "leaks" in self.replayed_by():
            # A call that went wrong may have missed the steps that free.
            must_free = [
                game for case, game in calls.played if case.call.frees and read_answer(game).value
            ]
        games = [game for _, game in calls.played]
        yield Replay(calls.driver.build, calls.runner, games, calls.room, must_free)

    def record(self, recorded: Recorded, build_reference: BuildReference) -> Recorded:
        is_asked = any(call.needs_reference for call in self.spec.calls)
        if not (is_asked and self.assignment.has_reference):
            return recorded
        with build_reference() as reference:
            plan = CallPlan(self.assignment, reference, seed=0)
        return replace(recorded, calls=tuple(dict.fromkeys(plan.recorded)))

    def publish(
        self, copy: Assignment, recorded: Recorded, build_reference: BuildReference
    ) -> Assignment:
        """Leaves out the hidden calls, and adds the reference's answers to the others."""
        copy = super().publish(copy, recorded, build_reference)
        keys = {key_of(call) for call in copy.spec.calls}
        answers = tuple(answer for answer in recorded.calls if answer.call in keys)
        return dataclasses.replace(copy, recorded_calls=answers)

    def pack(self, spec: Spec, packer: Packer) -> Spec:
        calls = (replace(call, files=packer.add_test_files(call.files)) for call in spec.calls)
        return replace(spec, calls=tuple(calls))

    def prepare(self, shared: ClassContext) -> None:
        shared.once(plan_calls)

    def judge(self, play: RunContext) -> None:
        judge, verdict = _CallJudge(play), play.verdict
        calls = judge.calls
        for case in sorted(calls.cases, key=lambda one: one.call.hidden):
            if (compile_error := calls.driver.compile_error(case.at)) and not verdict.has_failed(
                case.call.item
            ):
                title = code_title(f"{case.call.setup}\n{case.call.call}")
                fault = judge.reviewer.compile_error(case.call.item, title, compile_error)
                fault = judge.with_what_is_due(case, fault)
                verdict.fail_with(
                    fault.check, [Failure(fault.summary, fault.cause, hidden=case.call.hidden)]
                )
        for item, made in Counter(case.call.item for case, _ in calls.played).items():
            verdict.passed(item, count(made, "call"))
        crash_item = item_blamed_for_crashes(self.spec)
        to_judge = []
        for case, game in calls.played:
            if crash_item and game.ending is Ending.CRASHED:
                verdict.blocked(case.call.item, by=crash_item)
                verdict.evidence.reviews.append((judge.reviewed(case, game), ()))
            else:
                to_judge.append(judge.reviewed(case, game))
        record_faults(calls.runner, verdict, to_judge)
        for item, why in judge.undecided_items().items():
            verdict.cannot_tell(item, why)


class _CallJudge:
    def __init__(self, play: RunContext) -> None:
        self.calls, build = play.once(PlayedCalls), play.build
        self.reviewer = CallReviewer(build, self.calls.driver.notation)
        sources = build.sources.files.values()
        self._defined = {name for one in sources for name in build.language.skimmer.defined_in(one)}
        self._own_classes = self._defined - {
            name
            for file, text in build.sources.files.items()
            if file in build.sources.provided
            for name in build.language.skimmer.defined_in(text)
        }
        self._own, self._how = OwnValues(play, self.calls, self._defined), build.spec.compare
        self._value_verdicts: dict[tuple[int, str], ValueVerdict] = {}

    def reviewed(self, case: CallCase, game: Transcript) -> Reviewed:
        return ReviewedCase(
            game,
            functools.partial(self._faults, case, False),
            explain=functools.partial(self._explain, case),
            review_edited=functools.partial(self._faults, case, True),
            case=case,
            shrink_case=self.calls.plan.shrink,
            play_case=self._play_case,
        )

    def _explain(self, case: CallCase, fault: Fault, game: Transcript) -> list[Fault]:
        if fault.kind == "output":
            return [fault._replace(cause=self._slip(case, game))]
        answer = read_answer(game)
        # The words for a wrong exception already name the right one.
        if answer.value or (answer.raised and answer.has_started and case.call.raises):
            return [fault]
        return [self.with_what_is_due(case, fault)]

    def with_what_is_due(self, case: CallCase, fault: Fault) -> Fault:
        """Adds what was expected to the fault of a call that gave no value."""
        due = case.returns if case.call.returns is None else self.calls.driver.literals.get(case.at)
        summary = f"{fault.summary} {self.reviewer.what_is_due(case, due)}"
        return fault._replace(summary=summary.rstrip())

    def _slip(self, case: CallCase, game: Transcript) -> Cause | None:
        """Names a slip in what a call printed, if the function's other calls bear it out."""
        shown = next((one for one in self._outputs(case, game) if one.printed != one.due), None)
        function = case.call.call.partition("(")[0]
        others = [
            output
            for other, played in self.calls.played
            if not other.call.hidden and other.call.call.partition("(")[0] == function
            for output in self._outputs(other, played)
        ]
        fixed = FixedText(map(decode, self.reviewer.build.sources.files.values()))
        return confirmed_slip(shown, others, fixed) if shown else None

    def _outputs(self, case: CallCase, game: Transcript) -> Iterator[Output]:
        return outputs_of(case, game, case.call.compare or self._how)

    def _play_case(self, program: Program, case: CallCase) -> Reviewed:
        (game,) = program.play_all([self.calls.driver.game(case)], check_memory=False)
        return self.reviewed(case, game)

    def undecided_items(self) -> dict[str, str]:
        """Returns, by item, why one of its calls cannot be judged."""
        undecided_items: dict[str, str] = {}
        for case, game in self.calls.played:
            if reason := self._value_verdicts.get(_key(case), ValueVerdict()).why_undecided:
                why = f"for {call_title(game)}, {reason}"
                # The reason may name a part of either value.
                undecided_items.setdefault(
                    case.call.item, _HIDDEN_UNDECIDED if case.call.hidden else why
                )
        return undecided_items

    def _faults(self, case: CallCase, is_edited: bool, game: Transcript) -> Iterator[Fault]:
        answer, wrong = read_answer(game), None
        due = self.calls.due(case) if answer.has_returned else None
        if answer.has_returned and self._is_too_large(game, due) and not is_edited:
            self._value_verdicts[_key(case)] = ValueVerdict(
                why_undecided="the value is too large to compare"
            )
            return
        if answer.value and due:
            wrong = self._wrong_value(case, answer.value, due, is_edited)
        yield from self.reviewer.faults(case, wrong, game)

    def _is_too_large(self, game: Transcript, due: Value | None) -> bool:
        """Returns whether a value ran into a limit while it was printed, and may be right all the
        same.
        """
        if not game.ending.is_runaway or read_value(read_call(game).detail):
            return False
        if game.ending is not Ending.OUTPUT_LIMIT or due is None:
            return True
        is_known = not any(one.kind in ("object", *UNKNOWN) for one in due.walk())
        return not is_known or 2 * len(write_value(due)) > self.calls.room

    def _wrong_value(
        self, case: CallCase, value: Value, due: Value, is_edited: bool
    ) -> WrongValue | None:
        """Returns how the value is wrong, or None if it is right or undecided."""
        how, notation = case.call.compare or self._how, self.calls.driver.notation
        is_literal = self.calls.driver.literals.get(case.at) is not None
        comparer = ValueComparer(
            how, notation.numbers_are_truths, self._defined, is_literal, doubts_tiny=True
        )
        comparison = comparer.compare(value, due, how.any_order)
        if case.call.returns is None:
            spec_calls = self.reviewer.build.spec.calls
            comparison = without_own_fields(comparison, (value, due), self._own_classes, spec_calls)
        if is_edited:  # Only the program itself can be asked about its objects.
            return WrongValue(due, comparison.difference) if comparison.difference else None
        built_by = ""
        if self._own.is_own(case, due):
            built_by = str(case.call.returns) if due.has_objects() else ""
            value_verdict = self._own.value_verdict(case, due, comparison)
        elif comparison.difference:
            value_verdict = ValueVerdict(is_wrong=True)
        else:
            value_verdict = ValueVerdict(why_undecided=comparison.why_undecided)
        self._value_verdicts[_key(case)] = value_verdict
        is_wrong = value_verdict.is_wrong or value_verdict.keeps_nothing
        return WrongValue(due, comparison.difference, built_by) if is_wrong else None


def _key(case: CallCase) -> tuple[int, str]:
    return case.at, repr(case.values)
