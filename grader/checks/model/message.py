"""One of a spec's texts, and what the values in its blanks look like."""

import functools
import re
import string
from collections.abc import Collection, Mapping
from typing import Any

NUMBER = r"-?\d{1,18}"
_CLASSES = (string.ascii_lowercase, string.ascii_uppercase, string.digits)


class Message:
    """One line of text, with `{blanks}` for values."""

    def __init__(self, name: str, template: str) -> None:
        """Raises ValueError if the braces of `template` do not pair."""
        self.name, parsed = name, list(string.Formatter().parse(template))
        self.parts = [(text, blank) for text, blank, _, _ in parsed]
        self.formats = {blank: how or "" for _, blank, how, _ in parsed if blank is not None}
        if not all(map(str.isidentifier, self.formats)):
            raise ValueError("each blank needs a name")
        self.words = re.findall(r"\w+", " ".join(text for text, _ in self.parts).lower())
        self.title = "".join(text + ("…" if blank else "") for text, blank in self.parts).strip()
        self._template, self._end = template, "" if template.endswith(" ") else "\n"
        self.is_empty = not template.strip()
        self.holds_list: dict[str, bool] = {}
        """For each blank that the model has filled, whether it did so with a list."""

    def text(self, values: Mapping[str, Any], is_prompt: bool = False) -> str:
        """Returns it with these values. It ends its line, unless it is a prompt or ends in a space."""
        if tuple in map(type, values.values()):
            values = {
                blank: _Joined(value) if type(value) is tuple else value
                for blank, value in values.items()
            }
        return self._template.format_map(values) + ("" if is_prompt else self._end)

    def outline(self, values: Mapping[str, Any]) -> str:
        """Returns it on one line with these values, of which some may be marks in a number's place."""
        text = ""
        for words, blank in self.parts:
            value = values[blank] if blank else ""
            if blank and not isinstance(value, str):
                value = format(
                    _Joined(value) if type(value) is tuple else value, self.formats[blank]
                )
            text += words + value
        return text

    def label(self, blank: str) -> str:
        """Returns how the word before a blank starts, which outlasts a plural."""
        before = next(text for text, name in self.parts if name == blank)
        return "".join(re.findall(r"[^\W\d]+", before.lower())[-1:])[:4]


class _Joined(tuple[Any, ...]):
    """A list whose format is the text between its members."""

    def __format__(self, separator: str) -> str:
        return (separator or " ").join(map(str, self))


class Blank:
    """Gives patterns for the values of one blank, going by those that the model has put there."""

    is_list = False

    def __init__(self, samples: Collection[Any]) -> None:
        self.samples = samples
        self.is_number = all(isinstance(one, int | float) for one in samples)
        self._is_whole = all(isinstance(one, int) for one in samples)
        texts = [squeezed(one) for one in samples]
        self._seen = set("".join(texts))
        self._alphabet = self._seen.union(*(kind for kind in _CLASSES if self._seen & {*kind}))
        self._longest = max(map(len, texts), default=0)
        self.length = len(texts[0]) if len(set(map(len, texts))) == 1 else 0
        """That of every value, or 0 if they differ."""

    @functools.cached_property
    def pattern(self) -> str:
        """Matches a value beside words that say what it is, so that it may be of any shape."""
        if self.is_number:
            return self.shape
        phrases = sorted({str(one) for one in self.samples if re.search(r"\w\w \w", str(one))})
        known = "".join(f"{re.escape(one)}|" for one in sorted(phrases, key=len, reverse=True))
        if self._is_digits:
            return rf"(?:{known}{self._spaced}|-?\d[-\d]*(?<!-)|\S+)"
        return rf"(?:{known}{self._spaced}|\S+)"

    @functools.cached_property
    def last_pattern(self) -> str:
        """Stands for `pattern` where no word or blank of the message follows."""
        return self.pattern

    @functools.cached_property
    def shape(self) -> str:
        """Matches a value among unknown words."""
        if self.is_number:
            return NUMBER if self._is_whole else rf"{NUMBER}(?:\.\d+)?"
        return rf"(?<!\w)(?:{self._spaced}|[{_escaped(self._alphabet)}]+(?!\w))"

    @functools.cached_property
    def line(self) -> str:
        """Matches a value that is alone on its line, in any layout."""
        if self.is_number:
            return self.shape
        symbols = _escaped(self._seen)
        times = f"{{{self.length - 1}}}" if self.length else "*"
        return rf"[{symbols}](?:[^\w\n{symbols}]{{0,9}}[{symbols}]){times}"

    @functools.cached_property
    def separator(self) -> str:
        """Matches a character that is no part of a value."""
        return r"(?:(?!-\d)[^\w\n])" if self.is_number else rf"[^\w\n{_escaped(self._seen)}]"

    def value(self, printed: str) -> Any:
        """Returns a printed value without its separators, or as it stands if it has foreign symbols."""
        if self.is_number:
            return float(printed) if "." in printed else int(printed)
        for text in (printed, printed.lower(), printed.upper()):
            bare = re.sub(rf"{self.separator}|\n", "", text)
            # Where every other character is a separator, or at the ends, they are only layout.
            inner = re.sub(rf"^{self.separator}+|{self.separator}+$", "", text)
            is_laid_out = squeezed(inner) == bare or re.fullmatch(self._spaced, inner)
            if bare and is_laid_out and self._alphabet.issuperset(bare):
                return bare
        return printed

    def is_plain_word(self, printed: str) -> bool:
        """Says whether a word stands where the values are symbols, as "stands" for a card "K"."""
        word = re.fullmatch(r"\W*([^\W\d_]{3,})\W*", printed)
        return word is not None and not word[1].isupper() and self._longest < 3

    def can_hold(self, value: Any) -> bool:
        return self.is_number or self._alphabet.issuperset(squeezed(value))

    @property
    def _is_digits(self) -> bool:
        return "".join(self._seen).isdigit()

    @functools.cached_property
    def _spaced(self) -> str:
        """Matches a value whose symbols stand apart, as in "1 2 3 4"."""
        one, seen = f"[{_escaped(self._alphabet)}]", _escaped(self._seen)
        if self.length > 1:
            return rf"{one}(?:[^\w{seen}]{{1,3}}{one}){{{self.length - 1}}}(?!\w)"
        # With no known length, a bare mark between two symbols may be a wrong symbol itself.
        return rf"{one}(?:(?:[^\w\n{seen}]? {{1,2}}(?:[^\w\n{seen}] )?|[,|]){one})+(?!\w)"


def squeezed(value: object) -> str:
    """Returns a value's text without its spaces, by which values are compared."""
    return "".join(str(value).split())


def _escaped(characters: Collection[str]) -> str:
    return "".join(map(re.escape, sorted(characters))) or "\0"
