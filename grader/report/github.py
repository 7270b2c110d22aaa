"""GitHub Actions: annotations, a step summary, and a log in which students can give no orders."""

import io
import os
import re
import sys
from pathlib import Path
from typing import TextIO

from grader.languages.notebooks.cells import is_notebook
from grader.report import wording
from grader.report.failure_text import plain_test
from grader.report.places import said_at
from grader.results.findings import Failure
from grader.results.stored import Results, StudentResult
from grader.text import shorten, visible

_MAX_ANNOTATIONS = 10
_MAX_ANNOTATION_CHARACTERS = 4000
# A summary over 1 MiB is dropped whole.
_MAX_SUMMARY_BYTES = 900_000


def defang(text: str) -> str:
    """Breaks up whatever the runner would take for a command.

    It obeys `::` at the start of a line, however indented, and `##[` anywhere.
    """
    return re.sub(r"(?m)^(\s*):(?=:)", r"\1\\:", text).replace("##[", "##\\[")


class _Guarded(io.TextIOBase):
    def __init__(self, stream: TextIO) -> None:
        self.unguarded = stream

    def write(self, text: str) -> int:
        encoding = self.unguarded.encoding
        return self.unguarded.write(defang(text).encode(encoding, "replace").decode(encoding))

    def flush(self) -> None:
        self.unguarded.flush()

    def fileno(self) -> int:
        return self.unguarded.fileno()


def guard_streams() -> None:
    """Defangs all that is printed.

    It is done at the streams, because wrapping can bring any text to the start of a line.
    """
    sys.stdout, sys.stderr = _Guarded(sys.stdout), _Guarded(sys.stderr)


def announce(results: Results) -> None:
    """Writes annotations and the step summary. It does nothing outside GitHub Actions."""
    if not isinstance(sys.stdout, _Guarded):
        return
    annotations = [line for one in results.students for line in _annotations(one)]
    sys.stdout.unguarded.writelines(annotations[:_MAX_ANNOTATIONS])
    _append("GITHUB_STEP_SUMMARY", _summary(results))
    if len(results.students) == 1 and results.students[0].score is not None:
        _append("GITHUB_OUTPUT", f"score={results.students[0].score}\n")


def _append(variable: str, text: str) -> None:
    if path := os.environ.get(variable):
        with Path(path).open("a", encoding="utf-8") as file:
            file.write(text)


def _annotations(student: StudentResult) -> list[str]:
    lines = []
    for item in student.to_fix:
        for failure in item.failures[:1]:
            place = next(iter(failure.shown_places), None)
            file = _real_path(student, place.file) if place else Path(student.path)
            if is_notebook(student.path):  # Its own lines are JSON.
                file, place = Path(student.path), None
            where = os.path.relpath(file, os.environ.get("GITHUB_WORKSPACE") or ".")
            properties = {
                "file": where,
                "line": str(place.line if place else 1),
                "title": f"{student.id}: {item.id}",
            }
            listed = ",".join(f"{key}={_escape(value, ':,')}" for key, value in properties.items())
            message = "\n".join([*_sentences(failure, student), *plain_test(failure)])
            level = "error" if item.is_required else "warning"
            lines.append(
                f"::{level} {listed}::{_escape(shorten(message, _MAX_ANNOTATION_CHARACTERS))}\n"
            )
    return lines


def _real_path(student: StudentResult, name: str) -> Path:
    """Returns where the file that a report calls by this name was handed in."""
    program, sources = Path(student.path), student.sources
    if not sources or name == sources[0].name:
        return program
    moved = (one.handed_in_as for one in sources if one.name == name and one.handed_in_as)
    return program.parent / next(moved, os.path.relpath(f"/{name}", f"/{sources[0].name}/.."))


def _sentences(failure: Failure, student: StudentResult) -> list[str]:
    places = [said_at(one, student) for one in failure.shown_places if one.text]
    if failure.cause:
        return [failure.summary, failure.cause.text, *places]
    return [failure.summary, *places]


def _escape(text: str, also: str = "") -> str:
    text = defang(visible(text, keep="\n"))
    return re.sub(f"[%\n{also}]", lambda found: f"%{ord(found[0]):02X}", text)


def _plain(text: str) -> str:
    """Writes punctuation as character references, which cannot become Markdown, HTML or a mention."""
    return re.sub(r"[^\w ,]|_", lambda found: f"&#{ord(found[0])};", visible(text))


def _summary(results: Results) -> str:
    if len(results.students) == 1:
        student = results.students[0]
        rows = [
            f"### {_plain(results.title)}: {wording.total(student)}",
            "",
            "| | Item | Points | |",
            "|-|-|-:|-|",
        ]
        for item in student.items:
            said = [text for one in item.failures[:1] for text in _sentences(one, student)]
            if item.awaits_decision:
                said.append(wording.why_unchecked(item))
            cells = (
                wording.STATUS_SIGNS[item.status],
                _plain(item.title),
                wording.item_points(item),
                _plain(" ".join(said)),
            )
            rows.append(f"| {' | '.join(cells)} |")
        for failure in (one for item in student.to_fix for one in item.failures[:1]):
            if lines := plain_test(failure):
                # An indented block is shown as it is, and nothing in it can end it.
                rows += ["", _plain(failure.summary), "", *(f"    {line}" for line in lines)]
    else:
        rows = [f"### {_plain(results.title)}", "", "| Student | Score | Failed |", "|-|-:|-|"]
        for student in results.students:
            failed = ", ".join(item.id for item in student.items if item.status == "fail")
            rows.append(
                f"| {_plain(student.name or student.id)} | {wording.total(student)} | {_plain(failed)} |"
            )
    whole = "\n".join(rows).encode() + b"\n"
    if len(whole) > _MAX_SUMMARY_BYTES:
        whole = (
            whole[:_MAX_SUMMARY_BYTES].rpartition(b"\n")[0] + b"\n\nThe rest is in the reports.\n"
        )
    return whole.decode()
