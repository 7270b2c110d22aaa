"""Holds the messages that are due in a turn against one reply, and checks their values."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple

from grader.checks.model.board_finder import count_differences
from grader.checks.model.message import Blank, Message, squeezed
from grader.checks.model.message_matcher import LOOSE, Blanks, MessageMatch, Reply
from grader.checks.model.records import Blames, DueMessage, Mismatch, Observation, allowed_values
from grader.randomness.kinds import OneOf


class Interpretation(NamedTuple):
    """A reply, and one way to understand it."""

    reply: Reply
    blanks: Blanks
    optional_blanks: Collection[str]
    follows_printed: bool = True
    """The rules go on from the values printed, right or wrong, and not from those that were due."""
    wrong_branch: int | None = None
    """The call of `says`, counted from 0, at which the program took the other branch."""
    assumed_choice: int = 0
    """Which of the allowed values to take for a choice that the program did not print."""
    corrects_choice: bool = False
    """That value also takes the place of a choice that is not allowed."""


class CheckedMessage(NamedTuple):
    line: DueMessage
    """With its match, and the values that were printed."""
    followed: dict[str, Any]
    """The values that the rules go on from."""
    mismatches: Sequence[Mismatch]
    seen: Sequence[Observation]
    rest: "ReplyChecker"
    """The checker for the turn's next message."""


class ReplyChecker:
    """A reply, as far as it has been read. Each match in it is used once.

    Reading on gives another checker, so one serves all turns with this reply and the same messages
    so far.
    """

    def __init__(
        self,
        interpretation: Interpretation,
        is_opening: bool,
        unread: Sequence[MessageMatch],
        read_up_to: int = 0,
    ) -> None:
        self.interpretation, self._is_opening = interpretation, is_opening
        self.unread, self._read_up_to = unread, read_up_to
        self.checked: dict[object, CheckedMessage] = {}
        """What came of each message that was due next."""

    def check(
        self, message: Message, line: DueMessage, blank_items: Mapping[str, str], blames: Blames
    ) -> CheckedMessage:
        """Finds a message in the reply, and checks each of its values."""
        match = self._next_match(line)
        if match is None and not self._is_left_out_for_zero(line):
            return self._missing(line)
        own_item = line.items[0]
        seen = [] if line.is_prompt else [(line.name, own_item)]
        shown, followed, mismatches = {}, {}, []
        for name, due in line.due.items():
            if match and not match.values and name in self.interpretation.optional_blanks:
                shown[name] = followed[name] = due
                continue
            item = due.item if type(due) is OneOf and due.item else blank_items.get(name, own_item)
            seen.append((line.name, item))
            blank = self.interpretation.blanks[line.name, name]
            printed = raw = 0 if blank.is_number else ""
            if match:
                printed = match.values.get(name, printed)
                raw = match.raw.get(name, printed)
            for value in allowed_values(due):
                if _looks_the_same(value, printed, message.formats[name]):
                    shown[name] = followed[name] = value
                    break
            else:
                blamed = [on for blamed_blank, on in blames if blamed_blank == name]
                mismatches.append(Mismatch((*blamed, item), "value", line.name, name))
                shown[name], followed[name] = self._wrong_value(blank, due, printed, raw)
        choices = tuple(
            one._replace(value=shown[one.blank], is_printed=True)
            if match and one.blank in match.values
            else one
            for one in line.choices
        )
        line = line._replace(match=match, shown=shown, choices=choices)
        return CheckedMessage(line, followed, mismatches, seen, self._after(match))

    def _after(self, match: MessageMatch | None) -> "ReplyChecker":
        """Returns the checker for what is left once a message has been sought."""
        unread, read_up_to = list(self.unread), self._read_up_to
        if match:
            unread.remove(match)
            read_up_to = match.start
        return ReplyChecker(self.interpretation, self._is_opening, unread, read_up_to)

    def _next_match(self, line: DueMessage) -> MessageMatch | None:
        """Returns the next match in order; or of a grid's readings, the nearest to what is due."""
        if not (matches := [one for one in self.unread if one.name == line.name]):
            return None

        def unlikeliness(match: MessageMatch) -> tuple[int, bool, bool]:
            wrong_cells = 0
            if match.places:
                wrong_cells = count_differences(match.values["cells"], line.due["cells"])
            # Instructions and tallies may hold a message's words.
            is_mention = not match.is_alone and (match.how == LOOSE or self._is_opening)
            is_out_of_order = match.start < self._read_up_to and not match.places
            return wrong_cells, is_mention, is_out_of_order

        return min(matches, key=unlikeliness)

    def _is_left_out_for_zero(self, line: DueMessage) -> bool:
        """Says whether all its values are 0, for a program that shows only counts above 0."""
        omits_zeros = line.name in self.interpretation.reply.omits_zeros
        return omits_zeros and bool(line.due) and not any(line.due.values())

    def _missing(self, line: DueMessage) -> CheckedMessage:
        shown = dict(line.shown)
        for name, due in line.due.items():
            if type(due) is OneOf:
                shown[name] = self._assumed(due)
        # A missing prompt is a matter of wording, which is checked later.
        mismatches = [] if line.is_prompt else [Mismatch(line.items, "missing", line.name)]
        choices = tuple(one._replace(value=shown[one.blank]) for one in line.choices)
        line = line._replace(shown=shown, choices=choices)
        return CheckedMessage(line, shown, mismatches, (), self._after(None))

    def _assumed(self, choice: OneOf) -> Any:
        return choice.values[self.interpretation.assumed_choice % len(choice.values)]

    def _wrong_value(self, blank: Blank, due: Any, printed: Any, raw: Any) -> tuple[Any, Any]:
        """Returns a wrong value as it is to be shown, and what the rules go on from."""
        is_choice, right = type(due) is OneOf, allowed_values(due)[0]
        if is_choice and self.interpretation.corrects_choice:
            return self._assumed(due), self._assumed(due)
        if not blank.is_number:
            # What was taken for layout may be a wrong symbol, as in "-i-i" for "_i_i".
            if len(squeezed(raw)) == len(squeezed(right)):
                printed = raw
            if not blank.can_hold(printed):
                return printed, right
            printed = _laid_out_like(str(right), printed)
        return printed, printed if is_choice or self.interpretation.follows_printed else due


def _looks_the_same(value: Any, printed: Any, how: str) -> bool:
    """Says whether two values are equal, or are so once they are given the format `how`."""
    return bool(value == printed) or squeezed(format(value, how)) == squeezed(format(printed, how))


def _laid_out_like(example: str, bare: str) -> str:
    """Returns `bare` with the spaces of `example`, if they are of one length."""
    if len(squeezed(example)) != len(bare):
        return bare
    symbols = iter(bare)
    return "".join(one if one.isspace() else next(symbols) for one in example)
