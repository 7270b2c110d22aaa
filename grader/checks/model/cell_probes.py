"""Finds, for each cell of a hidden layout, the shortest game that shows whether it is covered.

That game is the cell's *probe*, such as opening it as the first move. Its *mark* is what the reply
holds just when the cell is covered, such as "Boom!". The other values in the replies, such as counts
of neighbours, are a second witness to the layout.

For a `SomeOf`, the marks are found from some sample layouts, so the number of layouts does not
matter. The values of a `OneOf` mean nothing to the engine, so each is tried once with each probe.
"""

import functools
import inspect
import itertools
import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

from msgspec import Struct

from grader.checks.model.analysis import Deal
from grader.checks.model.loaded_model import LoadedModel
from grader.checks.model.message import squeezed
from grader.checks.model.records import Moves, Position
from grader.checks.model.rules import keep
from grader.checks.model.stored import load_or_make
from grader.errors import SpecError
from grader.randomness.domains import LayoutDomain
from grader.randomness.kinds import MAX_VALUES, OneOf, SomeOf
from grader.randomness.layout_dealer import Layout
from grader.randomness.layout_fairness import LayoutOdds, odds_of_any, odds_of_listed
from grader.run.transcript import Chance, Game

ENDS = ""
"""The name of the clue that the program ended."""
SAID, UNSAID = "said", "unsaid"
MAX_CELLS = 144
MAX_COVERED = 40
MAX_TRIES = 600_000
"""Of a `OneOf`'s values times its cells."""
_MAX_PROBES, _LONGEST_PROBE = 1000, 3
_TIMES_EACH_CELL, _LISTED_SAMPLES = 12, 64

Clue = tuple[str, str, str]
"""A message, a blank, and its value. With the blank "", the message is `SAID` or `UNSAID`."""
Clues = frozenset[Clue]
_Replies = dict[Moves, list[Clues]]
"""For each probe, its clues with each sample layout."""


class _Survey(Struct, frozen=True):
    probes: tuple[Moves, ...] = ()
    marks: tuple[tuple[Clue, ...], ...] = ()
    """Each holds one mark for each cell, and would be enough by itself."""
    witnesses: tuple[tuple[str, str], ...] = ()
    """The blanks whose values depend on the layout, in the probes of cells that are not covered."""
    messages: tuple[str, ...] = ()
    """Those that some probe can bring."""
    masks: tuple[str, ...] = ()
    """For a `OneOf`, the cells of each value; in hexadecimal, since a stored integer has 64 bits."""


