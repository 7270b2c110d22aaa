"""Tells of the grader's own failures where it carries on after them."""

import os
import sys
from pathlib import Path

from grader.text import visible

HINTS_CRASHED = "The grader failed while explaining a failure"


def show_traceback(error: Exception) -> None:
    """Prints it to standard error if `GRADER_DEBUG` is set. It does not raise, so no mark moves."""
    if os.environ.get("GRADER_DEBUG"):
        import traceback

        print(visible("".join(traceback.format_exception(error)), keep="\n"), file=sys.stderr)


def place_of_crash(error: Exception) -> str:
    """Returns the file and line that raised an error."""
    import traceback

    frame = traceback.extract_tb(error.__traceback__)[-1]
    return f"{Path(frame.filename).name}:{frame.lineno}"


def report_hint_crash(error: Exception) -> None:
    """Says that the code for places and hints crashed. Its message could quote a hidden test."""
    print(
        f"{HINTS_CRASHED}: {type(error).__name__} ({place_of_crash(error)}). The marks stand. "
        "For the traceback, run with GRADER_DEBUG=1 and --no-cache.",
        file=sys.stderr,
    )
    show_traceback(error)
