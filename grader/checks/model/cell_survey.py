"""Finds, for each cell of a hidden layout, the shortest game that shows whether it is covered.

For a `SomeOf`, the marks are found from some sample layouts, so the number of layouts does not
matter. The values of a `OneOf` mean nothing to the engine, so each is tried once with each probe.
`cell_probes.py` explains probes, marks and witnesses.
"""

import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

from msgspec import Struct

from grader.checks.model.analysis import Deal
from grader.checks.model.cell_clues import ENDS, SAID, UNSAID, Clue, Clues, DueClues
from grader.checks.model.records import Moves, Position
from grader.checks.model.rules import ModelRules
from grader.randomness.domains import LayoutDomain
from grader.randomness.kinds import MAX_VALUES, SomeOf

MAX_CELLS = 144
MAX_COVERED = 40
MAX_TRIES = 600_000
"""Of a `OneOf`'s values times its cells."""
_MAX_PROBES, _LONGEST_PROBE = 1000, 3
_TIMES_EACH_CELL, _LISTED_SAMPLES = 12, 64

_Replies = dict[Moves, list[Clues]]
"""For each probe, its clues with each sample layout."""


class CellSurvey(Struct, frozen=True):
    probes: tuple[Moves, ...] = ()
    marks: tuple[tuple[Clue, ...], ...] = ()
    """Each holds one mark for each cell, and would be enough by itself."""
    witnesses: tuple[tuple[str, str], ...] = ()
    """The blanks whose values depend on the layout, in the probes of cells that are not covered."""
    messages: tuple[str, ...] = ()
    """Those that some probe can bring."""
    masks: tuple[str, ...] = ()
    """For a `OneOf`, the cells of each value; in hexadecimal, since a stored integer has 64 bits."""


def sample_secrets(deal: Deal) -> list[str]:
    """Returns some allowed secrets, in which each cell is covered several times."""
    source, draw = random.Random(0), deal.draw
    if not isinstance(draw, SomeOf):
        every = deal.domain.alphabet
        return source.sample(every, min(len(every), _LISTED_SAMPLES))
    cells = len(draw.values)
    if cells > MAX_CELLS or not 0 < draw.count <= min(MAX_COVERED, cells - 1):
        raise ValueError(
            f"a hidden SomeOf takes 1 to {MAX_COVERED} of up to {MAX_CELLS} values, and leaves "
            f"some; this one takes {draw.count} of {cells:,}"
        )
    if max(draw.weights) > 1:
        raise ValueError("a hidden SomeOf has each of its values once")
    rounds = max(_TIMES_EACH_CELL, _LISTED_SAMPLES * draw.count // cells)
    return [one for _ in range(rounds) for one in LayoutDomain(draw).covering(source)]


class CellSurveyor:
    def __init__(
        self, rules: ModelRules, deal: Deal, due: DueClues, samples: Sequence[str]
    ) -> None:
        self._rules, self._deal, self._due = rules, deal, due
        self._playable = [secret for secret in samples if due.start(secret)]
        """The samples whose game goes on after the opening. A lucky first move may win at once."""

    def survey(self) -> CellSurvey:
        """Returns what the shortest probes that will do show. It is empty if none will."""
        for probes in self._probes_by_length():
            replies = {
                moves: [self._due.after(secret, moves) for secret in self._playable]
                for moves in probes
            }
            if isinstance(self._deal.domain, LayoutDomain):
                survey = self._survey_any(replies, self._deal.domain)
            else:
                survey = self._survey_listed(replies)
            if survey:
                return survey
        return CellSurvey()

    def _probes_by_length(self) -> Iterator[list[Moves]]:
        """Yields the games of one move, and then longer ones, as for a row and then a column."""
        rules = self._rules
        starts = [*filter(None, map(self._due.start, self._playable[:_TIMES_EACH_CELL]))]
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

    def _survey_any(self, replies: _Replies, domain: LayoutDomain) -> CellSurvey | None:
        """Returns the survey, if for each cell some clue comes with just the samples that cover it."""
        masks = [domain.mask_of(secret) for secret in self._playable]
        cells = {
            tuple(at for at, mask in enumerate(masks) if mask >> cell & 1): cell
            for cell in range(len(domain.alphabet))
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
        if len(found) < len(domain.alphabet):
            return None
        probes = [found[cell][0] for cell in sorted(found)]
        by_blank = [{clue[:2]: clue for clue in found[cell][1]} for cell in sorted(found)]
        shared = [blank for blank in by_blank[0] if all(blank in one for one in by_blank)]
        marks = [tuple(one[blank] for one in by_blank) for blank in shared]
        return _summed_up({moves: replies[moves] for moves in probes}, marks) if marks else None

    def _survey_listed(self, replies: _Replies) -> CellSurvey | None:
        """Returns the survey, if the probes that bring some one clue tell most samples apart."""
        covered = defaultdict[Clue, list[set[Moves]]](lambda: [set() for _ in self._playable])
        for moves, by_sample in replies.items():
            for at, clues in enumerate(by_sample):
                for clue in clues:
                    covered[clue][at].add(moves)

        def demerit(clue: Clue) -> tuple[object, ...]:
            """Puts first a clue that marks equally many cells, and few, and parts most samples."""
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
        best, secrets = min(telling, key=demerit), self._deal.domain.alphabet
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
            sum(
                1 << cell
                for cell, moves in enumerate(probes)
                if best in self._due.after(one, moves)
            )
            for one in secrets
        ]
        marks = [(clue,) * len(probes) for clue in telling if covered[clue] == covered[best]]
        return _summed_up({moves: replies[moves] for moves in probes}, marks, masks)


def _summed_up(
    replies: _Replies, marks: Sequence[tuple[Clue, ...]], masks: Iterable[int] = ()
) -> CellSurvey:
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
    return CellSurvey(
        tuple(replies),
        tuple(marks),
        tuple(sorted(witnesses)),
        tuple(sorted(messages)),
        tuple(map(hex, masks)),
    )


def _in_natural_order(moves: Moves) -> list[str]:
    """Returns a key by which "B2" comes before "B10"."""
    return [re.sub(r"\d+", lambda number: number[0].zfill(9), move) for move in moves]
