"""The one loop that turns faults into a verdict's failures."""

from collections.abc import Iterable
from typing import NamedTuple

from msgspec.structs import replace

from grader.judge.engine_verdict import evidence_of
from grader.judge.evidence import Sighting
from grader.judge.faults import Fault, Reviewed
from grader.judge.harness import play_to_show
from grader.judge.shrink import simplest_with
from grader.judge.verdict import Verdict
from grader.output.examples import make_example
from grader.results.findings import Failure
from grader.run.program import Program
from grader.run.transcript import Transcript


class _Found(NamedTuple):
    fault: Fault
    reviewed: Reviewed

    @property
    def rank(self) -> tuple[bool, int]:
        """Puts public games before hidden ones, and then early turns before late ones."""
        return self.reviewed.game.game.hidden, self.fault.turn


def record_faults(program: Program, verdict: Verdict, games: Iterable[Reviewed]) -> None:
    """Takes the earliest fault of each kind, shrinks it, confirms it, and fails its check."""
    reviews = evidence_of(verdict).reviews
    earliest: dict[tuple[str, str], _Found] = {}
    for reviewed in games:
        faults = list(reviewed.review(reviewed.game))
        reviews.append((reviewed, faults))
        for fault in faults:
            found, kind = _Found(fault, reviewed), (fault.check, fault.kind)
            if kind not in earliest or found.rank < earliest[kind].rank:
                earliest[kind] = found
    for first, reviewed in sorted(earliest.values(), key=lambda found: found.rank):
        simplest = simplest_with(first, reviewed, program)
        fault = simplest.fault_like(first) or first
        reviews.append((simplest, simplest.review(simplest.game)))
        program.confirm(simplest.game)
        shown = _up_to(fault.turn, simplest.game, program)
        worded = simplest.explain(fault, shown) if simplest.explain else [fault]
        for one in worded:
            record(verdict, one, shown)


def record(verdict: Verdict, fault: Fault, game: Transcript | None = None) -> None:
    """Fails the fault's check, or keeps its question for the instructor."""
    if fault.question and game:
        _ask(verdict, fault, game)
        return
    if game and fault.due:
        evidence_of(verdict).due[game.game] = fault.due
    if game and fault.forgiven:
        evidence_of(verdict).forgiven[game.game] = fault.forgiven
    verdict.fail(
        fault.check,
        fault.summary,
        game,
        expected=None if fault.expected is None else {fault.turn: fault.expected},
        caption=fault.caption,
        cause=fault.cause,
        figures=tuple(fault.figures),
        file=fault.file,
        line=fault.line,
    )


def _ask(verdict: Verdict, fault: Fault, game: Transcript) -> None:
    """Keeps a fault that has a question apart from the failures, since it may be none."""
    expected = {fault.turn: fault.expected or ""}
    example = make_example(game, expected, verdict.ending(game), fault.caption)
    failure = Failure(
        fault.summary, None, example, hidden=game.game.hidden, question=fault.question
    )
    evidence = evidence_of(verdict)
    evidence.sightings.setdefault(failure, Sighting(game, fault.turn, fault.expected))
    evidence.questions.setdefault(fault.check, []).append(failure)


def _up_to(turn: int, game: Transcript, program: Program) -> Transcript:
    """Returns the game cut off after this turn, as the student would see it."""
    if turn >= len(game.moves):
        return game
    return play_to_show(program, replace(game.game, moves=game.moves[:turn]))
