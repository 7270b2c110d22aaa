"""Looks for one or two edits with which a check's games all pass, and no other game gets worse.

Each single edit is tried on one failing game, and on the other games only if that passes. The
few edits that help without being enough are then each paired with every other edit. The budget
is counted in games played, so the search finds the same on every machine.
"""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from grader.explain.edits.ranking import Candidate
from grader.explain.probed import ProbedProgram, Subject, Test, WrongTurn
from grader.explain.search_record import Effect, SearchRecord
from grader.explain.tracing import Traced
from grader.languages.source import Edit
from grader.run.transcript import Ending, Transcript

Edits = tuple[int, ...]

_BATCH = 40
_FIRST_EDITS = 5
_MORE_STEPS = 20
_TOKEN = re.compile(r"-?\d+(?:\.\d+)?|\w+|\W")
_NO_ANSWER = {"": WrongTurn(0)}
_DISTANCE_PER_TURN = 1 << 20
_FARTHEST = 1 << 40


class _PartialRepair(NamedTuple):
    """An edit that helps but is not enough. Lower numbers are better."""

    change_in_failures: int
    distance: int
    edit: int
    test: Test
    """One that still fails with it."""

    def rank(self) -> tuple[int, int, int]:
        return self.change_in_failures, self.distance, self.edit


