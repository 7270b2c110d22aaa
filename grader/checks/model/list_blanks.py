"""Patterns for the blanks that hold several words: a list, or one value with spaces in it.

A pattern only finds where such a value ends. Beside the spec's own words, it takes any word of the
right look, so that a member out of range is read too. Among unknown words, it takes only those that
the model has put there, and numbers.
"""

import functools
import re
from collections import Counter
from collections.abc import Collection
from typing import Any

from grader.checks.model.blank_values import MAX_MEMBERS
from grader.checks.model.message import Blank, squeezed
from grader.checks.model.word_patterns import WordPatterns

_MARKS = ",;|/+*&-"
_SPACE = r"[ \t]{1,20}"
_AND = r"""['"]?,? (?:and|&) ['"]?"""
_OPENING = r"""[ \t]{0,9}[\[(<{'"|]{0,2} ?"""
_CLOSING = r"""(?:['"]?[\])>}|]|['"])?"""
_MANY = f"{{1,{MAX_MEMBERS + 1}}}"


def blank_for(samples: Collection[Any], separator: str) -> Blank:
    """Returns the kind of blank that reads these values. `separator` is the spec's, for a list."""
    if any(type(one) is tuple for one in samples):
        return ListBlank(samples, separator)
    if any(re.search(r"\S\S \S|\S \S\S", one) for one in samples if isinstance(one, str)):
        return PhraseBlank(samples)
    return Blank(samples)


class ListBlank(Blank):
    """A blank that holds a list. Any one separator may stand between all of its members."""

    is_list = True

    def __init__(self, samples: Collection[tuple[Any, ...]], separator: str) -> None:
        members = sorted({member for one in samples for member in one}, key=repr)
        super().__init__(members)
        self.samples, self.is_number, self.length = samples, False, 0
        self._words, self._own_separator = WordPatterns(members), separator.strip()
        self._members = {str(one): one for one in members}
        self._by_casefold = {text.casefold(): one for text, one in self._members.items()}
        self._has_numbers = not all(isinstance(one, str) for one in members) or not members
        # A member's size is its number of words.
        sizes = Counter(len(text.split()) for text in self._members) or Counter({1: 1})
        self._usual_size, self._largest_size = sizes.most_common(1)[0][0], max(sizes)

    @functools.cached_property
    def pattern(self) -> str:
        return f"(?:{self._nonempty}|)" if () in self.samples else self._nonempty

    @functools.cached_property
    def last_pattern(self) -> str:
        # With nothing after it, the empty list would fit any line that begins rightly.
        empty = rf"|(?![^\n]*{self._words.known})" if () in self.samples else ""
        return f"(?:{self._nonempty}{empty})"

    @functools.cached_property
    def shape(self) -> str:
        return self._list_of(self._words.known)

    @functools.cached_property
    def line(self) -> str:
        starts_well = rf"(?=\W{{0,9}}(?:{self._words.alike}[^\w\n]{{1,9}})?{self._words.known})"
        return starts_well + self._nonempty

    @functools.cached_property
    def separator(self) -> str:
        return rf"(?:(?!-\d)[^\w\n{re.escape(''.join(sorted(self._words.symbols)))}])"

    def value(self, printed: str) -> tuple[Any, ...]:
        """Returns the members of a printed list."""
        if re.fullmatch(self._unseparated, bare := printed.strip(" \t[]()")):
            return tuple(map(self._member, bare))
        found = list(re.finditer(self._words.alike, printed))
        members, at = [], 0
        while at < len(found):
            size = self._size_of_member(printed, found[at : at + self._largest_size])
            text = " ".join(word[0] for word in found[at : at + size])
            if text in self._members or text not in ("and", self._own_separator):
                members.append(self._member(text))
            at += size
        return tuple(members)

    def is_other_text(self, member: Any) -> bool:
        """Says whether what was read as a member may be a word that only stands beside the list."""
        text = str(member)
        if text in self._members or not re.fullmatch(r"[^\W\d]+(?: [^\W\d]+)*", text):
            return False
        return not text.isupper() and (len(text) > 1 or not self._words.has_small_letters)

    def _member(self, text: str) -> Any:
        """Returns the model's own value that this text stands for, or else the number or the text."""
        if text in self._members:
            return self._members[text]
        if self._has_numbers and re.fullmatch(r"-?\d+(\.\d+)?", text):
            return float(text) if "." in text else int(text)
        return self._by_casefold.get(text.casefold(), text) if len(text) > 1 else text

    def _size_of_member(self, printed: str, found: list[re.Match[str]]) -> int:
        """Returns how many of these words make up the next member."""
        size = 1
        while size < len(found) and printed[found[size - 1].end() : found[size].start()].isspace():
            size += 1
        for known in range(size, 0, -1):
            if " ".join(word[0] for word in found[:known]).casefold() in self._by_casefold:
                return known
        is_separator = found[0][0] in ("and", self._own_separator)
        return 1 if is_separator else min(size, self._usual_size)

    @functools.cached_property
    def _nonempty(self) -> str:
        """Matches a list that is not empty, with any brackets round it."""
        return f"{_OPENING}{self._list_of(self._words.alike)}{_CLOSING}"

    @functools.cached_property
    def _unseparated(self) -> str:
        """Matches members of one character each, with nothing between them."""
        if {len(text) for text in self._members} != {1}:
            return "(?!)"
        # Two digits are more likely one number that is out of range.
        least = 3 if self._is_digits else 2
        return rf"(?<!\w)[{re.escape(''.join(self._members))}]{{{least},}}(?!\w)"

    def _list_of(self, word: str) -> str:
        """Returns the pattern for a list without brackets, given that for one word."""
        others = [mark for mark in _MARKS if mark not in self._words.symbols]
        marks = dict.fromkeys(filter(None, [self._own_separator, *others]))
        separators = [rf"""['"]? {{0,9}}{re.escape(mark)}[ \t]{{0,9}}['"]?""" for mark in marks]
        separators += [r"[\])>}|] ?,? ?[\[(<{|]", r"""['"] ['"]"""]
        if "and" not in self._words:
            word = f"(?!and ){word}"
        if self._largest_size > 1:
            word = f"{word}(?: {{1,9}}{word}){{0,{MAX_MEMBERS * self._largest_size}}}"
        else:
            # The spec's own separator is tried first, and then a space.
            separators.insert(1 if self._own_separator else 0, _SPACE)
        rest = "|".join(f"(?:{separator}{word}){_MANY}" for separator in separators)
        return f"(?:{self._unseparated}|{word}(?:{rest})?(?:{_AND}{word})?)"


