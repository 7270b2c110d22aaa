"""One student's results as text: the score, each item, and what to fix first."""

import io
from collections.abc import Collection
from pathlib import Path

from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from grader.report import pictures, remarks, wording
from grader.report.failure_text import print_failure
from grader.report.mistakes import (
    error_of_its_own,
    has_same_mistake,
    how_it_is_alike,
    things_to_fix,
)
from grader.report.places import line_in, said_at
from grader.report.terminal import STATUS_STYLES, WIDTH, safe
from grader.results.findings import Failure
from grader.results.stored import ItemResult, Results, StudentResult
from grader.text import count, shorten, visible

_MAX_FAILURES = 12
_MERE_STEPS = ("suspect", "printed")
"""Kinds of place that say what a line did, and not that it is wrong."""


def plain_item(student: StudentResult, item: ItemResult) -> str:
    """Returns why an item did not pass, for tools that show text."""
    console = _plain_console()
    with console.capture() as captured:
        for failure in item.failures[:1]:
            print_failure(console, student, failure)
            _print_if_open(console, item, failure)
        # These tools have no page on which the item's other tests could be looked up.
        for failure in item.failures[1:_MAX_FAILURES]:
            if failure.excerpt or failure.comparison:
                console.print()
                print_failure(console, student, failure)
    return captured.get() or visible(wording.why_unchecked(item) or student.problem or item.comment)


def _plain_console() -> Console:
    return Console(file=io.StringIO(), width=WIDTH, markup=False, emoji=False, color_system=None)


def plain_report(results: Results, student: StudentResult) -> str:
    console = _plain_console()
    with console.capture() as captured:
        print_check(console, results, student)
    others = (f"{item.id}\n{plain_item(student, item)}" for item in student.to_fix[1:])
    return "\n".join([captured.get(), *others])


def print_check(
    console: Console, results: Results, student: StudentResult, only: str | None = None
) -> None:
    print_score(console, results.title, student, only)
    print_advice(console, results, student, only)


def print_score(console: Console, title: str, student: StudentResult, only: str | None) -> None:
    console.print(safe(f"{title}: {wording.total(student)}", "bold"))
    console.print()
    for item in student.items:
        if only in (None, item.id):
            console.print(_rubric_line(item, console.width))


def print_advice(
    console: Console, results: Results, student: StudentResult, only: str | None
) -> None:
    console.print()
    console.print(safe(wording.headline(student)))
    groups = ([one for one in same if only in (None, one.id)] for same in things_to_fix(student))
    brief: list[tuple[str, str]] = []
    told: set[tuple[str, int]] = set()
    for number, (first, *others) in enumerate(filter(None, groups)):
        if number:
            brief += [(first.id, _in_brief(one, student, told)) for one in first.failures[:1]]
        else:
            _print_first(console, results, student, first)
        told |= {(o.file, o.line) for one in first.failures[:1] for o in one.shown_places[:1]}
        brief += [(one.id, _same_mistake(one, first)) for one in others]
    unasked = (
        one for one in student.items if one.is_undecided and one.detail and not one.questions
    )
    brief += [(one.id, one.detail) for one in unasked if only in (None, one.id)]
    brief += [("error", item.detail) for item in student.items if item.status == "error"][:1]
    brief += remarks.from_instructor(student)
    brief += [("note", note.text) for note in student.notes]
    warnings = (one for one in student.diagnostics if one.level == "warning" and one.advice)
    brief += list(dict.fromkeys((f"warning, line {one.line}", one.advice) for one in warnings))[:3]
    for label, text in brief:
        console.print()
        console.print(Text.assemble((f"{label}: ", "bold"), safe(text)))


def print_where_pictures_are(console: Console, student: StudentResult, page: Path | None) -> None:
    if drawn := sum(len(one.pictures) for one in pictures.shown_to(student)):
        them = "it" if drawn == 1 else "them"
        how = f"open {page}" if page else "add --html report.html, and open that file"
        console.print()
        console.print(safe(f"The program drew {count(drawn, 'picture')}. To see {them}, {how}."))
    for one in pictures.shown_to(student):
        if one.remark and not any(item.failures for item in student.items):
            console.print()
            console.print(Text.assemble(safe(f"{one.title}: ", "bold"), safe(one.remark)))


def _same_mistake(item: ItemResult, first: ItemResult) -> str:
    error = error_of_its_own(item, first)
    alike = f"It {how_it_is_alike(first)} as"
    if has_same_mistake(item, first):
        alike = "The same mistake as in"
    return f'{alike} "{first.id}". {error.summary if error else ""}'.rstrip()


def _in_brief(failure: Failure, student: StudentResult, told: Collection[tuple[str, int]]) -> str:
    """Returns a failure's summary and first place, unless that only repeats a step already told."""
    if not failure.shown_places:
        return failure.summary
    place = failure.shown_places[0]
    if place.kind in _MERE_STEPS and (place.file, place.line) in told:
        return failure.summary
    if place.text:
        return f"{failure.summary} {said_at(place, student)}"
    if line_in(place, student) in failure.summary:
        return failure.summary
    return f"{failure.summary} See {line_in(place, student)}."


def _rubric_line(item: ItemResult, width: int) -> Text:
    worth = wording.item_points(item)
    title = (
        f"(not checked: fix {item.blocked_by} first)"
        if item.status == "skip" and item.blocked_by
        else item.title
    )
    label = shorten(visible(f"{item.id:<13} {title}"), width - len(worth) - 5)
    is_undecided = wording.status_of(item) == "undecided"
    sign = wording.STATUS_SIGNS["undecided" if is_undecided else item.status]
    line = Text.assemble(" ", (sign, STATUS_STYLES[item.status]), " ")
    line.append(label, "" if item.status == "pass" else "bold")
    return line.append(worth.rjust(width - cell_len(label) - 4))


def _print_first(
    console: Console, results: Results, student: StudentResult, item: ItemResult
) -> None:
    console.print()
    console.print(safe(f"Fix this first: {item.id}", "bold red"))
    for failure in item.failures[:1]:
        print_failure(console, student, failure)
        _print_if_open(console, item, failure)
    for failure in (one for one in item.failures[1:_MAX_FAILURES] if one.question):
        console.print()
        console.print(safe(failure.summary))
    # A suite's failures have no game to take up room, so each gets a line.
    if item.detail and not item.parts:
        for text in (*(one.summary for one in item.failures[1:_MAX_FAILURES]), f"{item.detail}."):
            console.print()
            console.print(safe(text))
    if command := wording.reproduce_command(results, student, item):
        console.print()
        console.print(safe(command, "dim"), soft_wrap=True)


def _print_if_open(console: Console, item: ItemResult, failure: Failure) -> None:
    if wording.is_open(item, failure):
        console.print()
        console.print(safe(wording.OPEN_QUESTION))
