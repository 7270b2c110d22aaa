"""Tells the student's side of a C++ assertion from the expected one."""

import re
from collections.abc import Sequence

from grader.languages.literals import MULTILINE_LITERAL
from grader.results.findings import Comparison

_CONSTANT_WORD = re.compile(
    r"true|false|nullptr|NULL|std|string|vector|int|double|char|Approx|Catch|doctest|epsilon|margin"
)


def comparison_of(code: Sequence[str], values: Sequence[str]) -> Comparison | None:
    """Returns what an `==` compared, if just one of its two sides is a written constant."""
    if len(code) != 2 or len(values) != 2 or {"{?}"} & {*values}:
        return None
    left, right = map(_is_constant, code)
    if left == right:
        return None
    own = 1 if left else 0
    return Comparison(code[own].strip(), values[own].strip(), values[1 - own].strip())


def sides_of(expression: str) -> list[str]:
    """Returns the parts of an expression between each `==` that is outside brackets and quotes."""
    code = re.sub(MULTILINE_LITERAL, lambda found: "_" * len(found[0]), expression)
    sides, last = [], 0
    for found in re.finditer("==", code):
        before = code[: found.start()]
        if sum(map(before.count, "({")) == sum(map(before.count, ")}")):
            sides.append(expression[last : found.start()])
            last = found.end()
    return [*sides, expression[last:]]


def _is_constant(code: str) -> bool:
    names = re.findall(r"(?<![\w.])[A-Za-z_]\w*", re.sub(rf"(?:{MULTILINE_LITERAL})\w*", "", code))
    return all(map(_CONSTANT_WORD.fullmatch, names))
