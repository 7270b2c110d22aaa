"""Finds the step of a recording at which a failure shows."""

import bisect
import difflib
import re

from grader.explain.failed_run import FailedRun
from grader.explain.history.dependencies import Dependencies
from grader.explain.history.evaluation import UNKNOWN, Seen, plain_of
from grader.explain.history.expressions import Expression
from grader.explain.history.outline import Statement, parameters_of
from grader.explain.history.prints import argument_at, empty_argument, texts_of, words_of
from grader.explain.history.slicing import Fact, Start, kept_facts
from grader.explain.history.trail import trail_of
from grader.explain.history.wrong_part import (
    Mismatch,
    Part,
    is_reordered,
    printed_mismatch,
    result_mismatch,
)
from grader.explain.turn_text import NUMBER, TurnText, turn_text
from grader.languages.recording import Value
from grader.languages.values import NO_VALUE, read_value
from grader.output.differences import Difference, main_difference
from grader.run.call_marks import call_event, read_call
from grader.text import shared_length

_SAME_MESSAGE, _SAME_WORD = 0.8, 0.85
_TOKEN = re.compile(r"-?\w+")
_BRACES = str.maketrans("{}", "[]")


def start_of(failed: FailedRun, run: Dependencies) -> Start | None:
    """Returns where a failure shows. None for a slip in wording, or if the recording ends before."""
    game, trace, is_whole = failed.played, failed.traced.trace, run.recording.is_whole
    if failed.is_endless:
        return None if is_whole else _endless(run)
    if failed.is_crash:
        return _crash(run, trace.stopped_at) if trace and is_whole else None
    event = call_event(game)
    texts = [failed.text, _with_sample(failed) if failed.due and not event else None]
    output = b"".join(game.outputs).decode("latin-1")
    for text in filter(None, texts):
        if start := _Output(run, text, output).start():
            return start
    if not is_whole or any(texts):
        return None
    if event == "returns":
        value = read_value(read_call(game).detail)
        has_value = value is not None and value.kind not in NO_VALUE
        return _result(run, len(run.steps) - 1, failed.due, has_value)
    return _named_result(run, failed)


def _with_sample(failed: FailedRun) -> TurnText | None:
    """Returns the turn's text, with the sample as what is due where the answer seems to start."""
    shown = turn_text(failed.played, failed.wrong._replace(expected=failed.due))
    if shown is None:
        return None
    lines, first = shown.printed.splitlines(keepends=True), _tokens(shown.due.partition("\n")[0])
    # The prompts before the answer are the program's own.
    for at, line in enumerate(lines):
        for token in _TOKEN.finditer(line):
            rest = _tokens(line[token.start() :])
            if first and rest[0] == first[0] and len(rest) <= 2 * len(first):
                return shown._replace(due="".join(lines[:at]) + line[: token.start()] + shown.due)
    kept = len(lines)
    while kept and _tokens(lines[kept - 1]) in map(_tokens, shown.due.splitlines()):
        kept -= 1
    return shown._replace(due="".join(lines[:kept]) + shown.due)


def _tokens(text: str) -> list[str]:
    return _TOKEN.findall(text.lower())


def _lines(text: str) -> list[str]:
    return [one.strip() for one in text.strip().split("\n")]


def _letters(text: str) -> list[str]:
    return list("".join(text.split()))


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


def _result(run: Dependencies, step: int, due: str = "", has_value: bool = False) -> Start | None:
    """Starts from a `return` step, and in a list from its first wrong item.

    `has_value` says that the test found a value. If none was returned, it looked at an argument.
    """
    if run.steps[step].kind != "return":
        return None
    fact, value = Fact("result", run.starts[step]), run.steps[step].returned
    whole = run.statement(fact.step).work
    if has_value and (value is None or value.text == "None"):
        known = run.frame(step).variables
        names = (one for one in ("this", *parameters_of(run.statement(step))) if one in known)
        if (name := next((one for one in names if known[one].parts), None)) is None:
            return None
        whole, value = Expression("name", name), known[name]
        fact = Fact("left", step, focus=run.evaluation(step).of(whole))
    # Some languages write a list in braces.
    own, right = (
        plain_of(text.translate(_BRACES) if run.outline.is_typed else text, False)
        for text in (value.text if value else "", due)
    )
    is_short = None
    if isinstance(own, int | float) and isinstance(right, int | float):
        is_short = own < right
    elif isinstance(own, list | tuple) and isinstance(right, list | tuple):
        is_short = len(own) < len(right) if len(own) != len(right) else None
        wrong = (at for at, pair in enumerate(zip(own, right, strict=False)) if pair[0] != pair[1])
        if is_short is None and whole.kind == "name" and (at := next(wrong, None)) is not None:
            item = Expression("item", whole.code, (whole, Expression("literal", str(at))))
            fact.focus = run.evaluation(fact.step).of(item)
    start = Start([fact], step, is_short=is_short)
    if value is None or not due:
        return start
    mismatch = result_mismatch(Part((value,)), own, right)
    return _with_trail(run, start, run.evaluation(fact.step).of(whole), mismatch)


