"""Hides students' names in the text of the marking page, however the text spells them."""

import difflib
import re
import unicodedata
from collections.abc import Iterable, Sequence
from pathlib import PurePosixPath
from typing import Any

import msgspec
from msgspec.structs import replace

from grader.intake.roster import Roster
from grader.languages import language_of
from grader.report.highlight import reserved_spans
from grader.results.pictures import Exhibit
from grader.results.stored import Listing, Results, StudentResult

_OURS = {"id", "status", "kind", "file", "level", "item", "blocked_by", "automatic_status"}
_NEVER_SHOWN = {"walkthrough"}
_WORD = re.compile(r"(?:[^\W_]|[\u0300-\u036f])+")
_MASK = "X"
# Letters that have no accent to take off, as people write them with a plain keyboard.
_PLAIN = str.maketrans(
    {"ł": "l", "ø": "o", "đ": "d", "\u0131": "i", "æ": "ae", "œ": "oe", "þ": "th"}
)
_UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ø": "oe", "å": "aa"})
_SHORTEST_WITHIN_A_WORD = 4


class NameParts:
    """The names, ids and logins of some people, each part in lower case and without accents."""

    def __init__(self, texts: Iterable[str]) -> None:
        self.parts: set[str] = set()
        for text in texts:
            words = _WORD.findall(unicodedata.normalize("NFC", text).casefold())
            whole = ["".join(words), "".join(reversed(words))]
            for word in (*words, *whole):
                self.parts.update({_folded(word), _folded(word.translate(_UMLAUTS))})
        self.parts = {one for one in self.parts if _can_name(one)}


class ClassNames:
    """All that the results and the roster call each student."""

    def __init__(self, results: Results, roster: Roster | None) -> None:
        self._roster = roster
        absent = (text for one in results.absent for text in (one.name, one.id))
        present = (text for one in results.students for text in self._texts(one))
        self.everyone = NameParts((*present, *absent))

    def of(self, students: Iterable[StudentResult]) -> NameParts:
        return NameParts(text for one in students for text in self._texts(one))

    def _texts(self, student: StudentResult) -> list[str]:
        people = self._roster.find(student.id, student.name, student.origin) if self._roster else []
        logins = (key.partition("@")[0] for person in people for key in person.keys)
        return [student.name, student.id, *student.origin.aliases, *logins]


class NameHider:
    """Hides names on one student's page.

    Their own are sought more widely than their classmates'.
    """

    def __init__(self, student: StudentResult, own: NameParts, everyone: NameParts) -> None:
        self._own, self._everyone = own.parts, everyone.parts
        # Scripts without spaces run a name into the words around it.
        self._within = [
            one for one in own.parts if len(one) >= _SHORTEST_WITHIN_A_WORD or not one.isascii()
        ]
        paths = [one.name for one in student.sources] + [one.path for one in student.ignored]
        names = sorted({PurePosixPath(one).name for one in paths if "." in one}, key=len)
        files = "|".join(map(re.escape, reversed(names))) or "(?!)"
        self._files = re.compile(rf"(?<![\w.])(?:{files})(?!\w)")

    def text(self, text: str) -> str:
        """Returns a text of the same length, with each name and each file's name masked."""
        text = self._files.sub(lambda found: _masked_file(found[0]), text)
        return _WORD.sub(lambda found: self._word(found[0]), text)

    def restored(self, typed: str, stored: str) -> str:
        """Returns a text that was edited while masked, with the names that it kept put back."""
        pieces = []
        matcher = difflib.SequenceMatcher(None, self.text(stored), typed, autojunk=False)
        for change, old_start, old_end, start, end in matcher.get_opcodes():
            pieces.append(stored[old_start:old_end] if change == "equal" else typed[start:end])
        return "".join(pieces)

    def student(self, student: StudentResult) -> StudentResult:
        """Returns a result with its text masked. Places keep their files' names, which are not shown."""
        plain = msgspec.to_builtins(replace(student, sources=(), exhibits=()))
        masked = {**self._all(plain), "origin": plain.get("origin", {})}
        sources = tuple(self._source(one, student.sources) for one in student.sources)
        exhibits = tuple(map(self._exhibit, student.exhibits))
        return replace(msgspec.convert(masked, StudentResult), sources=sources, exhibits=exhibits)

    def _exhibit(self, exhibit: Exhibit) -> Exhibit:
        """Masks what a turtle wrote and the program printed. A chart's pixels stay as they are."""
        pictures = (
            replace(
                picture,
                words=self.text(picture.words),
                shapes=tuple(
                    replace(one, text=self.text(one.text)) if one.text else one
                    for one in picture.shapes
                ),
            )
            for picture in exhibit.pictures
        )
        remark, printed = self.text(exhibit.remark), self.text(exhibit.printed)
        return replace(exhibit, pictures=tuple(pictures), remark=remark, printed=printed)

    def _source(self, source: Listing, sources: Sequence[Listing]) -> Listing:
        """Masks names in source, except the language's own words.

        A masked `long` would only give the name away.
        """
        text = list(self.text(source.text))
        for start, end in reserved_spans(source.text, language_of(sources[0].name)):
            text[start:end] = source.text[start:end]
        return replace(source, text="".join(text))

    def _all(self, value: Any) -> Any:
        if isinstance(value, dict):
            shown = ((key, one) for key, one in value.items() if key not in _NEVER_SHOWN)
            return {key: one if key in _OURS else self._all(one) for key, one in shown}
        if isinstance(value, list | tuple):
            return [self._all(one) for one in value]
        return self.text(value) if isinstance(value, str) else value

    def _word(self, word: str) -> str:
        if self._is_name(word):
            return _MASK * len(word)
        masked = "".join(_MASK * len(one) if self._is_name(one) else one for one in _parts(word))
        folded = _folded(masked)
        return _MASK * len(word) if any(one in folded for one in self._within) else masked

    def _is_name(self, word: str) -> bool:
        folded = _folded(word)
        # In a large class, most short words are someone's name.
        is_plain_word = word.islower() and word.isalpha() and len(word) <= 2
        return folded in self._own or (folded in self._everyone and not is_plain_word)


def _masked_file(name: str) -> str:
    stem, dot, suffix = name.rpartition(".")
    return _MASK * len(stem) + dot + suffix


def _can_name(part: str) -> bool:
    """Says whether a part is more than an initial, or a number that any program could hold."""
    if part.isdecimal():
        return len(part) >= 3
    return len(part) >= 2 or (part.isalpha() and part.upper() == part)


def _folded(word: str) -> str:
    letters = unicodedata.normalize("NFKD", word.casefold().translate(_PLAIN))
    return "".join(one for one in letters if not unicodedata.combining(one))


def _parts(word: str) -> list[str]:
    """Returns the parts of an identifier: `AdaTest2` has `Ada`, `Test` and `2`."""
    parts = [word[0]]
    for before, letter, after in zip(word, word[1:], f"{word[2:]} ", strict=False):
        starts_word = letter.isupper() and (not before.isupper() or after.islower())
        if starts_word or letter.isdecimal() != before.isdecimal():
            parts.append("")
        parts[-1] += letter
    return parts
