"""`scanf("%d\\n")` waits for the next line too, so every reply comes one move late.

That one mistake would hide all the logic behind it. So a mended copy is judged as well, and where
the rubric has an item for wording, that alone pays for the lateness.
"""

import re
from collections.abc import Callable

from msgspec.structs import replace

from grader.intake.submission import Submission
from grader.judge.findings import Cause, Examination, Failure, Finding
from grader.spec.model import Spec
from grader.text import decode, to_utf8

_GREEDY_CALL = re.compile(rb'(\bscanf(?:_s)?\s*\(\s*")([^"\n]{0,80}?%[^"\n]{1,80}?)(?:\\n| ){1,9}"')


def allow_for_late_replies(
    submission: Submission, spec: Spec, examine: Callable[[Submission], Examination]
) -> Examination:
    as_written = examine(submission)
    if not _lost(as_written):
        return as_written
    files = [replace(file, data=to_utf8(file.data)) for file in submission.files]
    calls = ((file, call) for file in files for call in _GREEDY_CALL.finditer(file.data))
    if (first := next(calls, None)) is None:
        return as_written
    mended = examine(mend(submission))
    spoilt = [check for check in _lost(as_written) if check not in _lost(mended)]
    if not spoilt:
        return as_written
    file, call = first
    cause = Cause(
        "scanf-waits",
        f"The format in {decode(call[0])}, ...) ends in white space, so scanf waits for the next "
        "line as well. Remove it from the end.",
    )
    line = file.data.count(b"\n", 0, call.start()) + 1
    seen = [one for check in spoilt for one in as_written.findings[check].failures if one.length]
    shortest = min(seen, key=lambda one: (one.hidden, one.length), default=Failure(""))
    summary = "Each move is answered only after the next one has been typed."
    late = Failure(summary, cause, shortest.example, (), file.name, line, shortest.hidden)
    wording = spec.item_checking("wording")
    charged = {
        check: Finding("fail", (late, *mended.findings[check].failures))
        for check in (wording.checks if wording else spoilt)
    }
    return replace(mended, findings=mended.findings | charged)


def mend(submission: Submission) -> Submission:
    """At the front of the format, the white space skips the same text and waits for none."""
    texts = ((file, to_utf8(file.data)) for file in submission.files)
    copies = (replace(file, data=_GREEDY_CALL.sub(rb'\1 \2"', text)) for file, text in texts)
    return replace(submission, files=tuple(copies))


def _lost(examination: Examination) -> list[str]:
    return [check for check, finding in examination.findings.items() if finding.status != "pass"]
