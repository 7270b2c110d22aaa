"""Finds the step of a recording at which a failure shows."""

import bisect
import difflib
import re

from grader.explain.failed_run import FailedRun
from grader.explain.history.dependencies import Dependencies
from grader.explain.history.outline import Statement
from grader.explain.history.prints import argument_at, texts_of, words_of
from grader.explain.history.slicing import Fact, Start, kept_facts
from grader.explain.turn_text import TurnText, turn_text
from grader.output.differences import Difference, main_difference
from grader.run.call_marks import read_call
from grader.run.transcript import Ending

_SAME_MESSAGE = 0.8
_NUMBER = re.compile(r"-?\d+(?:\.\d+)?")


def start_of(failed: FailedRun, run: Dependencies) -> Start | None:
    game, is_whole = failed.game, run.recording.is_whole
    event = read_call(game).event if game.game.call else ""
    is_at_the_end = failed.wrong.turn >= len(game.outputs) - 1
    if game.ending.is_runaway and is_at_the_end:
        return None if is_whole else _endless(run)
    if (game.ending is Ending.CRASHED and is_at_the_end) or event == "raises":
        return (
            _crash(run, failed.traced.trace.stopped_at)
            if failed.traced.trace and is_whole
            else None
        )
    shown = turn_text(game, failed.wrong)
    if shown and (found := main_difference(shown.due, shown.printed)):
        return _Output(run, shown, b"".join(game.outputs).decode("latin-1")).start(found)
    return _result(run) if event == "returns" and is_whole else None


def _endless(run: Dependencies) -> Start | None:
    """Starts from the loop that went round in the second half of the run, and began before it."""
    half = len(run.steps) // 2
    for site, statement in reversed(run.outline.statements.items()):
        rounds = run.runs[site]
        if statement.site.is_round and rounds and run.runs[site - 1][-1] <= half < rounds[-1]:
            step = rounds[max(len(rounds) - 2, 0)]  # The last may have been cut short.
            return Start([Fact("endless", step)], step)
    return None


def _crash(run: Dependencies, site: int) -> Start | None:
    if not (steps := run.runs[site]):
        return None
    return Start([Fact("crash", steps[-1])], steps[-1])


def _result(run: Dependencies) -> Start | None:
    last = len(run.steps) - 1
    if run.steps[last].kind != "return":
        return None
    return Start([Fact("result", run.starts[last])], last)


class _Output:
    """Finds the start of a failure in what was printed."""

    def __init__(self, run: Dependencies, shown: TurnText, output: str) -> None:
        self._run, self._shown, self._output = run, shown, output
        self._turn = bisect.bisect_left(run.steps, shown.start, key=lambda step: step.printed)

    def start(self, found: Difference) -> Start | None:
        shown = self._shown
        due, printed = (
            text[span.start : span.stop]
            for text, span in ((shown.due, found.due), (shown.printed, found.printed))
        )
        is_number = re.search(r"\d", due + printed)
        if not is_number and re.sub(r"\s", "", due.lower()) == re.sub(r"\s", "", printed.lower()):
            return None
        due_line = _line_at(shown.due, found.due.start + len(due) - len(due.lstrip()))
        if not printed.strip():
            return self._missing(found.printed.start, due_line)
        first = _NUMBER.search(printed) if _NUMBER.search(due) else None
        at = found.printed.start + (
            first.start() if first else len(printed) - len(printed.lstrip())
        )
        if (time := self._printing(at)) is None:
            return None
        step, began = self._run.starts[time], self._run.steps[time].printed
        text = self._output[began : self._end_of(time)]
        value = argument_at(self._run.seen(step), text, shown.start + at - began)
        line = _line_at(shown.printed, at)
        others = self._printers_of(due_line) if due.strip() else []
        is_other_message = others and self._run.statement(step) not in others
        if value and not (is_other_message and words_of(line) != words_of(due_line)):
            numbers = [float(one[0]) for one in map(_NUMBER.search, (printed, due)) if one]
            is_short = numbers[0] < numbers[1] if len(numbers) == 2 else None
            return Start([Fact("printed", step, focus=value)], time, self._turn, is_short)
        likeness = difflib.SequenceMatcher(None, line.lower()[:200], due_line.lower()[:200]).ratio()
        if due.strip() and not is_other_message and likeness > _SAME_MESSAGE:
            return None
        facts = self._kept(others, time, 1) if is_other_message else []
        if not facts and not self._is_chosen(step):
            return None
        return Start([Fact("printed", step), *facts], time, self._turn)

    def _missing(self, at: int, due_line: str) -> Start | None:
        run, shown = self._run, self._shown
        time = self._printing(at)
        if time is None:
            end = shown.start + len(shown.printed)
            if not run.recording.is_whole and run.steps[-1].printed <= end:
                return None
            time = bisect.bisect_right(run.steps, end, key=lambda step: step.printed)
        printers = self._printers_of(due_line) or [
            one for one in run.outline.statements.values() if one.prints and not texts_of(one)
        ]
        if facts := self._kept(printers, time, 0):
            return Start(facts, time, self._turn, is_short=True)
        # It may be a value that is cut short, or empty.
        for offset in (at, at - 1):
            if offset >= 0 and (near := self._printing(offset)) is not None:
                step, began = run.starts[near], run.steps[near].printed
                text = self._output[began : self._end_of(near)]
                value = argument_at(run.seen(step), text, shown.start + offset - began)
                if value and "\n" not in shown.printed[offset:at] and run.statement(step).prints:
                    return Start([Fact("printed", step, focus=value)], near, self._turn)
        return None

    def _kept(self, targets: list[Statement], time: int, distance: float) -> list[Fact]:
        run = self._run
        kept = (one for target in targets for one in run.kept_from(target, self._turn, time))
        return kept_facts(run, kept, self._turn, distance)

    def _printers_of(self, line: str) -> list[Statement]:
        """Returns the statements whose own texts have most of a line's words."""
        words, scores = words_of(line.encode("latin-1").decode(errors="replace")), {}
        for number, statement in self._run.outline.statements.items():
            own = (one for one in texts_of(statement) if set(one) <= set(words))
            if statement.prints and (letters := len("".join(map("".join, own)))):
                scores[number] = letters
        best = max(scores.values(), default=0)
        is_enough = 2 * best >= len("".join(words))
        return [self._run.outline[one] for one in scores if scores[one] == best and is_enough]

    def _is_chosen(self, step: int | None) -> bool:
        """Whether a test decided that a step should run, in its function or in one that called it."""
        while step is not None and self._run.chosen_by(step) is None:
            step = self._run.callers.get(self._run.frame(step).number)
        return step is not None

    def _printing(self, at: int) -> int | None:
        """Returns the step during which a character of the turn was printed."""
        steps, offset = self._run.steps, self._shown.start + at
        time = bisect.bisect_right(steps, offset, key=lambda step: step.printed) - 1
        is_known = time < len(steps) - 1 or self._run.recording.is_whole
        return time if time >= 0 and at < len(self._shown.printed) and is_known else None

    def _end_of(self, time: int) -> int:
        steps = self._run.steps
        return steps[time + 1].printed if time + 1 < len(steps) else len(self._output)


def _line_at(text: str, at: int) -> str:
    return text[text.rfind("\n", 0, at) + 1 :].partition("\n")[0]
