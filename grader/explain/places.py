"""Reads a trace for the line that printed wrong text, that crashed, or that loops.

Each statement is a site, numbered from 1; 0 means none. A trace says how often and when each
site ran, what its variables last held, and which bytes of the output it printed. So the first
wrong byte leads to a statement. `suspects/` looks further back.
"""

import math
import re
from collections.abc import Iterator

from grader.explain.failed_run import FailedRun
from grader.explain.probed import Subject
from grader.explain.tracing import Print, Trace
from grader.explain.turn_text import TurnText
from grader.languages.sites import Site, Watched
from grader.languages.skimmer import READS
from grader.languages.source import ANY, LETTER, REAL, TRUTH
from grader.languages.syntax import POINTER, SIZE
from grader.output.differences import main_difference
from grader.results.findings import Place
from grader.run.call_marks import call_event
from grader.run.transcript import Ending, Invoke
from grader.source.tree import (
    CALLS,
    line_of,
    own_nodes,
)
from grader.text import count, decode, listing, shorten

# What gcc and clang fill a variable with until it is set, in 32 and in 64 bits.
_FILLS = {-0x01010102, -0x55555556, float(-0x0101010101010102), float(-0x5555555555555556)}
_MAX_EXACT = 2**53


def place_of(failed: FailedRun) -> Place | None:
    """Returns where a game went wrong, or None unless the traced game goes as the game did."""
    subject, trace, again = failed.subject, failed.traced.trace, failed.traced.played
    if trace is None:
        return None
    if failed.is_endless:
        return _loop(subject, trace) if again.ending.is_stopped else None
    if failed.is_crash:
        return stop_of(failed)
    turns = failed.wrong.turn + 1
    if failed.played.outputs[:turns] != again.outputs[:turns]:
        return None
    if failed.text and (place := _printer(subject, trace, failed.text, failed.is_wording)):
        return place
    if call_event(failed.played) == "returns":
        return _at(subject, trace.returned_at, "result", "The result comes from here.")
    return None


def stop_of(failed: FailedRun) -> Place | None:
    """Returns where the program crashed, with the values there."""
    subject, trace, again = failed.subject, failed.traced.trace, failed.traced.played
    if trace is None or not (again.ending is Ending.CRASHED or call_event(again) == "raises"):
        return None
    values = last_values(subject, trace, trace.stopped_at)
    text = f"It stops here, where {values}." if values else "It stops here."
    return _at(subject, trace.stopped_at, "crash", text)


def last_values(subject: Subject, trace: Trace, number: int) -> str:
    """Returns words such as "i is 5 and n is 4", for the last time that a site ran."""
    said = [f"{one.name} {text}" for one, text, _ in _values(subject, trace, number)]
    return listing(said) if said else ""


def draw_of(failed: FailedRun) -> Place | None:
    """Returns the first statement that was run and that asks for a random value."""
    subject, trace = failed.subject, failed.traced.trace
    if trace is None:
        return None
    for number, site in enumerate(subject.sites, 1):
        calls = (one for one in own_nodes(site.statement) if one.type in CALLS)
        names = (site.source.of(one).partition("(")[0].rpartition(".")[2] for one in calls)
        if trace.has_run(number) and subject.syntax.draws & set(names):
            return _at(subject, number, "draw", "This line draws at random.")
    return None


def function_of(failed: FailedRun) -> Place | None:
    """Returns the function that a game called alone."""
    invoked = [one.function for one in failed.game.steps if isinstance(one, Invoke)]
    for source in failed.subject.sources:
        for function in source.functions:
            if invoked and source.name_of(function) == invoked[-1]:
                text = "This is the function that was called."
                return failed.subject.place(source, line_of(function), text, "function")
    return None


def _at(subject: Subject, number: int, kind: str, text: str) -> Place | None:
    site = subject.site(number)
    return site and subject.place(site.source, site.line, text, kind)


