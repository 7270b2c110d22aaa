"""Learns the hidden layout of a run, by playing the probe of each cell with the same chance.

The cells whose mark comes are the layout. If the rules allow no such layout, then either the draw or
the marks are wrong, and the other values in the replies are asked:

- If they fit the marked cells, the program drew those.
- If they fit one allowed layout, the program drew that, and its marks are wrong.
- If they fit neither, the layout is unknown; unless they are right wherever they can be checked.

`cell_probes.py` explains probes, marks and witnesses.
"""

import functools
import itertools
import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from grader.checks.model.cell_clues import ENDS, SAID, Clue, Clues
from grader.checks.model.cell_probes import CellProbes
from grader.checks.model.message import squeezed
from grader.checks.model.message_matcher import MessageMatcher
from grader.checks.model.records import Moves
from grader.errors import SpecError
from grader.randomness.kinds import SomeOf
from grader.randomness.layout_dealer import UNSEEN, Layout
from grader.run.program import Program
from grader.run.transcript import Chance, Ending, Transcript

MAX_SEARCHED = 60_000
"""Of so many layouts at most, the one that the second witness tells of is sought among all."""
_MAX_REPAIRS = 2000
_MAX_ALIKE = 16
_MAX_RUNAWAYS = 400
_MAX_STOPPED_KEPT = 8
_STOPS: Clue = ("", "stops", SAID)
_OWN_WORDS = "own words"


class _Reply(NamedTuple):
    """What a program made of one probe."""

    clues: Clues = frozenset()
    testimony: Clues = frozenset()
    is_clear: bool = False
    """Whether the program took the move, so that a missing mark means something."""
    is_too_late: bool = False
    """Whether the program had ended with the opening."""


_Run = tuple[_Reply, ...]
"""The reply for each cell."""