class Search:
    def __init__(
        self,
        subject: Subject,
        program: ProbedProgram,
        candidates: Sequence[Candidate],
        traces: Mapping[Test, Traced],
        record: SearchRecord,
    ) -> None:
        self._record = record
        self._program, self._traces, self._tests = program, traces, list(traces)
        self._candidates = {number: candidates[number - 1] for number in program.edits}
        self._games_left, limit = subject.syntax.max_edited_games, subject.syntax.max_steps
        usual = (
            one.trace.steps for one in traces.values() if one.trace and one.trace.steps < limit // 2
        )
        self._steps = min(max(_MORE_STEPS * max(usual, default=0), limit // 50), limit)
        self._reviews: dict[tuple[Test, object], Mapping[str, WrongTurn]] = {}

    def repairs(self, check: str) -> Iterator[Sequence[Edit]]:
        failing = [test for test in self._tests if check in test.wrong]
        # A game that passes here with no edit would speak for any edit.
        unedited = self._play_each((), failing)
        failing = [
            t for t, one in zip(failing, unedited, strict=True) if not self._passes(t, one, check)
        ]
        if not failing:
            return
        lead = failing[0]
        helpful: list[_PartialRepair] = []
        before = self._distance(lead, self._play([()], lead)[0], check)
        singles = [(number,) for number, one in self._candidates.items() if self._runs(lead, one)]
        for edits, played in self._tried(singles, lead):
            if self._games_left < -_BATCH:
                return
            if not self._passes(lead, played, check):
                if (distance := self._distance(lead, played, check)) < before:
                    helpful.append(_PartialRepair(0, distance, edits[0], lead))
                    self._note(edits[0], nearer=[lead])
                continue
            left = self._left_wrong(edits, lead, check, finds_all=True)
            breaks = not all(check in test.wrong for test in left)
            mended = [lead] if breaks else [test for test in failing if test not in left]
            self._note(edits[0], mended, breaks=breaks)
            if not left:
                yield self._edits(edits)
            elif not breaks:
                helpful.append(_PartialRepair(len(left) - len(failing), 0, edits[0], left[0]))
        for *_, first, test in self._varied(helpful):
            pairs = [(first, other) for other in self._candidates if self._are_apart(first, other)]
            for edits, played in self._tried(pairs, test):
                if self._passes(test, played, check) and not self._left_wrong(edits, test, check):
                    yield self._edits(edits)

    def _note(
        self,
        number: int,
        mended: Sequence[Test] = (),
        nearer: Sequence[Test] = (),
        breaks: bool = False,
    ) -> None:
        edit, site, _ = self._candidates[number]
        games = [frozenset(test.played.game for test in some) for some in (mended, nearer)]
        self._record.effects[site].append(
            Effect(edit.kind, edit.weight, games[0], games[1], breaks)
        )

    def _varied(self, helpful: Sequence[_PartialRepair]) -> list[_PartialRepair]:
        """Returns the most helpful edits, keeping just one of those that change a statement alike."""
        distinct: dict[tuple[int, int, int], _PartialRepair] = {}
        for one in sorted(helpful, key=_PartialRepair.rank):
            site = self._candidates[one.edit].site
            distinct.setdefault((one.change_in_failures, one.distance, site), one)
        return list(distinct.values())[:_FIRST_EDITS]

    def _edits(self, edits: Edits) -> list[Edit]:
        return [self._candidates[number].edit for number in edits]

    def _runs(self, test: Test, candidate: Candidate) -> bool:
        trace = self._traces[test].trace
        return trace is not None and trace.sites[candidate.needs].times > 0

    def _are_apart(self, first: int, second: int) -> bool:
        one, other = self._edits((first, second))
        pairs = ((a, b) for a in one.changes for b in other.changes)
        return one.source is not other.source or all(
            a.end < b.start or b.end < a.start for a, b in pairs
        )

    def _tried(self, edits: Sequence[Edits], test: Test) -> Iterator[tuple[Edits, Transcript]]:
        for start in range(0, len(edits), _BATCH):
            if self._games_left <= 0:
                return
            batch = edits[start : start + _BATCH]
            yield from zip(batch, self._play(batch, test), strict=True)

    def _play(self, edits: Sequence[Edits], test: Test) -> list[Transcript]:
        self._games_left -= len(edits)
        return self._program.play([(test.played.game, one) for one in edits], self._steps)

    def _left_wrong(
        self, edits: Edits, passed: Test, check: str, finds_all: bool = False
    ) -> list[Test]:
        """Returns tests that still fail with these edits.

        It stops at the first; or with `finds_all`, at the first that was right before.
        """
        left, others = [], [one for one in self._tests if one is not passed]
        for batch in others[:1], others[1:]:
            for test, played in zip(batch, self._play_each(edits, batch), strict=True):
                if not self._passes(test, played, check):
                    left.append(test)
                    if not (finds_all and check in test.wrong):
                        # A game that has undone one edit is likely to undo the next.
                        self._tests.sort(key=lambda one: one is not test)
                        return left
        return left

    def _play_each(self, edits: Edits, tests: Sequence[Test]) -> list[Transcript]:
        self._games_left -= len(tests)
        return self._program.play([(test.played.game, edits) for test in tests], self._steps)

    def _review(self, test: Test, played: Transcript) -> Mapping[str, WrongTurn]:
        if played.ending is Ending.CUT_SHORT or played.ending.is_runaway:
            return test.wrong if test.played.ending.is_runaway else _NO_ANSWER
        key = test, (played.outputs, played.ending, played.code, played.files)
        if key not in self._reviews:
            self._reviews[key] = test.review(played)
        return self._reviews[key]

    def _passes(self, test: Test, played: Transcript, check: str) -> bool:
        return self._review(test, played).keys() <= test.wrong.keys() - {check}

    def _distance(self, test: Test, played: Transcript, check: str) -> int:
        """Measures how far a game is from right: by how soon it goes wrong, then by how many words."""
        wrong = self._review(test, played).get(check)
        if wrong is None or played.ending is Ending.CUT_SHORT or played.ending.is_abnormal:
            return _FARTHEST
        printed = b"".join(played.outputs[wrong.turn : wrong.turn + 1]).decode(errors="replace")
        words = Counter(_TOKEN.findall(wrong.expected or ""))
        words.subtract(_TOKEN.findall(printed) if wrong.expected else ())
        distance = sum(map(abs, words.values())) - wrong.turn * _DISTANCE_PER_TURN
        if played.game.call and "raises" in printed:
            distance += 1
        return distance
