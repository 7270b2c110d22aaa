"""Judges a value against one that the student's own code built, as `Point(4, 6)` is.

That two such values are alike proves nothing if `Point` drops its arguments. That they differ
proves nothing if `Point` keeps a cache, or has several forms of one value. So where it matters,
a second driver builds the value again with each argument changed, and asks the class's own
equality. Both are believed only as far as they tell those variants apart.
"""

import functools
from collections.abc import Collection, Iterator, Mapping
from typing import NamedTuple

from msgspec.structs import replace

from grader.checks.calls.answers import read_answer
from grader.checks.calls.driver import CallCase, Driver
from grader.checks.calls.played import PlayedCalls
from grader.checks.calls.variants import CodeInput, changed, holds_all, inputs_of, worth_varying
from grader.judge.check import RunContext
from grader.judge.replay import with_room
from grader.languages.calls import names_in
from grader.languages.values import NO_VALUE, Value
from grader.output.values import Comparison, ValueComparer
from grader.run.runner import Runner
from grader.spec.input_checks import types_of
from grader.spec.tests import Compare, ScriptedCall

_TRUE, _FALSE = Value("truth", "1"), Value("truth", "0")
_NUMBER_TYPES = ("int", "long", "real")
_NEVER_CHANGES = (
    "the expected value is built by this program's own code, "
    "and stays the same when it is built from other values"
)


class ValueVerdict(NamedTuple):
    """What is found about a value. With no field set, it is right."""

    is_wrong: bool = False
    keeps_nothing: bool = False
    """The expected value is an empty object, whatever it is built from."""
    why_undecided: str = ""


class _Code(NamedTuple):
    setup: str
    expression: str


class _Variants:
    """The variants of one call's expected value, as code to run."""

    def __init__(self, call: ScriptedCall, equality: str, defined: Collection[str]) -> None:
        self._call, self._equality, returns = call, equality, str(call.returns)
        numbers = [name for name, kind in types_of(call.given) if kind in _NUMBER_TYPES]
        self.inputs = inputs_of(returns, numbers)
        variables = names_in(returns) & names_in(call.setup) - {*defined, *call.given}
        # For `returns: p`, what it is built from stands in the setup.
        self.are_in_setup = bool(variables) and not self.inputs
        if self.are_in_setup:
            self.inputs = inputs_of(call.setup, numbers)
        self.varied = worth_varying(self.inputs)
        self.due = self._changed({})

    def _changed(self, changes: Mapping[CodeInput, str]) -> _Code:
        setup, returns = self._call.setup, str(self._call.returns)
        if self.are_in_setup:
            return _Code(changed(setup, changes), returns)
        return _Code(setup, changed(returns, changes))

    def pairs(self, one: CodeInput) -> list[tuple[_Code, _Code]]:
        """Returns pairs of code that differ in this input alone.

        The last has the others changed too, since in `Fraction(0, 5)` the 0 hides the 5.
        """
        every = {other: other.others[0] for other in self.varied}
        rest = {other: text for other, text in every.items() if other != one}
        alone = [(self.due, self._changed({one: text})) for text in one.others]
        return [*alone, (self._changed(rest), self._changed(every))]

    def equality(self, left: _Code, right: _Code) -> _Code:
        return _Code(left.setup, self._equality.format(left.expression, right.expression))

    @property
    def result_is_due(self) -> _Code:
        return self.equality(_Code(self._call.setup, self._call.call), self.due)

    @property
    def can_ask_equality(self) -> bool:
        return bool(self._equality and self.inputs) and not self.are_in_setup

    def all_code(self) -> list[_Code]:
        pairs = [pair for one in self.varied for pair in self.pairs(one)]
        codes = [self.due, *(code for pair in pairs for code in pair)]
        if self._equality:
            codes += [self.result_is_due, self.equality(self.due, self.due)]
        if self.can_ask_equality:
            codes += [self.equality(*pair) for pair in pairs]
        return list(dict.fromkeys(codes))