class LayoutInference:
    def __init__(
        self,
        program: Program,
        probes: CellProbes,
        matcher: MessageMatcher,
        sample_runs: Sequence[Chance],
    ) -> None:
        """Plays the sample runs, and learns from them what to trust."""
        self._program, self._probes, self._matcher = program, probes, matcher
        self._runaways, self._runs = Counter[int](), dict[Chance, _Run]()
        self._read = functools.cache(self._read_reply)
        self._layout_in = functools.cache(self._infer)
        self.stopped: list[Transcript] = []
        """Some games that crashed or ran into a limit."""
        samples = [run for run in self.runs(sample_runs) if not run[0].is_too_late]
        self._marks = self._ranked_marks(samples)
        marked = [(run, self._allowed_by_marks(run)) for run in samples]
        checked = [self.fits(one, run) for run, one in marked if one and one.secret]
        self._is_witness_tried, self._is_witness_sound = bool(checked), all(checked)
        self._prefers_witness = False
        # Marks that are shifted give an allowed layout in some runs, but not the one that was drawn.
        if not all(one for _, one in marked) and not all(checked):
            witnessed = sum(bool(self._allowed_by_witness(run)) for run in samples)
            self._prefers_witness = witnessed > sum(bool(one) for _, one in marked)

    def learn(self, chances: Sequence[Chance]) -> list[Layout | None]:
        """Returns the layout of each run, or None."""
        return [self._layout_in(run) for run in self.runs(chances)]

    def runs(self, chances: Sequence[Chance]) -> list[_Run]:
        """Returns the replies to the probes, for each chance."""
        if new := [chance for chance in dict.fromkeys(chances) if chance not in self._runs]:
            by_cell = [self._play(cell, new) for cell in range(len(self._probes.moves))]
            by_run = zip(*by_cell, strict=True)
            self._runs.update(zip(new, by_run, strict=True))
        return [self._runs[chance] for chance in chances]

    def answered(self, chance: Chance) -> list[int]:
        """Returns the cells whose probe had a reply in a run that was played."""
        return [cell for cell, reply in enumerate(self._runs[chance]) if reply.clues] or [0]

    def fits(self, layout: Layout, run: _Run) -> bool:
        """Says whether the second witness bears a layout out."""
        if layout.secret is None:
            return False
        return self._probes.fits(layout.secret, [reply.testimony for reply in run])

    def over_at_once(self) -> list[Chance]:
        """Returns the runs so far in which the program ended with the opening."""
        return [chance for chance, run in self._runs.items() if run[0].is_too_late]

    def has_sound_marks(self, chances: Sequence[Chance]) -> bool:
        """Says whether the marks alone give an allowed layout, in those runs that went on."""
        runs = [run for run in self.runs(chances) if not run[0].is_too_late]
        return all(self._probes.layout(_marked(self._marks[0], run)).is_allowed for run in runs)

    def covering(self, mask: int, chances: Sequence[Chance]) -> list[Chance]:
        """Returns the chances in which all these cells are marked. It plays few probes for each."""
        left = list(chances)
        for cell, mark in enumerate(self._marks[0]):
            if mask >> cell & 1:
                replies = zip(left, self._play(cell, left), strict=True)
                left = [chance for chance, reply in replies if mark in reply.clues]
        return left

    def layout_after(self, first: Moves, chance: Chance) -> Layout:
        """Returns the layout that the marks give, when other moves come before each probe."""
        cells = range(len(self._probes.moves))
        run = tuple(self._play(cell, [chance], first)[0] for cell in cells)
        return self._probes.layout(_marked(self._marks[0], run))

    def _infer(self, run: _Run) -> Layout | None:
        if run[0].is_too_late:
            return UNSEEN
        if self._prefers_witness and (layout := self._allowed_by_witness(run)):
            return layout
        if not self._prefers_witness and (layout := self._allowed_by_marks(run)):
            return layout
        stray = self._probes.layout(_marked(self._marks[0], run))
        if stray.is_allowed:
            return None
        is_clear = all(reply.is_clear for reply in run)
        try:
            fitting = (one for one in self._readings(stray) if self.fits(one, run))
            if is_clear and (layout := next(fitting, None)):
                return layout
        except SpecError:  # The model cannot play with it.
            stray = stray._replace(secret=None)
        if layout := self._allowed_by_witness(run):
            return layout
        # The model could not be asked about a stray that has no secret.
        is_credible = self._is_witness_tried or stray.secret is None
        if is_clear and stray.mask and self._is_witness_sound and is_credible:
            return stray._replace(secret=None)
        return None

    def _readings(self, stray: Layout) -> Iterator[Layout]:
        """Yields a stray, and then with one or two of its cells taken twice, as a list holds them."""
        yield stray
        draw = self._probes.deal.draw
        if isinstance(draw, SomeOf) and stray.secret and stray.mask:
            cells = stray.secret.split()
            if 0 < (missing := draw.count - len(cells)) <= 2:
                for again in itertools.combinations_with_replacement(cells, missing):
                    yield stray._replace(secret=" ".join([*cells, *again]))

    def _allowed_by_marks(self, run: _Run) -> Layout | None:
        layouts = (self._probes.layout(_marked(marks, run)) for marks in self._marks)
        return next((layout for layout in layouts if layout.is_allowed), None)

    def _allowed_by_witness(self, run: _Run) -> Layout | None:
        """Returns the allowed layout that the second witness tells of, if few fit."""
        probes, given = self._probes, [reply.testimony for reply in run]
        if not any(given):
            return None
        fitting = [
            one for one in self._repairs(_marked(self._marks[0], run)) if self.fits(one, run)
        ]
        if not fitting and probes.odds.layouts <= MAX_SEARCHED:
            fitting = [probes.layout(probes.mask(one)) for one in probes.all_that_fit(given)]
        if not 0 < len(fitting) <= _MAX_ALIKE:
            return None
        first, *others = fitting
        return (
            Layout(first.mask, None, True, tuple(one.mask for one in others)) if others else first
        )

    def _repairs(self, mask: int) -> list[Layout]:
        """Returns the layouts that adding cells, or taking some away, gives; if those are few."""
        probes = self._probes
        if not isinstance(probes.deal.draw, SomeOf):
            return []
        surplus = mask.bit_count() - probes.deal.draw.count
        every = (1 << len(probes.moves)) - 1
        changeable = mask if surplus > 0 else every & ~mask
        bits = [1 << cell for cell in range(len(probes.moves)) if changeable >> cell & 1]
        if math.comb(len(bits), abs(surplus)) > _MAX_REPAIRS:
            return []
        return [
            probes.layout(mask ^ sum(one)) for one in itertools.combinations(bits, abs(surplus))
        ]

    def _ranked_marks(self, samples: Sequence[_Run]) -> list[Sequence[Clue]]:
        """Returns the model's marks, those that most often give an allowed layout first.

        If none always does, another message or the program's own words may serve in their place.
        """
        cells = len(self._probes.moves)

        def merit(marks: Sequence[Clue]) -> tuple[int, bool]:
            masks = [_marked(marks, run) for run in samples]
            return sum(self._probes.layout(mask).is_allowed for mask in masks), any(masks)

        ranked: list[Sequence[Clue]] = sorted(self._probes.marks, key=merit, reverse=True)
        best, _ = merit(ranked[0])
        if best == len(samples):
            return ranked
        seen = {clue for run in samples for reply in run for clue in reply.clues}
        others = [(clue,) * cells for clue in sorted(seen) if clue[2] == SAID]
        # Words that come in a few cells of most runs are the mark, even if the draw is wrong too.
        for other in sorted(others, key=merit, reverse=True)[:1]:
            allowed, _ = merit(other)
            if allowed > best and allowed * 2 > len(samples):
                return [other]
        return ranked

    def _play(self, cell: int, chances: Sequence[Chance], first: Moves = ()) -> list[_Reply]:
        """Returns the replies to one cell's probe. Once many games have hung, such a probe is spared."""
        if self._runaways.total() >= _MAX_RUNAWAYS and self._runaways[cell]:
            return [_Reply()] * len(chances)
        planned = [self._probes.game(cell, chance, first) for chance in chances]
        replies = []
        for game in self._program.play_all(planned, False):
            if game.ending.is_abnormal:
                if game.ending.is_runaway:
                    self._runaways[cell] += 1
                if len(self.stopped) < _MAX_STOPPED_KEPT and not first:
                    self.stopped.append(game)
            if len(game.outputs) > len(game.game.moves) and game.ending is not Ending.CUT_SHORT:
                replies.append(self._read(game.outputs[len(game.game.moves)], game.ending))
            else:
                has_ended = game.ending is Ending.EXITED
                is_late = has_ended and len(game.outputs) <= len(self._probes.deal.opening) + 1
                replies.append(_Reply(is_too_late=is_late))
        return replies

    def _read_reply(self, output: bytes, ending: Ending) -> _Reply:
        reply = self._matcher.read(output)
        said = {one.name for one in reply.matches if one.is_alone or not one.is_embedded}
        clues = {
            (match.name, blank, squeezed(value))
            for match in reply.matches
            for blank, value in match.values.items()
        }
        testimony = self._probes.testimony(clues)
        clues.update((re.sub(r"\d+", "#", piece), _OWN_WORDS, SAID) for piece in reply.pieces)
        if ending.is_abnormal:  # What is absent may have been about to come.
            clues.update([_STOPS, *((name, "", SAID) for name in said)])
            return _Reply(frozenset(clues), testimony)
        is_expected = said.intersection(self._probes.due_clues.spoken) <= self._probes.messages
        if ending is Ending.EXITED:
            said.add(ENDS)
        clues.update(self._probes.due_clues.presence(said))
        return _Reply(frozenset(clues), testimony, is_expected and bool(output.strip()))


def _marked(marks: Sequence[Clue], run: _Run) -> int:
    """Returns the mask of the cells whose mark came."""
    return sum(1 << cell for cell, reply in enumerate(run) if marks[cell] in reply.clues)
