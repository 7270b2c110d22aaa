"""Fixed games that tell secrets apart, and the clues that each secret would give in them.

Each value or message that a program prints in a probe is a *clue*, and clues of one kind form a
*column*. For each clue, the model gives the secrets that could have caused it. A set of secrets is
held as a *mask*: an integer whose bit n stands for `everything[n]`. So the secrets that fit several
clues are found with `&`, and the mask -1 holds them all.

Probes are numbered. The `main` ones come first, and are long. Then come probes of a single move, up
to `fixed`. Any after those are made on request, each to part some secrets that are still alike.
"""

import functools
import itertools
import math
import operator
from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from typing import NamedTuple

from grader.checks.model.analysis import Deal, ModelAnalysis
from grader.checks.model.message import squeezed
from grader.checks.model.records import DueMessage, Moves, Position
from grader.checks.model.rules import ModelRules, keep
from grader.checks.model.stored import load_or_make
from grader.randomness.kinds import MAX_VALUES
from grader.run.transcript import Chance, Game

ENDS = ""
"""The name of the clue that the program ended."""
ALL = -1
"""The mask of all secrets."""
_TURNS_TO_TABULATE = 150_000
_TURNS_WORTH_STORING = 4000
_SINGLE_MOVES = 24
_ROTATIONS = 4
_FEW_TURNS = 5
_PARTED_AT_ONCE = 24


class Column(NamedTuple):
    name: str
    """The message."""
    blank: str
    """It is "" for the clue that the message came, or did not."""
    is_early: bool
    """A mistake that builds up over a game spares the first reply."""

    @staticmethod
    def at(turn: int, name: str, blank: str) -> "Column":
        return Column(name, blank, turn < 2)


class Clue(NamedTuple):
    probe: int
    turn: int
    column: Column
    value: str | bool


class _ClueTable(NamedTuple):
    """What the secrets give in one probe."""

    masks: dict[Clue, int]
    over_by: list[int]
    """For each turn, the secrets whose game is over before it."""


class _StoredTable(NamedTuple):
    """A `_ClueTable` with its masks in hexadecimal, since a stored integer has only 64 bits."""

    masks: list[tuple[Clue, str]]
    over_by: list[str]


_WrittenTurn = tuple[list[DueMessage], Position | None]


