"""Plays a model against itself, to learn what only its code says: its draws, items and values.

A breadth-first search from the start finds where secrets are drawn. Then the spec's own games and
some random ones are played, until each message has come up and some game has ended.
"""

import functools
import pickle
import random
from collections import defaultdict, deque
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from msgspec import Struct

from grader.checks.model.blank_values import samples_of
from grader.checks.model.list_blanks import blank_for
from grader.checks.model.message import Blank, Message
from grader.checks.model.rare_values import phrases_beside, texts_by_definition
from grader.checks.model.records import Moves, Position
from grader.checks.model.rules import ModelRules
from grader.checks.model.stored import load_or_make
from grader.checks.model.turn_recorder import TurnRecorder, UnknownSecret
from grader.randomness.domains import Domain, domain_of
from grader.randomness.kinds import Draw, OneOf
from grader.text import listing

_MAX_DEALS = 6
_MAX_POSITIONS_BEFORE_A_DRAW = 200
_LEAST_WALKS, _MOST_WALKS = 16, 300
_SHORT_WALK, _LONG_WALK = 12, 200
_MOVES_TRIED = 3

Scripts = Sequence[tuple[str | None, Sequence[str]]]
"""The spec's own games: each a secret, and moves."""


class Deal(Struct, frozen=True, dict=True):
    """The draw of a secret, and the moves after which it is made."""

    draw: Draw
    opening: Moves

    @functools.cached_property
    def domain(self) -> Domain:
        return domain_of(self.draw)

    def is_opening_of(self, moves: Moves) -> bool:
        return moves[: len(self.opening)] == self.opening


