"""Makes a text that a regular expression matches, to show a student in its place."""

import importlib
import re
import string
import sys
from typing import Any

_PARSER = importlib.import_module("re._parser" if sys.version_info >= (3, 11) else "sre_parse")
# The first that fits stands for a set of characters.
_PLAINEST = "1x X" + string.ascii_letters + string.digits + string.punctuation + "\n\t"
_CATEGORIES = {"DIGIT": r"\d", "SPACE": r"\s", "WORD": r"\w"}
_MOST_REPEATS = 200
ANYTHING = "…"


def example_of(regex: str) -> str | None:
    """Returns a short text in which the expression is found, or None if this finds none."""
    for is_terse in (False, True):
        text = _Writer(is_terse).text(_PARSER.parse(regex))
        if re.search(regex, text):
            return text
    return None


class _Writer:
    """Takes the first of each choice, and repeats as little as reads well."""

    def __init__(self, is_terse: bool) -> None:
        self._is_terse = is_terse
        self._groups: dict[int, str] = {}

    def text(self, nodes: Any) -> str:
        return "".join(self._node(kind.name, value) for kind, value in nodes)

    def _node(self, kind: str, value: Any) -> str:
        if kind == "LITERAL":
            return chr(value)
        if kind in ("ANY", "NOT_LITERAL"):
            return ANYTHING
        if kind == "IN":
            return _one_of([(member.name, detail) for member, detail in value])
        if kind == "BRANCH":
            return self.text(value[1][0])
        if kind == "SUBPATTERN":
            self._groups[value[0]] = self.text(value[-1])
            return self._groups[value[0]]
        if kind == "GROUPREF":
            return self._groups.get(value, "")
        if kind == "ASSERT" and self._is_terse:
            return self.text(value[1])
        if kind.endswith("_REPEAT"):
            least, most, nodes = value
            once = self.text(nodes)
            # Words that `.*` or `\s*` lies between would otherwise run together.
            is_gap = once in (ANYTHING, " ") and most > 0 and not self._is_terse
            return once * min(max(int(least), is_gap), _MOST_REPEATS)
        return ""


def _one_of(members: list[tuple[str, Any]]) -> str:
    def holds(kind: str, value: Any, character: str) -> bool:
        if kind == "CATEGORY":
            is_in = re.match(_CATEGORIES[value.name.rpartition("_")[2]], character) is not None
            return is_in != ("_NOT_" in value.name)
        if kind == "RANGE":
            return bool(value[0] <= ord(character) <= value[1])
        return kind == "LITERAL" and value == ord(character)

    def fits(character: str) -> bool:
        return any(holds(*member, character) for member in members) != (kind == "NEGATE")

    kind, first = members[0]
    if kind == "LITERAL":
        return chr(first)
    if all(map(fits, f"{ANYTHING}x ")):
        return ANYTHING
    return next(filter(fits, _PLAINEST), chr(first[0]) if kind == "RANGE" else ANYTHING)
