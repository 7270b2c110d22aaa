"""A fault, and a game together with the review that finds its faults."""

from collections.abc import Callable, Iterable, Sequence
from typing import Generic, NamedTuple, TypeVar

from msgspec import Struct

from grader.results.findings import Cause, Figure, Question
from grader.run.program import Program
from grader.run.transcript import Transcript

Case = TypeVar("Case")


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
    due: str = ""
    """For explaining it: a call's right result as code, or a sample of an output that fits."""
    forgiven: tuple[str, ...] = ()
    """The kinds of difference that cost nothing in its turn, so that a report does not mark them."""


class Reviewed(Struct, frozen=True):
    """A game, and the way to find its faults."""

    game: Transcript
    review: Callable[[Transcript], Iterable[Fault]]
    explain: Callable[[Fault, Transcript], Iterable[Fault]] | None = None
    """Gives the words for the few faults that are shown, if the review leaves them out."""
    can_shrink: bool = False
    """The review holds for the game with any of its moves left out."""
    review_edited: Callable[[Transcript], Iterable[Fault]] | None = None
    """For a playing by an edited program, if `review` sees only the faults of the program itself."""

    def fault_like(self, fault: Fault) -> Fault | None:
        """Returns the game's first fault with the same check and kind, if it has one."""
        for found in self.review(self.game):
            if (found.check, found.kind) == (fault.check, fault.kind):
                return found
        return None


class ReviewedCase(Reviewed, Generic[Case], frozen=True, kw_only=True):
    """A generated test. It shrinks within the spec's description of input, so it stays legal."""

    case: Case
    shrink_case: Callable[[Case, Callable[[Case], bool]], Case]
    """Tries simpler cases, and keeps each that the given function says still fails."""
    play_case: Callable[[Program, Case], Reviewed]


def kind_of(question: Question) -> str:
    """Returns a kind of fault that all sightings of one question share."""
    return f"question {question.key}"