class Probes:
    """The probes for one deal. A whole class shares them."""

    def __init__(
        self, rules: ModelRules, analysis: ModelAnalysis, deal: Deal, identity: tuple[str, str]
    ) -> None:
        """`identity` tells these rules and this analysis from every other."""
        self._rules, self.deal, self._identity = rules, deal, identity
        self._has_choices = bool(analysis.with_choices)
        self.secrets = tuple(deal.domain.secrets())
        spoken = [name for name in analysis.owners if name not in analysis.prompts]
        self.bare_messages = [ENDS, *(name for name in spoken if not rules.messages[name].formats)]
        """Those with no values, whose clue is whether they come."""
        samples = deal.domain.targets(0)[:8]
        enders, self._first_moves = self._sort_first_moves(samples)
        affordable = self._first_moves[
            : max(_SINGLE_MOVES, _TURNS_TO_TABULATE // len(self.secrets))
        ]
        self.moves = self._main_probes(enders[:2], affordable, samples[:2])
        self.main = len(self.moves)
        self.moves += [(move,) for move in affordable[:_SINGLE_MOVES]]
        self.fixed = len(self.moves)
        self._made: dict[tuple[int, frozenset[str]], int | None] = {}
        self._made_for: dict[int, int] = {}
        self._tables: dict[object, _ClueTable] = {}
        self._replies: dict[object, Hashable] = {}
        self.revealing = self._find_revealing(samples)
        """The blanks, by message and name, that show the secret itself."""

    def game(self, probe: int, chance: Chance, first: Sequence[str] = ()) -> Game:
        return Game((*self.deal.opening, *first, *self.moves[probe]), chance)

    @functools.cached_property
    def everything(self) -> tuple[str, ...]:
        """The secrets, and after them what a draw that is a little off would give."""
        return (*self.secrets, *self.deal.domain.strays())

    @functools.cached_property
    def _indexes(self) -> dict[str | None, int]:
        return {secret: index for index, secret in enumerate(self.everything)}

    def is_revealing(self, column: Column) -> bool:
        return (column.name, column.blank) in self.revealing

    def look_alikes(self) -> list[list[str]]:
        """Returns the groups of secrets that no probe, and no first move, tells apart."""
        if self.revealing:
            return []
        groups, names = [list(self.secrets)], frozenset(self._rules.messages)
        for moves in (*self.moves[: self.main], *((move,) for move in self._first_moves)):
            groups = [part for part in self._split(groups, moves, names) if len(part) > 1]
        return groups

    def telling_apart(self, mask: int, names: frozenset[str]) -> int | None:
        """Returns a probe that parts these secrets by these messages, or None if no move does.

        Where a game is short, fixed probes would have to be very many.
        """
        if (mask, names) not in self._made:
            secrets = [one for at, one in enumerate(self.everything) if mask >> at & 1]
            spread = secrets[:: math.ceil(len(secrets) / _PARTED_AT_ONCE)]
            probe = None
            if moves := self._parting_moves(spread, names):
                probe = len(self.moves)
                self._made_for[probe] = mask
                self.moves.append(moves)
            self._made[mask, names] = probe
        return self._made[mask, names]

    def fitting(self, secret: str | None, clue: Clue) -> int:
        """Returns the mask of the secrets that could have given a clue.

        Given a `secret`, only that one is tried, and it has the lowest bit.
        """
        if self.is_revealing(clue.column):  # It tells the secret, in whatever turn it comes.
            shown = self.deal.domain.read(clue.value)
            if secret is not None:
                return int(secret == shown)
            return 1 << self._indexes[shown] if shown in self._indexes else 0
        key = secret, clue.probe
        masks, over_by = self._tables.get(key) or keep(self._tables, key, self._table(*key))
        if clue.value is False:
            return ~masks.get(Clue(clue.probe, clue.turn, clue.column, True), 0)
        # A probe says nothing against a secret whose game is over, or that it was not made for.
        untested = 0 if secret else ~self._made_for.get(clue.probe, ALL)
        return masks.get(clue, 0) | over_by[min(clue.turn, len(over_by) - 1)] | untested

    def _sort_first_moves(self, samples: Sequence[str]) -> tuple[list[str], list[str]]:
        """Returns the moves that end the game with any of these secrets, and those that do not."""
        rules = self._rules
        starts = [*filter(None, map(self._after_opening, samples))]
        moves = list(rules.model.probes)
        if not moves and starts:
            moves = list(rules.moves(starts[0]))
        moves = [move for move in moves if all(rules.allows(start, move) for start in starts)]
        enders = [
            move for move in moves if all(rules.write(start, move).next is None for start in starts)
        ]
        return enders, [move for move in moves if move not in enders]

    def _main_probes(
        self, enders: Sequence[str], moves: Sequence[str], samples: Sequence[str]
    ) -> list[Moves]:
        """Returns a probe for each of `enders`, and then some that each make all of `moves`."""
        short: list[Moves] = [(move,) for move in enders]
        shifts = sorted({len(moves) * part // _ROTATIONS for part in range(_ROTATIONS)})
        orders = [(*moves[at:], *moves[:at]) for at in shifts]
        # One order of the moves is enough, unless the game may be over before they are all made.
        if all(len(self._turns(secret, orders[-1])) > len(moves) for secret in samples):
            return [*short, orders[0]]
        if len(self.secrets) > MAX_VALUES:
            return [*short, *orders]
        # A program that plays on past the end tells nothing more.
        return [
            probe[: max(len(self._turns(secret, probe)) for secret in self.secrets)]
            for probe in (*short, *orders)
        ]

    def _parting_moves(self, secrets: list[str], names: frozenset[str]) -> Moves:
        """Returns moves of which each, as a first move, most evenly parts the secrets still alike."""
        moves, groups = list[str](), [secrets]
        while self._first_moves and groups and len(moves) < _FEW_TURNS:
            parted = {move: self._split(groups, (move,), names) for move in self._first_moves}
            best = min(parted, key=lambda move: sum(len(part) ** 2 for part in parted[move]))
            if len(parted[best]) == len(groups):
                break
            moves.append(best)
            groups = [part for part in parted[best] if len(part) > 1]
        return tuple(moves)

    def _split(
        self, groups: Iterable[Sequence[str]], moves: Moves, names: frozenset[str]
    ) -> list[list[str]]:
        """Divides each group of secrets by what these messages say in reply to the moves."""
        parts: list[list[str]] = []
        for group in groups:
            by_replies = defaultdict(list)
            for secret in group:
                if (key := (secret, moves, names)) not in self._replies:
                    replies = tuple(
                        tuple(line.text for line in lines if line.name in names)
                        for lines, _ in self._turns(secret, moves)
                    )
                    keep(self._replies, key, replies)
                by_replies[self._replies[key]].append(secret)
            parts += by_replies.values()
        return parts

    def _table(self, secret: str | None, probe: int) -> _ClueTable:
        """Returns a probe's table. A large one that any program may need is kept on disk."""
        moves = self.moves[probe]
        is_shared = secret is None and probe < self.fixed
        if not is_shared or len(self.secrets) * len(moves) < _TURNS_WORTH_STORING:
            return self._tabulate(secret, probe)

        def make() -> _StoredTable:
            masks, over_by = self._tabulate(None, probe)
            return _StoredTable(
                [(clue, hex(mask)) for clue, mask in masks.items()], [hex(one) for one in over_by]
            )

        conditions = self._identity, self.everything, self.deal.opening, probe, moves
        stored = load_or_make("clues", self._rules.model, conditions, make, _StoredTable)
        return _ClueTable(
            {clue: int(mask, 16) for clue, mask in stored.masks},
            [int(one, 16) for one in stored.over_by],
        )

    def _tabulate(self, secret: str | None, probe: int) -> _ClueTable:
        """Has the model play a probe with one secret, or with all that the probe is for."""
        # Equal lines are one object, and there are few of them. So secrets are grouped by its id.
        lines: dict[int, DueMessage] = {}
        by_line = defaultdict[tuple[int, int], list[int]](list)
        by_last_turn, by_length = defaultdict(list), defaultdict(list)
        wanted = ALL if secret else self._made_for.get(probe, ALL)
        for index, one in enumerate(self.everything if secret is None else [secret]):
            if not wanted >> index & 1:
                continue
            turns = self._turns(one, self.moves[probe])
            by_length[len(turns)].append(index)
            for turn, (due, following) in enumerate(turns):
                for line in due:
                    lines[id(line)] = line
                    by_line[turn, id(line)].append(index)
                if following is None:
                    by_last_turn[turn].append(index)

        masks = defaultdict[Clue, int](int)
        for (turn, line_id), indexes in by_line.items():
            line, mask = lines[line_id], _mask_of(indexes)
            for blank, value in line.due.items():
                masks[Clue(probe, turn, Column.at(turn, line.name, blank), squeezed(value))] |= mask
            if not line.due:
                masks[Clue(probe, turn, Column.at(turn, line.name, ""), True)] |= mask
        for turn, indexes in by_last_turn.items():
            masks[Clue(probe, turn, Column.at(turn, ENDS, ""), True)] |= _mask_of(indexes)

        # A secret whose game ends at once would fit all later clues for nothing.
        turn_numbers = range(len(self.moves[probe]) + 2)
        over = (_mask_of(by_length[turn]) if turn > _FEW_TURNS else 0 for turn in turn_numbers)
        return _ClueTable(masks, list(itertools.accumulate(over, operator.or_)))

    def _after_opening(self, secret: str) -> Position | None:
        turns = self._turns(secret, ())
        return turns[-1][1] if turns else None

    def _turns(self, secret: str, moves: Sequence[str]) -> list[_WrittenTurn]:
        """Returns the turns from that of the draw, while they follow from the secret alone."""
        turns, position = [], Position(secret)
        for move in (None, *self.deal.opening, *moves):
            turn = self._rules.run(position, move)
            if self._has_choices and any(line.text is None for line in turn.lines):
                break
            turns.append((turn.lines, turn.next))
            if turn.next is None:
                break
            position = turn.next
        return turns[len(self.deal.opening) :]

    def _find_revealing(self, samples: Sequence[str]) -> set[tuple[str, str]]:
        """Returns the blanks that hold the secret itself whenever a game ends with them."""
        shown, holds_more = defaultdict[tuple[str, str], set[str]](set), set()
        for secret, moves in itertools.product(samples, self.moves[: self.main]):
            if not (turns := self._turns(secret, moves)):
                continue
            last_lines, following = turns[-1]
            if following is not None:
                continue
            for line in last_lines:
                for blank, value in line.due.items():
                    if squeezed(value) == secret:
                        shown[line.name, blank].add(secret)
                    else:
                        holds_more.add((line.name, blank))
        return {key for key, secrets in shown.items() if len(secrets) > 1} - holds_more


def _mask_of(indexes: Sequence[int]) -> int:
    bits = bytearray(max(indexes, default=0) // 8 + 1)
    for index in indexes:
        bits[index >> 3] |= 1 << (index & 7)
    return int.from_bytes(bits, "little")