class OwnValues:
    def __init__(self, play: RunContext, calls: PlayedCalls, defined: Collection[str]) -> None:
        self._play, self._calls, self._defined = play, calls, defined
        self._notation = calls.driver.notation
        self._comparer = ValueComparer(Compare(), self._notation.numbers_are_truths, defined)
        self._drivers: dict[str, tuple[Driver, dict[tuple[int, _Code], int]]] = {}
        self._results: dict[tuple[int, str], dict[_Code, Value | None]] = {}
        self._trusted: set[int] = set()

    @functools.cached_property
    def _variants(self) -> dict[int, _Variants]:
        return {
            case.at: _Variants(case.call, self._notation.equality, self._defined)
            for case in self._calls.cases
            if case.call.returns is not None and self._calls.driver.literals[case.at] is None
        }

    def is_own(self, case: CallCase, due: Value) -> bool:
        """Returns whether the program's code had a part in the value that is due."""
        if case.at not in self._variants:
            return False
        is_named = any(name in self._defined for name in names_in(str(case.call.returns)))
        return is_named or due.has_objects()

    def value_verdict(self, case: CallCase, due: Value, comparison: Comparison) -> ValueVerdict:
        if comparison.is_same:
            return self._for_the_same(case, due)
        if due.has_objects() or not comparison.difference:
            return self._for_other_fields(case, comparison)
        return ValueVerdict(is_wrong=True)

    def _for_the_same(self, case: CallCase, due: Value) -> ValueVerdict:
        """Judges a value that is like the expected one, which counts only if that depends on its
        inputs.
        """
        variants = self._variants[case.at]
        if case.at in self._trusted:
            return ValueVerdict()
        if not variants.inputs:
            return ValueVerdict(
                why_undecided=_NEVER_CHANGES if self._ignores_what_is_given(case, due) else ""
            )
        if due.has_objects() and holds_all(due, variants.inputs):
            return ValueVerdict()
        matter = [bool(list(self._changes(case, one))) for one in variants.varied]
        # A function may well ignore some argument, and a setup may make other things too.
        needs_all = due.has_objects() and not variants.are_in_setup
        is_trusted = all(matter) if needs_all else any(matter)
        if is_trusted:
            self._trusted.add(case.at)
            return ValueVerdict()
        if needs_all and not any(matter) and _is_blank(due):
            return ValueVerdict(keeps_nothing=True)
        return ValueVerdict(why_undecided=_NEVER_CHANGES)

    def _ignores_what_is_given(self, case: CallCase, due: Value) -> bool:
        """Returns whether the value is made from generated lists or texts, and is the same for all."""
        names = names_in(str(case.call.returns)) & case.values.keys()
        others = [
            other
            for other, _ in self._calls.played
            if other.at == case.at and any(other.values[one] != case.values[one] for one in names)
        ]
        dues = (self._calls.due(other) or due for other in others)
        return bool(others) and all(self._comparer.compare(one, due).is_same for one in dues)

    def _for_other_fields(self, case: CallCase, comparison: Comparison) -> ValueVerdict:
        """Judges a value whose fields differ, by the class's own equality and by what the inputs set."""
        variants = self._variants[case.at]
        if frozenset() in comparison.places:
            return ValueVerdict(is_wrong=True)
        results = self._results_for(case)
        if results.get(variants.equality(variants.due, variants.due)) == _TRUE:
            answer = results.get(variants.result_is_due)
            if answer == _TRUE and self._equality_sees_all(case):
                return ValueVerdict()
            if answer == _FALSE and comparison.difference:
                return ValueVerdict(is_wrong=True)
        changes = (change for one in variants.varied for change in self._changes(case, one))
        set_by_inputs = {step for change in changes for place in change.places for step in place}
        if any(place <= set_by_inputs for place in comparison.places):
            return ValueVerdict(is_wrong=True)
        return ValueVerdict(
            why_undecided=comparison.why_undecided
            or "its object differs from the expected one, but only in what may be the class's own affair"
        )

    def _equality_sees_all(self, case: CallCase) -> bool:
        """Returns whether the class's own equality notices a change of each input."""
        variants, results = self._variants[case.at], self._results_for(case)
        return variants.can_ask_equality and all(
            any(results.get(variants.equality(*pair)) == _FALSE for pair in variants.pairs(one))
            for one in variants.varied
        )

    def _changes(self, case: CallCase, one: CodeInput) -> Iterator[Comparison]:
        """Yields how the value differs when this input does. Refusing the other input is a change too."""
        results = self._results_for(case)
        for pair in self._variants[case.at].pairs(one):
            before, after = (results.get(code) for code in pair)
            if before and after:
                if (comparison := self._comparer.compare(after, before)).difference:
                    yield comparison
            elif before and pair[1] in results:
                yield Comparison()

    def _results_for(self, case: CallCase) -> dict[_Code, Value | None]:
        """Returns the value of each variant, or None if it gives none. What does not compile is
        left out.
        """
        key = case.at, repr(case.values)
        if key not in self._results:
            driver, slots = self._driver_for(case.call.item)
            games = {
                code: driver.game(case._replace(at=slot))
                for (at, code), slot in slots.items()
                if at == case.at and driver.is_built(slot)
            }
            executable = with_room(driver.build.executable, self._calls.room)
            with Runner(executable, self._play.options) as runner:
                values = [read_answer(one).value for one in runner.play_each([*games.values()])]
            self._results[key] = dict(zip(games, values, strict=False))
        return self._results[key]

    def _driver_for(self, item: str) -> tuple[Driver, dict[tuple[int, _Code], int]]:
        if item not in self._drivers:
            spec_calls = self._play.build.spec.calls
            own = [at for at in self._variants if spec_calls[at].item == item]
            keys = [(at, code) for at in own for code in self._variants[at].all_code()]
            keys = [(at, code) for at, code in keys if not self._notation.problem(*code, {})]
            # Each is an item of its own, so that one that does not compile takes no other with it.
            calls = {
                slot: replace(
                    spec_calls[at], item=str(slot), setup=setup, call=expression, returns=None
                )
                for slot, (at, (setup, expression)) in enumerate(keys)
            }
            driver = Driver(self._play.shared.assignment, self._play.build, calls)
            self._drivers[item] = driver, {key: slot for slot, key in enumerate(keys)}
        return self._drivers[item]


def _is_blank(value: Value) -> bool:
    """Returns whether it holds no more than an object whose fields were never set."""
    parts = (one for one in value.walk() if not one.items and one.kind not in ("object", *NO_VALUE))
    return all(
        one.kind not in ("list", "set", "map") and not one.text.strip("0.\0") for one in parts
    )