def _printer(subject: Subject, trace: Trace, shown: TurnText, is_wording: bool) -> Place | None:
    """Returns the statement that printed the wrong text, or the one beside the text that is missing."""
    if (found := main_difference(shown.due, shown.printed, is_wording)) is None:
        return None
    at = shown.start + found.printed.start

    if found.printed and (one := trace.print_at(at)):
        return _at(subject, one.site, "printed", f"This line printed {_quoted(shown, one, at)}.")
    before, after = (
        trace.print_at(offset) if 0 <= offset - shown.start < len(shown.printed) else None
        for offset in (at - 1, at)
    )
    starts_a_line = shown.printed[: found.printed.start][-1:] in ("", "\n")
    is_whole_line = shown.due[: found.due.stop].endswith("\n") and starts_a_line
    if after and is_whole_line:
        own_start = shown.printed[max(after.start - shown.start, 0) : found.printed.start]
        before = None if own_start.isspace() else before  # It only starts with a line break.
    if after and (before == after or (starts_a_line and not is_whole_line)):
        return _at(
            subject, after.site, "printed", "Something is missing from what this line printed."
        )
    if before:
        return _at(subject, before.site, "printed", "Text is missing after what this line printed.")
    return after and _at(
        subject, after.site, "printed", "Text is missing before what this line printed."
    )


def _quoted(shown: TurnText, printing: Print, at: int) -> str:
    """Returns what a statement printed on the line of output that holds the offset `at`."""
    start, at, end = (max(one - shown.start, 0) for one in (printing.start, at, printing.end))
    line = shown.printed[start:at].rpartition("\n")[2] + shown.printed[at:end].partition("\n")[0]
    text = decode(line.encode("latin-1"))
    return f'"{shorten(text, 60)}"' if text else "a line break"


def _loop(subject: Subject, trace: Trace) -> Place | None:
    """Returns the one loop that went round in the second half of the run, and began before it."""
    half = trace.steps // 2
    for number, site in reversed([*enumerate(subject.sites, 1)]):
        visits = trace.sites[number]
        if site.is_round and trace.sites[number - 1].last_step <= half < visits.last_step:
            text = f"This loop goes on and on. {_why_endless(subject, trace, number, site)}"
            return _at(subject, number, "loop", text.strip())
    return None


def _why_endless(subject: Subject, trace: Trace, number: int, site: Site) -> str:
    """Returns a sentence on the input or the variables of an endless loop, if they tell anything."""
    values = [one for one in _values(subject, trace, number) if one[0].kind != SIZE]
    lines = re.sub(r"\[[^\]\n]*\]", "", site.source.of(site.statement)).split("\n")
    read = {word for line in lines if READS.search(line) for word in re.findall(r"\w+", line)}
    # A loop that counts wrongly also reads past the end, which is then no cause.
    if trace.input_ended and read and (not values or any(one.name in read for one, *_ in values)):
        return "At the end of the input, it does not stop."
    if values and all(changed <= trace.steps // 2 for *_, changed in values):
        said = (f"{one.name} {text.replace('is ', 'stays ', 1)}" for one, text, _ in values)
        return f"Round after round, {listing(list(said))}."
    if not values:
        return ""
    return f"By then {listing([f'{one.name} {text}' for one, text, _ in values])}."


def _values(subject: Subject, trace: Trace, number: int) -> Iterator[tuple[Watched, str, int]]:
    """Yields a site's variables, each with words for its value and the step of its last change."""
    site, visits = subject.site(number), trace.sites[number]
    for one, value, changed in zip(
        site.values if site else (), visits.values, visits.changed_at, strict=False
    ):
        if text := _described(one.kind, value):
            yield one, text, changed


def _described(kind: str, value: float | str) -> str:
    if isinstance(value, str) or kind == ANY:
        return f"is {value}" if value and isinstance(value, str) else ""
    if value in _FILLS or (kind == REAL and abs(value) > 1e37 and math.isfinite(value)):
        return "has no value yet" if value in _FILLS else ""
    if kind == REAL or not math.isfinite(value):
        return f"is {value:g}"
    if kind == POINTER:
        return "is null" if value == 0 else ""
    if kind == SIZE:
        return "is null" if value < 0 else f"has {count(int(value), 'place')}"
    if kind == TRUTH:
        return f"is {str(bool(value)).lower()}"
    if kind == LETTER and 32 <= value < 127:
        return f"is '{chr(int(value))}'"
    return f"is {int(value)}" if abs(value) < _MAX_EXACT else ""
