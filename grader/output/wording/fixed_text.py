"""The text that stands in quotes in a program's source, and so is not computed."""

import re
from collections.abc import Iterable

from grader.languages.literals import LITERAL, TRIPLE_QUOTED
from grader.output.wording.tokens import Token

_STRING = re.compile(f"{TRIPLE_QUOTED}|{LITERAL}", re.S)
_CODES = re.compile(r"\\(?:033|x1[bB]|e)\[[\d;]*\w|\\[a-z]|%[-+ #\d.*]*[hlLz]*[a-zA-Z]")
_WORD = re.compile(r"[^\W\d_]+")


class FixedText:
    def __init__(self, sources: Iterable[str]) -> None:
        quoted = "\n".join(found for source in sources for found in _STRING.findall(source))
        self._text = f"{quoted}\n{_CODES.sub(' ', quoted)}"
        self.words, self._characters = set(_WORD.findall(self._text)), {*self._text, " "}

    def holds(self, token: Token) -> bool:
        parts = _WORD.findall(token.text)
        return self.words.issuperset(parts) if parts else self._characters.issuperset(token.text)

    def holds_number(self, token: Token) -> bool:
        return re.search(rf"(?<![\d.%]){re.escape(token.text)}(?!\d)", self._text) is not None

    def holds_in_any_case(self, word: str) -> bool:
        return word.casefold() in {one.casefold() for one in self.words}

    def holds_together(self, first: Token, second: Token) -> bool:
        return first.line == second.line and f"{first.text}{first.after}{second.text}" in self._text
