"""Takes down what a model says in one turn.

Without a `ReplyChecker`, that is the right turn. With one, each message is also held against a
program's reply, and the model is given the values that the program printed. So the rules go on from
where the program is, and one wrong value does not make all later ones wrong.
"""

from collections.abc import Hashable, Mapping, Sequence
from typing import Any

from msgspec import Struct

from grader.checks.model.blank_values import ModelError, Picker, call_with, due_value, write_blanks
from grader.checks.model.message import Message
from grader.checks.model.message_matcher import MessageMatch
from grader.checks.model.records import Choice, DueMessage, Mismatch, Observation, Position
from grader.checks.model.reply_checker import ReplyChecker
from grader.randomness.domains import domain_of
from grader.randomness.kinds import Draw, OneOf

_PLAIN_VALUES = frozenset([int, str])
_SINGLE_VALUES = _PLAIN_VALUES | {OneOf}
_MAX_LINES_KEPT = 200_000


class UnknownSecret(Exception):
    """The model draws a secret in a position that has none."""

    def __init__(self, draw: Draw) -> None:
        self.draw = draw


class Branch(Struct, frozen=True):
    """One call of `says`."""

    name: str
    item: str
    is_due: bool


class TurnRecorder:
    """Implements `Screen`, which documents the methods that a model calls."""

    def __init__(
        self,
        messages: Mapping[str, Message],
        line_cache: dict[object, DueMessage],
        position: Position,
        checker: ReplyChecker | None = None,
        pick: Picker | None = None,
    ) -> None:
        """Without `pick`, a choice is written as the first value allowed."""
        self._messages, self._line_cache, self._position = messages, line_cache, position
        self._checker, self._pick = checker, pick
        self.blames = position.blames
        self.lines: list[DueMessage] = []
        self.branches: list[Branch] = []
        self.mismatches: list[Mismatch] = []
        self.seen: list[Observation] = []
        self.counts_after = [(0, 0)]
        """For each number of lines held against a reply: how many mismatches and observations."""
        self.seen_before_wrong_branch: Sequence[Observation] = ()
        self.next: Position | None = None
        self.ending_item: str | None = None
        """What it costs to end or to go on wrongly. None until the turn is finished."""
        self.is_cut_short = False
        """The rest of the reply cannot be judged."""
        self.breaks_a_rule = False
        """Some `require` does not hold, so no right program makes these choices."""

    def draw(self, draw: Draw, /) -> Any:
        if self._position.secret is None:
            raise UnknownSecret(draw)
        return domain_of(draw).value(self._position.secret)

    def say(
        self, name: str, /, item: str, items: Mapping[str, str] | None = None, **values: Any
    ) -> dict[str, Any]:
        return self._add_line(name, item, items or {}, values, False)

    def says(
        self,
        name: str,
        /,
        when: bool,
        item: str,
        items: Mapping[str, str] | None = None,
        **values: Any,
    ) -> bool:
        is_taken, number = bool(when), len(self.branches)
        self.branches.append(Branch(name, item, is_taken))
        if self._checker and self._checker.interpretation.wrong_branch == number:
            self.mismatches.append(Mismatch((item,), "left out" if when else "out of turn", name))
            self.seen_before_wrong_branch = list(self.seen)
            is_taken = not is_taken
        if is_taken:
            self._add_line(name, item, items or {}, values, False)
        return is_taken

    def require(self, holds: bool, /, item: str, summary: str) -> None:
        self.breaks_a_rule |= not holds
        if holds or self._checker is None:
            self.seen.append(("", item))
        else:
            self.mismatches.append(Mismatch((item,), "rule", summary=summary))

    def blame(self, *blanks: str, on: str) -> None:
        new = tuple((blank, on) for blank in blanks)
        self.blames = (*new, *(one for one in self.blames if one not in new))

    def ask(
        self,
        name: str,
        state: Hashable,
        /,
        item: str,
        items: Mapping[str, str] | None = None,
        **values: Any,
    ) -> None:
        followed = self._add_line(name, item, items or {}, values, True)
        if values and callable(state):
            state = call_with(state, followed)
        self.ending_item = item
        is_astray = self._position.is_astray
        if self.mismatches and not is_astray:
            is_astray = self.has_stray or self._has_wrong_list
        self.next = Position(self._position.secret, state, self.blames, is_astray)

    def end(self, item: str) -> None:
        self.ending_item = item

    @property
    def unread(self) -> Sequence[MessageMatch]:
        """The messages in the reply that the model did not call for."""
        return self._checker.unread if self._checker else ()

    @property
    def has_stray(self) -> bool:
        """Whether the rules go on from a choice that they do not allow."""
        if not self._checker or self._checker.interpretation.corrects_choice:
            return False
        choices = (choice for line in self.lines for choice in line.choices)
        return any(one.is_printed and one.value not in one.odds.values for one in choices)

    @property
    def _has_wrong_list(self) -> bool:
        blanks = ((one.message, one.blank) for one in self.mismatches if one.blank)
        return any(self._messages[name].holds_list.get(blank) for name, blank in blanks)

    def cut_short(self) -> None:
        """Finishes a turn in which the model could not go on from a value that it does not allow."""
        self.is_cut_short, self.ending_item, self.next = True, "", None

    def named_items(self) -> list[str]:
        """Returns every item that the turn has named."""
        named = [branch.item for branch in self.branches]
        named += [item for _, item in self.seen]
        named += [item for line in self.lines for item in line.items]
        return [*named, str(self.ending_item)]

    def without_states(self) -> Hashable:
        """Returns all that a turn with a reply has recorded, but for the state that it leads to."""
        # The checker stands for the reply, and for each message that was held against it.
        lists = tuple(self.branches), tuple(self.mismatches), tuple(self.seen)
        return self._checker, lists, self.ending_item, self.next is None

    def _add_line(
        self, name: str, item: str, items: Mapping[str, str], given: dict[str, Any], is_prompt: bool
    ) -> dict[str, Any]:
        """Records a message, and returns the values that the rules go on from."""
        if self.ending_item is not None:
            raise ModelError("nothing can be said after ask() or end(); return it")
        can_keep = True
        if not _SINGLE_VALUES.issuperset(map(type, given.values())):
            # A function is made anew in each turn, so it would never be found in a cache.
            can_keep = not any(map(callable, given.values()))
            given = {
                blank: value if callable(value) else due_value(blank, value, {})
                for blank, value in given.items()
            }
        if self._checker:
            # Values that are equal may still be printed differently, as 1 and 1.0 are.
            said = name, is_prompt, item, self.blames, repr(given), *given.values(), *items.items()
            if (checked := self._checker.checked.get(said)) is None:
                line = self._due_message(name, (item, *items.values()), given, is_prompt)
                checked = self._checker.check(self._messages[name], line, items, self.blames)
                if can_keep:
                    self._checker.checked[said] = checked
            self._checker = checked.rest
            self.mismatches += checked.mismatches
            self.seen += checked.seen
            self.counts_after.append((len(self.mismatches), len(self.seen)))
            line, followed = checked.line, checked.followed
        else:
            # Thousands of turns are written, and they share few lines.
            key = (name, is_prompt, item, *items.values(), *given.items())
            if not self._pick and (cached := self._line_cache.get(key)) is not None:
                line = cached
            else:
                line = self._due_message(name, (item, *items.values()), given, is_prompt)
                if can_keep and not self._pick and len(self._line_cache) < _MAX_LINES_KEPT:
                    self._line_cache[key] = line
            followed = line.shown
        if self.blames and not is_prompt:
            self.blames = tuple((blank, on) for blank, on in self.blames if blank not in given)
        self.lines.append(line)
        return dict(followed)

    def _due_message(
        self, name: str, items: tuple[str, ...], given: dict[str, Any], is_prompt: bool
    ) -> DueMessage:
        if (message := self._messages.get(name)) is None:
            raise ModelError(f'the spec\'s "wording" has no "{name}"')
        if given.keys() != message.formats.keys():
            raise ModelError(
                f'the wording "{name}" has the blanks {[*message.formats]}, but is given {[*given]}'
            )
        if message.is_empty and not is_prompt:
            raise ModelError(f'the wording "{name}" is empty, which only a prompt may be')
        due, shown, choices = given, given, tuple[Choice, ...]()
        if not _PLAIN_VALUES.issuperset(map(type, given.values())):
            due, shown, choices = write_blanks(name, given, self._pick or _first_value)
        for blank, value in due.items():
            is_list = type(value) is tuple
            if message.holds_list.setdefault(blank, is_list) != is_list:
                raise ModelError(f'"{blank}" of "{name}" must be a list every time, or never')
        text = None if choices else message.text(due, is_prompt)
        seen = frozenset(() if is_prompt else [(name, item) for item in items])
        return DueMessage(name, items, due, shown, None, is_prompt, text, seen, choices, given)


def _first_value(odds: OneOf) -> Any:
    return odds.values[0]
