"""Looks for one or two edits with which a check's games all pass, and no other game gets worse.

Its budget is counted in games played, so it finds the same on every machine.
"""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from grader.explain.edits.ranking import Candidate
from grader.explain.probed import ProbedProgram, Subject, Test, Wrong
from grader.explain.tracing import Traced
from grader.languages.source import Edit
from grader.run.transcript import Ending, Transcript

Edits = tuple[int, ...]

_BATCH = 40
_FIRST_EDITS = 5
_MORE_STEPS = 20
_TOKEN = re.compile(r"-?\d+(?:\.\d+)?|\w+|\W")
_NO_ANSWER = {"": Wrong(0)}


class Search:
    def __init__(
        self,
        subject: Subject,
        program: ProbedProgram,
        candidates: Sequence[Candidate],
        traces: Mapping[Test, Traced],
    ) -> None:
        self._program, self._traces, self._tests = program, traces, list(traces)
        self._candidates = {number: candidates[number - 1] for number in program.edits}
        self._trials, limit = subject.syntax.max_trials, subject.syntax.max_steps
        usual = (
            one.trace.steps for one in traces.values() if one.trace and one.trace.steps < limit // 2
        )
        self._steps = min(max(_MORE_STEPS * max(usual, default=0), limit // 50), limit)
        self._reviews: dict[tuple[Test, object], Mapping[str, Wrong]] = {}

    def repairs(self, check: str) -> Iterator[Sequence[Edit]]:
        failing = [test for test in self._tests if check in test.wrong]
        # A game that passes here with no edit would speak for any edit.
        unedited = self._play_each((), failing)
        failing = [
            t for t, one in zip(failing, unedited, strict=True) if not self._passes(t, one, check)
        ]
        if not failing:
            return
        lead, helpful = failing[0], list[tuple[int, int, int, Test]]()
        before = self._distance(lead, self._play([()], lead)[0], check)
        singles = [(number,) for number, one in self._candidates.items() if self._runs(lead, one)]
        for edits, played in self._tried(singles, lead):
            if self._trials < -_BATCH:
                return
            if not self._passes(lead, played, check):
                if (distance := self._distance(lead, played, check)) < before:
                    helpful.append((0, distance, edits[0], lead))
            elif not (left := self._left_wrong(edits, lead, check, counts=True)):
                yield self._edits(edits)
            elif all(check in test.wrong for test in left):
                helpful.append((len(left) - len(failing), 0, edits[0], left[0]))
        for *_, first, test in self._varied(sorted(helpful, key=lambda one: one[:3])):
            pairs = [(first, other) for other in self._candidates if self._fit(first, other)]
            for edits, played in self._tried(pairs, test):
                if self._passes(test, played, check) and not self._left_wrong(edits, test, check):
                    yield self._edits(edits)

    def _varied(
        self, helpful: Sequence[tuple[int, int, int, Test]]
    ) -> list[tuple[int, int, int, Test]]:
        """Edits of one statement that help alike are mostly one edit."""
        distinct = {(*one[:2], self._candidates[one[2]].site): one for one in reversed(helpful)}
        return sorted(distinct.values(), key=lambda one: one[:3])[:_FIRST_EDITS]

    def _edits(self, edits: Edits) -> list[Edit]:
        return [self._candidates[number].edit for number in edits]

    def _runs(self, test: Test, candidate: Candidate) -> bool:
        trace = self._traces[test].trace
        return trace is not None and trace.sites[candidate.needs].times > 0

    def _fit(self, first: int, second: int) -> bool:
        one, other = self._edits((first, second))
        pairs = ((a, b) for a in one.changes for b in other.changes)
        return one.source is not other.source or all(
            a.end < b.start or b.end < a.start for a, b in pairs
        )

    def _tried(self, edits: Sequence[Edits], test: Test) -> Iterator[tuple[Edits, Transcript]]:
        for start in range(0, len(edits), _BATCH):
            if self._trials <= 0:
                return
            batch = edits[start : start + _BATCH]
            yield from zip(batch, self._play(batch, test), strict=True)

    def _play(self, edits: Sequence[Edits], test: Test) -> list[Transcript]:
        self._trials -= len(edits)
        return self._program.play([(test.played.game, one) for one in edits], self._steps)

    def _left_wrong(
        self, edits: Edits, passed: Test, check: str, counts: bool = False
    ) -> list[Test]:
        """It stops at the first; or if it `counts`, at the first that was right before."""
        left, others = [], [one for one in self._tests if one is not passed]
        for batch in others[:1], others[1:]:
            for test, played in zip(batch, self._play_each(edits, batch), strict=True):
                if not self._passes(test, played, check):
                    left.append(test)
                    if not (counts and check in test.wrong):
                        # A game that has undone one edit is likely to undo the next.
                        self._tests.sort(key=lambda one: one is not test)
                        return left
        return left

    def _play_each(self, edits: Edits, tests: Sequence[Test]) -> list[Transcript]:
        self._trials -= len(tests)
        return self._program.play([(test.played.game, edits) for test in tests], self._steps)

    def _review(self, test: Test, played: Transcript) -> Mapping[str, Wrong]:
        if played.ending is Ending.CUT_SHORT or played.ending.is_runaway:
            return test.wrong if test.played.ending.is_runaway else _NO_ANSWER
        key = test, (played.outputs, played.ending, played.code, played.files)
        if key not in self._reviews:
            self._reviews[key] = test.review(played)
        return self._reviews[key]

    def _passes(self, test: Test, played: Transcript, check: str) -> bool:
        return self._review(test, played).keys() <= test.wrong.keys() - {check}

    def _distance(self, test: Test, played: Transcript, check: str) -> int:
        """How far a game is from right: by how soon it goes wrong, and then by how many words."""
        wrong = self._review(test, played).get(check)
        if wrong is None or played.ending is Ending.CUT_SHORT or played.ending.is_abnormal:
            return 1 << 40
        printed = b"".join(played.outputs[wrong.turn : wrong.turn + 1]).decode(errors="replace")
        words = Counter(_TOKEN.findall(wrong.expected or ""))
        words.subtract(_TOKEN.findall(printed) if wrong.expected else ())
        has_raised = bool(played.game.call) and "raises" in printed
        return (-wrong.turn << 20) + sum(map(abs, words.values())) + has_raised