class PhraseBlank(Blank):
    """A blank whose values have spaces in them, as "Ace of Spades" has."""

    def __init__(self, samples: Collection[Any]) -> None:
        super().__init__(samples)
        self.length, self._words = 0, WordPatterns(samples)
        self._known = {squeezed(one).casefold(): str(one) for one in sorted(samples, key=str)}
        phrases = {tuple(str(one).split()) for one in samples}
        self._sizes = [len(phrase) for phrase in phrases if len(phrase) > 1]
        self._grows = any(phrase[:-1] in phrases for phrase in phrases if len(phrase) > 1)
        """Values are made by adding words to others, so the samples may hold few of them."""

    @functools.cached_property
    def pattern(self) -> str:
        word, least, most = self._words.alike, min(self._sizes) - 1, max(self._sizes) - 1
        alike = f"{word}(?: {{1,9}}{word}){{{least},{most}}}"
        return rf"(?:{self._phrase}|{alike}|{self._spaced}|\S+)"

    @functools.cached_property
    def shape(self) -> str:
        return rf"(?:{self._phrase}|(?<!\w)[{re.escape(''.join(sorted(self._alphabet)))}]+(?!\w))"

    @functools.cached_property
    def line(self) -> str:
        word = self._words.known
        return rf"(?:{self._phrase}|{word}(?:{self.separator}{{1,9}}{word}){_MANY})"

    def value(self, printed: str) -> Any:
        words = re.sub(f"{self.separator}+", " ", printed).split()
        return self._known.get("".join(words).casefold(), " ".join(words) or printed)

    @functools.cached_property
    def _phrase(self) -> str:
        """Matches a value that the model has put there, or one that it may."""
        if self._grows:
            word, marked = self._words.known, rf" ?(?![(\[{{]){self.separator} ?"
            return f"{word}(?:(?: {{1,9}}{word}){_MANY}|(?:{marked}{word}){_MANY})?"
        texts = sorted(filter(None, self._known.values()), key=len, reverse=True)
        patterns = (" {1,9}".join(map(re.escape, text.split())) for text in texts)
        return rf"(?<!\w)(?i:{'|'.join(patterns)})(?!\w)"
