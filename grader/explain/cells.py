"""Names a notebook's cells where a failure's words give a line of its script."""

import re

from msgspec.structs import replace

from grader.languages.notebooks.script import line_name, notebook_name
from grader.results.findings import Examination, Failure
from grader.submission import Submission
from grader.text import decode

_IN_A_PLACE = re.compile(r"\bline (\d{1,9})\b")
_IN_A_SUMMARY = re.compile(r"(?<=, on )line (\d{1,9})\b")
"""A summary may also count the lines of what was printed."""


def with_cells_named(examination: Examination, submission: Submission) -> Examination:
    texts = {one.name: decode(one.data) for one in submission.files}
    if not any(map(notebook_name, texts.values())):
        return examination

    def named(pattern: re.Pattern[str], words: str, file: str) -> str:
        return pattern.sub(lambda found: line_name(texts.get(file, ""), int(found[1])), words)

    def renamed(failure: Failure) -> Failure:
        # A summary does not say of which file it speaks.
        only = next(iter(texts)) if len(texts) == 1 else ""
        places = (replace(p, text=named(_IN_A_PLACE, p.text, p.file)) for p in failure.places)
        summary = named(_IN_A_SUMMARY, failure.summary, only)
        return replace(failure, summary=summary, places=tuple(places))

    findings = {
        check: replace(one, failures=tuple(map(renamed, one.failures)))
        for check, one in examination.findings.items()
    }
    return replace(examination, findings=findings)
