"""Finds the words of C23 that an older compiler refuses, or takes in another sense."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from grader.languages.literals import C_STYLE_COMMENTS, STRING
from grader.text import decode

_NOT_CODE = re.compile(rf"{STRING}|{C_STYLE_COMMENTS}", re.S)
_QUALIFIER = r"(?:const|volatile|static|constexpr)\b"
# What follows old C's `auto`: a type, or a name that is given no value.
_OLD_DECLARATION = rf"(?:[ \t]+{_QUALIFIER})*[ \t]+(?!{_QUALIFIER})\w+\b(?!\s*=)"
_OLD_AUTO = re.compile(rf"\bauto(?={_OLD_DECLARATION})")
_INFERRING_AUTO = re.compile(rf"\bauto\b(?!{_OLD_DECLARATION})")
# runtime/c23.h has no stand-in for these, or none that serves everywhere.
_BEYOND_STAND_INS = re.compile(
    r"\b(?:constexpr|typeof_unqual|nullptr_t|_BitInt|stdckdint\.h|stdbit\.h|unreachable(?=\s*\(\s*\)))\b"
    r"|#\s*embed\b|\benum\b\s*\w*\s*:\s*[A-Za-z_]\w*"
)


class C23Words(NamedTuple):
    inferring_auto: bool
    """Some `auto` takes its type from a value. Before C23, that type is `int`."""
    old_auto: bool
    """Some `auto` is a storage class, as in `auto int n`."""
    unsupported: str
    """The first words for which a compiler without C23 may refuse a right program."""


def with_auto_as_a_type(source: bytes) -> bytes:
    """Returns a text of the same length in which the parser takes C23's `auto` for a type's name."""
    return _INFERRING_AUTO.sub("Auto", source.decode("latin-1")).encode("latin-1")


def c23_words(sources: Iterable[bytes]) -> C23Words:
    code = "\n".join(_NOT_CODE.sub(" ", decode(source)) for source in sources)
    inferring_auto, old_auto = bool(_INFERRING_AUTO.search(code)), bool(_OLD_AUTO.search(code))
    found = _BEYOND_STAND_INS.search(code)
    unsupported = " ".join(found[0].split()) if found else ""
    if inferring_auto and old_auto:
        unsupported = "auto"
    return C23Words(inferring_auto, old_auto, unsupported)
