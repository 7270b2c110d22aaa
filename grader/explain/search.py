"""Looks for one or two edits that mend every test which fails for a mistake, and break none.

Each single edit is tried on one failing game, and on the other games only if that passes. The
few edits that help without being enough are then each paired with the other edits. The budget
is counted in games played, so the search finds the same on every machine.
The failing game on which a check's edits are tried first is its lead.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from grader.explain.edits.ranking import Candidate
from grader.explain.other_mistakes import OtherMistakes
from grader.explain.probed import ProbedProgram, Subject, Test, WrongTurn
from grader.explain.search_record import Effect, SearchRecord
from grader.explain.tracing import Trace, Traced
from grader.languages.source import Edit
from grader.run.transcript import Ending, Game, Transcript

Edits = tuple[int, ...]

_BATCH = 24
_FIRST_EDITS, _SECOND_EDITS = 3, 300
_MAX_RIVALS = 12
_MORE_STEPS, _FEWEST_STEPS = 20, 600
_STEPS_FOR_A_GAME = 5000
"""A game that uses up its steps counts as one more for each so many."""
_TOKEN = re.compile(r"-?\d+(?:\.\d+)?|\w+|\W")
_NO_ANSWER = {"no answer": WrongTurn(0)}
_DISTANCE_PER_TURN = 1 << 20
_FARTHEST = 1 << 40


class Trial(NamedTuple):
    """What came of playing the tests with some edits."""

    numbers: Edits
    edits: Sequence[Edit]
    mended: Mapping[Test, Transcript]
    """The failing tests that lose less now, and how they go."""
    left: Sequence[Test]
    """Those that still fail, for all that is known by the same mistake."""
    others: Sequence[Test]
    """Those that still fail for another mistake."""
    reached: Sequence[Test]
    """Those of `others` that run an edited statement."""
    kept: int
    """How many right tests run an edited statement, and stay right."""
    changes_right_output: bool
    """A right test prints something else now, though no model leaves it a choice."""
    breaks: bool
    wider: Sequence[Edit] = ()
    """Edits that mend the same slip in further places, and pass too."""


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
        self._program, self._tests, self._record = program, list(traces), record
        self._traces, self._edited_traces = traces, dict[Edits, list[Trace | None]]()
        self._other = OtherMistakes(subject, traces)
        self._has_rules = bool(subject.build.spec.code)
        self._candidates = {number: candidates[number - 1] for number in program.edits}
        self._games_left = subject.syntax.max_edited_games
        self.steps = _steps_allowed(traces, subject.syntax.max_steps)
        self._reviews: dict[tuple[Test, object], Mapping[str, WrongTurn]] = {}
        self._played: dict[tuple[Test, Edits], Transcript] = {}
        self._helpful: list[_PartialRepair] = []
        self._unmended: dict[str, Test] = {}
        self._explained: set[Test] = set()

    def lead_of(self, check: str) -> Test | None:
        """Returns the game to try edits on. One that passes here with no edit would speak for any."""
        for test in (one for one in self._tests if check in one.wrong):
            if not self._passes(test, self._play([(test, ())])[0], check):
                return test
        return None

    def singles(self, check: str, lead: Test) -> Iterator[Trial]:
        """Yields the single edits that are enough. Those that leave other mistakes wait a little."""
        self._helpful = []
        before = self._distance(lead, self._played[lead, ()], check)
        singles = [(n,) for n in self._worth_trying(check, lead) if self._runs(lead, (n,))]
        waiting: list[Trial] = []
        for at, (edits, played) in enumerate(self._tried(singles, lead), 1):
            if at % (2 * _BATCH) == 0:
                yield from sorted(waiting, key=lambda one: len(one.others))
                waiting = []
            if not self._passes(lead, played, check):
                if (distance := self._distance(lead, played, check)) < before:
                    self._helpful.append(_PartialRepair(0, distance, edits[0], lead))
                    self._note(edits[0], nearer=[lead])
                continue
            trial = self._trial(edits, lead, check)
            self._note(edits[0], list(trial.mended), breaks=trial.breaks)
            if trial.breaks:
                continue
            if self._reads_unset(edits[0], lead):
                del self._candidates[edits[0]]
            elif trial.left:
                self._helpful.append(_PartialRepair(-len(trial.mended), 0, edits[0], trial.left[0]))
            elif trial.others:
                waiting.append(trial)
            else:
                yield trial
        yield from sorted(waiting, key=lambda one: len(one.others))

    def pairs(self, check: str, lead: Test) -> Iterator[Trial]:
        """Yields the pairs that are enough, of which one edit helped in `singles`."""
        seconds = self._worth_trying(check, lead)[:_SECOND_EDITS]
        for *_, first, test in self._most_helpful():
            pairs = [(first, other) for other in seconds if self._are_apart(first, other)]
            for edits, played in self._tried(pairs, test):
                own = check if check in test.wrong else next(iter(test.wrong))
                if self._passes(test, played, own):
                    trial = self._trial(edits, test, check, stops_early=True)
                    if not (trial.breaks or trial.left or self._is_enough(edits[1], trial)):
                        yield trial

    def rivals(self, check: str, lead: Test, is_wanted: Callable[[Candidate], bool]) -> list[Trial]:
        """Returns wanted single edits that are enough: of each kind at each site, the likeliest."""
        wanted = [n for n in self._worth_trying(check, lead) if is_wanted(self._candidates[n])]
        found: dict[object, Trial] = {}
        tries = 0
        for edits, played in self._tried([(n,) for n in wanted if self._runs(lead, (n,))], lead):
            edit, site, _ = self._candidates[edits[0]]
            key = site, edit.kind, len(edit.changes)
            if key in found or not self._passes(lead, played, check):
                continue
            trial = self._trial(edits, lead, check, stops_early=True)
            if not (trial.breaks or trial.left or trial.changes_right_output):
                found[key] = trial
            if (tries := tries + 1) == 2 * _MAX_RIVALS or len(found) == _MAX_RIVALS:
                break
        return list(found.values())

    def candidate(self, number: int) -> Candidate:
        return self._candidates[number]

    def traces_with(self, trial: Trial) -> dict[Test, tuple[Trace, Trace]]:
        """Returns each test's trace without a trial's edits, and with them."""
        if trial.numbers not in self._edited_traces:
            games = [test.played.game for test in self._traces]
            traces = self._program.trace_edited(games, trial.numbers, self.steps)
            self._edited_traces[trial.numbers] = traces
        both = zip(self._traces.items(), self._edited_traces[trial.numbers], strict=True)
        return {test: (one.trace, after) for (test, one), after in both if one.trace and after}

    def accept(self, trial: Trial) -> None:
        """Notes that the tests which a proved repair mends are explained."""
        self._explained |= trial.mended.keys()

    def give_up(self, check: str, lead: Test) -> None:
        """Notes that no edit mends a check, so that they are not all tried on it again."""
        self._unmended[check] = lead

    def needed_for(self, trial: Trial, check: str, game: Game) -> Sequence[Edit]:
        """Returns those of a repair's edits that matter to one failing game of a check."""
        if len(trial.edits) == 1:
            return trial.edits
        test = next((one for one in self._tests if one.played.game == game), None)
        jobs = [(game, trial.numbers), *((game, (number,)) for number in trial.numbers)]
        both, *alone = self._program.play(jobs, self.steps)
        for edit, played in zip(trial.edits, alone, strict=True):
            if test and check in test.wrong:
                if self._passes(test, played, check):
                    return [edit]
            elif (played.outputs, played.ending) == (both.outputs, both.ending):
                return [edit]
        return trial.edits

    def _is_enough(self, number: int, trial: Trial) -> bool:
        """Says whether one edit of a pair mends as much alone. It has then been weighed already."""
        played = self._play([(test, (number,)) for test in trial.mended])
        return [one.outputs for one in played] == [one.outputs for one in trial.mended.values()]

    def _worth_trying(self, check: str, lead: Test) -> list[int]:
        """Returns the edits to try: not those that a test which no edit mends would also run."""
        alike = [
            test
            for other, test in self._unmended.items()
            if not self._other.are_told_apart(check, [other])
            and not self._other.stops_elsewhere(test, [lead])
        ]
        return [
            number
            for number, one in self._candidates.items()
            if all(self._other.misses(test, [one]) for test in alike)
        ]

    def _trial(self, edits: Edits, lead: Test, check: str, stops_early: bool = False) -> Trial:
        """Plays the tests until one breaks; or with `stops_early`, until one stays wrong."""
        candidates = [self._candidates[number] for number in edits]
        mended, wrong, left = {lead: self._played[lead, edits]}, list[Test](), list[Test]()
        breaks, kept, changes_right_output = False, 0, False
        tests = [lead, *(one for one in self._tests if one is not lead)]
        for batch in tests[:2], tests[2:5], tests[5:]:
            for test, played in zip(batch, self._play([(t, edits) for t in batch]), strict=True):
                now = self._review(test, played).keys()
                if not now <= test.wrong.keys():
                    breaks = True
                    # A game that has undone one edit is likely to undo the next.
                    self._tests.sort(key=lambda one: one is not test)
                    continue
                if not test.wrong and self._runs(test, edits):
                    kept += 1
                if not (test.wrong or self._has_rules) and played.outputs != test.played.outputs:
                    changes_right_output = True
                if now < test.wrong.keys() and now.isdisjoint({check, ""} & test.wrong.keys()):
                    mended[test] = played
                if now:
                    wrong.append(test)
            left = [one for one in wrong if not self._fails_otherwise(one, edits, check, mended)]
            if breaks or (stops_early and left):
                break
        others = [one for one in wrong if one not in left]
        reached = [one for one in others if self._runs(one, edits)]
        made = [one.edit for one in candidates]
        return Trial(edits, made, mended, left, others, reached, kept, changes_right_output, breaks)

    def _fails_otherwise(
        self, test: Test, edits: Edits, check: str, mended: Mapping[Test, Transcript]
    ) -> bool:
        """Says whether there is evidence that a test which stays wrong does so for another mistake."""
        played = self._played[test, edits]
        now = self._review(test, played)
        if check in now:
            return False
        if test in self._explained or self._other.are_told_apart(check, now):
            return True
        if all(wrong.turn > test.wrong[name].turn for name, wrong in now.items()):
            return True
        if self._other.misses(test, [self._candidates[number] for number in edits]):
            return True
        (before,) = self._play([(test, ())])
        return before.outputs == played.outputs and self._other.stops_elsewhere(test, mended)

    def _reads_unset(self, edit: int, test: Test) -> bool:
        """Says whether a test that an edit mends goes otherwise if some unset variable starts at 0."""
        zeroings = [
            number
            for number, one in self._candidates.items()
            if one.edit.kind == "starting-value"
            and one.edit.weight == 1
            and one.edit.node != self._candidates[edit].edit.node
        ]
        played = self._play([(test, (edit, number)) for number in zeroings])
        return any(one.outputs != self._played[test, (edit,)].outputs for one in played)

    def _note(
        self,
        number: int,
        mended: Sequence[Test] = (),
        nearer: Sequence[Test] = (),
        breaks: bool = False,
    ) -> None:
        edit, site, _ = self._candidates[number]
        effect = Effect(edit.weight, _games(mended), _games(nearer), breaks)
        self._record.effects[site].append(effect)

    def _most_helpful(self) -> list[_PartialRepair]:
        """Returns the most helpful edits, keeping just one of those that change a statement alike."""
        distinct: dict[tuple[int, int, int], _PartialRepair] = {}
        for one in sorted(self._helpful, key=_PartialRepair.rank):
            site = self._candidates[one.edit].site
            distinct.setdefault((one.change_in_failures, one.distance, site), one)
        return list(distinct.values())[:_FIRST_EDITS]

    def _runs(self, test: Test, edits: Edits) -> bool:
        return any(self._other.runs(test, self._candidates[number]) for number in edits)

    def _are_apart(self, first: int, second: int) -> bool:
        one, other = self._candidates[first].edit, self._candidates[second].edit
        pairs = ((a, b) for a in one.changes for b in other.changes)
        return one.source is not other.source or all(
            a.end < b.start or b.end < a.start for a, b in pairs
        )

    def _tried(self, edits: Sequence[Edits], test: Test) -> Iterator[tuple[Edits, Transcript]]:
        for start in range(0, len(edits), _BATCH):
            if self._games_left <= 0:
                return
            batch = edits[start : start + _BATCH]
            yield from zip(batch, self._play([(test, one) for one in batch]), strict=True)

    def _play(self, jobs: Sequence[tuple[Test, Edits]]) -> list[Transcript]:
        new = [job for job in jobs if job not in self._played]
        played = self._program.play([(test.played.game, edits) for test, edits in new], self.steps)
        self._played |= dict(zip(new, played, strict=True))
        endless = sum(one.ending.is_stopped for one in played)
        self._games_left -= len(played) + endless * (1 + self.steps // _STEPS_FOR_A_GAME)
        return [self._played[job] for job in jobs]

    def _review(self, test: Test, played: Transcript) -> Mapping[str, WrongTurn]:
        if played.ending.is_stopped:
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
        if wrong is None or played.ending.is_stopped or played.ending is Ending.CRASHED:
            return _FARTHEST
        printed = b"".join(played.outputs[wrong.turn : wrong.turn + 1]).decode(errors="replace")
        words = Counter(_TOKEN.findall(wrong.expected or ""))
        words.subtract(_TOKEN.findall(printed) if wrong.expected else ())
        distance = sum(map(abs, words.values())) - wrong.turn * _DISTANCE_PER_TURN
        if played.game.call and "raises" in printed:
            distance += 1
        return distance


def _games(tests: Sequence[Test]) -> frozenset[Game]:
    return frozenset(test.played.game for test in tests)


def _steps_allowed(traces: Mapping[Test, Traced], limit: int) -> int:
    """Returns the steps after which an edited game counts as endless. Only games that end tell."""
    usual = (
        trace.steps
        for test, (game, trace, _) in traces.items()
        if trace and not (game.ending.is_stopped or test.played.ending.is_stopped)
    )
    return min(max(_MORE_STEPS * max(usual, default=0), limit // 200, _FEWEST_STEPS), limit)
