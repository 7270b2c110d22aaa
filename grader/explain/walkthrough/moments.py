"""Picks the steps of a recording that a walkthrough keeps, and says what each did."""

import functools
import re
from collections.abc import Collection, Iterator

from grader.explain.failed_run import FailedRun
from grader.explain.walkthrough.screen import Piece, Screen, shortened, wrong_bytes
from grader.explain.walkthrough.variables import VariableTable
from grader.languages.recording import Recording, Step
from grader.results.findings import Failure
from grader.results.walkthrough import MAX_JSON_BYTES, Moment, Steps, Walkthrough, pack
from grader.run.call_marks import call_event
from grader.run.transcript import Ending
from grader.source.tree import LOOPS, condition_of, heads_of
from grader.text import shorten, visible

_SIZES = ((400, 100), (200, 60), (100, 40), (50, 20), (30, 0))
"""How many steps to keep, and how many items of an array. The first that fits is taken."""
_BYTES_OF_A_VALUE = 16
"""At the least."""
_READS = re.compile(
    r"\b(?:\w*scanf\w*|f?gets|get(?:c|char|ch|line|_\w+)|cin|input|read\w*|next\w*)\b"
)


def walkthrough_of(failed: FailedRun, failure: Failure) -> Walkthrough | None:
    """Returns the run's steps; of a long run, those around the failure's history and its end."""
    if (recording := failed.recording) is None:
        return None
    maker = _MomentMaker(failed, recording)
    total, wrong = len(recording.steps), maker.wrong_step()
    named = (*(one.step for one in (*failure.places, *failure.history)), wrong)
    anchors = {0, total - 1, *(step for step in named if step is not None and step < total)}
    for max_steps, max_items in _SIZES:
        table, moments = VariableTable(max_items), []
        for moment in maker.moments(_around(anchors, total, max_steps), table):
            moments.append(moment)
            if len(table.shown) * _BYTES_OF_A_VALUE > MAX_JSON_BYTES:
                break
        else:
            steps = Steps(tuple(moments), tuple(table.shown), total, recording.is_whole, wrong)
            if walkthrough := pack(maker.files, steps):
                return walkthrough
    return None


def _around(anchors: Collection[int], total: int, most: int) -> set[int]:
    """Returns the anchors, and as many steps as there is room for on both sides of each."""
    kept = set(anchors)
    for distance in range(1, most):
        for step in (at + way * distance for at in sorted(anchors) for way in (-1, 1)):
            if 0 <= step < total and len(kept) < most:
                kept.add(step)
    return kept


def _starts_a_statement(step: Step, frame: int) -> bool:
    return step.kind == "statement" and step.stack[-1].number == frame


class _MomentMaker:
    def __init__(self, failed: FailedRun, recording: Recording) -> None:
        self._failed, self._recording, self._steps = failed, recording, recording.steps
        self._sites = failed.subject.sites
        self.files = tuple(failed.subject.shown_name(one.name) for one in failed.subject.sources)

    def wrong_step(self) -> int | None:
        """Returns the step at which the failure shows, if the recording gets that far."""
        game, steps, wrong = self._failed.played, self._steps, wrong_bytes(self._failed)
        is_last_turn = self._failed.is_last_turn
        if is_last_turn and (game.ending.is_abnormal or call_event(game) == "raises"):
            if not (self._recording.is_whole or game.ending.is_runaway):
                return None
            return self._last_before_unwinding()
        if wrong is not None:
            printing = (at for at in range(len(steps)) if self._printed[at] > wrong.start)
            if (step := next(printing, None)) is not None:
                return step
        return len(steps) - 1 if is_last_turn and self._recording.is_whole else None

    def moments(self, kept: Collection[int], table: VariableTable) -> Iterator[Moment]:
        pieces: list[Piece] = []
        for at, step in enumerate(self._steps):
            pieces += self._output[at]
            if at not in kept:
                continue
            site = self._sites[step.site - 1]
            # A function's variables stay in sight beside its result.
            after = step.stack if step.kind == "return" else self._recording.stack_after(at)
            file = self._failed.subject.sources.index(site.source)
            stacks = table.stack(step.stack), table.stack(after)
            yield Moment(at, file, site.line, *stacks, self._words(at), shortened(pieces))
            pieces = []

    @functools.cached_property
    def _printed(self) -> list[int]:
        """For each step, how many bytes are printed once it is over."""
        is_whole, outputs = self._recording.is_whole, self._failed.traced.played.outputs
        last = sum(map(len, outputs)) if is_whole else self._steps[-1].printed
        return [*(step.printed for step in self._steps[1:]), last]

    @functools.cached_property
    def _output(self) -> list[list[Piece]]:
        screen = Screen(self._failed)
        reading = {number for number in {one.site for one in self._steps} if self._reads(number)}
        return [
            screen.advance(printed, step.kind == "statement" and step.site in reading)
            for step, printed in zip(self._steps, self._printed, strict=True)
        ]

    def _reads(self, number: int) -> bool:
        site = self._sites[number - 1]
        if site.statement.type in LOOPS and not site.is_round:
            return False
        return any(_READS.search(site.source.of(one)) for one in heads_of(site.statement))

    def _last_before_unwinding(self) -> int:
        at = len(self._steps) - 1
        while at and self._steps[at].kind != "statement" and self._steps[at].returned is None:
            at -= 1
        return at

    def _words(self, at: int) -> str:
        step, after = self._steps[at], self._recording.stack_after(at)
        result = shorten(step.returned.text, 120) if step.returned else ""
        if step.kind == "return":
            function = step.stack[-1].function
            said = [f"{function} returns {result}." if result else f"{function} is over."]
        elif after[-1].number > step.stack[-1].number:
            said = [f"It calls {after[-1].function}."]
        else:
            said = [self._outcome(at)]
        if step.kind == "resume":
            said.insert(0, f"The call gave {result}." if result else "The call is over.")
        if at == len(self._steps) - 1:
            said.append(self._ending())
        return visible(" ".join(filter(None, said)))

    def _outcome(self, at: int) -> str:
        """Returns what a condition came to. If it makes calls, that is told after the last."""
        frame = self._steps[at].stack[-1].number
        while at and not _starts_a_statement(self._steps[at], frame):
            at -= 1
        site, outcome = self._sites[self._steps[at].site - 1], self._steps[at].outcome
        if outcome is None:
            return "The loop starts." if site.statement.type in LOOPS and not site.is_round else ""
        if not site.is_round:
            return f"The condition is {'true' if outcome else 'false'}."
        if condition_of(site.statement) is None:
            return "The loop goes round." if outcome else "The loop is over."
        if outcome:
            return "The condition is true, so the loop goes round."
        return "The condition is false, so the loop is over."

    def _ending(self) -> str:
        game = self._failed.traced.played
        if not self._recording.is_whole:
            return "The run goes on, but is recorded no further."
        if game.ending.is_abnormal or call_event(game) == "raises":
            return "The run ends with an error."
        if game.game.call:
            return ""
        return (
            "The program waits for input." if game.ending is Ending.WAITING else "The program ends."
        )
