"""Collects what the checks find about one submission, and turns it into findings."""

from collections.abc import Callable, Collection, Mapping, Sequence

from msgspec.structs import replace

from grader.errors import GraderError
from grader.judge.evidence import Evidence, Sighting
from grader.judge.questions import with_questions
from grader.judge.verdict import Verdict
from grader.output.endings import caption_ending, describe_ending
from grader.output.examples import make_example
from grader.results.findings import Cause, Examination, Failure, Figure, Finding, Note
from grader.run.transcript import Transcript
from grader.spec.model import Spec

_MAX_FAILURES = 3
_MAX_LISTED = 100


class EngineVerdict:
    """Implements `Verdict`, which documents the methods that a referee may call too."""

    def __init__(
        self,
        spec: Spec,
        confirm: Callable[[Transcript], None] | None = None,
        declared: Collection[str] = (),
    ) -> None:
        """`confirm` replays a failing game. `declared` are the checks that a referee may name."""
        self._declared = {*declared, *(check.partition("/")[0] for check in declared)}
        self._spec = spec
        self._confirm = confirm
        self._findings: dict[str, Finding] = {}
        self._notes: dict[str, Note] = {}
        self._played: set[str] = set()
        self._review_flags: dict[str, str] = {}
        self._undecided: dict[str, str] = {}
        self._spec_warnings: dict[str, str] = {}
        self._errors: dict[str, str] = {}
        self._blocker: str | None = None
        self.evidence = Evidence()

    def passed(self, check: str, detail: str = "", share: float = 0) -> None:
        self._played.update(self._resolve(check))
        for name in self._resolve(check):
            if self._findings.get(name, Finding("pass")) == Finding("pass"):
                self._findings[name] = Finding("pass", detail=detail, share=share)

    def blocked(self, check: str, by: str) -> None:
        for name in self._resolve(check):
            if name not in self._findings or self._findings[name].status == "pass":
                self._findings[name] = Finding("skip", blocked_by=by)

    def cannot_tell(self, check: str, why: str) -> None:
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
        names = self._resolve(check)
        example = None
        if names and game is not None and not game.game.steps:
            ending = caption_ending(game, self._spec.limits)
            example = make_example(game, expected or {}, ending, caption)
            example = replace(example, forgiven=self.evidence.forgiven.get(game.game, ()))
        if names and game is not None and self._confirm:
            self._confirm(game)
        failure = Failure(
            summary, cause, example, tuple(figures), file, line, bool(game and game.game.hidden)
        )
        if game is not None:
            turn, due = min((expected or {}).items(), default=(len(game.moves), None))
            self.evidence.sightings.setdefault(failure, Sighting(game, turn, due))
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
        return self.has_failed(check) or self._played.issuperset(self._resolve(check))

    def note(self, note_id: str, text: str, for_instructor: bool = False) -> None:
        self._notes.setdefault(note_id, Note(note_id, text, for_instructor))

    def concern(self, text: str) -> None:
        self._review_flags.setdefault(text, text)

    def ending(self, game: Transcript) -> str:
        return describe_ending(game, self._spec.limits)

    def block_the_rest(self, by: str) -> None:
        """Names the item that blocks every check which is left unjudged."""
        self._blocker = by

    def fail_with(
        self, check: str, failures: Sequence[Failure], detail: str = "", share: float = 0
    ) -> None:
        """Records failures that are all to be shown. `share` of the points is earned even so."""
        for name in self._resolve(check):
            earlier = self._findings.get(name, Finding("fail")).failures
            kept = (*earlier, *failures)[:_MAX_LISTED]
            self._findings[name] = Finding(
                "fail", kept, detail=detail, share=0 if earlier else share
            )

    def error(self, check: str, why: str) -> None:
        """Records that the spec or the machine kept one check from being judged."""
        self._played.update(self._resolve(check))
        for name in self._resolve(check):
            self._errors.setdefault(name, why)

    def warn_author(self, text: str) -> None:
        self._spec_warnings.setdefault(text, text)

    def withdraw_failures(self, check: str) -> None:
        """Forgets what was held against the check, since the games did not test it after all."""
        for name in self._resolve(check):
            self._findings.pop(name, None)

    def has_passed(self, check: str) -> bool:
        """Says whether play has observed the check, and found nothing against it so far."""
        return all(
            name in self._played and self._findings[name].status == "pass"
            for name in self._resolve(check)
        )

    def begin_play(self) -> None:
        """Forgets what was observed so far: a check that its rules passed has still to be played."""
        self._played.clear()

    def close(self) -> Examination:
        """Returns the findings. An unjudged check is blocked, by default by the first failure."""
        rubric, blocker = self._spec.rubric, self._blocker
        # Source rules alone cannot pass what games are there to decide.
        for check in self._spec.played_checks - self._played:
            if check in self._findings and self._findings[check].status == "pass":
                del self._findings[check]
        for check, why in self._undecided.items():
            if self._findings.get(check, Finding("pass")).status in ("pass", "skip"):
                self._findings[check] = Finding("skip", detail=why, is_undecided=True)
        for check, why in self._errors.items():
            self._findings[check] = Finding("error", detail=why)
        if blocker is None:
            blocker = next((item.id for item in rubric if self.has_failed(item.id)), None)
        findings = {
            check: self._findings.get(check) or self._unjudged(check, blocker)
            for item in rubric
            if item.check != "manual"
            for check in item.checks
        }
        findings = with_questions(findings, self.evidence.questions, self._spec)
        return Examination(
            findings,
            tuple(self._notes.values()),
            review_flags=tuple(self._review_flags.values()),
            spec_warnings=tuple(self._spec_warnings),
        )

    def _unjudged(self, check: str, blocker: str | None) -> Finding:
        if check in self._spec.withheld_checks:
            return Finding("skip", detail="Decided by hidden tests, after you hand in.")
        if blocker is None and self._undecided:
            # What kept the other items from being decided kept this one from being seen.
            return Finding("skip", detail=next(iter(self._undecided.values())), is_undecided=True)
        if blocker is None:
            return Finding("error", detail="Nothing in the spec judged this item.")
        return Finding("skip", blocked_by=blocker)

    def _resolve(self, check: str) -> tuple[str, ...]:
        """Returns the checks of the rubric that a name stands for."""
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


def evidence_of(verdict: Verdict) -> Evidence:
    """Returns where a verdict keeps its evidence. A referee's own `Verdict` keeps none."""
    return verdict.evidence if isinstance(verdict, EngineVerdict) else Evidence()
