"""The calls that a whole class gets, with what the reference gives for those that need it."""

import contextlib
import hashlib
import json
import random
from collections.abc import Callable, Iterator, Sequence

import msgspec

from grader.checks.calls.answers import read_answer, why_no_answer
from grader.checks.calls.driver import ROOM_FOR_A_VALUE, CallCase, Driver
from grader.errors import SpecError
from grader.judge.check import ClassContext
from grader.judge.reference import PUBLIC_SEED, built_reference, private_seed
from grader.judge.replay import with_room
from grader.judge.shrink import shrink_drawn
from grader.languages.build import Build
from grader.languages.values import NO_VALUE, UNKNOWN, read_value, write_value
from grader.output.values import ValueComparer
from grader.run.runner import Runner
from grader.run.transcript import Ending, Transcript
from grader.spec.assignment import Assignment
from grader.spec.inputs import Decisions, Drawing
from grader.spec.tests import Compare, RecordedCall, ScriptedCall
from grader.text import shorten

_RUNS_WITH_OTHER_SEEDS = 8


def key_of(call: ScriptedCall) -> str:
    """Returns the key that ties a recording to its call."""
    rest = call.setup, call.given, call.types, sorted(call.files), call.same_output, call.returns
    digest = hashlib.sha256(msgspec.json.encode(rest) + (call.program or "").encode())
    return f"{call.call} #{digest.hexdigest()[:8]}"


class CallPlan:
    """A class's calls. Making it raises `SpecError` if the reference cannot say what is due."""

    def __init__(self, assignment: Assignment, reference: Build | None, seed: int) -> None:
        self._assignment, spec = assignment, assignment.spec
        self._asked = {at: one for at, one in enumerate(spec.calls) if one.needs_reference}
        self._driver = Driver(assignment, reference, self._asked) if reference else None
        private = private_seed(assignment, seed)
        self.cases: list[CallCase] = []
        self.recorded: list[RecordedCall] = []
        with self._reference() as runner:
            for at, call in enumerate(spec.calls):
                if call.needs_reference and runner is None:
                    self.cases += self._from_recording(at, call)
                    continue
                public = _generated(at, call, PUBLIC_SEED)
                cases = [*(public | _generated(at, call, private)).values()]
                if runner and call.needs_reference:
                    cases = self._checked(runner, cases)
                    self.recorded += map(_recording, cases[: len(public)])
                self.cases += cases

    def shrink(self, case: CallCase, still_fails: Callable[[CallCase], bool]) -> CallCase:
        """Returns the same call with the simplest values that still fail."""
        if not case.decisions:
            return case
        with self._reference() as runner:

            def remake(decisions: Decisions) -> CallCase:
                other = _drawn(case.at, case.call, decisions)
                if not (runner and case.call.needs_reference):
                    return other
                try:
                    return self._answered(runner, [other])[0]
                except SpecError:  # The reference cannot answer these values, so they are no use.
                    return case

            return shrink_drawn(case, remake, lambda one: (0, one.decisions), still_fails)

    def _reference(self) -> contextlib.AbstractContextManager[Runner | None]:
        if self._driver is None:
            return contextlib.nullcontext()
        return Runner(with_room(self._driver.build.executable, ROOM_FOR_A_VALUE))

    def _from_recording(self, at: int, call: ScriptedCall) -> Iterator[CallCase]:
        key = key_of(call)
        for one in dict.fromkeys(one for one in self._assignment.recorded_calls if one.call == key):
            returns = None if one.returns is None else read_value(one.returns)
            try:
                values = dict(json.loads(one.given))
            except (ValueError, TypeError):
                values = None
            if (
                values is None
                or values.keys() != call.given.keys()
                or (one.returns and not returns)
            ):
                raise self._error(call, "its recording is damaged; publish or record it again")
            yield CallCase(at, call, values, (), returns, one.prints if call.same_output else None)

    def _checked(self, runner: Runner, cases: Sequence[CallCase]) -> list[CallCase]:
        """Returns the cases with the reference's answers, once those prove steady and not empty."""
        answered, call = self._answered(runner, cases), cases[0].call
        again = [*cases[-4:], *[cases[-1]] * _RUNS_WITH_OTHER_SEEDS]
        with_other_seeds = self._answered(runner, again, varies_seed=True)
        by_values = {repr(one.values): one for one in answered}
        if not all(_is_alike(one, by_values[repr(one.values)]) for one in with_other_seeds):
            raise self._error(
                call, "what the reference gives depends on a random draw or the clock"
            )
        if not call.same_output and all(
            one.returns and one.returns.kind in NO_VALUE for one in answered
        ):
            raise self._error(
                call,
                'the reference gives no value; add "same_output: true", or move it to "setup" and look at what it changes',
            )
        return answered

    def _answered(
        self, runner: Runner, cases: Sequence[CallCase], varies_seed: bool = False
    ) -> list[CallCase]:
        driver = self._driver
        assert driver is not None
        if not driver.is_built(cases[0].at):
            for at, call in self._asked.items():
                if error := driver.compile_error(at):
                    raise self._error(
                        call, f"it does not compile with the reference: {error.message}"
                    )
        games = [
            driver.game(case, seed=number if varies_seed else 0)
            for number, case in enumerate(cases, 1)
        ]
        return [
            self._with_answer(*one) for one in zip(cases, runner.play_each(games), strict=False)
        ]

    def _with_answer(self, case: CallCase, played: Transcript) -> CallCase:
        call, answer = case.call, read_answer(played)
        code = shorten(played.game.call.replace("\n", " "), 200)
        if answer.raised and not (call.raises and answer.has_started):
            raise self._error(
                call,
                f'the reference raises {answer.raised.title} for `{code}`; if that is right, give those values a call with "raises"',
            )
        if answer.has_returned and played.ending is Ending.OUTPUT_LIMIT:
            raise self._error(call, "the reference's value is too long to compare; make it smaller")
        if not (answer.value or answer.raised):
            raise self._error(
                call,
                f"the reference fails. {why_no_answer(played, answer, self._assignment.spec.limits)}",
            )
        value = answer.value if (call.returns, call.raises) == (None, None) else None
        if value and (odd := next((one for one in value.walk() if one.kind in UNKNOWN), None)):
            raise self._error(
                call,
                f"it gives {odd.text}, which cannot be compared; call something that gives plain values",
            )
        is_printer = call.same_output and value and value.kind in NO_VALUE
        return case._replace(
            returns=None if is_printer else value,
            prints=answer.printed if call.same_output else None,
        )

    def _error(self, call: ScriptedCall, why: str) -> SpecError:
        return SpecError(
            f'{self._assignment.path}: in the call `{call.call}` of "{call.item}", {why}'
        )