def _with_trail(run: Dependencies, start: Start, seen: Seen, mismatch: Mismatch) -> Start:
    start.mismatch = mismatch
    start.trail = mismatch.part and trail_of(run, start.facts[0].step, seen, mismatch.part)
    return start


def _named_result(run: Dependencies, failed: FailedRun) -> Start | None:
    """Starts from the last result of the function that a referee's summary names first."""
    named = re.search(r"(\w+)\(", failed.summary)
    end = sum(map(len, failed.played.outputs[: failed.wrong.turn + 1]))
    for at, step in reversed(list(enumerate(run.steps))):
        is_in_turn = step.returned and failed.turn_start <= step.printed <= end
        if named and is_in_turn and step.kind == "return" and step.stack[-1].function == named[1]:
            return _result(run, at)
    return None


class _Output:
    """Finds the start of a failure in what was printed."""

    def __init__(self, run: Dependencies, shown: TurnText, output: str) -> None:
        self._run, self._shown, self._output = run, shown, output
        self._turn = bisect.bisect_left(run.steps, shown.start, key=lambda step: step.printed)

    def start(self) -> Start | None:
        """Starts from the main difference, or else from the first wrong one in a row of values."""
        due, printed = self._shown.due, self._shown.printed
        main, first = (
            self._extra_print() or main_difference(due, printed),
            self._first_wrong_value(),
        )
        # With as many values as are due, none was left out, though some may be astray.
        is_astray = main and not all(map(str.strip, self._shown.differing(main)))
        is_first_better = is_astray and len(due.split()) == len(printed.split())
        for found in (first, main) if is_first_better else (main, first):
            if found and (start := self._start_at(found)):
                return start
        return None

    def _extra_print(self) -> Difference | None:
        """Returns the text of a further print that runs straight on from all that is due."""
        due, printed = self._shown.due.rstrip(), self._shown.printed
        end = len(due)
        runs_on = due and printed.startswith(due) and printed[end : end + 1].strip()
        if runs_on and self._printing(end) != self._printing(end - 1):
            return Difference(range(end, end), range(end, len(printed)))
        return None

    def _first_wrong_value(self) -> Difference | None:
        words = (re.finditer(r"\S+", one) for one in (self._shown.due, self._shown.printed))
        for due, printed in zip(*words, strict=False):
            if due[0] != printed[0]:
                found = Difference(range(*due.span()), range(*printed.span()))
                is_spacing = _letters(self._shown.due) == _letters(self._shown.printed)
                return found if not is_spacing and self._is_worked_out(found) else None
        return None

    def _start_at(self, found: Difference) -> Start | None:
        shown = self._shown
        due, printed = shown.differing(found)
        if not self._is_worked_out(found):
            if _is_slip(due, printed):
                return None
            if _tokens(due) and not _tokens(printed):  # Mere signs stand where text is missing.
                found = found._replace(printed=range(found.printed.stop, found.printed.stop))
                printed = ""
        due_line = _line_at(shown.due, found.due.start + len(due) - len(due.lstrip()))
        if not printed.strip():
            is_number_alone = not words_of(due) and bool(words_of(due_line))
            at, is_in_line = found.printed.start, "\n" not in due
            cut = self._cut_value(found) if is_in_line else None
            if is_in_line and not _tokens(due):
                return cut if due.strip() == "-" or not words_of(due_line) else None
            return self._missing(at, "" if is_number_alone else due_line, due) or cut
        first = NUMBER.search(printed) if NUMBER.search(due) else None
        skipped = first.start() if first else len(printed) - len(printed.lstrip())
        # The digits of one number may come from several prints.
        skipped = max(skipped, min(shared_length(due, printed), len(printed.rstrip()) - 1))
        at = found.printed.start + skipped
        if (time := self._printing(at)) is None:
            return None
        step, value = self._run.starts[time], self._value_at(time, at)
        line = _line_at(shown.printed, at)
        # What earlier prints put on the line, such as a prompt, is no part of this message.
        line_start = shown.printed.rfind("\n", 0, at) + 1
        earlier = shown.printed[line_start : max(self._run.steps[time].printed - shown.start, 0)]
        own_line = due_line.removeprefix(earlier) if value else due_line
        others = self._printers_of(own_line) if due.strip() else []
        is_other_message = others and self._run.statement(step) not in others
        if value and not (is_other_message and words_of(line) != words_of(due_line)):
            numbers = [float(one[0]) for one in map(NUMBER.search, (printed, due)) if one]
            is_short = numbers[0] < numbers[1] if len(numbers) == 2 else None
            return self._wrong_value(found, at, time, value, is_short)
        likeness = difflib.SequenceMatcher(None, line.lower()[:200], due_line.lower()[:200]).ratio()
        if not _tokens(due + printed) and words_of(line):  # A message lacks only a sign.
            return None
        if due.strip() and not is_other_message and likeness > _SAME_MESSAGE:
            return None
        facts = self._kept(others, time, 1) if is_other_message else []
        if not facts and not self._is_chosen(step):
            return None
        return Start([Fact("printed", step), *facts], time, self._turn)

    def _is_worked_out(self, found: Difference) -> bool:
        """Says whether a difference lies in a value, and not in a print's own words."""
        due, printed = self._shown.differing(found)
        at = found.printed.start + min(shared_length(due, printed), len(printed) - 1)
        time = self._printing(at) if due.strip() and printed.strip() else None
        value = None if time is None else self._value_at(time, at)
        return bool(value and value.value)

    def _missing(self, at: int, due_line: str, due: str) -> Start | None:
        run, shown = self._run, self._shown
        time = self._printing(at)
        if time is None:
            end = shown.start + len(shown.printed)
            if not run.recording.is_whole and run.steps[-1].printed <= end:
                return None
            time = bisect.bisect_right(run.steps, end, key=lambda step: step.printed)
        printers, facts = self._kept_printers(due_line, due.strip().partition("\n")[0], time)
        if "\n" not in due:
            # What an earlier line of output left out is no reason for a gap in this one.
            line = shown.start + shown.printed.rfind("\n", 0, at) + 1
            facts = [one for one in facts if run.steps[one.step].printed >= line or words_of(due)]
        if facts:
            # Another message may stand in its place, and lack only a word of it.
            instead = self._printing(at)
            is_in_line = words_of(due) and "\n" not in due
            if instead is not None and is_in_line and self._is_chosen(run.starts[instead]):
                facts.insert(0, Fact("printed", run.starts[instead]))
            return Start(facts, time, self._turn, is_short=True)
        if printers and (going_on := self._loop_before(printers[0], time)) is not None:
            return Start([Fact("round", going_on, target=printers[0])], time, self._turn)
        return None

    def _wrong_value(
        self, found: Difference, at: int, time: int, value: Seen, is_short: bool | None = None
    ) -> Start:
        """Starts from the argument that made a wrong character, which was printed at a step."""
        run, shown = self._run, self._shown
        fact = Fact("printed", run.starts[time], focus=value)
        start = Start([fact], time, self._turn, is_short)
        # The due text is lined up with the printed one at the difference.
        due = shown.printed[:at] + shown.due[found.due.start + at - found.printed.start :]
        if value.value:
            mismatch = printed_mismatch(value.value, shown.printed, due, at)
        else:
            mismatch = Mismatch(Part((Value(""),)))
        is_letter = mismatch.part and len(mismatch.part.text.strip("'")) == 1
        for split in (_lines, _tokens, *([_letters] if is_letter else [])):
            own, right = split(shown.printed), split(shown.due)
            if is_reordered(own, right):
                mismatch = Mismatch(mismatch.part, UNKNOWN, own, right)
                break
        return _with_trail(run, start, value, mismatch)

    def _cut_value(self, found: Difference) -> Start | None:
        """Starts from the value beside some text that is missing within a line."""
        run, shown, at = self._run, self._shown, found.printed.start
        for offset in (at, at - 1):
            if offset >= 0 and "\n" not in shown.printed[offset : offset + 1]:
                time = self._printing(offset)
                if time is None:
                    continue
                empty = empty_argument(run.seen(run.starts[time]))
                if value := self._value_at(time, offset) or empty:
                    return self._wrong_value(found, at, time, value)
        return None

    def _value_at(self, time: int, at: int) -> Seen | None:
        """Returns the argument that made a character of the turn, which was printed at a step."""
        steps = self._run.steps
        start = steps[time].printed
        end = steps[time + 1].printed if time + 1 < len(steps) else len(self._output)
        seen = self._run.seen(self._run.starts[time])
        return argument_at(seen, self._output[start:end], self._shown.start + at - start)

    def _loop_before(self, target: Statement, time: int) -> int | None:
        """Returns the last round of a loop that goes on, where a statement after it was due."""
        run = self._run
        step: int | None = run.starts[min(time, len(run.steps) - 1)]
        while step is not None:
            for loop in reversed(run.outline.loops_around(run.statement(step))):
                is_after = loop.function == target.function and loop.number < target.number
                if is_after and not loop.holds(target):
                    return run.last_run(loop.number, step)
            step = run.callers.get(run.frame(step).number)
        return None

    def _kept(self, targets: list[Statement], time: int, distance: float) -> list[Fact]:
        run = self._run
        kept = (one for target in targets for one in run.kept_from(target, self._turn, time))
        return kept_facts(run, kept, self._turn, distance)

    def _kept_printers(self, line: str, part: str, time: int) -> tuple[list[Statement], list[Fact]]:
        """Returns the statements that could have printed a missing part of a line, and why none did."""
        choices = [self._printers_of(line), self._printers_of(part)]
        if not words_of(part) or not choices[1]:
            statements = self._run.outline.statements.values()
            choices.append([one for one in statements if one.prints and not texts_of(one)])
        for printers in choices:
            if facts := self._kept(printers, time, 0):
                return printers, facts
        return next(filter(None, choices), []), []

    def _printers_of(self, line: str) -> list[Statement]:
        """Returns the statements whose own texts have most of a line's words, and few others."""
        words = set(words_of(line.encode("latin-1").decode(errors="replace")))
        scores: dict[int, tuple[int, int]] = {}
        for number, statement in self._run.outline.statements.items():
            own = {word for one in texts_of(statement) if words & set(one) for word in one}
            shared, other = (len("".join(some)) for some in (own & words, own - words))
            if statement.prints and shared > other and 2 * shared >= len("".join(words)):
                scores[number] = shared, -other
        best = max(scores.values(), default=None)
        return [self._run.outline[one] for one in scores if scores[one] == best]

    def _is_chosen(self, step: int | None) -> bool:
        """Says whether a test decided that a step should run, in its function or in one that called it."""
        while step is not None and self._run.chosen_by(step) is None:
            step = self._run.callers.get(self._run.frame(step).number)
        return step is not None

    def _printing(self, at: int) -> int | None:
        """Returns the step during which a character of the turn was printed."""
        steps, offset = self._run.steps, self._shown.start + at
        time = bisect.bisect_right(steps, offset, key=lambda step: step.printed) - 1
        is_known = time < len(steps) - 1 or self._run.recording.is_whole
        return time if time >= 0 and at < len(self._shown.printed) and is_known else None


def _is_slip(due: str, printed: str) -> bool:
    """Says whether two texts differ only in case, spaces or a word's spelling."""
    one, other = (re.sub(r"\s", "", text.lower()) for text in (due, printed))
    if one == other or re.search(r"\d", one + other):
        return one == other and not re.search(r"\d", one)
    is_a_word = one.isalpha() and other.isalpha() and " " not in due.strip() + printed.strip()
    return is_a_word and difflib.SequenceMatcher(None, one[:40], other[:40]).ratio() > _SAME_WORD


def _line_at(text: str, at: int) -> str:
    return text[text.rfind("\n", 0, at) + 1 :].partition("\n")[0]
