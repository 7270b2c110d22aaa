"""Whose fault it is. A student's mistake is a result, so it has no exception here."""


class Error(Exception):
    """All that the grader raises on purpose."""


class GraderError(Error):
    """The grader itself could not do something. Never a student's fault, and never a zero."""


class InputError(Error):
    """Something given to the grader cannot be used. The message names the place and the cause."""


class SpecError(InputError):
    """A spec has mistakes: one a line, each as `file:line: cause`."""
