"""Fixed games that tell secrets apart, and the clues that each secret would give in them.

Each value or message that a program prints is a clue, and clues of one kind form a column.
"""

import functools
import itertools
from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from typing import NamedTuple

from grader.checks.model.analysis import Deal, ModelAnalysis
from grader.checks.model.message import squeezed
from grader.checks.model.rules import ModelRules, keep
from grader.checks.model.screen import DueMessage, Position
from grader.randomness.kinds import MAX_VALUES
from grader.run.transcript import Chance, Game

ENDS = ""
"""The name of the clue that the program ended."""
_WORK = 150_000
_SINGLES = 24
_ROTATIONS = 4
_FEW_TURNS = 5
_PARTED_AT_ONCE = 24


class Column(NamedTuple):
    name: str
    blank: str
    is_early: bool
    """A mistake that builds up over a game spares the first reply."""


class Clue(NamedTuple):
    probe: int
    turn: int
    column: Column
    value: str | bool


class Probes:
    """The fixed games, and what the model says in them for each secret. A class shares it."""

    def __init__(self, rules: ModelRules, analysis: ModelAnalysis, deal: Deal) -> None:
        self._rules, self.deal = rules, deal
        self.bare = [
            ENDS,
            *(
                n
                for n in analysis.owners
                if n not in analysis.prompts and not rules.messages[n].formats
            ),
        ]
        self._has_choices = bool(analysis.free)
        self.secrets = tuple(deal.domain.secrets())
        samples = deal.domain.targets(0)[:8]
        starts = [*filter(None, map(self._after_opening, samples))]
        pool = list(rules.model.probes) or [m for start in starts[:1] for m in rules.moves(start)]
        pool = [move for move in pool if all(rules.allows(start, move) for start in starts)]
        enders = [m for m in pool if all(rules.write(start, m).next is None for start in starts)]
        self._pool = [m for m in pool if m not in enders]
        pool = self._pool[: max(_SINGLES, _WORK // len(self.secrets))]
        shifts = sorted({len(pool) * n // _ROTATIONS for n in range(_ROTATIONS)})
        self.moves = [(move,) for move in enders[:2]] + [(*pool[at:], *pool[:at]) for at in shifts]
        # One order of the moves is enough, unless the game may be over before they are all made.
        if all(len(self._turns(one, self.moves[-1])) > len(pool) for one in samples[:2]):
            del self.moves[len(enders[:2]) + 1 :]
        elif len(self.secrets) <= MAX_VALUES:
            # A program that plays on past the end tells nothing more.
            self.moves = [
                moves[: max(len(self._turns(one, moves)) for one in self.secrets)]
                for moves in self.moves
            ]
        self.main = len(self.moves)
        self.moves += [(move,) for move in pool[:_SINGLES]]
        self.fixed = len(self.moves)
        """Those after these are made to order, each for some secrets alone."""
        self._made_for: dict[int, int] = {}
        self._made: dict[tuple[int, frozenset[str]], int | None] = {}
        self._masks: dict[object, tuple[dict[Clue, int], list[int]]] = {}
        self._replies: dict[object, Hashable] = {}
        self.revealing = self._find_revealing(samples)

    def game(self, probe: int, chance: Chance, first: Sequence[str] = ()) -> Game:
        return Game((*self.deal.opening, *first, *self.moves[probe]), chance)

    @functools.cached_property
    def everything(self) -> tuple[str, ...]:
        """The secrets, and after them what a draw that is a little off would give."""
        return (*self.secrets, *self.deal.domain.strays())

    @functools.cached_property
    def _indexes(self) -> dict[str | None, int]:
        return {secret: index for index, secret in enumerate(self.everything)}

    def look_alikes(self) -> list[list[str]]:
        """The groups of secrets that give the same replies to every probe, and to every first move."""
        groups = [] if self.revealing else [list(self.secrets)]
        names = frozenset(self._rules.messages)
        for moves in (*self.moves[: self.main], *((move,) for move in self._pool)):
            groups = [part for one in groups for part in self._split(one, moves, names) if part[1:]]
        return groups

    def telling_apart(self, mask: int, names: frozenset[str]) -> int | None:
        """A probe made for these of `everything`, by these messages; None if no move parts them.

        Where a game is short, fixed probes would have to be very many.
        """
        if (mask, names) not in self._made:
            secrets = [one for at, one in enumerate(self.everything) if mask >> at & 1]
            moves = self._parting_moves(secrets[:: -(-len(secrets) // _PARTED_AT_ONCE)], names)
            self._made[mask, names] = len(self.moves) if moves else None
            if moves:
                self._made_for[len(self.moves)] = mask
                self.moves.append(moves)
        return self._made[mask, names]

    def _parting_moves(self, secrets: list[str], names: frozenset[str]) -> tuple[str, ...]:
        """Each is the first move that would most evenly part the secrets still alike."""
        moves, groups = list[str](), [secrets]
        while groups and len(moves) < _FEW_TURNS:
            parted = {
                move: [part for one in groups for part in self._split(one, (move,), names)]
                for move in self._pool
            }
            best = min(parted, key=lambda m: sum(len(one) ** 2 for one in parted[m]), default="")
            if len(parted.get(best, groups)) == len(groups):
                break
            moves, groups = [*moves, best], [part for part in parted[best] if part[1:]]
        return tuple(moves)

    def _split(
        self, secrets: Sequence[str], moves: tuple[str, ...], names: frozenset[str]
    ) -> Iterable[list[str]]:
        groups = defaultdict(list)
        for secret in secrets:
            if (key := (secret, moves, names)) not in self._replies:
                turns = self._turns(secret, moves)
                said = (tuple(one.text for one in lines if one.name in names) for lines, _ in turns)
                keep(self._replies, key, tuple(said))
            groups[self._replies[key]].append(secret)
        return groups.values()

    def fitting(self, secret: str | None, clue: Clue) -> int:
        """As bits, which of `everything` could have given a clue; or whether one secret could."""
        if clue.column[:2] in self.revealing:  # It tells the secret, in whatever turn it comes.
            shown = self.deal.domain.read(clue.value)
            if secret is not None or shown not in self._indexes:
                return int(secret == shown is not None)
            return 1 << self._indexes[shown]
        key = secret, clue.probe
        masks, over = self._masks.get(key) or keep(self._masks, key, self._tabulate(*key))
        if clue.value is False:
            return ~masks.get(clue._replace(value=True), 0)
        others = 0 if secret else ~self._made_for.get(clue.probe, -1)
        return masks.get(clue, 0) | over[min(clue.turn, len(over) - 1)] | others

    def _tabulate(self, secret: str | None, probe: int) -> tuple[dict[Clue, int], list[int]]:
        """The secrets that give each clue; and for each turn, those whose game is over before it."""
        indexes, lengths = defaultdict[tuple[int, int], list[int]](list), defaultdict(list)
        lines: dict[int, DueMessage | None] = {0: None}
        wanted = -1 if secret else self._made_for.get(probe, -1)
        for index, one in enumerate(self.everything if secret is None else [secret]):
            if not wanted >> index & 1:
                continue
            turns = self._turns(one, self.moves[probe])
            lengths[len(turns)].append(index)
            for turn, (said, following) in enumerate(turns):
                # Equal lines are one object, and there are few of them.
                for line in said:
                    lines[id(line)] = line
                    indexes[turn, id(line)].append(index)
                if following is None:
                    indexes[turn, 0].append(index)
        masks = defaultdict[Clue, int](int)
        for (turn, key), own in indexes.items():
            name, due = (known.name, known.due) if (known := lines[key]) else (ENDS, {})
            values: dict[str, str | bool] = {blank: squeezed(one) for blank, one in due.items()}
            for blank, value in (values or {"": True}).items():
                masks[Clue(probe, turn, Column(name, blank, turn < 2), value)] |= _bits(own)
        # One that ends at once would fit all the rest for nothing.
        turns_in_all = range(len(self.moves[probe]) + 2)
        over = (_bits(lengths[turn]) if turn > _FEW_TURNS else 0 for turn in turns_in_all)
        return masks, list(itertools.accumulate(over, int.__or__))

    def _after_opening(self, secret: str) -> Position | None:
        turns = self._turns(secret, ())
        return turns[-1][1] if turns else None

    def _turns(
        self, secret: str, moves: Sequence[str]
    ) -> list[tuple[list[DueMessage], Position | None]]:
        """From the turn of the draw, for as long as the replies follow from the secret alone."""
        turns, position = [], Position(secret)
        for move in (None, *self.deal.opening, *moves):
            screen = self._rules.run(position, move)
            if self._has_choices and any(line.text is None for line in screen._lines):
                break
            turns.append((screen._lines, screen._next))
            if screen._next is None:
                break
            position = screen._next
        return turns[len(self.deal.opening) :]

    def _find_revealing(self, samples: Sequence[str]) -> set[tuple[str, str]]:
        """The blanks that hold the secret itself whenever a game ends with them."""
        holds = defaultdict(list)
        for secret, moves in itertools.product(samples, self.moves[: self.main]):
            turns = self._turns(secret, moves)
            for line in turns[-1][0] if turns and turns[-1][1] is None else ():
                for blank, value in line.due.items():
                    holds[line.name, blank].append(secret if squeezed(value) == secret else None)
        return {key for key, shown in holds.items() if None not in shown and len({*shown}) > 1}


def _bits(indexes: Sequence[int]) -> int:
    bits = bytearray(max(indexes, default=0) // 8 + 1)
    for index in indexes:
        bits[index >> 3] |= 1 << (index & 7)
    return int.from_bytes(bits, "little")
