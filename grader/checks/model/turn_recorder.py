"""Takes down what a model says in one turn.

Without a `ReplyChecker`, that is the right turn. With one, each message is also held against a
program's reply, and the model is given the values that the program printed. So the rules go on from
where the program is, and one wrong value does not make all later ones wrong.
"""

from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import Any

from msgspec import Struct

from grader.checks.model.message import Message
from grader.checks.model.message_matcher import MessageMatch
from grader.checks.model.records import Choice, DueMessage, Mismatch, Observation, Position
from grader.checks.model.reply_checker import ReplyChecker
from grader.randomness.domains import domain_of
from grader.randomness.kinds import Draw, OneOf

Picker = Callable[[OneOf], Any]
"""Makes one of a program's choices for it."""


class ModelError(Exception):
    """The model breaks a rule of `Screen`."""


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
        self.seen_before_wrong_branch: Sequence[Observation] = ()
        self.next: Position | None = None
        self.ending_item: str | None = None
        """What it costs to end or to go on wrongly. None until the turn is finished."""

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
        self._add_line(name, item, items or {}, values, True)
        self.ending_item = item
        self.next = Position(self._position.secret, state, self.blames)

    def end(self, item: str) -> None:
        self.ending_item = item

    @property
    def unread(self) -> Sequence[MessageMatch]:
        """The messages in the reply that the model did not call for."""
        return self._checker.unread if self._checker else ()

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
        self, name: str, item: str, items: Mapping[str, str], due: dict[str, Any], is_prompt: bool
    ) -> dict[str, Any]:
        """Records a message, and returns the values that the rules go on from."""
        if self.ending_item is not None:
            raise ModelError("nothing can be said after ask() or end(); return it")
        if self._checker:
            # Values that are equal may still be printed differently, as 1 and 1.0 are.
            said = name, is_prompt, item, self.blames, repr(due), *due.values(), *items.items()
            if (checked := self._checker.checked.get(said)) is None:
                line = self._due_message(name, (item, *items.values()), due, is_prompt)
                checked = self._checker.check(self._messages[name], line, items, self.blames)
                self._checker.checked[said] = checked
            self._checker = checked.rest
            self.mismatches += checked.mismatches
            self.seen += checked.seen
            line, followed = checked.line, checked.followed
        else:
            # Thousands of turns are written, and they share few lines.
            key = (name, is_prompt, item, *items.values(), *due.items())
            if (cached := self._line_cache.get(key)) is not None and not self._pick:
                line = cached
            else:
                line = self._due_message(name, (item, *items.values()), due, is_prompt)
                if not self._pick:
                    self._line_cache[key] = line
            followed = line.shown
        if self.blames and not is_prompt:
            self.blames = tuple((blank, on) for blank, on in self.blames if blank not in due)
        self.lines.append(line)
        return dict(followed)

    def _due_message(
        self, name: str, items: tuple[str, ...], due: dict[str, Any], is_prompt: bool
    ) -> DueMessage:
        if (message := self._messages.get(name)) is None:
            raise ModelError(f'the spec\'s "wording" has no "{name}"')
        if due.keys() != message.formats.keys():
            raise ModelError(
                f'the wording "{name}" has the blanks {[*message.formats]}, but is given {[*due]}'
            )
        chosen, choices = {}, []
        for blank, value in due.items():
            if type(value) is OneOf:
                chosen[blank] = self._pick(value) if self._pick else value.values[0]
                choices.append(Choice(name, blank, None, value, chosen[blank]))
        text = None if chosen else message.text(due, is_prompt)
        seen = frozenset(() if is_prompt else [(name, item) for item in items])
        return DueMessage(name, items, due, due | chosen, None, is_prompt, text, seen, (*choices,))
