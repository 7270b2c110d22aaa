"""The zip of reports that an LMS takes back and hands to each student."""

import io
import zipfile
from collections.abc import Callable

from grader.report.terminal import plain_report
from grader.results.stored import Results, StudentResult


def render_feedback(results: Results, read_page: Callable[[StudentResult], bytes]) -> bytes | None:
    """Work that still needs a person is left out."""
    students = [one for one in results.students if one.origin.return_name and one.is_final]
    if not students:
        return None
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for student in students:
            is_page = student.origin.return_name.endswith(".html")
            content = read_page(student) if is_page else plain_report(results, student).encode()
            archive.writestr(
                zipfile.ZipInfo(student.origin.return_name), content, zipfile.ZIP_DEFLATED
            )
    return buffer.getvalue()
