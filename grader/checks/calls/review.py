"""Holds what came of a call against what was due, and says what is wrong in plain words."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from grader.checks.calls.answers import Answer, Raised, read_answer, why_no_answer
from grader.checks.calls.driver import CallCase
from grader.judge.faults import Fault
from grader.languages.build import Build
from grader.languages.calls import CallCompileError
from grader.languages.hints import cause_for
from grader.languages.literals import LITERAL
from grader.languages.notation import Notation
from grader.languages.values import NO_VALUE, Value
from grader.output.compare import in_order_of, normalise, same_text
from grader.output.differences import both_values
from grader.output.endings import call_title
from grader.output.slip_evidence import Output
from grader.output.tables import table_difference
from grader.output.values import ValueDifference
from grader.results.findings import Cause
from grader.run.transcript import Transcript
from grader.spec.script import parse_script
from grader.spec.tests import Compare
from grader.text import closest, count, shorten

_MAX_SHOWN = 200
_MAX_SHOWN_DEPTH = 60
_NOT_RETURNED = Cause(
    "printed-not-returned",
    "Printing shows a value on the screen. Only `return` hands it to the caller.",
)
_NO_RETURN = Cause(
    "no-return", "The function gets to its end, or to a `return`, with no value to return."
)
_RETURNS_NONE = Cause(
    _NO_RETURN.id,
    "A function gives None if it gets to its end with no `return`, or if what it returns is None.",
)
_OTHER_SIGNATURE = Cause(
    "other-signature", "Compare its name, parameters and result with the handout's."
)
_THROWN_POINTER = Cause(
    "thrown-pointer", "It throws a pointer to an exception. Write `throw` without `new`."
)
_KEEPS_NOTHING = Cause(
    "keeps-nothing", "Store each value that an object is made from in one of its fields."
)
_KINDS = {
    **dict.fromkeys(("whole", "real", "single"), "a number"),
    **{kind: f"a {kind}" for kind in ("list", "tuple", "set")},
    "text": "text",
    "truth": "true or false",
    "map": "a dictionary",
}


class WrongValue(NamedTuple):
    due: Value
    difference: ValueDifference | None
    """None if the two are alike only because the program's class keeps nothing."""
    built_by: str = ""
    """The code that gave `due`, if that is an object of the program's own."""


