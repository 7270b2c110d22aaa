"""What a model speaks to. With no reply it writes the right output; with one, it checks it."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import Any, Literal, NamedTuple

from grader.games.draws.kinds import Draw, OneOf
from grader.games.models.message import Message, squeezed
from grader.games.models.phrases import Blanks, Reply, Said

Outcome = Literal["asks", "ends", "either", "stops"]
"""What a program did after a reply. It `stops` by a crash or a limit."""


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


class Flaw(NamedTuple):
    suspects: tuple[str, ...]
    """It costs the first of these items, unless another of them has failed by itself."""
    kind: str
    message: str = ""
    blank: str = ""
    summary: str = ""


class Line(NamedTuple):
    """A message that is due."""

    name: str
    items: tuple[str, ...]
    due: dict[str, Any]
    shown: dict[str, Any]
    said: Said | None = None
    is_prompt: bool = False


class Hearing(NamedTuple):
    """A reply, and one way to understand it."""

    reply: Reply
    blanks: Blanks
    follows: bool = True
    """The rules go on from the values printed, right or wrong."""
    flip: int | None = None
    """The call of `says`, counted from 0, at which the program took the other branch."""


class Screen:
    def __init__(
        self,
        messages: Mapping[str, Message],
        position: Position,
        hearing: Hearing | None = None,
        pick: Callable[[Sequence[Any]], Any] = lambda values: values[0],
    ) -> None:
        self._messages, self._position, self._hearing, self._pick = (
            messages,
            position,
            hearing,
            pick,
        )
        self._blames = position.blames
        self._unread = list(hearing.reply.said) if hearing else []
        self._read_up_to = 0
        self._lines: list[Line] = []
        self._flaws: list[Flaw] = []
        self._seen: list[tuple[str, str]] = []
        self._conditions: list[tuple[str, str, bool]] = []
        self._next: Position | None = None
        self._ending_item: str | None = None

    def draw(self, draw: Draw, /) -> Any:
        """The game's secret. A game has one at most."""
        if self._position.secret is None:
            raise UnknownSecret(draw)
        return draw._value(self._position.secret)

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
        is_flipped = self._hearing is not None and self._hearing.flip == len(self._conditions)
        self._conditions.append((self._message(name, values).name, item, bool(when)))
        if is_flipped:
            self._flaws.append(Flaw((item,), "left out" if when else "out of turn", name))
        if bool(when) != is_flipped:
            self._line(name, item, items or {}, values, False)
        return bool(when) != is_flipped

    def require(self, holds: bool, /, item: str, summary: str) -> None:
        """A rule on what the program chose."""
        if holds or self._hearing is None:
            self._seen.append(("", item))
        else:
            self._flaws.append(Flaw((item,), "rule", summary=summary))

    def blame(self, *blanks: str, on: str) -> None:
        """If the next value printed in one of these blanks is wrong, this turn made it so."""
        new = tuple((blank, on) for blank in blanks)
        self._blames = (*new, *(one for one in self._blames if one not in new))

    def ask(self, name: str, state: Hashable, /, item: str, **values: Any) -> None:
        """The program prompts, and waits. `item` is for not ending here."""
        self._line(name, item, {}, values, True)
        self._ending_item = item
        self._next = Position(self._position.secret, state, self._blames)

    def end(self, item: str) -> None:
        """The program ends."""
        self._ending_item = item

    def _message(self, name: str, values: Mapping[str, Any]) -> Message:
        if self._ending_item is not None:
            raise ModelError("nothing can be said after ask() or end(); return it")
        if (message := self._messages.get(name)) is None:
            raise ModelError(f'the spec\'s "wording" has no "{name}"')
        if values.keys() != message.formats.keys():
            raise ModelError(
                f'the wording "{name}" has the blanks {[*message.formats]}, but is given {[*values]}'
            )
        return message

    def _line(
        self, name: str, item: str, items: Mapping[str, str], due: dict[str, Any], is_prompt: bool
    ) -> dict[str, Any]:
        message, said = self._message(name, due), self._take(name)
        owners = (item, *items.values())
        shown = {k: self._pick(v.values) if type(v) is OneOf else v for k, v in due.items()}
        followed = shown
        if self._hearing is None:
            self._seen += [(name, one) for one in owners if not is_prompt]
        elif said is None and not self._is_left_out_for_zero(message, due):
            self._flaws += [] if is_prompt else [Flaw(owners, "missing", name)]
        else:
            self._seen += [] if is_prompt else [(name, item)]
            followed = dict(shown)
            for blank in due:
                shown[blank], followed[blank] = self._check(
                    message, blank, said, due, items.get(blank, item)
                )
        if self._blames and not is_prompt:
            self._blames = tuple(one for one in self._blames if one[0] not in due)
        self._lines.append(Line(name, owners, due, shown, said, is_prompt))
        return followed

    def _take(self, name: str) -> Said | None:
        """The next one in order. An opening may explain the game in a message's words."""
        if not (found := [one for one in self._unread if one.name == name]):
            return None
        is_opening = self._position.state is None
        said = min(
            found, key=lambda one: (is_opening and not one.is_alone, one.start < self._read_up_to)
        )
        self._unread.remove(said)
        self._read_up_to = said.start
        return said

    def _is_left_out_for_zero(self, message: Message, due: Mapping[str, Any]) -> bool:
        """A program that shows counts as tallies, or only those above 0, has nothing to print."""
        assert self._hearing is not None
        return (
            bool(due) and message.name in self._hearing.reply.omits_zeros and not any(due.values())
        )

    def _check(
        self, message: Message, name: str, said: Said | None, due: Mapping[str, Any], item: str
    ) -> tuple[Any, Any]:
        """One value, as it is shown and as the rules go on from it."""
        assert self._hearing is not None
        blank, wanted = self._hearing.blanks[message.name, name], due[name]
        printed = (said.values if said else {}).get(name, 0 if blank.is_number else "")
        allowed = wanted.values if type(wanted) is OneOf else (wanted,)
        item = (type(wanted) is OneOf and wanted.item) or item
        how = message.formats[name]
        self._seen.append((message.name, item))
        for value in allowed:
            if value == printed or squeezed(format(value, how)) == squeezed(format(printed, how)):
                return value, value
        blamed = (one for blank_name, one in self._blames if blank_name == name)
        self._flaws.append(Flaw((*blamed, item), "value", message.name, name))
        if not blank.can_hold(printed):
            return printed, allowed[0]
        shown = printed if blank.is_number else _laid_out_like(str(allowed[0]), printed)
        return shown, shown if self._hearing.follows or type(wanted) is OneOf else wanted


def _laid_out_like(model: str, bare: str) -> str:
    """`bare` with the spaces of `model`, if they are of one length."""
    if len(squeezed(model)) != len(bare):
        return bare
    symbols = iter(bare)
    return "".join(one if one.isspace() else next(symbols) for one in model)