def plan_calls(shared: ClassContext) -> CallPlan:
    assignment, reference = shared.assignment, None
    if assignment.has_reference and any(one.needs_reference for one in assignment.spec.calls):
        reference = shared.once(built_reference)
    return CallPlan(assignment, reference, shared.seed)


def _is_alike(one: CallCase, other: CallCase) -> bool:
    """Returns whether two runs of a call gave the same. A set's order is no part of that."""
    if one.returns and other.returns:
        comparison = ValueComparer(Compare()).compare(one.returns, other.returns)
        # That forgives rounding, in which two readings of the clock may hide.
        first, second = (sorted(p.text for p in v.walk()) for v in (one.returns, other.returns))
        return comparison.is_same and first == second and one.prints == other.prints
    return (one.returns, one.prints) == (other.returns, other.prints)


def _drawn(at: int, call: ScriptedCall, decisions: Decisions) -> CallCase:
    values = Drawing(decisions).values(call.given)
    return CallCase(at, call, values, tuple(decisions.made))


def _generated(at: int, call: ScriptedCall, seed: str) -> dict[str, CallCase]:
    """Returns a call's cases by their values, the simplest first.

    Its index is no part of the seed, since it has another in a copy of the spec.
    """
    source = random.Random(f"{seed} {key_of(call)}")
    times = call.times if call.given else 1
    others = (Decisions(source=source) for _ in range(times - 1))
    cases = (_drawn(at, call, one) for one in (Decisions(), *others))
    return {repr(case.values): case for case in cases}


def _recording(case: CallCase) -> RecordedCall:
    returns = write_value(case.returns) if case.returns else None
    return RecordedCall(
        call=key_of(case.call),
        given=json.dumps(case.values),
        returns=returns,
        prints=case.prints or (),
    )
