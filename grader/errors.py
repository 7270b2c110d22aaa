"""Whose fault it is. A student's mistake is a result, so it has no exception here."""

import contextlib
from collections.abc import Iterator

WITHHELD = "the rest could give hidden tests away; GRADER_DEBUG=1 shows it"


class Error(Exception):
    """All that the grader raises on purpose."""


class GraderError(Error):
    """The grader itself could not do something. Never a student's fault, and never a zero."""


class InputError(Error):
    """Something given to the grader cannot be used. The message names the place and the cause."""


class SpecError(InputError):
    """A spec has mistakes: one a line, each as `file:line: cause`."""


@contextlib.contextmanager
def without_quotes(is_hidden: bool = True) -> Iterator[None]:
    """Cuts a grader error's message off where it quotes a tool or a program.

    It goes around a run of hidden tests.

    Such a message gives our own words first, then a colon, and then theirs.
    """
    try:
        yield
    except GraderError as error:
        ours, _, theirs = str(error).partition(": ")
        if not (is_hidden and theirs):
            raise
        raise GraderError(f"{ours} ({WITHHELD})") from error
