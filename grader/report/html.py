"""The HTML pages. Each is one file that asks nothing of the network."""

import base64
import functools
import hashlib
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import jinja2
from markupsafe import Markup

from grader.languages import language_of
from grader.report import diff, pictures, places, remarks, wording
from grader.report.highlight import highlight
from grader.report.insight import ClassInsight
from grader.report.mistakes import (
    error_of_its_own,
    has_same_mistake,
    how_it_is_alike,
    shown_together,
    things_to_fix,
)
from grader.report.sentences import sentence
from grader.report.walkthroughs import steppers
from grader.results.stored import GENERATOR, Listing, Results, StudentResult
from grader.text import count, visible

_TEMPLATES = Path(__file__).parent / "templates"


class SourceLine(NamedTuple):
    number: int
    code: Markup
    remarks: list[tuple[str, str, str]]
    """Each as its level, its message and its advice."""


def _as_text(value: object) -> object:
    """Spells out invisible characters in all that a template prints, before it is escaped."""
    is_plain = isinstance(value, str) and not isinstance(value, Markup)
    return visible(str(value), keep="\n\t") if is_plain else value


@functools.cache
def environment(*more_templates: Path) -> jinja2.Environment:
    made = jinja2.Environment(
        loader=jinja2.FileSystemLoader([_TEMPLATES, *more_templates]),
        autoescape=True,
        finalize=_as_text,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    made.globals.update(
        wording=wording,
        remarks=remarks,
        places=places,
        pictures=pictures,
        language_of=language_of,
        things_to_fix=things_to_fix,
        error_of_its_own=error_of_its_own,
        has_same_mistake=has_same_mistake,
        how_it_is_alike=how_it_is_alike,
        columns=diff.columns,
        comparison_rows=diff.comparison_rows,
        count=count,
        generator=GENERATOR,
    )
    made.filters["by_hand"] = remarks.by_hand
    made.filters["sentence"] = sentence
    return made


@functools.cache
def asset(name: str, folder: Path = _TEMPLATES) -> Markup:
    return Markup((folder / name).read_text(encoding="utf-8"))


def style_of(results: Results) -> Markup:
    return asset("page.css") + Markup(results.style.replace("<", r"\3c "))


def render_student_page(results: Results, student: StudentResult, stamp: str = "") -> str:
    listings = [(one.name, source_lines(student, one)) for one in student.sources]
    things = things_to_fix(student)
    cards = shown_together(things)
    walks = steppers(student, (failure for same, _ in cards for failure in same[0].failures))
    script = asset("stepper.js") if walks else ""
    return (
        environment()
        .get_template("student.html")
        .render(
            results=results,
            student=student,
            listings=listings,
            things=things,
            cards=cards,
            steppers=walks,
            style=style_of(results) + (asset("stepper.css") if walks else ""),
            script=script,
            script_hash=_hash_of(script),
            stamp=stamp,
        )
    )


def render_only_student(results: Results) -> str:
    return render_student_page(results, results.students[0])


def render_class_page(results: Results, links: Sequence[str] = ()) -> str:
    script = asset("fold.js") + asset("table.js")
    return (
        environment()
        .get_template("class.html")
        .render(
            results=results,
            insight=ClassInsight(results),
            style=style_of(results),
            script=script,
            files=links,
            script_hash=_hash_of(script),
        )
    )


def _hash_of(script: str) -> str:
    """Returns what lets this script, and no other, run in a page. It is empty for no script."""
    return base64.b64encode(hashlib.sha256(script.encode()).digest()).decode() if script else ""


def source_lines(student: StudentResult, source: Listing) -> list[SourceLine]:
    beside: dict[int, list[tuple[str, str, str]]] = defaultdict(list)
    for one in student.diagnostics:
        if one.file == source.name:
            beside[one.line].append((one.level, one.message, one.advice))
    told: set[tuple[int, str, str]] = set()
    for item in student.items:
        for failure in item.failures:
            for place in (one for one in failure.shown_places if one.file == source.name):
                said = place.text or failure.summary
                # Test after test would say the same of a line, with other values.
                key = place.line, place.kind, failure.cause.id if failure.cause else ""
                if place.text and key in told:
                    continue
                told.add(key)
                if not any(message in said for _, message, _ in beside[place.line]):
                    beside[place.line].append((item.id, said, ""))
    for comment, is_counted in remarks.counted_once(student.comments):
        if comment.file == source.name and not comment.is_outdated:
            beside[comment.line].append(("Comment", remarks.with_points(comment, is_counted), ""))
    lines = highlight(
        visible(source.text, keep="\n\t"),
        language_of(student.sources[0].name),
    )
    return [SourceLine(number, code, beside[number]) for number, code in enumerate(lines, 1)]
