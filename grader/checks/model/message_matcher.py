"""Finds the spec's messages in a reply, however they are worded.

Each kind of phrase is sought in what those before it left over: the exact texts, the spec's other
wordings, the same words in any case and punctuation, and then what was learnt from this program.
"""

import copy
import functools
import itertools
import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from grader.checks.model.grid import GridMessage
from grader.checks.model.message import Blank, Message
from grader.output.wording.policy import CLAUSE_ENDS
from grader.run.display import screen_text

EXACT, LISTED, LOOSE, LEARNT = range(4)
NUMBER_WORDS = {"no": 0, "none": 0, "zero": 0, "one": 1, "two": 2, "three": 3, "four": 4}
NUMBER_WORDS |= {"five": 5, "six": 6, "seven": 7, "eight": 8, "nine": 9}
_MAX_CHARACTERS = 8000
_TAKEN = "\0"

Blanks = Mapping[tuple[str, str], Blank]


class MessageMatch(NamedTuple):
    start: int
    end: int
    name: str
    values: dict[str, Any]
    how: int
    raw: Mapping[str, str] = {}
    """The values with their layout."""
    is_alone: bool = True
    """No unknown word or number shares its line."""
    places: tuple[int, ...] = ()
    """For a grid, where each cell is in the text."""
    is_embedded: bool = False
    """Unknown words share its clause, as in "not valid"."""


class Reply(NamedTuple):
    text: str
    matches: tuple[MessageMatch, ...]
    pieces: tuple[str, ...]
    """The lines, and parts of lines, that are in none of the spec's words."""
    omits_zeros: frozenset[str]
    """The messages of which this program prints nothing when all their values are 0."""


class Phrase(NamedTuple):
    """A program's own way to say a message, or some of its blanks."""

    name: str
    read: Callable[[str], dict[str, Any] | None]
    key: str
    """What tells it from the others. For one with no values, it is the text."""
    omits_zeros: bool = False
    has_values: bool = True


