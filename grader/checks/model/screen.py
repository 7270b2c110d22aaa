"""What a model speaks to. With no reply it writes the right output; with one, it checks it."""

from collections.abc import Callable, Collection, Hashable, Mapping, Sequence
from typing import Any, Literal, NamedTuple

from grader.checks.model.grid import differences
from grader.checks.model.message import Message, squeezed
from grader.checks.model.message_matcher import LOOSE, Blanks, MessageMatch, Reply
from grader.randomness.domains import domain_of
from grader.randomness.kinds import Draw, OneOf

Outcome = Literal["prompts", "asks", "ends", "either", "stops"]
"""What a program did after a reply. It `prompts` for a move, or `asks` for anything; it `stops` by a crash or a limit."""


class ModelError(Exception):
    """The model breaks a rule of `Screen`."""


class UnknownSecret(Exception):
    def __init__(self, draw: Draw) -> None:
        self.draw = draw


class Position(NamedTuple):
    secret: str | None = None
    state: Hashable = None
    blames: tuple[tuple[str, str], ...] = ()
    """Blanks whose next value an earlier turn answers for, and that turn's item."""


class Mismatch(NamedTuple):
    suspects: tuple[str, ...]
    """It costs the first of these items, unless another of them has failed by itself."""
    kind: str
    message: str = ""
    blank: str = ""
    summary: str = ""


class DueMessage(NamedTuple):
    """A message that is due."""

    name: str
    items: tuple[str, ...]
    due: dict[str, Any]
    shown: dict[str, Any]
    match: MessageMatch | None = None
    is_prompt: bool = False
    text: str | None = None
    """As it is due, if nothing in it is the program's to choose."""
    seen: frozenset[tuple[str, str]] = frozenset()


class Interpretation(NamedTuple):
    """A reply, and one way to understand it."""

    reply: Reply
    blanks: Blanks
    optional: Collection[str]
    follows: bool = True
    """The rules go on from the values printed, right or wrong."""
    flip: int | None = None
    """The call of `says`, counted from 0, at which the program took the other branch."""
    guess: int = 0
    """Which of the allowed values to take for a choice that the program did not print."""
    corrects: bool = False
    """That value also takes the place of a choice that is not allowed."""