@dataclass(frozen=True)
class CallReviewer:
    build: Build
    notation: Notation

    def faults(
        self, case: CallCase, wrong: WrongValue | None, played: Transcript
    ) -> Iterator[Fault]:
        """Yields the call's fault, if it has one. `wrong` is what is wrong with its value, if
        anything is.
        """
        answer, call = read_answer(played), case.call
        fault = Fault(call.item, "value", len(played.game.moves))
        title, how = call_title(played), call.compare or self.build.spec.compare
        if (
            answer.raised
            and not answer.raised.line
            and (compile_error := self.notation.compile_error_in(answer.raised.title))
        ):
            yield self.compile_error(call.item, title, compile_error)._replace(
                kind="misfit", turn=fault.turn
            )
        elif answer.raised and not (answer.has_started and _is_kind(answer.raised, call.raises)):
            yield self._stopped(
                fault._replace(kind="error"), title, answer, answer.raised, call.raises
            )
        elif not (answer.value or answer.raised):
            summary = why_no_answer(played, answer, self.build.spec.limits)
            yield fault._replace(kind=played.ending.value, summary=summary)
        elif answer.value and call.raises:
            instead = (
                "does not"
                if answer.value.kind in NO_VALUE
                else f"returns {self._show(answer.value)}"
            )
            yield fault._replace(summary=f"{title} should raise {call.raises}, but {instead}.")
        elif answer.value and wrong and wrong.difference:
            fault = self._wrong_value(fault, title, answer, wrong.due, wrong.difference)
            if wrong.built_by:
                # The mistake may be in the constructor, and then the expected value is wrong too.
                origin = (
                    f" The expected value is what your own `{shorten(wrong.built_by, 80)}` gives."
                )
                fault = fault._replace(summary=fault.summary + origin)
            yield fault
        elif wrong:
            summary = (
                f"{title} cannot be right, since your `{shorten(str(call.returns), 80)}` keeps none "
                f"of its values: it is {self._show(wrong.due)}, whatever they are."
            )
            yield fault._replace(summary=summary, cause=_KEEPS_NOTHING)
        elif texts := _texts_due(case):
            yield from _wrong_output(
                fault._replace(kind="output"), title, answer.printed, texts, how
            )

    def what_is_due(self, case: CallCase, due: Value | None) -> str:
        """Returns a sentence on what a call should have done, for one that gave no value."""
        call = case.call
        if call.raises:
            return f"It should raise {call.raises}."
        verb = "return" if call.call.rstrip().endswith(")") else "be"
        if due and due.kind != "nothing":
            return f"It should {verb} {self._show(due)}."
        if call.returns is not None:
            return f"It should {verb} `{shorten(call.returns, _MAX_SHOWN)}`."
        if text := "".join(_texts_due(case)).strip().replace("\n", "↵"):
            return f'It should print "{shorten(text, _MAX_SHOWN)}".'
        return ""

    def compile_error(self, item: str, title: str, compile_error: CallCompileError) -> Fault:
        """Returns the fault for a call that cannot be made at all."""
        if not compile_error.missing:
            summary = f"{title} does not fit your program: {shorten(compile_error.message, 300).rstrip('.')}."
            return Fault(item, summary=summary, cause=_OTHER_SIGNATURE)
        language, sources = self.build.language, self.build.sources.files.values()
        texts = (language.skimmer.code_in(one.decode(errors="replace")) for one in sources)
        own = {name.lower(): name for text in texts for name in re.findall(r"(\w+)\s*[({]", text)}
        asked = {
            name.lower()
            for call in self.build.spec.calls
            for name in re.findall(r"\w+", call.setup + " " + call.call)
        }
        near = own.get(compile_error.missing.lower()) or own.get(
            closest(compile_error.missing, own.keys() - asked) or "", ""
        )
        summary = f"{title} needs `{compile_error.missing}`, which your program does not offer."
        if near == compile_error.missing:
            return Fault(item, summary=summary, cause=_OTHER_SIGNATURE)
        cause = Cause(
            "other-name",
            f"You have `{near}`. If that is it, spell its name exactly as the handout does.",
        )
        return Fault(item, summary=summary, cause=cause if near else None)

    def _stopped(
        self, fault: Fault, title: str, answer: Answer, raised: Raised, wanted: str | None
    ) -> Fault:
        """Returns the fault for a call that raised an exception which was not due."""
        wanted = wanted if answer.has_started else None
        is_pointer = raised.names[0].endswith("*")
        cause = None if wanted else cause_for(raised.title, self.build.language.hints, "crash")
        place = f", on line {raised.line}" if raised.line else ""
        raised_text = f"{raised.title}{place}."
        summary = (
            f"{title} should raise {wanted}, but raises {raised_text}"
            if wanted
            else f"{title} stops with {raised_text}"
        )
        names = {
            stored.rpartition("/")[2]: shown for stored, shown in self.build.shown_names.items()
        }
        return fault._replace(
            summary=summary,
            cause=_THROWN_POINTER if is_pointer else cause,
            file=names.get(raised.file, raised.file),
            line=raised.line,
        )

    def _wrong_value(
        self, fault: Fault, title: str, answer: Answer, due: Value, difference: ValueDifference
    ) -> Fault:
        value = answer.value
        assert value is not None
        actual_text, due_text, is_call = self._show(value), self._show(due), _is_call(title)
        texts = filter(None, (due_text, due.text if due.kind == "text" else ""))
        is_printed = any(
            re.search(
                rf"(?<![\w.]){re.escape(one)}(?:(?<=\.\d)0*)?(?!\w|\.\d)", "".join(answer.printed)
            )
            for one in texts
        )
        if is_call and value.kind in NO_VALUE and is_printed:
            return fault._replace(
                summary=f"{title} printed {due_text}, but should return it.", cause=_NOT_RETURNED
            )
        verb, does = ("return", "returns") if is_call else ("be", "is")
        summary = f"{title} should {verb} {due_text}, but {does} {actual_text}.{self._first_difference(value, due, difference)}"
        if value.kind == "null" and is_call and self.notation.returns_null_unasked:
            return fault._replace(summary=summary, cause=_RETURNS_NONE)
        cause = _NO_RETURN if value.kind == "nothing" else _cause(value, due)
        return fault._replace(summary=summary, cause=cause, due=self._show_all(due))

    def _first_difference(self, value: Value, due: Value, difference: ValueDifference) -> str:
        """Returns a sentence on where long values differ, since that part may have been cut off."""
        show = self._show_all
        if max(len(show(value)), len(show(due))) <= _MAX_SHOWN:
            return ""
        if difference.depth:
            actual_text, due_text = (
                shorten(show(one), 60) for one in (difference.actual, difference.due)
            )
            return f" {count(difference.depth, 'object')} deep, it has {actual_text} in place of {due_text}."
        if value.kind == due.kind == "table":
            parts = difference.actual, difference.due
            return f" {table_difference(value, due, *parts, self._show)}".rstrip()
        if value.kind != "list" or due.kind not in ("list", "braces"):
            return ""
        for at, (actual_text, due_text) in enumerate(
            zip(map(show, value.items), map(show, due.items), strict=False)
        ):
            if actual_text != due_text:
                return f" At index {at}, it has {shorten(actual_text, 40)} in place of {shorten(due_text, 40)}."
        return f" It has {len(value.items):,} items in place of {len(due.items):,}."

    def _show(self, value: Value) -> str:
        return shorten(self._show_all(value), _MAX_SHOWN)

    def _show_all(self, value: Value) -> str:
        return self.notation.show(value.clipped(_MAX_SHOWN_DEPTH))


