"""What a referee may do with a verdict. `EngineVerdict` is the one class behind it."""

from collections.abc import Mapping, Sequence
from typing import Protocol

from grader.results.findings import Cause, Figure
from grader.run.transcript import Transcript


class Verdict(Protocol):
    """Takes down what is found about each check, which is an item's id or `ITEM/PART`.

    A failure outweighs "cannot tell", which outweighs a block, which outweighs a pass.

    Naming an item that has parts names them all; naming a part of an item that has none names the
    item; and one of a referee's `CHECKS` that the rubric lacks is ignored. So the rubric can be
    edited freely. Any other name is a mistake, and must not pass for a right answer.
    """

    def passed(self, check: str, detail: str = "") -> None:
        """Records that the check was observed. It passes unless it also fails or is blocked."""

    def blocked(self, check: str, by: str) -> None:
        """Records that the check could not be observed, because of a failure in the item `by`."""

    def cannot_tell(self, check: str, why: str) -> None:
        """Records that the evidence does not decide the check, unless it has failed.

        It earns nothing, and the score is provisional until the instructor marks it. `why` is shown
        to the student and to the instructor, so it must quote no hidden test.
        """

    def fail(
        self,
        check: str,
        summary: str,
        game: Transcript | None = None,
        *,
        expected: Mapping[int, str] | None = None,
        caption: str = "",
        cause: Cause | None = None,
        figures: Sequence[Figure] = (),
        file: str = "",
        line: int = 0,
    ) -> None:
        """Records a failure, and confirms `game` at a terminal.

        `expected` gives the right text for each wrong turn, by its index in `game.outputs`.
        """

    def has_failed(self, check: str) -> bool:
        """Says whether a failure has been recorded for the check."""

    def was_observed(self, check: str) -> bool:
        """Says whether play has passed or failed the check yet."""

    def note(self, note_id: str, text: str, for_instructor: bool = False) -> None:
        """Records advice that costs nothing. The first text for an id is kept."""

    def concern(self, text: str) -> None:
        """Flags something that only the instructor can settle."""

    def ending(self, game: Transcript) -> str:
        """Returns a sentence on how the game ended: "The program crashed after ..."."""