class ModelAnalysis:
    def __init__(self, rules: ModelRules, scripts: Scripts) -> None:
        self._rules, self._random = rules, random.Random(0)
        self._samples: dict[tuple[str, str], set[Any]] = defaultdict(set)
        self._chosen_blanks = set[tuple[str, str]]()
        self.items: dict[str, None] = {}
        """Every item that the model names, in order."""
        self.observable_items = set[str]()
        """Those that a message, a rule or a draw can show to be right."""
        self.owners: dict[str, str] = {}
        """Each message that was reached, and its first item."""
        self.prompts = set[str]()
        self.conditional = set[str]()
        """The messages of `says`."""
        self.with_choices = set[str]()
        """The messages with a value that the program chooses."""
        self.replies = set[str]()
        """The messages that follow a move."""
        self.endings = set[str]()
        """The messages of a game's last turn."""
        self.due_with: dict[str, set[str]] = defaultdict(set)
        """For each message, those that can be due in the same turn."""
        self.streams: dict[OneOf, None] = {}
        """The draws that are made again and again, such as a die."""
        self.can_end = False
        self.always_allowed: set[str] | None = None
        """The moves that were listed in every position. None if no position was reached."""

        self.deals = self._find_deals([moves for secret, moves in scripts if secret])
        self.items |= dict.fromkeys(deal.draw.item for deal in self.deals if deal.draw.item)
        self.observable_items.update(self.items)
        for secret, moves in scripts:
            if secret is None or self.allows_secret(secret):
                self._walk(secret, moves, 0)
        self._walk_at_random()
        self._add_phrases_from_source()

    def __getstate__(self) -> dict[str, object]:
        """Returns what was learnt, without what served only to learn it."""
        return {key: value for key, value in vars(self).items() if key not in ("_rules", "_random")}

    def blanks(self, messages: Mapping[str, Message]) -> dict[tuple[str, str], Blank]:
        """Returns what each blank holds, by message and name."""
        lists = [deal.draw for deal in self.deals if isinstance(deal.draw, OneOf)]
        secrets = {value for draw in lists for value in draw.values}
        blanks = {}
        for name, message in messages.items():
            for blank in message.formats:
                # One that no game reached is taken to hold a number.
                samples = self._samples[name, blank] or {0}
                # One that has held only secret words can hold any of them.
                if samples <= secrets and all(isinstance(one, str) for one in samples):
                    samples = samples | secrets
                blanks[name, blank] = blank_for(samples, message.formats[blank])
        return blanks

    def allows_secret(self, secret: str) -> bool:
        return any(deal.domain.allows(secret) for deal in self.deals)

    def no_such_secret(self, secret: str) -> str:
        """Returns the error message for a secret that the rules do not allow."""
        kinds = [*dict.fromkeys(deal.domain.describe() for deal in self.deals)]
        due = f"the secret is {listing(kinds, 'or')}" if kinds else "the game has no secret"
        return f"no correct program draws {secret}: {due}"

    def _find_deals(self, scripts: Iterable[Sequence[str]]) -> list[Deal]:
        """Returns the deals of the scripts, and the quickest way to each other draw."""
        scripted = [*dict.fromkeys(filter(None, map(self._deal_in, scripts)))]
        deals = {deal.draw: deal for deal in scripted}
        start, known = Position(), set[Position]()
        queue = deque[tuple[Position, Moves]]([(start, ())])
        while queue:
            position, before = queue.popleft()
            options = [None] if position is start else self._rules.moves(position)
            for move in options:
                step = self._rules.write(position, move)
                moves = before if move is None else (*before, move)
                if step.draw:
                    deals.setdefault(step.draw, Deal(step.draw, moves))
                elif step.next and not step.has_choice and step.next not in known:
                    known.add(step.next)
                    if len(known) < _MAX_POSITIONS_BEFORE_A_DRAW:
                        queue.append((step.next, moves))
        return [*dict.fromkeys([*scripted, *list(deals.values())[:_MAX_DEALS]])]

    def _deal_in(self, moves: Sequence[str]) -> Deal | None:
        step = self._rules.write(Position(), None)
        for at in range(len(moves) + 1):
            if step.draw:
                return Deal(step.draw, tuple(moves[:at]))
            if not (step.next and at < len(moves) and self._rules.allows(step.next, moves[at])):
                break
            step = self._rules.write(step.next, moves[at])
        return None

    def _walk_at_random(self) -> None:
        starts = [(one, deal.opening) for deal in self.deals for one in deal.domain.targets(0)]
        for number in range(_MOST_WALKS):
            has_seen_all = self.can_end and self.owners.keys() >= self._rules.messages.keys()
            if number >= _LEAST_WALKS and has_seen_all:
                return
            # The first walks are short, since most models need no more.
            length = _SHORT_WALK if number < _LEAST_WALKS else _LONG_WALK
            if starts and number % 8:
                self._walk(*self._random.choice(starts), length)
            else:  # Some explore what comes before any draw.
                self._walk(None, (), length)

    def _add_phrases_from_source(self) -> None:
        """Adds to each worked-out value the rare phrases that the model spells out beside it."""
        if not self.streams:
            return
        definitions = texts_by_definition(self._rules.model)
        for blank, samples in self._samples.items():
            if blank not in self._chosen_blanks:
                samples |= phrases_beside(samples, definitions)

    def _walk(self, secret: str | None, script: Sequence[str], length: int) -> None:
        """Plays the moves of `script`, and then up to `length` more at random."""
        position = self._visit(Position(secret), None)
        for move in script:
            if position is None or not self._rules.allows(position, move):
                return
            position = self._visit(position, move)
        for _ in range(length):
            if position is None:
                return
            moves = list(self._rules.moves(position))
            if self.always_allowed is None:
                self.always_allowed = set(moves)
            else:
                self.always_allowed.intersection_update(moves)
            tried = self._random.sample(moves, min(len(moves), _MOVES_TRIED))
            reached = [self._visit(position, move) for move in tried]
            position = next(filter(None, reached), None)

    def _visit(self, position: Position, move: str | None) -> Position | None:
        """Plays one turn, notes what it shows, and returns where it leads."""
        try:
            turn = self._rules.run(position, move, pick=lambda odds: odds.pick(self._random))
        except UnknownSecret:
            return None
        self._note_items_and_values(turn)
        names = {line.name for line in turn.lines}
        for name in names:
            self.due_with[name] |= names
        if move is not None:
            self.replies |= names
        if turn.next is None:
            self.endings |= names
            self.can_end = True
        self.conditional.update(branch.name for branch in turn.branches)
        self.prompts.update(line.name for line in turn.lines if line.is_prompt)
        return turn.next

    def _note_items_and_values(self, turn: TurnRecorder) -> None:
        named = [*turn.named_items(), *(item for _, item in turn.blames)]
        self.observable_items.update(item for _, item in turn.seen)
        for line in turn.lines:
            self.observable_items.update(item for _, item in line.seen)
            self.owners.setdefault(line.name, line.items[0])
            for blank, value in line.due.items():
                self._samples[line.name, blank].update(samples_of(value))
            for choice in line.choices:
                self.with_choices.add(line.name)
                self._chosen_blanks.add((line.name, choice.blank))
                if choice.odds.item:
                    self.streams[choice.odds] = None
                    self.observable_items.add(choice.odds.item)
                    named.append(choice.odds.item)
        self.items |= dict.fromkeys(filter(None, named))


def analyse(rules: ModelRules, scripts: Scripts, identity: object) -> ModelAnalysis:
    """Returns the analysis, from the disk if it is there. `identity` names the rules and scripts."""

    def make() -> bytes:
        analysis = ModelAnalysis(rules, scripts)
        try:
            stored = pickle.dumps(analysis)
            pickle.loads(stored)
        except Exception:  # A blank may hold any object, such as one of a function's own class.
            return b""
        return stored

    if stored := load_or_make("analysis", rules.model, identity, make, bytes):
        analysis: ModelAnalysis = pickle.loads(stored)
        return analysis
    return ModelAnalysis(rules, scripts)
