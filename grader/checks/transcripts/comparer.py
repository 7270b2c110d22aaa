"""Holds a transcript against its right output, and says which check each difference costs.

Turns are compared in order. The wording judge says whether a difference is wording, a wrong answer
or a question for the instructor. The first wrong answer ends the comparison. If there is none, the
ending, the exit status and the written files are checked.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from grader.checks.transcripts.cases import TestCase
from grader.judge.blame import item_blamed_for_crashes
from grader.judge.faults import Fault, kind_of
from grader.output.binary_files import compare_bytes
from grader.output.compare import in_order_of, normalise
from grader.output.differences import both_values
from grader.output.endings import describe_ending
from grader.output.loose import describe, describe_printed, put_right, sample_of
from grader.output.near_miss import name_slip
from grader.output.questions import describe_question
from grader.output.slip_evidence import Output, confirmed_slip
from grader.output.wording.fixed_text import FixedText
from grader.output.wording.judge import Judgement, WordingJudge
from grader.output.wording.policy import Decision
from grader.output.wording.turns import ExpectedTurn, PrintedTurn
from grader.results.findings import MESSAGE, Cause
from grader.run.transcript import Ending, Transcript
from grader.spec.model import Spec
from grader.text import decode, shorten

_LATE_PROMPT = Cause(
    "prompt-late",
    "The prompt is held back until after the input is read. Flush the output before reading.",
)


HIDDEN_BY_CRASH = "hidden by a crash"
"""The kind of a crash that another item pays for, and that keeps this one from being observed."""


@dataclass(frozen=True)
class Comparer:
    spec: Spec
    wording: WordingJudge
    fixed: FixedText
    public_turns: Callable[[], Sequence[PrintedTurn]]
    """Gives what the program printed in all its public tests. A right turn has the due text."""
    goes_on: Callable[[Transcript, int], bool] = lambda game, turn: False
    """Whether the request in a turn, which looks like a closing pause, offers another game."""

    def faults(self, test: TestCase, played: Transcript) -> Iterator[Fault]:
        """Yields a game's faults, up to the first that costs its own item."""
        review = self._loose_faults if test.scripted.expect else self._faults
        for fault in review(test, played):
            if (message := test.scripted.message) and fault.check == test.item:
                yield fault._replace(caption=test.caption, cause=Cause(MESSAGE + message, message))
            else:
                yield fault._replace(caption=test.caption)

    def explain(self, test: TestCase, fault: Fault, played: Transcript) -> list[Fault]:
        """Returns the fault with its summary and cause. Those are costly, so only shown faults get
        them.
        """
        fault = fault._replace(forgiven=_forgiven(test, fault.turn))
        if fault.summary or fault.expected is None:
            return [fault]
        when = _when(played, fault.turn, test.last_turn)
        summary = f"The output{when} is not what was expected."
        if fault.question:
            summary = describe_question(fault.question, when, fault.printed, fault.expected)
            return [fault._replace(summary=summary)]
        if not fault.cause and (
            values := both_values(fault.expected, fault.printed, fault.check != test.item)
        ):
            summary = f"{when.strip()}, the program {values}." if when else f"The program {values}."
        turn = test.turns[fault.turn]
        shown = _output(turn, fault.printed, fault.expected)
        # The wording judge has weighed the evidence for what it calls wording.
        is_wording = fault.check != test.item
        slip = name_slip(shown.printed, shown.due) if is_wording else self._slip(turn, shown)
        return [fault._replace(summary=summary[0].upper() + summary[1:], cause=fault.cause or slip)]

    def _slip(self, turn: ExpectedTurn, shown: Output) -> Cause | None:
        """Names a slip in a turn, if the same turn of the other tests bears it out."""
        alike = (one for one in self.public_turns() if one.turn.place == turn.place)
        others = [_output(one.turn, one.printed, one.turn.text) for one in alike]
        return confirmed_slip(shown, others, self.fixed)

    def _faults(self, test: TestCase, played: Transcript) -> Iterator[Fault]:
        last, is_complete = len(played.outputs) - 1, False
        printed = test.printed_in(played)
        for index, printed_turn in enumerate(test.turns_in(played)):
            turn, actual = printed_turn.turn, printed[index]
            if test.is_same(actual, index):
                is_complete = index == test.last_turn
                continue
            if index == last and played.ending.is_abnormal:
                break
            # Words that are missing or extra only because of how it ended are no difference in wording.
            if index == last and (summary := self._wrong_ending(played, should_end=not turn.asks)):
                yield Fault(test.item, "ending", index, turn.text, summary=summary)
                return
            is_late = printed_turn.printed != actual and test.is_same(printed_turn.printed, index)
            due = in_order_of(decode(played.outputs[index]), turn.text, turn.how, str.__eq__)
            found = Fault(
                test.item, "output", index, due, actual, cause=_LATE_PROMPT if is_late else None
            )
            charged = self._charged(found, self._without_secret(test, printed_turn), is_late)
            yield from charged
            if any(one.check == test.item and not one.question for one in charged):
                return
        yield from self._at_the_end(test, played, is_complete)

    def _loose_faults(self, test: TestCase, played: Transcript) -> Iterator[Fault]:
        """Yields the fault of a test with `expect`. It is never one of wording."""
        alternatives, last = test.scripted.alternatives, len(played.moves)
        if (is_met := test.meets_expect(played)) or played.ending.is_abnormal:
            yield from self._at_the_end(test, played, is_met)
            return
        first = next((one for one in alternatives if one.exit_status is None), None)
        due = f"The program should {describe(alternatives)}."
        if first is None:
            yield Fault(test.item, "status", last, summary=f"{due} Its status is {played.code}.")
            return
        outputs = [decode(one) for one in played.outputs]
        turn = max((at for at, text in enumerate(outputs) if text.strip()), default=last)
        right, cause = put_right(outputs[turn], first, test.turns[0].how), None
        if right is not None and any(outputs[:turn]):
            mended = (*played.outputs[:turn], right.encode(), *played.outputs[turn + 1 :])
            right = right if test.meets_expect(replace(played, outputs=mended)) else None
        # Where the last reply alone is at fault, the prompts before it are not quoted.
        printed = "".join(outputs) if right is None else outputs[turn]
        summary = f"{due} It prints {describe_printed(printed, first)}."
        if right is not None and first.regex is None:
            given = "\n".join((*test.turns[0].setup, *played.moves))
            cause = confirmed_slip(Output(outputs[turn], right, given), (), self.fixed)
        sample = sample_of(first)
        yield Fault(test.item, "output", turn, right, outputs[turn], summary, cause, due=sample)

    def _charged(
        self, found: Fault, printed_turn: PrintedTurn, is_known_wording: bool = False
    ) -> list[Fault]:
        """Returns the fault as one of wording, of the answer, or of both."""
        wording = self.spec.item_checking("wording")
        if wording is None and not self.spec.free_wording:
            return [found]
        decision, questions = (
            Judgement(Decision.WORDING) if is_known_wording else self.wording.judge(printed_turn)
        )
        is_strict = wording is not None and printed_turn.turn.how.strict_wording
        if decision is Decision.WRONG or (decision is Decision.CANNOT_TELL and is_strict):
            return [found]
        asked = [found._replace(kind=kind_of(one), question=one) for one in questions]
        if wording is None:
            return asked
        if decision is Decision.CANNOT_TELL:
            return [*asked, *(one._replace(check=wording.id) for one in asked)]
        wording_fault = found._replace(check=wording.id, kind=printed_turn.turn.place)
        return [wording_fault, found] if is_strict else [wording_fault, *asked]

    def _without_secret(self, test: TestCase, printed_turn: PrintedTurn) -> PrintedTurn:
        """Takes the true secret out of a last turn, since telling it then contradicts nothing."""
        reveal = self.spec.secret and self.spec.secret.reveal
        if not (reveal and test.scripted.secret) or printed_turn.turn.asks:
            return printed_turn
        told = reveal.pattern.replace("{secret}", test.scripted.secret)
        if told in printed_turn.turn.text:
            return printed_turn
        return printed_turn._replace(printed=printed_turn.printed.replace(told, ""))

    def _wrong_ending(self, played: Transcript, should_end: bool) -> str:
        """Returns a sentence if the program ends where it should go on, or the other way round."""
        if played.paused and should_end and self.goes_on(played, len(played.moves)):
            return "The program should end here, but it offers to go on."
        if played.paused or (played.ending is Ending.EXITED) == should_end:
            return ""
        if should_end:
            return "The program should end here, but it waits for more input."
        return "The program ended, but it should ask for more input."

    def _at_the_end(self, test: TestCase, played: Transcript, is_complete: bool) -> Iterator[Fault]:
        """Yields the faults in how the game ended, in its exit status, or in its files."""
        scripted, last = test.scripted, len(played.moves)
        fault = Fault(test.item, "ending", last)
        if played.ending is Ending.CRASHED and item_blamed_for_crashes(self.spec):
            if not is_complete or scripted.expect_files or scripted.exit_status is not None:
                yield fault._replace(kind=HIDDEN_BY_CRASH)
        elif played.ending.is_abnormal or (last < len(played.game.moves) and not scripted.expect):
            summary = describe_ending(played, self.spec.limits)
            due = None if scripted.expect else test.shown_text(last, decode(played.outputs[last]))
            yield fault._replace(kind=played.ending.value, expected=due, summary=summary)
        elif summary := self._wrong_ending(played, scripted.ends):
            yield fault._replace(summary=summary)
        elif scripted.exit_status not in (None, played.code):
            summary = f"The exit status should be {scripted.exit_status}, not {played.code}."
            yield fault._replace(kind="status", summary=summary)
        else:
            yield from self._in_files(test, played)

    def _in_files(self, test: TestCase, played: Transcript) -> Iterator[Fault]:
        written = dict(zip(test.game.wanted_files, played.files, strict=True))
        for name, due in test.binary_files:
            if (data := written.pop(name)) != due:
                given = dict(test.game.files).values()
                summary, cause, figures = compare_bytes(name, data, due, given)
                kind = f"file {name}"
                yield Fault(
                    test.item, kind, test.last_turn, summary=summary, cause=cause, figures=figures
                )
        for index, (name, data) in enumerate(written.items(), test.last_turn + 1):
            turn = test.turns[index]
            due_text = test.shown_text(index, decode(data or b""))
            start = f'The file {name} should hold "{shorten(due_text, 200)}", but it'
            fault = Fault(test.item, turn.place, test.last_turn)
            if data is None:
                yield fault._replace(summary=f"{start} was not written.")
            elif not test.is_same(actual := test.in_order(decode(data), index), index):
                summary = f'{start} holds "{shorten(actual, 200)}".'
                cause = self._slip(turn, Output(actual, due_text, "\n".join(turn.input)))
                fault = fault._replace(printed=actual, summary=summary, cause=cause)
                # A file is read by programs, so all of it counts unless the author says otherwise.
                if turn.text == turn.marked_text:
                    yield fault
                else:
                    yield from self._charged(fault, PrintedTurn(turn, actual))


def _forgiven(test: TestCase, index: int) -> tuple[str, ...]:
    """Returns what a turn forgives. Some spacing is forgiven only at the end of all output."""
    return tuple(
        name
        for turn in test.turns[index : index + 1]
        for name in turn.how.forgive
        if not (turn.asks and name in ("final-blank-lines", "outer-space"))
    )


def _output(turn: ExpectedTurn, printed: str, due: str) -> Output:
    printed, due = (normalise(text, turn.how, not turn.asks) for text in (printed, due))
    return Output(printed, due, "\n".join(turn.input))


def _when(played: Transcript, index: int, last_turn: int) -> str:
    if index:
        return f' after "{shorten(played.moves[index - 1], 30)}" is typed'
    return " at the start" if last_turn else ""
