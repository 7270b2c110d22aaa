"""Puts failed tests into words, with their own lines and the student's."""

import textwrap
from collections.abc import Sequence

from grader.checks.suites.running import Outcome
from grader.languages.hints import cause_for
from grader.results.findings import Cause, Excerpt, Failure
from grader.text import count, decode, shorten, to_utf8

_MAX_SUMMARY = 300
_MAX_OUTPUT = 6000
_MAX_LINES = 14
_MAX_LINE = 200


def failures_of(outcomes: Sequence[Outcome], whole_item: Sequence[Outcome]) -> list[Failure]:
    """Returns a failure for each failed test, but one for all that one problem kept from running.

    That one is the same in every part of the item, so a report shows it once.
    """
    groups = _by_problem(whole_item)
    return [_failure(groups[key][0], len(groups[key])) for key in _by_problem(outcomes)]


def _by_problem(outcomes: Sequence[Outcome]) -> dict[object, list[Outcome]]:
    groups: dict[object, list[Outcome]] = {}
    for outcome in {id(one): one for one in outcomes}.values():
        result = outcome.result
        if result.problem and not result.undecided:
            key = (result.problem, outcome.is_hidden) if result.could_not_run else id(outcome)
            groups.setdefault(key, []).append(outcome)
    return groups


def _failure(outcome: Outcome, number: int) -> Failure:
    result = outcome.result
    first, _, rest = result.problem.strip().partition("\n")
    if result.could_not_run:
        what = outcome.test.name if number == 1 else count(number, "test")
        summary = f"{what} cannot run: {shorten(first, _MAX_SUMMARY)}"
    else:
        summary = f"{outcome.test.name} fails: {shorten(first, _MAX_SUMMARY)}"
    output = result.problem.strip() if len(first) > _MAX_SUMMARY else rest.strip("\n")
    file = outcome.run.project.shown_names.get(result.place.path, "") if result.place else ""
    return Failure(
        summary,
        result.cause or _hint(outcome, first),
        file=file,
        line=result.place.line if result.place and file else 0,
        hidden=outcome.is_hidden,
        output=shorten(output, _MAX_OUTPUT),
        excerpt=result.excerpt or _excerpt(outcome),
        comparison=result.comparison,
    )


def _hint(outcome: Outcome, message: str) -> Cause | None:
    """Returns the language's advice on an error that came from a line of the student's."""
    place, hints = outcome.result.place, outcome.run.grading.build.language.hints
    # Where values were compared, the message is the test's, and may name any error.
    comparison = outcome.result.comparison
    if place is None or (comparison and comparison.expected):
        return None
    lines = decode(to_utf8(outcome.run.project.files.get(place.path, b""))).split("\n")
    code = "".join(lines[place.line - 1 : place.line])
    cause = cause_for(message, hints, "crash", code)
    if cause is None and outcome.result.could_not_run:
        return cause_for(message, hints, "compile", code)
    return cause


def _excerpt(outcome: Outcome) -> Excerpt | None:
    """Returns the test's lines, up to the one at which it failed."""
    end = outcome.result.test_end
    if end is None or end.path not in outcome.run.course.files:
        return None
    lines = decode(to_utf8(outcome.run.course.files[end.path])).split("\n")
    if not 0 < end.line <= len(lines):
        return None
    start = outcome.result.test_start or end
    last = _end_of_statement(lines, end.line)
    first = start.line if start.path == end.path and 0 < start.line <= end.line else end.line
    first = min(max(first, last - _MAX_LINES + 1), end.line)
    text = textwrap.dedent("\n".join(line.rstrip() for line in lines[first - 1 : last]))
    shown = tuple(shorten(line, _MAX_LINE) for line in text.split("\n"))
    return Excerpt(end.path, first, shown, end.line)


def _end_of_statement(lines: Sequence[str], start: int) -> int:
    """Returns the number of the last line of a statement, with the block that it opens.

    It goes by indentation, which no bracket in a string can mislead into another test.
    """
    last, indent = start, _indent_of(lines[start - 1])
    for number, line in enumerate(lines[start : start + _MAX_LINES // 2], start + 1):
        closes = _indent_of(line) == indent and line.lstrip().startswith((")", "]", "}"))
        if line.strip() and _indent_of(line) <= indent and not closes:
            break
        last = number if line.strip() else last
    return last


def _indent_of(line: str) -> int:
    return len(line) - len(line.lstrip())
