"""Reads javac's errors, with the lines that follow each."""

import re
from typing import NamedTuple

from grader.text import decode

_ERROR = re.compile(r"^([^\n:]+):(\d+): error: (.*)\n(.*)\n( *)\^((?:\n  .*)*)", re.M)
_SYMBOL = re.compile(r"symbol: +\w+ (\w+)")
_LOCATION = re.compile(r"location: +(?:class|interface|variable \S+ of type) (\w+)")


class JavacError(NamedTuple):
    file: str
    line: int
    message: str
    missing: str
    """The name that it could not find, if that is the error."""
    column: int
    """From 0, in characters."""
    code: str
    """The line itself."""
    owner: str = ""
    """The class in which it looked for the missing name."""


def javac_errors(log: bytes) -> list[JavacError]:
    errors = []
    for file, line, message, code, indent, more in _ERROR.findall(decode(log)):
        details = [
            " ".join(one.split())
            for one in more.split("\n")
            if one.strip() and "location:" not in one
        ]
        symbol, location = _SYMBOL.search(more), _LOCATION.search(more)
        errors.append(
            JavacError(
                file,
                int(line),
                "; ".join([message.rstrip(";"), *details[:2]]),
                symbol[1] if symbol else "",
                len(indent),
                code,
                location[1] if location else "",
            )
        )
    return errors
