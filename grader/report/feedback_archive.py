"""The zip of reports that an LMS takes back and hands to each student."""

import io
import zipfile
from collections.abc import Callable, Iterable, Iterator

from msgspec.structs import replace

from grader.report.check_text import plain_report
from grader.report.html import render_student_page
from grader.report.remarks import by_return_name, shares_a_report
from grader.results.stored import Results, StudentResult


def render_feedback(results: Results, read_page: Callable[[StudentResult], bytes]) -> bytes | None:
    """Returns the zip of reports. Work that still needs a person is left out."""
    readers = by_return_name(results.students)

    def files() -> Iterator[tuple[str, bytes]]:
        for name, (first, *others) in readers.items():
            if not (first.is_final and shares_a_report([first, *others])):
                continue
            shown = replace(first, name=first.origin.group) if others else first
            if name.endswith(".txt"):
                yield name, plain_report(results, shown).encode()
                continue
            page = render_student_page(results, shown).encode() if others else read_page(first)
            yield name, _zipped([("report.html", page)]) if name.endswith(".zip") else page

    found = list(files())
    return _zipped(found) if found else None


def _zipped(files: Iterable[tuple[str, bytes]]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files:
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()