class CellProbes:
    """The probes for one deal. A whole class shares them. A cell is a number from 0."""

    def __init__(self, loaded: LoadedModel, deal: Deal) -> None:
        """Raises ValueError for a draw that is too large. `moves` is empty if no marks are found."""
        self._rules, self.deal = loaded.rules, deal
        self._starts: dict[str, Position | None] = {}
        self.spoken = [
            name for name in loaded.analysis.owners if name not in loaded.analysis.prompts
        ]
        self._any = deal.domain if isinstance(deal.domain, LayoutDomain) else None
        self.samples = self._sample_secrets()
        """Some allowed secrets, in which each cell is covered several times."""
        conditions = loaded.identity, deal.opening
        survey = load_or_make("cells", loaded.model, conditions, self._survey, _Survey)
        self.moves, self.marks, self.witnesses = survey.probes, survey.marks, survey.witnesses
        self.messages = frozenset(survey.messages)
        self.names = ['"' + ", ".join(moves) + '"' for moves in self.moves]
        """Each cell as a student knows it: by what is typed for it."""
        self._masks = {
            secret: int(mask, 16)
            for secret, mask in zip(deal.domain.secrets(), survey.masks, strict=False)
        }
        self._listed = defaultdict[int, list[str]](list)
        for secret, mask in self._masks.items():
            self._listed[mask].append(secret)
        self._parts: dict[tuple[Clues, ...], Mapping[Clues, list[str]]] = {}

    def game(self, cell: int, chance: Chance, first: Moves = ()) -> Game:
        return Game((*self.deal.opening, *first, *self.moves[cell]), chance)

    @functools.cached_property
    def sizes(self) -> range:
        """The numbers of cells that a layout may cover."""
        sizes = [self._any.count] if self._any else [mask.bit_count() for mask in self._listed]
        return range(min(sizes), max(sizes) + 1)

    @functools.cached_property
    def odds(self) -> LayoutOdds:
        if self._any:
            return odds_of_any(len(self.moves), self._any.count)
        return odds_of_listed(len(self.moves), list(self._masks.values()))

    def look_alikes(self) -> list[list[str]]:
        """Returns the groups of listed secrets that cover the same cells."""
        return [secrets for secrets in self._listed.values() if len(secrets) > 1]

    def layout(self, mask: int) -> Layout:
        """Returns the layout that covers these cells, allowed or not."""
        if self._any:
            return Layout(mask, self._any.secret_of(mask), mask.bit_count() == self._any.count)
        secrets = self._listed.get(mask, ())
        return Layout(mask, secrets[0] if len(secrets) == 1 else None, bool(secrets))

    def mask(self, secret: str) -> int:
        return self._any.mask_of(secret) if self._any else self._masks[secret]

    def testimony(self, clues: Iterable[Clue]) -> Clues:
        """Returns those of the clues that are a second witness."""
        return frozenset(clue for clue in clues if clue[:2] in self.witnesses)

    def due(self, secret: str, cell: int) -> Clues:
        """Returns the testimony of a right program. It is empty if the cell is covered."""
        if not self.witnesses or self.mask(secret) >> cell & 1:
            return frozenset()
        return self.testimony(self._clues(secret, self.moves[cell]))

    def fits(self, secret: str, given: Sequence[Clues]) -> bool:
        """Says whether a layout accounts for the testimony of each probe."""
        return all(
            _agrees(self.due(secret, cell), given[cell]) for cell in self._order if given[cell]
        )

    def all_that_fit(self, given: Sequence[Clues]) -> list[str]:
        """Returns every allowed layout that `fits`. How each probe parts them is kept for other runs."""
        path: tuple[Clues, ...] = ()
        left: Iterable[str] = self.deal.domain.secrets()
        for cell in self._order:
            if given[cell]:
                if (parts := self._parts.get(path)) is None:
                    parts = defaultdict(list)
                    for secret in left:
                        parts[self.due(secret, cell)].append(secret)
                    keep(self._parts, path, parts)
                left = [one for due in parts if _agrees(due, given[cell]) for one in parts[due]]
            path += (given[cell],)
        return list(left)

    @functools.cached_property
    def _order(self) -> list[int]:
        """The cells, scattered, since neighbours tell much the same."""
        return random.Random(0).sample(range(len(self.moves)), len(self.moves))

    def _sample_secrets(self) -> list[str]:
        source, draw = random.Random(0), self.deal.draw
        if not isinstance(draw, SomeOf):
            every = self.deal.domain.alphabet
            return source.sample(every, min(len(every), _LISTED_SAMPLES))
        cells = len(draw.values)
        if cells > MAX_CELLS or not 0 < draw.count <= min(MAX_COVERED, cells - 1):
            raise ValueError(
                f"a hidden SomeOf takes 1 to {MAX_COVERED} of up to {MAX_CELLS} values, and leaves "
                f"some; this one takes {draw.count} of {cells:,}"
            )
        if max(draw.weights) > 1:
            raise ValueError("a hidden SomeOf has each of its values once")
        assert self._any
        rounds = max(_TIMES_EACH_CELL, _LISTED_SAMPLES * draw.count // cells)
        return [one for _ in range(rounds) for one in self._any.covering(source)]

    @functools.cached_property
    def _playable(self) -> list[str]:
        """The samples whose game goes on after the opening. A lucky first move may win at once."""
        return [secret for secret in self.samples if self._start(secret)]

    def _survey(self) -> _Survey:
        for probes in self._probes_by_length():
            replies = {
                moves: [self._clues(secret, moves) for secret in self._playable] for moves in probes
            }
            if survey := (self._survey_any if self._any else self._survey_listed)(replies):
                return survey
        return _Survey()

    def _probes_by_length(self) -> Iterator[list[Moves]]:
        """Yields the games of one move, and then longer ones, as for a row and then a column."""
        rules = self._rules
        starts = [*filter(None, map(self._start, self._playable[:_TIMES_EACH_CELL]))]
        reached: list[tuple[Moves, Position]] = [((), start) for start in starts]
        known = set(starts)
        for _ in range(_LONGEST_PROBE):
            turns = [
                ((*before, move), position)
                for before, position in reached
                for move in rules.moves(position)
            ]
            probes = sorted({moves for moves, _ in turns}, key=_in_natural_order)
            if not 0 < len(probes) <= _MAX_PROBES:
                return
            yield probes
            following = {rules.write(position, moves[-1]).next: moves for moves, position in turns}
            reached = [(moves, at) for at, moves in following.items() if at and at not in known]
            known.update(position for _, position in reached)

    def _survey_any(self, replies: _Replies) -> _Survey | None:
        """Returns the survey, if for each cell some clue comes with just the samples that cover it."""
        masks = [self.mask(secret) for secret in self._playable]
        cells = {
            tuple(at for at, mask in enumerate(masks) if mask >> cell & 1): cell
            for cell in range(len(self.deal.domain.alphabet))
        }
        found: dict[int, tuple[Moves, list[Clue]]] = {}
        for moves, by_sample in replies.items():
            samples_with = defaultdict(list)
            for at, clues in enumerate(by_sample):
                for clue in clues:
                    samples_with[clue].append(at)
            for clue, samples in sorted(samples_with.items()):
                if (cell := cells.get(tuple(samples))) is not None:
                    probe, own_marks = found.setdefault(cell, (moves, []))
                    if probe == moves:
                        own_marks.append(clue)
        if len(found) < len(self.deal.domain.alphabet):
            return None
        probes = [found[cell][0] for cell in sorted(found)]
        by_blank = [{clue[:2]: clue for clue in found[cell][1]} for cell in sorted(found)]
        shared = [blank for blank in by_blank[0] if all(blank in one for one in by_blank)]
        marks = [tuple(one[blank] for one in by_blank) for blank in shared]
        return _summed_up({moves: replies[moves] for moves in probes}, marks) if marks else None

    def _survey_listed(self, replies: _Replies) -> _Survey | None:
        """Returns the survey, if the probes that bring some one clue tell most samples apart."""
        covered = defaultdict[Clue, list[set[Moves]]](lambda: [set() for _ in self._playable])
        for moves, by_sample in replies.items():
            for at, clues in enumerate(by_sample):
                for clue in clues:
                    covered[clue][at].add(moves)

        def demerit(clue: Clue) -> tuple[object, ...]:
            sets = covered[clue]
            sizes = [len(one) for one in sets]
            return len(set(sizes)), -len(set(map(frozenset, sets))), sum(sizes), clue

        telling = [
            clue
            for clue, sets in covered.items()
            if min(map(len, sets)) > 1 and len(set(map(frozenset, sets))) * 2 > len(sets)
        ]
        if not telling:
            return None
        best, secrets = min(telling, key=demerit), self.deal.domain.alphabet
        # A short list can be learnt as any other secret, so only a plain layout is taken for one.
        if len(secrets) <= MAX_VALUES and len(set(map(len, covered[best]))) > 1:
            return None
        probes = [moves for moves, by_sample in replies.items() if len(set(by_sample)) > 1]
        if len(probes) > MAX_CELLS or len(probes) * len(secrets) > MAX_TRIES:
            if len(secrets) <= MAX_VALUES:
                return None
            raise ValueError(
                f"a OneOf of layouts has up to {MAX_CELLS} cells, and its values times its cells "
                f"are {MAX_TRIES:,} at most; this one has {len(secrets):,} and {len(probes):,}"
            )
        masks = [
            sum(1 << cell for cell, moves in enumerate(probes) if best in self._clues(one, moves))
            for one in secrets
        ]
        marks = [(clue,) * len(probes) for clue in telling if covered[clue] == covered[best]]
        return _summed_up({moves: replies[moves] for moves in probes}, marks, masks)

    def _start(self, secret: str) -> Position | None:
        """Returns the position after the opening."""
        if secret not in self._starts:
            position: Position | None = Position(secret)
            for move in (None, *self.deal.opening):
                position = position and self._rules.run(position, move).next
            keep(self._starts, secret, position)
        return self._starts[secret]

    def _clues(self, secret: str, moves: Moves) -> Clues:
        """Returns the clues in a right reply to the last move, up to the program's first choice."""
        position, turn = self._start(secret), None
        for move in moves:
            if position is None or not self._rules.allows(position, move):
                return frozenset()
            turn = self._rules.run(position, move)
            position = turn.next
        assert turn
        lines = list(itertools.takewhile(lambda line: not line.choices, turn.lines))
        said = {line.name for line in lines}
        clues = [
            (line.name, blank, squeezed(value))
            for line in lines
            for blank, value in line.due.items()
            if isinstance(value, int | str)
        ]
        if len(lines) < len(turn.lines):
            return frozenset([*clues, *((name, "", SAID) for name in said)])
        if position is None:
            said.add(ENDS)
        return frozenset([*clues, *self.presence(said)])

    def presence(self, said: set[str]) -> list[Clue]:
        """Returns a clue for each message and for the end: whether it is among those said."""
        return [(name, "", SAID if name in said else UNSAID) for name in (ENDS, *self.spoken)]


@functools.lru_cache(maxsize=32)
def cell_probes(loaded: LoadedModel, deal: Deal) -> CellProbes | None:
    """Returns the probes for a deal, or None if it is of no layout. Raises `SpecError`."""
    place, draw = inspect.getfile(type(loaded.model)), deal.draw
    is_even = not isinstance(draw, OneOf) or draw.is_even
    try:
        probes = CellProbes(loaded, deal)
    except ValueError as error:
        raise SpecError(f"{place}: {error}") from None
    alike, listed = probes.look_alikes(), len(deal.domain.alphabet)
    if not isinstance(draw, SomeOf) and listed <= MAX_VALUES:
        return probes if probes.moves and is_even and not alike else None
    if not is_even:
        raise SpecError(f"{place}: hidden layouts are all equally likely, so list each once")
    if not probes.moves:
        raise SpecError(
            f"{place}: a SomeOf, or a OneOf of over {MAX_VALUES:,} values, can be the secret only "
            "if it is a layout. Each cell needs a first move whose reply shows whether the cell "
            'is covered, as "Boom!" or "Hit!" does.'
        )
    if sum(map(len, alike)) * 2 > listed:
        one, other, *_ = alike[0]
        raise SpecError(
            f"{place}: most layouts cover the same cells as another, as {one} and {other} do, "
            "so a program's cannot be learnt. List each layout once."
        )
    return probes


def _summed_up(
    replies: _Replies, marks: Sequence[tuple[Clue, ...]], masks: Iterable[int] = ()
) -> _Survey:
    """Returns the survey for these probes, which are in the order of their cells."""
    # A message may be absent for many reasons, and a program may end for many.
    marks = [one for one in marks if one[0][2] != UNSAID] or marks
    marks = sorted(marks, key=lambda one: (one[0][0] == ENDS, one[0][1], one))
    witnesses, messages = set[tuple[str, str]](), set[str]()
    for mark, by_sample in zip(marks[0], replies.values(), strict=True):
        messages.update(name for clues in by_sample for name, _, value in clues if value == SAID)
        uncovered = {clue for clues in by_sample if mark not in clues for clue in clues}
        values = Counter((name, blank) for name, blank, _ in uncovered if blank)
        witnesses.update(blank for blank, number in values.items() if number > 1)
    return _Survey(
        tuple(replies),
        tuple(marks),
        (*sorted(witnesses),),
        (*sorted(messages),),
        (*map(hex, masks),),
    )


def _agrees(due: Clues, given: Clues) -> bool:
    """Says whether each value that is due was given, if any was given in its blank."""
    return all(clue in given or all(one[:2] != clue[:2] for one in given) for clue in due)


def _in_natural_order(moves: Moves) -> list[str]:
    """Returns a key by which "B2" comes before "B10"."""
    return [re.sub(r"\d+", lambda number: number[0].zfill(9), move) for move in moves]
