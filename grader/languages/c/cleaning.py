"""Undoes what editors and web pages do to source code, without changing what it means."""

import re

from grader.languages.literals import LITERAL
from grader.text import encoding_of

_LITERALS_AND_COMMENTS = rf"//[^\n]*|/\*.*?(?:\*/|\Z)|{LITERAL}".encode()
_SPACES = "\xa0\u2002\u2003\u2007\u2009\u200b\u202f\u3000\ufeff"


def without_pasted_spaces(data: bytes) -> tuple[bytes, int]:
    """Returns the source with ordinary spaces in its code, and the first line with another (or 0)."""
    if data.isascii():
        return data, 0
    spaces = [space.encode() for space in _SPACES]
    if encoding_of(data) == "cp1252":
        spaces.append(b"\xa0")
    offsets = []

    def replace(found: re.Match[bytes]) -> bytes:
        if found[1] is None:
            return found[0]
        offsets.append(found.start())
        return b" "

    pattern = _LITERALS_AND_COMMENTS + b"|(" + b"|".join(spaces) + b")"
    cleaned = re.sub(pattern, replace, data, flags=re.S)
    return cleaned, data.count(b"\n", 0, offsets[0]) + 1 if offsets else 0
