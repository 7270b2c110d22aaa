"""Patterns for one word of a list or a phrase, going by the values that the model has put there."""

import functools
import re
import string
from collections.abc import Iterable
from typing import Any

_LONGEST_SYMBOL = 3
"""Longer words are taken for those of a language, which may be put in another case."""


class WordPatterns:
    def __init__(self, values: Iterable[Any]) -> None:
        self._words = {word for value in values for word in str(value).split()}
        self._longest = max(map(len, self._words), default=1)
        self._are_real_words = self._longest > _LONGEST_SYMBOL
        self.symbols = {one for word in self._words for one in word if not one.isalnum()}

    @functools.cached_property
    def alike(self) -> str:
        """Matches a word that looks like those of the values."""
        plain = rf"(?!\d+(?!{self._letter})){self._letter}{self._length}"
        return self._as_whole_word([*self._with_marks, self._number, plain])

    @functools.cached_property
    def known(self) -> str:
        """Matches a word of the values, or a number."""
        words = [word for word in self._words if not re.fullmatch(self._number, word)]
        patterns = dict.fromkeys(
            f"(?i:{re.escape(word.lower())})" if self._are_real_words else re.escape(word)
            for word in sorted(words, key=lambda word: (-len(word), word))
        )
        has_numbers = len(words) < len(self._words) or not words
        return self._as_whole_word([*patterns, self._number] if has_numbers else patterns)

    def __contains__(self, word: str) -> bool:
        return word in self._words

    @property
    def has_small_letters(self) -> bool:
        return any(one.islower() for word in self._words for one in word)

    @property
    def _number(self) -> str:
        has_fractions = any(re.fullmatch(r"-?\d+\.\d+", word) for word in self._words)
        return r"-?\d{1,18}(?:\.\d+)?" if has_fractions else r"-?\d{1,18}"

    @property
    def _length(self) -> str:
        """The quantifier for a word's letters, which allows more than the longest has."""
        spare = 20 if self._are_real_words else 1
        return f"{{1,{self._longest + spare}}}"

    @functools.cached_property
    def _letter(self) -> str:
        """Matches one character of a word, unless it is a punctuation mark."""
        seen = set("".join(self._words)) - set(string.punctuation)
        letters = seen | set("".join(seen).swapcase()) | set(string.digits)
        for kind in string.ascii_uppercase, string.ascii_lowercase:
            if seen & set(kind) or (self._are_real_words and letters & set(kind)):
                letters |= set(kind)
        return f"[{re.escape(''.join(sorted(letters)))}]"

    @property
    def _with_marks(self) -> list[str]:
        """Patterns for the words that hold punctuation marks, as "3-4" does."""
        marks = f"([{re.escape(string.punctuation)}]+)"
        patterns = set()
        for word in self._words:
            parts = re.split(marks, word)
            if len(parts) > 1 and not re.fullmatch(self._number, word):
                parts[1::2] = map(re.escape, parts[1::2])
                parts[::2] = [self._letter + self._length if part else "" for part in parts[::2]]
                patterns.add("".join(parts))
        return sorted(patterns, key=lambda one: (-len(one), one))

    def _as_whole_word(self, patterns: Iterable[str]) -> str:
        """Joins patterns of which no two match one word, or a long list would take ages to refuse."""
        inside = re.escape("".join(sorted(self.symbols - set(string.punctuation))))
        return rf"(?<![\w{inside}])(?:{'|'.join(patterns)})(?![\w{inside}])"
