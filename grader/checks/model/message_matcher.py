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
"""How a message was found: in the spec's text, in one of its `other_wording`s, in the same words
with another case or punctuation, or in words that were learnt from the program."""
NUMBER_WORDS = {"no": 0, "none": 0, "zero": 0, "one": 1, "two": 2, "three": 3, "four": 4}
NUMBER_WORDS |= {"five": 5, "six": 6, "seven": 7, "eight": 8, "nine": 9}
_MAX_CHARACTERS = 8000
_MAX_LABEL_WORDS = 4
_TAKEN = "\0"
"""Blots out each character that a match has used."""

Blanks = Mapping[tuple[str, str], Blank]


class MessageMatch(NamedTuple):
    """One message, where it was found in a reply."""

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
    """An output as a terminal shows it, and the messages in it."""

    text: str
    matches: tuple[MessageMatch, ...]
    pieces: tuple[str, ...]
    """The lines, and parts of lines, that are in none of the spec's words."""
    omits_zeros: frozenset[str]
    """The messages of which this program prints nothing when all their values are 0."""
    namesakes: tuple[MessageMatch, ...] = ()
    """The start of each match, read as any other message that has the same words."""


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
        self.blanks, self._texts = blanks, (messages, others, prompts)
        self.learnt: Sequence[Phrase] = ()
        # A blank that ends its message would run on into whatever follows, so it comes last.
        self._grids = [one for one in messages.values() if isinstance(one, GridMessage)]
        # Of two with the same words, that with fewer blanks would match the start of the other.
        ordered = sorted(
            (one for one in messages.values() if one not in self._grids),
            key=lambda one: (self._ends_in_text_blank(one), -len(one.words), -len(one.formats)),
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
        self._namesakes = [
            (one.name, other.name, pattern)
            for how, other, pattern in self._patterns
            for one in ordered
            if how == LOOSE and one is not other and one.words and one.words == other.words
        ]
        self.read = self.caching_reader()

    def with_phrases(self, phrases: Sequence[Phrase]) -> "MessageMatcher":
        """Returns a matcher that also knows these phrases of one program."""
        other = copy.copy(self)
        other.learnt = phrases
        other.read = other.caching_reader()
        return other

    def with_blanks(self, blanks: Blanks) -> "MessageMatcher":
        """Returns a matcher for the same texts, whose blanks know other values."""
        messages, others, prompts = self._texts
        return MessageMatcher(messages, others, blanks, prompts).with_phrases(self.learnt)

    def caching_reader(self) -> Callable[[bytes], Reply]:
        """Returns a function that finds the messages in an output, with a cache of its own."""
        return functools.lru_cache(1 << 14)(self._read)

    def _read(self, output: bytes) -> Reply:
        text = screen_text(output[-_MAX_CHARACTERS:])
        matches, left = self._match_patterns(text)
        pieces = list(re.finditer(r"[^\s\0](?:[^\n\0]*[^\s\0])?", left))
        for message in self._grids:
            pieces = [one for one in pieces if message.finder.has_words(one[0])]
        for piece in pieces:
            matches += self._match_learnt(piece)
        matches.sort(key=lambda one: one.start)
        return Reply(
            text,
            (*self._joined(matches), *self._boards(left)),
            tuple(one[0] for one in pieces),
            frozenset(phrase.name for phrase in self.learnt if phrase.omits_zeros),
            tuple(self._match_namesakes(text, matches)),
        )

    def _match_namesakes(
        self, text: str, matches: Sequence[MessageMatch]
    ) -> Iterator[MessageMatch]:
        for name, other, pattern in self._namesakes:
            for match in matches:
                if match.name == name and (found := pattern.match(text, match.start, match.end)):
                    raw = found.groupdict()
                    values = {blank: self.blanks[other, blank].value(raw[blank]) for blank in raw}
                    yield MessageMatch(match.start, match.end, other, values, LOOSE, raw)

    def _match_patterns(self, text: str) -> tuple[list[MessageMatch], str]:
        """Returns the matches of the spec's texts, and the text with those blotted out."""
        left, matches = text.replace(_TAKEN, " "), list[MessageMatch]()
        for how, message, pattern in self._patterns:
            for found in pattern.finditer(left.replace(_TAKEN, "\n")):
                start, end = found.span()
                if _TAKEN in left[start:end]:
                    continue
                raw = found.groupdict()
                if how == LOOSE and any(
                    self.blanks[message.name, blank].is_plain_word(printed)
                    for blank, printed in raw.items()
                ):
                    continue
                values = {
                    blank: self.blanks[message.name, blank].value(printed)
                    for blank, printed in raw.items()
                }
                matches.append(MessageMatch(start, end, message.name, values, how, raw))
                left = left[:start] + _TAKEN * (end - start) + left[end:]
        matches = [
            one._replace(is_alone=_is_alone(left, one), is_embedded=_is_embedded(text, left, one))
            for one in matches
        ]
        return matches, left

    def _match_learnt(self, piece: re.Match[str]) -> list[MessageMatch]:
        """Returns a match for each message that a piece can mean. Its earliest phrase counts."""
        meanings = {}
        for phrase in reversed(self.learnt):
            if (values := phrase.read(piece[0])) is not None:
                meanings[phrase.name] = values
        start, end = piece.span()
        return [MessageMatch(start, end, name, values, LEARNT) for name, values in meanings.items()]

    def _boards(self, left: str) -> Iterator[MessageMatch]:
        """Yields a match for each reading of each grid."""
        if not self._grids:
            return
        line_starts = [0, *itertools.accumulate(len(line) + 1 for line in left.split("\n"))]
        for message in self._grids:
            for board in message.finder.boards_in(left):
                places = tuple(line_starts[line] + column for line, column in board.places)
                start, end, values = places[0], places[-1] + 1, {"cells": board.cells}
                yield MessageMatch(start, end, message.name, values, EXACT, places=places)

    def _joined(self, matches: Sequence[MessageMatch]) -> list[MessageMatch]:
        """Joins a message that is spread over lines: a blank to each, or a place of one value."""
        joined: list[MessageMatch] = []
        for one in matches:
            last = joined[-1] if joined else None
            if last and last.name == one.name and (values := self._joint_values(last, one)):
                how = max(last.how, LOOSE)
                joined[-1] = last._replace(end=one.end, values=values, how=how, raw={})
            else:
                joined.append(one)
        return joined

    def _joint_values(self, first: MessageMatch, second: MessageMatch) -> dict[str, Any]:
        """Returns the values of two matches taken as one message, or none if they are two."""
        if first.values.keys().isdisjoint(second.values):
            return first.values | second.values
        (name, value), *others = first.values.items()
        blank, more = self.blanks[first.name, name], second.values.get(name)
        is_unfinished = not (others or blank.is_number) and len(value) < blank.length
        return {name: value + more} if is_unfinished and more and len(more) == 1 else {}

    def _ends_in_text_blank(self, message: Message) -> bool:
        """Says whether the message ends in a value that is no number, and so has no sure end."""
        blank = message.parts[-1][1] if message.parts else None
        return blank is not None and not self.blanks[message.name, blank].is_number

    def _exact(self, message: Message, is_prompt: bool) -> re.Pattern[str]:
        """Returns a pattern for the message just as the spec has it."""
        fields = self._fields(message)
        body = "".join(re.escape(text) + fields(blank) for text, blank in message.parts)
        if is_prompt:
            return re.compile(rf"{body}(?=\s*\Z)" if body.strip() else "(?!)")
        if not message.words:
            return re.compile(rf"(?m)^{body}(?=[ \t]*$)")
        return re.compile(rf"(?<![a-z]){body}" if body[0].islower() else body)

    def _whole_line(self, message: Message) -> re.Pattern[str]:
        """Returns a pattern for a line with the message's words and no others."""
        # Beside a text that has no value of its own, a number cannot be a second answer.
        edge = r"[^\w\n]*?" if message.formats else r"(?:[^\w\n]|\d)*?"
        body, _ = self._words_of(message)
        return re.compile(rf"(?m)^{edge}{body}{edge}$") if body else re.compile("(?!)")

    def _words_of(self, message: Message) -> tuple[str, str]:
        """Returns a pattern for its words in any case and punctuation, and one for its last gap."""
        fields, body, gap = self._fields(message), "", ""
        follows_list = False
        for text, name in message.parts:
            words = re.findall(r"[^\W_]+", text)
            for word in words:
                body, gap = rf"{body}{gap}(?i:{re.escape(word)})", r"[\W_]{0,9}"
            if name is not None:
                blank = self.blanks[message.name, name]
                gap = blank.separator + "{0,9}"
                if body:
                    body += r"(?![^\W\d_])" + gap
                if follows_list and blank.is_number and not words:
                    # Or the list's last member would be taken for the number, in "2 10, total 12".
                    body += rf"(?:[^\W\d_]{{1,20}}(?![^\W\d_]){gap}){{0,{_MAX_LABEL_WORDS}}}"
                body += fields(name)
                follows_list = blank.is_list
        return body, gap

    def _loose(self, message: Message, is_prompt: bool) -> re.Pattern[str]:
        """Returns a pattern for the message in any case and punctuation."""
        body, gap = self._words_of(message)
        edge = (
            gap if message.parts[-1][1] and self._ends_in_text_blank(message) else r"[^\w\n]{0,9}"
        )
        if not message.words:
            return re.compile(rf"(?m)^{edge}{body}{edge}$")
        ends = r"\W*\Z" if is_prompt else r"(?![^\W\d_])[.!]*"
        return re.compile(rf"(?<![^\W\d_]){body}{ends}")

    def _fields(self, message: Message) -> Callable[[str | None], str]:
        """Returns a function that gives each blank's pattern, named only the first time."""
        named, last = set[str](), None
        for text, blank in message.parts:
            if blank or re.search(r"\w", text):
                last = blank

        def field(name: str | None) -> str:
            if name is None:
                return ""
            blank = self.blanks[message.name, name]
            start = "?:" if name in named else f"?P<{name}>"
            named.add(name)
            if not message.words:
                return f"({start}{blank.line})"
            return f"({start}{blank.last_pattern if name == last else blank.pattern})"

        return field


def _is_alone(left: str, match: MessageMatch) -> bool:
    beside = left[: match.start].rpartition("\n")[2] + left[match.end :].partition("\n")[0]
    return not re.search(r"[^\W_]", beside)


def _is_embedded(text: str, left: str, match: MessageMatch) -> bool:
    """Says whether unknown words run on into a message, or out of its last word."""
    breaks = f"[{CLAUSE_ENDS}\n{_TAKEN}]"
    before = re.split(f"{breaks}|:", left[: match.start])[-1]
    after = re.split(breaks, left[match.end :])[0]
    ends_in_word = text[match.end - 1 : match.end].isalpha() and not any(
        text[: match.end].endswith(value) for value in match.raw.values()
    )
    return bool(re.search(r"[^\W\d_]", before + after if ends_in_word else before))