class Screen:
    def __init__(
        self,
        messages: Mapping[str, Message],
        written: dict[object, DueMessage],
        position: Position,
        interpretation: Interpretation | None = None,
        pick: Callable[[Sequence[Any]], Any] | None = None,
    ) -> None:
        """`pick` makes the program's choices, where the first one allowed will not do."""
        self._messages, self._written, self._position = messages, written, position
        self._interpretation, self._pick = interpretation, pick
        self._blames = position.blames
        self._unread = list(interpretation.reply.matches) if interpretation else []
        self._read_up_to = 0
        self._lines: list[DueMessage] = []
        self._mismatches: list[Mismatch] = []
        self._seen: list[tuple[str, str]] = []
        self._conditions: list[tuple[str, str, bool]] = []
        self._next: Position | None = None
        self._ending_item: str | None = None

    _seen_before_flip: Sequence[tuple[str, str]] = ()

    def draw(self, draw: Draw, /) -> Any:
        """The game's secret. A game has one at most."""
        if self._position.secret is None:
            raise UnknownSecret(draw)
        return domain_of(draw).value(self._position.secret)

    def say(
        self, name: str, /, item: str, items: Mapping[str, str] | None = None, **values: Any
    ) -> dict[str, Any]:
        """A message is due. Gives its values as the program printed them."""
        return self._line(name, item, items or {}, values, False)

    def says(
        self,
        name: str,
        /,
        when: bool,
        item: str,
        items: Mapping[str, str] | None = None,
        **values: Any,
    ) -> bool:
        """A message is due `when`, and only then. Gives whether the program took that branch."""
        is_flipped = self._interpretation is not None and self._interpretation.flip == len(
            self._conditions
        )
        self._conditions.append((name, item, bool(when)))
        if is_flipped:
            self._mismatches.append(Mismatch((item,), "left out" if when else "out of turn", name))
            self._seen_before_flip = list(self._seen)
        if bool(when) != is_flipped:
            self._line(name, item, items or {}, values, False)
        return bool(when) != is_flipped

    def require(self, holds: bool, /, item: str, summary: str) -> None:
        """A rule on what the program chose."""
        if holds or self._interpretation is None:
            self._seen.append(("", item))
        else:
            self._mismatches.append(Mismatch((item,), "rule", summary=summary))

    def blame(self, *blanks: str, on: str) -> None:
        """If the next value printed in one of these blanks is wrong, this turn made it so."""
        new = tuple((blank, on) for blank in blanks)
        self._blames = (*new, *(one for one in self._blames if one not in new))

    def ask(
        self,
        name: str,
        state: Hashable,
        /,
        item: str,
        items: Mapping[str, str] | None = None,
        **values: Any,
    ) -> None:
        """The program prompts, and waits. `item` is for not ending here."""
        self._line(name, item, items or {}, values, True)
        self._ending_item = item
        self._next = Position(self._position.secret, state, self._blames)

    def end(self, item: str) -> None:
        """The program ends."""
        self._ending_item = item

    def _items(self) -> list[str]:
        """All that the turn has named."""
        named = [item for _, item, _ in self._conditions] + [item for _, item in self._seen]
        named += [item for line in self._lines for item in line.items]
        return [*named, str(self._ending_item)]

    def _line(
        self, name: str, item: str, items: Mapping[str, str], due: dict[str, Any], is_prompt: bool
    ) -> dict[str, Any]:
        if self._ending_item is not None:
            raise ModelError("nothing can be said after ask() or end(); return it")
        if self._interpretation is None:
            # Thousands of turns are written, and they share few lines.
            key = (name, is_prompt, item, *items.values(), *due.items())
            if (line := self._written.get(key)) is None or self._pick:
                line = self._due(name, (item, *items.values()), due, is_prompt)
                self._written.update({} if self._pick else {key: line})
            followed = line.shown
        else:
            line = self._due(name, (item, *items.values()), due, is_prompt)
            line, followed = self._heard(line._replace(match=self._take(name, due)), items)
        if self._blames and not is_prompt:
            self._blames = tuple(one for one in self._blames if one[0] not in due)
        self._lines.append(line)
        return dict(followed)

    def _due(
        self, name: str, items: tuple[str, ...], due: dict[str, Any], is_prompt: bool
    ) -> DueMessage:
        if (message := self._messages.get(name)) is None:
            raise ModelError(f'the spec\'s "wording" has no "{name}"')
        if due.keys() != message.formats.keys():
            raise ModelError(
                f'the wording "{name}" has the blanks {[*message.formats]}, but is given {[*due]}'
            )
        free = {blank: value.values for blank, value in due.items() if type(value) is OneOf}
        shown = due | {
            k: self._pick(values) if self._pick else values[0] for k, values in free.items()
        }
        seen = frozenset((name, item) for item in items if not is_prompt)
        return DueMessage(
            name,
            items,
            due,
            shown,
            None,
            is_prompt,
            None if free else message.text(due, is_prompt),
            seen,
        )

    def _heard(
        self, line: DueMessage, items: Mapping[str, str]
    ) -> tuple[DueMessage, dict[str, Any]]:
        """The line as it was printed, and the values that the rules go on from."""
        message, item = self._messages[line.name], line.items[0]
        if line.match is None and not self._is_left_out_for_zero(message, line.due):
            self._mismatches += (
                [] if line.is_prompt else [Mismatch(line.items, "missing", line.name)]
            )
            guess = self._interpretation.guess if self._interpretation else 0
            chosen = {
                k: v.values[guess % len(v.values)] for k, v in line.due.items() if type(v) is OneOf
            }
            return line._replace(shown=line.shown | chosen), line.shown | chosen
        self._seen += [] if line.is_prompt else [(line.name, item)]
        checked = {
            k: self._check(message, k, line.match, line.due, items.get(k, item)) for k in line.due
        }
        shown, followed = ({blank: pair[at] for blank, pair in checked.items()} for at in (0, 1))
        return line._replace(shown=shown), followed

    def _take(self, name: str, due: Mapping[str, Any]) -> MessageMatch | None:
        """The next one in order; or of a grid's readings, the nearest to what is due."""
        if not (found := [one for one in self._unread if one.name == name]):
            return None
        # Instructions and tallies may hold a message's words.
        said = min(
            found,
            key=lambda one: (
                differences(one.values["cells"], due["cells"]) if one.places else 0,
                not one.is_alone and (one.how == LOOSE or self._position.state is None),
                one.start < self._read_up_to and not one.places,
            ),
        )
        self._unread.remove(said)
        self._read_up_to = said.start
        return said

    def _is_left_out_for_zero(self, message: Message, due: Mapping[str, Any]) -> bool:
        """A program that shows counts as tallies, or only those above 0, has nothing to print."""
        assert self._interpretation is not None
        return (
            bool(due)
            and message.name in self._interpretation.reply.omits_zeros
            and not any(due.values())
        )

    def _check(
        self,
        message: Message,
        name: str,
        said: MessageMatch | None,
        due: Mapping[str, Any],
        item: str,
    ) -> tuple[Any, Any]:
        """One value, as it is shown and as the rules go on from it."""
        assert self._interpretation is not None
        blank, wanted = self._interpretation.blanks[message.name, name], due[name]
        if said and not said.values and name in self._interpretation.optional:
            return wanted, wanted
        printed = (said.values if said else {}).get(name, 0 if blank.is_number else "")
        allowed = wanted.values if type(wanted) is OneOf else (wanted,)
        item = (type(wanted) is OneOf and wanted.item) or item
        how = message.formats[name]
        self._seen.append((message.name, item))
        for value in allowed:
            if value == printed or squeezed(format(value, how)) == squeezed(format(printed, how)):
                return value, value
        blamed = (one for blank_name, one in self._blames if blank_name == name)
        self._mismatches.append(Mismatch((*blamed, item), "value", message.name, name))
        if self._interpretation.corrects and type(wanted) is OneOf:
            return (allowed[self._interpretation.guess % len(allowed)],) * 2
        # What was taken for layout may be a wrong symbol, as in "-i-i" for "_i_i".
        raw = said.raw.get(name, printed) if said and not blank.is_number else printed
        printed = (
            raw
            if len(squeezed(raw)) == len(squeezed(allowed[0])) and not blank.is_number
            else printed
        )
        if not blank.can_hold(printed):
            return printed, allowed[0]
        shown = printed if blank.is_number else _laid_out_like(str(allowed[0]), printed)
        return shown, shown if self._interpretation.follows or type(wanted) is OneOf else wanted


def _laid_out_like(model: str, bare: str) -> str:
    """`bare` with the spaces of `model`, if they are of one length."""
    if len(squeezed(model)) != len(bare):
        return bare
    symbols = iter(bare)
    return "".join(one if one.isspace() else next(symbols) for one in model)