class MessageMatcher:
    def __init__(
        self,
        messages: Mapping[str, Message],
        others: Sequence[Message],
        blanks: Blanks,
        prompts: Collection[str],
    ) -> None:
        self.blanks = blanks
        self.learnt: Sequence[Phrase] = ()
        # A blank that ends its message would run on into whatever follows, so it comes last.
        self._grids = [one for one in messages.values() if isinstance(one, GridMessage)]
        ordered = sorted(
            (one for one in messages.values() if one not in self._grids),
            key=lambda one: (self._is_open(one), -len(one.words)),
        )
        # A listed wording is a whole line, or all that the exact texts leave of one.
        listed = [(LISTED, one, self._whole_line(one)) for one in others]
        self._patterns = [
            *listed,
            *((EXACT, one, self._exact(one, one.name in prompts)) for one in ordered),
            *listed,
        ]
        self._patterns += [
            (LOOSE, one, self._loose(one, one.name in prompts))
            for one in ordered
            if one.words or one.formats
        ]
        self.read = functools.lru_cache(1 << 14)(self._read)

    def with_phrases(self, phrases: Sequence[Phrase]) -> "MessageMatcher":
        other = copy.copy(self)
        other.learnt = phrases
        other.read = functools.lru_cache(1 << 14)(other._read)
        return other

    def _read(self, output: bytes) -> Reply:
        text = screen_text(output[-_MAX_CHARACTERS:])
        left, said = text.replace(_TAKEN, " "), list[MessageMatch]()
        for how, message, pattern in self._patterns:
            for found in pattern.finditer(left.replace(_TAKEN, "\n")):
                start, end = found.span()
                if _TAKEN in left[start:end]:
                    continue
                values = {
                    blank: self.blanks[message.name, blank].value(printed)
                    for blank, printed in found.groupdict().items()
                }
                said.append(MessageMatch(start, end, message.name, values, how, found.groupdict()))
                left = left[:start] + _TAKEN * (end - start) + left[end:]
        said = [
            one._replace(is_alone=_is_alone(left, one), is_embedded=_is_embedded(text, left, one))
            for one in said
        ]
        pieces = list(re.finditer(r"[^\s\0](?:[^\n\0]*[^\s\0])?", left))
        for message in self._grids:
            pieces = [one for one in pieces if message.grid._has_words(one[0])]
        for piece in pieces if self.learnt else ():
            meanings = {
                p.name: v for p in reversed(self.learnt) if (v := p.read(piece[0])) is not None
            }
            said += [
                MessageMatch(*piece.span(), name, values, LEARNT)
                for name, values in meanings.items()
            ]
        said.sort(key=lambda one: one.start)
        silent = frozenset(phrase.name for phrase in self.learnt if phrase.omits_zeros)
        return Reply(
            text,
            (*self._joined(said), *self._boards(left)),
            tuple(one[0] for one in pieces),
            silent,
        )

    def _boards(self, left: str) -> Iterator[MessageMatch]:
        lengths = (len(line) + 1 for line in left.split("\n")) if self._grids else ()
        starts = [0, *itertools.accumulate(lengths)]
        for message in self._grids:
            for cells, shown in message.grid._boards(left):
                places = tuple(starts[line] + column for line, column in shown)
                yield MessageMatch(
                    places[0], places[-1] + 1, message.name, {"cells": cells}, EXACT, places=places
                )

    def _joined(self, said: Sequence[MessageMatch]) -> Iterator[MessageMatch]:
        """A message may be spread over lines: a blank to each, or a place of one value to each."""
        last: MessageMatch | None = None
        for one in said:
            if last and last.name == one.name and (values := self._together(last, one)):
                last = last._replace(end=one.end, values=values, how=max(last.how, LOOSE), raw={})
                continue
            yield from [last] if last else ()
            last = one
        yield from [last] if last else ()

    def _together(self, first: MessageMatch, second: MessageMatch) -> dict[str, Any]:
        if first.values.keys().isdisjoint(second.values):
            return first.values | second.values
        (name, value), *others = first.values.items()
        blank, more = self.blanks[first.name, name], second.values.get(name)
        is_unfinished = not (others or blank.is_number) and len(value) < blank.length
        return {name: value + more} if is_unfinished and more and len(more) == 1 else {}

    def _is_open(self, message: Message) -> bool:
        blank = message.parts[-1][1] if message.parts else None
        return blank is not None and not self.blanks[message.name, blank].is_number

    def _exact(self, message: Message, is_prompt: bool) -> re.Pattern[str]:
        fields = self._fields(message)
        body = "".join(re.escape(text) + fields(blank) for text, blank in message.parts)
        if is_prompt:
            return re.compile(rf"{body}(?=\s*\Z)" if body.strip() else "(?!)")
        if not message.words:
            return re.compile(rf"(?m)^{body}(?=[ \t]*$)")
        return re.compile(rf"(?<![a-z]){body}" if body[0].islower() else body)

    def _whole_line(self, message: Message) -> re.Pattern[str]:
        # Beside a text that has no value of its own, a number cannot be a second answer.
        edge = r"[^\w\n]*?" if message.formats else r"(?:[^\w\n]|\d)*?"
        body, _ = self._words_of(message)
        return re.compile(rf"(?m)^{edge}{body}{edge}$") if body else re.compile("(?!)")

    def _words_of(self, message: Message) -> tuple[str, str]:
        """Returns a pattern for its words in any case and punctuation, and one for its last gap."""
        fields, body, gap = self._fields(message), "", ""
        for text, name in message.parts:
            for word in re.findall(r"[^\W_]+", text):
                body, gap = rf"{body}{gap}(?i:{re.escape(word)})", r"[\W_]{0,9}"
            if name is not None:
                gap = self.blanks[message.name, name].separator + "{0,9}"
                body += (r"(?![^\W\d_])" + gap if body else "") + fields(name)
        return body, gap

    def _loose(self, message: Message, is_prompt: bool) -> re.Pattern[str]:
        body, gap = self._words_of(message)
        edge = gap if message.parts[-1][1] and self._is_open(message) else r"[^\w\n]{0,9}"
        if not message.words:
            return re.compile(rf"(?m)^{edge}{body}{edge}$")
        ends = r"\W*\Z" if is_prompt else r"(?![^\W\d_])[.!]*"
        return re.compile(rf"(?<![^\W\d_]){body}{ends}")

    def _fields(self, message: Message) -> Callable[[str | None], str]:
        """Gives each blank's pattern, which names it only the first time."""
        named = set[str]()

        def field(name: str | None) -> str:
            if name is None:
                return ""
            blank, start = self.blanks[message.name, name], "?:" if name in named else f"?P<{name}>"
            named.add(name)
            return f"({start}{blank.pattern if message.words else blank.line})"

        return field


def _is_alone(left: str, said: MessageMatch) -> bool:
    beside = left[: said.start].rpartition("\n")[2] + left[said.end :].partition("\n")[0]
    return not re.search(r"[^\W_]", beside)


def _is_embedded(text: str, left: str, said: MessageMatch) -> bool:
    """Says whether unknown words run on into a message, or out of its last word."""
    breaks = f"[{CLAUSE_ENDS}\n{_TAKEN}]"
    before = re.split(f"{breaks}|:", left[: said.start])[-1]
    after = re.split(breaks, left[said.end :])[0]
    ends_in_word = text[said.end - 1 : said.end].isalpha() and not any(
        text[: said.end].endswith(value) for value in said.raw.values()
    )
    return bool(re.search(r"[^\W\d_]", before + after if ends_in_word else before))
