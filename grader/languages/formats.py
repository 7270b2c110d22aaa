"""Mistakes in a format of printf's kind."""

import re
from collections.abc import Iterator

from grader.languages.source import Rewrite

CODE = re.compile(r"%([-+ #0]*)(\d*)(\.\d*)?(hh|h|ll|l|L|z)?([diuoxXfFeEgGcsp%n])")
_OTHERS = {
    "di": ("%f", "%c", "%ld", "%lld", "%02d", "%d"),
    "fgFGeE": ("%f", "%d", "%.0f", "%.1f", "%.2f", "%.3f", "%.4f", "%g"),
    "c": ("%d", " %c"),
    "u": ("%d",),
}
_READ = {"f": ("%f", "%lf"), "d": ("%d", "%f", "%lf", "%ld"), "c": (" %c", "%d")}


def format_rewrites(literal: str, is_read: bool = False) -> Iterator[Rewrite]:
    """Yields the format with one code changed, or with all that are alike changed."""
    table = _READ if is_read else _OTHERS
    for code in CODE.finditer(literal):
        others = [one for letters, codes in table.items() if code[5] in letters for one in codes]
        for other in others:
            if other == code[0]:
                continue
            yield Rewrite("format", literal[: code.start()] + other + literal[code.end() :], 0.8)
            yield Rewrite("format", literal.replace(code[0], other), 0.8)
    if is_read:
        yield Rewrite("format", '"' + "".join(one[0] for one in CODE.finditer(literal)) + '"', 0.8)
