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
    tokens = list(_TOKEN.finditer(text))
    words = [b";", *(token[0] for token in tokens), b"", b""]
    spots = []
    depth, in_function, at_start = 0, False, True
    for index, token in enumerate(tokens, 1):
        before, word, after, next_after = words[index - 1 : index + 3]
        after_storage = before in _STORAGE and words[max(index - 2, 0)] in (b";", b"{", b"}")
        is_name = after in (b"(", b"[", b";", b",", b"=") and (after, next_after) != (b"(", b"*")
        if (before, after) == (b"auto", b"="):
            continue  # C23 takes the type from the value.
        if (at_start or after_storage) and is_name and not _NOT_NAMES.fullmatch(word):
            start = token.start()
            spots.append(Spot(text.count(b"\n", 0, start), start - text.rfind(b"\n", 0, start) - 1))
        if word == b"{" and depth == 0:
            in_function = before in (b")", b";")
        if word == b"{":
            depth += 1
        elif word == b"}":
            depth -= 1
        at_start = depth == 0 and (word == b";" or (word == b"}" and in_function))
    return spots
