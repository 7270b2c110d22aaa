"""Plays a model against itself, to learn what only its code says: its draws, items and values."""

import functools
import random
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from grader.checks.model.message import Blank
from grader.checks.model.rules import ModelRules
from grader.checks.model.screen import Position, Screen, UnknownSecret
from grader.randomness.domains import Domain, domain_of
from grader.randomness.kinds import Draw, OneOf
from grader.text import listing

_MAX_DEALS = 6
_MAX_POSITIONS_BEFORE_A_DRAW = 200
_LEAST_WALKS, _MOST_WALKS = 16, 300
_LONGEST_WALK = 200
_MOVES_TRIED = 3


@dataclass(frozen=True)
class Deal:
    """A secret, and the moves after which it is drawn."""

    draw: Draw
    opening: tuple[str, ...]

    @functools.cached_property
    def domain(self) -> Domain:
        return domain_of(self.draw)


class ModelAnalysis:
    """`scripts` are the spec's own games: each a secret, and moves."""

    def __init__(
        self, rules: ModelRules, scripts: Iterable[tuple[str | None, Sequence[str]]]
    ) -> None:
        self._rules, self._random = rules, random.Random(0)
        self._samples: dict[tuple[str, str], set[Any]] = defaultdict(set)
        self.owners: dict[str, str] = {}
        """Each message that was reached, and its first item."""
        self.items: dict[str, None] = {}
        self.shown = set[str]()
        """Those of the items that a message, a rule or a draw can show to be right."""
        self.prompts, self.conditional, self.free = set[str](), set[str](), set[str]()
        self.replies, self.endings = set[str](), set[str]()
        """The messages that follow a move, and those of a game's last turn."""
        self.due_with: dict[str, set[str]] = defaultdict(set)
        self.streams: dict[OneOf, None] = {}
        self.can_end = False
        self.always_allowed: set[str] | None = None
        scripts = list(scripts)
        self.deals = self._find_deals([moves for secret, moves in scripts if secret])
        self.items |= dict.fromkeys(deal.draw.item for deal in self.deals if deal.draw.item)
        self.shown.update(self.items)
        for secret, moves in scripts:
            if secret is None or any(deal.domain.allows(secret) for deal in self.deals):
                self._walk(secret, moves, 0)
        self._wander()

    def blanks(self) -> dict[tuple[str, str], Blank]:
        """A blank that no game reached is taken to hold a number."""
        secrets = {v for d in self.deals if isinstance(d.draw, OneOf) for v in d.draw.values}
        return {
            (name, blank): Blank(
                samples | secrets if samples <= secrets and _are_words(samples) else samples
            )
            for name, message in self._rules.messages.items()
            for blank in message.formats
            for samples in [self._samples[name, blank] or {0}]
        }

    def no_such_secret(self, secret: str) -> str:
        kinds = [*dict.fromkeys(deal.domain.describe() for deal in self.deals)]
        due = f"the secret is {listing(kinds, 'or')}" if kinds else "the game has no secret"
        return f"no correct program draws {secret}: {due}"

    def _find_deals(self, scripts: Iterable[Sequence[str]]) -> list[Deal]:
        """Those of the scripts, and the quickest way to each other draw."""
        scripted = [*dict.fromkeys(filter(None, map(self._deal_in, scripts)))]
        deals = {deal.draw: deal for deal in scripted}
        queue: list[tuple[Position, tuple[str, ...]]] = [(Position(), ())]
        known = set[Position]()
        for position, before in queue:
            for move in self._rules.moves(position) if queue[0][0] is not position else [None]:
                step, moves = (
                    self._rules.write(position, move),
                    before if move is None else (*before, move),
                )
                if step.draw:
                    deals.setdefault(step.draw, Deal(step.draw, moves))
                elif step.next and not step.is_free and step.next not in known:
                    known.add(step.next)
                    queue += (
                        [(step.next, moves)] if len(known) < _MAX_POSITIONS_BEFORE_A_DRAW else []
                    )
        return [*dict.fromkeys([*scripted, *[*deals.values()][:_MAX_DEALS]])]

    def _deal_in(self, moves: Sequence[str]) -> Deal | None:
        step = self._rules.write(Position(), None)
        for at in range(len(moves) + 1):
            if step.draw:
                return Deal(step.draw, tuple(moves[:at]))
            if not (step.next and moves[at:] and self._rules.allows(step.next, moves[at])):
                break
            step = self._rules.write(step.next, moves[at])
        return None

    def _wander(self) -> None:
        starts = [(s, deal.opening) for deal in self.deals for s in deal.domain.targets(0)]
        for number in range(_MOST_WALKS):
            is_whole = self.can_end and self.owners.keys() >= self._rules.messages.keys()
            if number >= _LEAST_WALKS and is_whole:
                return
            secret, opening = self._random.choice(starts) if starts and number % 8 else (None, ())
            # The first walks are short, since most models need no more.
            self._walk(secret, opening, _LONGEST_WALK if number >= _LEAST_WALKS else 12)

    def _walk(self, secret: str | None, script: Sequence[str], length: int) -> None:
        position = self._visit(Position(secret), None)
        for move in script:
            is_allowed = position and self._rules.allows(position, move)
            position = self._visit(position, move) if position and is_allowed else None
        for _ in range(length):
            if position is None:
                return
            moves = list(self._rules.moves(position))
            known = self.always_allowed
            self.always_allowed = {*moves} if known is None else known.intersection(moves)
            tried = self._random.sample(moves, min(len(moves), _MOVES_TRIED))
            position = next(filter(None, [self._visit(position, move) for move in tried]), None)

    def _visit(self, position: Position, move: str | None) -> Position | None:
        try:
            screen = self._rules.run(position, move, pick=self._random.choice)
        except UnknownSecret:
            return None
        self._note(screen)
        names = {line.name for line in screen._lines}
        for name in names:
            self.due_with[name] |= names
        if move is not None:
            self.replies |= names
        if screen._next is None:
            self.endings |= names
        return screen._next

    def _note(self, screen: Screen) -> None:
        self.can_end |= screen._next is None
        self.conditional.update(name for name, _, _ in screen._conditions)
        named = [*screen._items(), *(item for _, item in screen._blames)]
        self.shown.update(item for _, item in screen._seen)
        for line in screen._lines:
            self.shown.update(item for _, item in line.seen)
            self.owners.setdefault(line.name, line.items[0])
            self.prompts |= {line.name} if line.is_prompt else set()
            for blank, value in line.due.items():
                if type(value) is OneOf:
                    self.free.add(line.name)
                    self.streams |= {value: None} if value.item else {}
                    named += [value.item] if value.item else []
                    self.shown.add(value.item)
                self._samples[line.name, blank].update(
                    value.values if type(value) is OneOf else [value]
                )
        self.items |= dict.fromkeys(filter(None, named))


def _are_words(samples: Iterable[Any]) -> bool:
    return all(isinstance(one, str) for one in samples)
