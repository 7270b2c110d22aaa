"""Where a referee, and each of the engine's own judges, writes down what it found."""

from collections.abc import Callable, Collection, Mapping, Sequence

from grader.errors import GraderError
from grader.judge.evidence import Evidence, Sighting
from grader.output.endings import describe_ending
from grader.output.examples import make_example
from grader.results.findings import Cause, Failure, Figure, Finding, Note
from grader.run.transcript import Transcript
from grader.spec.model import Spec

_MAX_FAILURES = 3


class Verdict:
    """A check is an item's id, or `ITEM/PART`. Fail outweighs cannot tell, block and pass, in turn.

    Naming an item that has parts names them all; naming a part of an item that has none names the
    item; and one of a referee's `CHECKS` that the rubric lacks is ignored. So the rubric can be
    edited freely. Any other name is a mistake, and must not pass for a right answer.
    """

    def __init__(
        self,
        spec: Spec,
        confirm: Callable[[Transcript], None] | None = None,
        declared: Collection[str] = (),
    ) -> None:
        self._declared = {*declared, *(check.partition("/")[0] for check in declared)}
        self._spec = spec
        self._confirm = confirm
        self._findings: dict[str, Finding] = {}
        self._notes: dict[str, Note] = {}
        self._played: set[str] = set()
        self._concerns: dict[str, str] = {}
        self._undecided: dict[str, str] = {}
        self._evidence = Evidence()

    def passed(self, check: str, detail: str = "") -> None:
        """Records that the check was observed. It passes unless it also fails or is blocked."""
        self._played.update(self._resolve(check))
        for name in self._resolve(check):
            if self._findings.get(name, Finding("pass")) == Finding("pass"):
                self._findings[name] = Finding("pass", detail=detail)

    def blocked(self, check: str, by: str) -> None:
        """Records that the check could not be observed, because of a failure in the item `by`."""
        for name in self._resolve(check):
            if name not in self._findings or self._findings[name].status == "pass":
                self._findings[name] = Finding("skip", blocked_by=by)

    def cannot_tell(self, check: str, why: str) -> None:
        """Records that the evidence does not decide the check, unless it has failed.

        It earns nothing, and the score is provisional until the instructor marks it. `why` is shown
        to the student and to the instructor, so it must quote no hidden test.
        """
        for name in self._resolve(check):
            self._undecided.setdefault(name, why)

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
        """`expected` gives the right text for each wrong turn, by its index in `game.outputs`."""
        names = self._resolve(check)
        example = None
        if names and game is not None and not game.game.steps:
            example = make_example(game, expected or {}, self.ending(game), caption)
        if names and game is not None and self._confirm:
            self._confirm(game)
        failure = Failure(
            summary, cause, example, tuple(figures), file, line, bool(game and game.game.hidden)
        )
        if game is not None:
            turn, due = min((expected or {}).items(), default=(len(game.moves), None))
            self._evidence.sightings.setdefault(failure, Sighting(game, turn, due))
        for name in names:
            earlier = self._findings.get(name, Finding("fail")).failures
            # The shortest games are kept, and a hidden one takes the place of none that can be shown.
            distinct: dict[tuple[str, int], Failure] = {}
            for one in sorted((*earlier, failure), key=lambda one: (one.hidden, one.length)):
                distinct.setdefault((one.summary, one.line), one)
            self._findings[name] = Finding("fail", tuple(distinct.values())[:_MAX_FAILURES])

    def has_failed(self, check: str) -> bool:
        return any(self._findings.get(n, Finding("pass")).failures for n in self._resolve(check))

    def was_observed(self, check: str) -> bool:
        """Whether play has said anything about the check yet."""
        return self.has_failed(check) or self._played.issuperset(self._resolve(check))

    def note(self, note_id: str, text: str, for_instructor: bool = False) -> None:
        self._notes.setdefault(note_id, Note(note_id, text, for_instructor))

    def concern(self, text: str) -> None:
        """Records something that only the instructor can settle."""
        self._concerns.setdefault(text, text)

    def ending(self, game: Transcript) -> str:
        """A sentence on how the game ended: "The program crashed after ..."."""
        return describe_ending(game, self._spec.limits)

    def _resolve(self, check: str) -> tuple[str, ...]:
        item_id = check.partition("/")[0]
        item = next((item for item in self._spec.rubric if item.id == item_id), None)
        if item and (check == item_id or not item.parts):
            return item.checks
        if item and check in item.checks:
            return (check,)
        if check not in self._declared:
            raise GraderError(
                f'the referee names "{check}", which is in neither CHECKS nor the rubric'
            )
        return ()
