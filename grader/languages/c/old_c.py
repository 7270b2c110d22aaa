"""Finds where old C leaves out `int`, as in `main() { ... }`. The parser needs it spelt out."""

import re

from grader.languages.literals import LITERAL
from grader.source.facts import Spot

_TOKEN = re.compile(rf"{LITERAL}|\w+|\S".encode())
_STORAGE = {b"static", b"extern", b"register", b"auto", b"const", b"volatile", b"inline"}
_NOT_NAMES = re.compile(
    rb"\W.*|__.*|_[A-Z].*|int|char|void|long|short|signed|unsigned|float|double|typeof|asm", re.S
)


def missing_ints(text: bytes) -> list[Spot]:
    """Returns the place of each name that is declared with no type."""
    words = [b";", *_TOKEN.findall(text), b"", b""]
    indexes = []
    depth, in_function, at_start = 0, False, True
    for index, word in enumerate(words[1:-2], 1):
        before = words[index - 1]
        if before == b"auto" and words[index + 1] == b"=":
            continue  # C23 takes the type from the value.
        after_storage = before in _STORAGE and words[index - 2] in (b";", b"{", b"}")
        if (at_start or after_storage) and _is_declared_name(*words[index : index + 3]):
            indexes.append(index)
        if word == b"{":
            if depth == 0:
                in_function = before in (b")", b";")
            depth += 1
        elif word == b"}":
            depth -= 1
        at_start = depth == 0 and (word == b";" or (word == b"}" and in_function))
    if not indexes:
        return []
    tokens = list(_TOKEN.finditer(text))
    return [_spot_at(tokens[index - 1].start(), text) for index in indexes]


def _is_declared_name(word: bytes, after: bytes, next_after: bytes) -> bool:
    """Whether a declaration's first word is its name, going by the two words that follow."""
    if (after, next_after) == (b"(", b"*"):
        return False  # It is the type of a pointer to a function or an array.
    return after in (b"(", b"[", b";", b",", b"=") and not _NOT_NAMES.fullmatch(word)


def _spot_at(offset: int, text: bytes) -> Spot:
    return Spot(text.count(b"\n", 0, offset), offset - text.rfind(b"\n", 0, offset) - 1)