def _texts_due(case: CallCase) -> tuple[str, ...]:
    """Returns what the call must print before and after each typed line, if that is judged."""
    if case.prints:
        return case.prints
    return () if case.call.prints is None else parse_script(case.call.prints).outputs


def _is_call(title: str) -> bool:
    """Says whether a title's code calls something, and does not merely look at a value."""
    return title.partition(", after `")[0].endswith(")`")


def _is_kind(raised: Raised, wanted: str | None) -> bool:
    return wanted is not None and bool({wanted, wanted.rpartition(".")[2]} & {*raised.names})


def _cause(value: Value, due: Value) -> Cause | None:
    actual_kind, due_kind = _KINDS.get(value.kind), _KINDS.get(due.kind)
    if (
        actual_kind
        and due_kind
        and actual_kind != due_kind
        and {value.kind, due.kind} != {"whole", "truth"}
    ):
        return Cause("other-type", f"It is {actual_kind}, and should be {due_kind}.")
    return None


def outputs_of(case: CallCase, played: Transcript, how: Compare) -> Iterator[Output]:
    """Yields what a call printed before and after each typed line, beside what was due."""
    texts = _texts_due(case)
    given = "\n".join([*re.findall(LITERAL, played.game.call), *case.call.types])
    for at, (actual, due) in enumerate(_paired(read_answer(played).printed, texts, how)):
        is_last = at == len(texts) - 1
        printed = due if same_text(actual, due, how, is_last) else actual
        yield Output(normalise(printed, how, is_last), normalise(due, how, is_last), given)


def _paired(
    printed: tuple[str, ...], texts: tuple[str, ...], how: Compare
) -> Iterator[tuple[str, str]]:
    if len(texts) == 1:  # Any typed lines are then not shown, and do not divide it.
        printed = ("".join(printed),)
    for actual, due in zip(printed, texts, strict=False):
        yield in_order_of(due, actual, how, lambda a, b: same_text(b, a, how)), due


def _wrong_output(
    fault: Fault, title: str, printed: tuple[str, ...], texts: tuple[str, ...], how: Compare
) -> Iterator[Fault]:
    pairs = list(_paired(printed, texts, how))
    for at, (actual, due) in enumerate(pairs):
        if not same_text(actual, due, how, at == len(texts) - 1):
            yield fault._replace(
                turn=fault.turn if len(texts) == 1 else at + 1,
                expected=due,
                summary=f"{title} {both_values(due, actual) or 'does not print what it should'}.",
            )
            return
    if len(pairs) < len(texts):
        yield fault._replace(summary=f"{title} comes back before it has read all that is typed.")
