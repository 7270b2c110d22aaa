"""`scanf("%d\\n")` waits for the next line too, so every reply comes one move late."""

import re

from msgspec.structs import replace

from grader.languages.repairs import PatchedSubmission
from grader.results.findings import Cause, Failure
from grader.submission import Submission
from grader.text import decode, to_utf8

_GREEDY_CALL = re.compile(rb'(\bscanf(?:_s)?\s*\(\s*")([^"\n]{0,80}?%[^"\n]{1,80}?)(?:\\n| ){1,9}"')


def patch_late_scanf(submission: Submission) -> PatchedSubmission | None:
    files = [replace(file, data=to_utf8(file.data)) for file in submission.files]
    calls = ((file, call) for file in files for call in _GREEDY_CALL.finditer(file.data))
    if (first := next(calls, None)) is None:
        return None
    file, call = first
    cause = Cause(
        "scanf-waits",
        f"The format in {decode(call[0])}, ...) ends in white space, so scanf waits for the next "
        "line as well. Remove it from the end.",
    )
    summary = "Each move is answered only after the next one has been typed."
    line = file.data.count(b"\n", 0, call.start()) + 1
    # At the front of the format, the white space skips the same text and waits for none.
    copies = (replace(one, data=_GREEDY_CALL.sub(rb'\1 \2"', one.data)) for one in files)
    return PatchedSubmission(
        replace(submission, files=tuple(copies)), Failure(summary, cause, file=file.name, line=line)
    )
