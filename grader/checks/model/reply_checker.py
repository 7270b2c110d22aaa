"""Holds the messages that are due in a turn against one reply, and checks their values."""

import re
from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple

from grader.checks.model.blank_values import due_value, in_order, inputs_of, places_of, write_blanks
from grader.checks.model.board_finder import count_differences
from grader.checks.model.list_blanks import ListBlank, PhraseBlank
from grader.checks.model.list_checker import CheckedList, check_list
from grader.checks.model.message import Blank, Message, squeezed
from grader.checks.model.message_matcher import EXACT, LOOSE, Blanks, MessageMatch, Reply
from grader.checks.model.records import (
    SKIPPED,
    Blames,
    Choice,
    DueMessage,
    Mismatch,
    Observation,
    allowed_values,
)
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


class _Sought(NamedTuple):
    """A message that is due, with the items that its values cost."""

    message: Message
    line: DueMessage
    blank_items: Mapping[str, str]
    blames: Blames


class _CheckedValue(NamedTuple):
    shown: Any
    followed: Any
    choices: Sequence[Choice]
    tested_items: Sequence[str]
    wrong_item: str | None = None
    """What it costs. None if it is right."""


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
        sought = _Sought(message, line, blank_items, blames)
        match = self._next_match(line) or self._empty_match(message, line)
        if match is None and not self._is_left_out_for_zero(line):
            return self._as_namesake(sought) or self._missing(line)
        checked = self._check_values(sought, match)
        if match and checked.mismatches and line.choices:
            return self._as_skipped(sought, match) or checked
        return checked

    def _as_skipped(self, sought: _Sought, later: MessageMatch) -> CheckedMessage | None:
        """Takes a growing list as left out, if it comes only after another message, and longer.

        The start of that later list shows what was drawn, so the rest of the turn can be judged.
        """
        line = sought.line
        is_late = any(
            self._read_up_to <= one.start < later.start and one.is_alone and not one.values
            for one in self.unread
        )
        blank = line.choices[0].blank
        due, printed = line.due[blank], later.values.get(blank)
        if not is_late or line.is_prompt or type(due) is not tuple or type(printed) is not tuple:
            return None
        size = len(places_of(due))
        if not len(line.choices) < size < len(printed):
            return None
        shorter = later._replace(values=later.values | {blank: printed[:size]})
        checked = self._check_values(sought, shorter)
        if any(one.blank == blank for one in checked.mismatches):
            return None
        shown = checked.line.due | {
            one.blank: checked.line.shown[one.blank] for one in line.choices
        }
        # Its draws are no evidence of the odds, since only some values lead to the later list.
        text = sought.message.text(shown)
        line = line._replace(due=shown, shown=shown, text=text, choices=())
        mismatch = Mismatch(line.items, "missing", line.name, summary=SKIPPED)
        return self._missing(line)._replace(mismatches=[mismatch])

    def _as_namesake(self, sought: _Sought) -> CheckedMessage | None:
        """Reads a missing message from a match of another with the same words, if it is right so.

        "Dealer: K (10)" has the look of a whole hand, but shows only the one card that is due.
        """
        line = sought.line
        if not line.choices:
            return None
        unread = {one.start: one for one in self.unread}
        for match in self.interpretation.reply.namesakes:
            if match.name != line.name or not (printed := unread.get(match.start)):
                continue
            checked = self._check_values(sought, match)
            lists = [value for value in printed.values.values() if type(value) is tuple]
            if not checked.mismatches and sum(map(len, lists)) <= len(line.choices):
                return checked._replace(rest=self._after(printed))
        return None

    def _check_values(self, sought: _Sought, match: MessageMatch | None) -> CheckedMessage:
        """Checks each blank of a match, after those that its value is worked out from."""
        message, line, blank_items, blames = sought
        own_item = line.items[0]
        seen = [] if line.is_prompt else [(line.name, own_item)]
        due, shown, followed, mismatches, choices = {}, {}, dict[str, Any](), [], list[Choice]()
        wrong = set[str]()
        for name in in_order(line.given):
            given, item = line.given[name], blank_items.get(name, own_item)
            # What is worked out from a wrong value is no second mistake.
            is_excused = callable(given) and not wrong.isdisjoint(inputs_of(given, line.given))
            try:
                due[name] = due_value(name, given, followed)
            except Exception:
                if not is_excused:
                    raise
                due[name] = line.due[name]
            value = self._check_value(message, name, due[name], match, item)
            shown[name], followed[name] = value.shown, value.followed
            choices += value.choices
            if value.wrong_item is not None:
                wrong.add(name)
                if is_excused:
                    due[name] = followed[name] = value.shown
                    continue
                blamed = [on for blamed_blank, on in blames if blamed_blank == name]
                mismatches.append(Mismatch((*blamed, value.wrong_item), "value", line.name, name))
            seen += [(line.name, tested) for tested in value.tested_items]
        line = line._replace(match=match, due=due, shown=shown, choices=tuple(choices))
        return CheckedMessage(line, followed, mismatches, seen, self._after(match))

    def _check_value(
        self, message: Message, name: str, due: Any, match: MessageMatch | None, item: str
    ) -> _CheckedValue:
        """Checks what was printed in one blank, which costs `item` unless it is a wrong draw."""
        if match and not match.values and name in self.interpretation.optional_blanks:
            _, shown, assumed = write_blanks(message.name, {name: due}, self._assumed)
            return _CheckedValue(shown[name], shown[name], assumed, [])
        blank = self.interpretation.blanks[message.name, name]
        if isinstance(blank, ListBlank):
            members = match.values.get(name, ()) if match else ()
            checked = check_list(message.name, name, blank, due, members, self._assumed)
            return self._list_value(checked, item)
        printed = raw = 0 if blank.is_number else ""
        if match:
            printed = match.values.get(name, printed)
            raw = match.raw.get(name, printed)
        if type(due) is OneOf:
            item = due.item or item
        wrong_item = None
        for value in allowed_values(due):
            if _looks_the_same(value, printed, message.formats[name]):
                shown = followed = value
                break
        else:
            wrong_item = item
            shown, followed = self._wrong_value(blank, due, printed, raw)
        choices = []
        if type(due) is OneOf:
            is_printed = match is not None and name in match.values
            choices.append(Choice(message.name, name, None, due, shown, is_printed))
        return _CheckedValue(shown, followed, choices, [item], wrong_item)

    def _list_value(self, checked: CheckedList, item: str) -> _CheckedValue:
        """Returns a checked list as one value, which has one mistake at most."""
        tested = [item, *(one.odds.item or item for one in checked.choices if one.is_printed)]
        wrong_item, shown, followed = None, checked.shown, checked.shown
        if not checked.is_as_due:
            wrong_item = item
            if not self.interpretation.follows_printed:
                followed = checked.right
        elif checked.strays:
            wrong_item = checked.strays[0].odds.item or item
        if self.interpretation.corrects_choice:
            shown = followed = checked.right
        return _CheckedValue(shown, followed, checked.choices, tested, wrong_item)

    def _empty_match(self, message: Message, line: DueMessage) -> MessageMatch | None:
        """Returns a match for an empty prompt, or for a right message with an empty list."""
        if line.text is None or not (message.is_empty or () in line.due.values()):
            return None
        text, due = self.interpretation.reply.text, re.escape(line.text.strip())
        found = re.search(rf"(?m){due}(?=[ \t]*$)" if due else r"\Z", text)
        if found is None:
            return None
        return MessageMatch(*found.span(), line.name, dict(line.due), EXACT)

    def _after(self, match: MessageMatch | None) -> "ReplyChecker":
        """Returns the checker for what is left once a message has been sought."""
        unread, read_up_to = list(self.unread), self._read_up_to
        if match:
            unread = [one for one in unread if one is not match]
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
        """Returns what comes of a message that is not in the reply."""
        if line.choices:
            due, shown, choices = write_blanks(line.name, line.given, self._assumed)
            line = line._replace(due=due, shown=shown, choices=choices)
        # A missing prompt is a matter of wording, which is checked later, unless it shows a choice.
        is_wording = line.is_prompt and not line.choices
        mismatches = [] if is_wording else [Mismatch(line.items, "missing", line.name)]
        return CheckedMessage(line, line.shown, mismatches, (), self._after(None))

    def _assumed(self, choice: OneOf) -> Any:
        """Returns the value to take for a choice that was not printed."""
        return choice.values[self.interpretation.assumed_choice % len(choice.values)]

    def _wrong_value(self, blank: Blank, due: Any, printed: Any, raw: Any) -> tuple[Any, Any]:
        """Returns a wrong value as it is to be shown, and what the rules go on from."""
        is_choice, right = type(due) is OneOf, allowed_values(due)[0]
        if is_choice and self.interpretation.corrects_choice:
            return self._assumed(due), self._assumed(due)
        if not (blank.is_number or isinstance(blank, PhraseBlank)):
            # What was taken for layout may be a wrong symbol, as in "-i-i" for "_i_i".
            if len(squeezed(raw)) == len(squeezed(right)):
                printed = raw
            if not blank.can_hold(printed):
                return printed, right
            printed = _laid_out_like(str(right), printed)
        followed = printed if is_choice or self.interpretation.follows_printed else due
        return printed, followed


def _looks_the_same(value: Any, printed: Any, how: str) -> bool:
    """Says whether two values are equal, or are so once they are given the format `how`."""
    return bool(value == printed) or squeezed(format(value, how)) == squeezed(format(printed, how))


def _laid_out_like(example: str, bare: str) -> str:
    """Returns `bare` with the spaces of `example`, if they are of one length."""
    if len(squeezed(example)) != len(bare):
        return bare
    symbols = iter(bare)
    return "".join(one if one.isspace() else next(symbols) for one in example)
