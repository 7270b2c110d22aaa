"""The walkthroughs of one student's page, ready for `stepper.html` and `stepper.js`."""

from collections.abc import Iterable
from typing import NamedTuple

from markupsafe import Markup

from grader.report.places import line_in
from grader.results.findings import Failure, Place
from grader.results.stored import StudentResult
from grader.results.walkthrough import Walkthrough

MAX_IN_A_PAGE = 3


class Stepper(NamedTuple):
    id: str
    data: Markup
    files: list[str]
    line_names: dict[str, str]
    """By `file:line`, where that is not just the line's number."""
    positions: dict[int, int]
    """Where each step that is kept stands among those."""
    total: int
    is_whole: bool
    wrong: int | None
    """The step at which the failure shows."""
    start: int | None
    """The step of the failure's first place, or else `wrong`."""


def steppers(student: StudentResult, shown: Iterable[Failure]) -> dict[Failure, Stepper]:
    listed = {one.name for one in student.sources}
    found: dict[Failure, Stepper] = {}
    for failure in shown:
        stored = failure.walkthrough
        if stored and listed.issuperset(stored.files) and len(found) < MAX_IN_A_PAGE:
            found[failure] = _stepper(f"steps-{len(found) + 1}", stored, failure, student)
    return found


def _stepper(name: str, stored: Walkthrough, failure: Failure, student: StudentResult) -> Stepper:
    steps = stored.unpack()
    positions = {one.step: at for at, one in enumerate(steps.moments)}
    line_names = {}
    for file, line in sorted({(one.file, one.line) for one in steps.moments}):
        if (words := line_in(Place(stored.files[file], line), student)) != f"line {line}":
            line_names[f"{file}:{line}"] = words
    first = failure.places[0].step if failure.places else None
    return Stepper(
        name,
        Markup(steps.as_json().decode()),
        list(stored.files),
        line_names,
        positions,
        steps.total,
        steps.is_whole,
        steps.wrong,
        first if first in positions else steps.wrong,
    )
