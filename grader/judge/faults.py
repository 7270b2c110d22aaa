"""A fault, and the one loop that turns faults into a verdict's failures."""

import dataclasses
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from grader.judge.engine_verdict import evidence_of
from grader.judge.evidence import Sighting
from grader.judge.shrink import shrink
from grader.judge.verdict import Verdict
from grader.output.examples import make_example
from grader.results.findings import Cause, Failure, Figure, Question
from grader.run.program import Program
from grader.run.transcript import Transcript


class Fault(NamedTuple):
    """One thing that is wrong. Of the faults with one `check` and `kind`, only one is shown."""

    check: str
    kind: str = ""
    turn: int = 0
    """The index of the wrong output."""
    expected: str | None = None
    printed: str = ""
    """The part of that output that is wrong, where a review wants to pass it on."""
    summary: str = ""
    cause: Cause | None = None
    caption: str = ""
    figures: Sequence[Figure] = ()
    file: str = ""
    line: int = 0
    question: Question | None = None
    """Set if the words that were printed may yet be right."""


@dataclasses.dataclass(frozen=True)
class Reviewed:
    """A game, and the way to find its faults."""

    game: Transcript
    review: Callable[[Transcript], Iterable[Fault]]
    explain: Callable[[Fault, Transcript], Iterable[Fault]] | None = None
    """Gives the words for the few faults that are shown, if the review leaves them out."""
    can_shrink: bool = False
    """The review holds for the game with any of its moves left out."""
    review_edited: Callable[[Transcript], Iterable[Fault]] | None = None
    """For a playing by an edited program, if `review` sees only the faults of the program itself."""

    def _like(self, fault: Fault) -> Fault | None:
        return next((one for one in self.review(self.game) if one[:2] == fault[:2]), None)

    def _simplest(self, program: Program, fault: Fault) -> "Reviewed":
        """The simplest game that has a fault of the same kind."""
        if not self.can_shrink:
            return self

        def has_it(game: Transcript) -> bool:
            return dataclasses.replace(self, game=game)._like(fault) is not None

        cut = program.play_all(
            [replace(self.game.game, moves=self.game.moves[: fault.turn])], False
        )[0]
        start = cut if cut.outputs and has_it(cut) else self.game
        return dataclasses.replace(self, game=shrink(program, start, has_it))


def record_faults(program: Program, verdict: Verdict, games: Iterable[Reviewed]) -> None:
    """Takes the earliest fault of each kind, shrinks it, confirms it, and fails its check."""
    earliest: dict[tuple[str, str], tuple[tuple[bool, int], Fault, Reviewed]] = {}
    kept = evidence_of(verdict).reviews
    for one in games:
        kept.append((one, faults := list(one.review(one.game))))
        for fault in faults:
            rank, kind = (one.game.game.hidden, fault.turn), (fault.check, fault.kind)
            if kind not in earliest or rank < earliest[kind][0]:
                earliest[kind] = rank, fault, one
    for _, first, one in sorted(earliest.values(), key=lambda found: found[0]):
        simplest = one._simplest(program, first)
        fault = simplest._like(first) or first
        kept.append((simplest, simplest.review(simplest.game)))
        program.confirm(simplest.game)
        shown = _up_to(fault.turn, simplest.game, program)
        for told in simplest.explain(fault, shown) if simplest.explain else [fault]:
            record(verdict, told, shown)


def kind_of(question: Question) -> str:
    """Returns a kind of fault that all sightings of one question share."""
    return f"question {question.key}"


def record(verdict: Verdict, fault: Fault, game: Transcript | None = None) -> None:
    if fault.question and game:
        _ask(verdict, fault, game)
        return
    verdict.fail(
        fault.check,
        fault.summary,
        game,
        expected=None if fault.expected is None else {fault.turn: fault.expected},
        caption=fault.caption,
        cause=fault.cause,
        figures=fault.figures,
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
    if turn >= len(game.moves):
        return game
    cut = replace(game.game, moves=game.moves[:turn])
    return program.play_all([cut], False)[0] if cut.needs_harness else program.play(cut)
