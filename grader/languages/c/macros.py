"""Keeps the library's macros from being expanded, so that rules see the calls that were written.

`isdigit(c)` may expand to a table look-up and `assert(x)` to a ternary, and the student wrote
neither. In a copy of the source such names get a suffix, which is taken off after preprocessing.
"""

import re
from collections.abc import Collection, Iterable

_SUFFIX = b"__as_written"
# The first line is always a marker. A line break is found much sooner than ^ is.
_DIRECTIVE = re.compile(rb"\n#(?:define|undef) .*")
_HIDING_MACRO = re.compile(rb"\n#define (\w+)(?:\(| __\w+$)", re.M)


def split_definitions(preprocessed: bytes) -> tuple[bytes, set[bytes]]:
    """The output of `-E -dD` without its definitions, and the macros that hide a name.

    Those take arguments, or give a reserved name, as a Mac's `stdin` gives `__stdinp`.
    """
    return _DIRECTIVE.sub(b"\n", preprocessed), set(_HIDING_MACRO.findall(preprocessed))


def used_from_library(macros: set[bytes], sources: Iterable[bytes]) -> set[bytes]:
    text = b"\n".join(sources)
    return macros.intersection(re.findall(rb"\w+", text)) - {*re.findall(rb"define\s+(\w+)", text)}


def disguise(source: bytes, macros: Collection[bytes]) -> bytes:
    words = re.compile(rb"(?m)^[ \t]*#[ \t]*(?:include|if|elif).*|\w+")
    return words.sub(lambda word: word[0] + _SUFFIX if word[0] in macros else word[0], source)


def undisguise(preprocessed: bytes) -> bytes:
    return preprocessed.replace(_SUFFIX, b"")
