"""The engine's side of a verdict: reading back what was written, and closing it."""

from collections.abc import Sequence

from grader.judge.evidence import Evidence
from grader.judge.questions import with_questions
from grader.judge.verdict import Verdict
from grader.results.findings import Examination, Failure, Finding

_MAX_LISTED = 100


class EngineVerdict(Verdict):
    _blocker: str | None = None

    @property
    def evidence(self) -> Evidence:
        return self._evidence

    def block_the_rest(self, by: str) -> None:
        """Names what keeps every check that is not judged from being so."""
        self._blocker = by

    def fail_with(
        self, check: str, failures: Sequence[Failure], detail: str = "", share: float = 0
    ) -> None:
        """For failures that are all to be shown. `share` of the points is earned even so."""
        for name in self._resolve(check):
            earlier = self._findings.get(name, Finding("fail")).failures
            kept = (*earlier, *failures)[:_MAX_LISTED]
            self._findings[name] = Finding(
                "fail", kept, detail=detail, share=0 if earlier else share
            )

    def error(self, check: str, why: str) -> None:
        """A grader error for this check alone, unless it has failed anyway."""
        for name in self._resolve(check) if not self.has_failed(check) else ():
            self._findings[name] = Finding("error", detail=why)

    def withdraw_failures(self, check: str) -> None:
        """Forgets what was held against the check, since the games did not test it after all."""
        for name in self._resolve(check):
            self._findings.pop(name, None)

    def has_passed(self, check: str) -> bool:
        """Whether play has observed the check, and nothing has been held against it so far."""
        return all(
            name in self._played and self._findings[name].status == "pass"
            for name in self._resolve(check)
        )

    def begin_play(self) -> None:
        """Forgets what was observed so far: a check that its rules passed has still to be played."""
        self._played.clear()

    def close(self) -> Examination:
        """The findings. A check that nothing spoke of was blocked, by default by the first failure."""
        rubric, blocker = self._spec.rubric, self._blocker
        # Source rules alone cannot pass what games are there to decide.
        for check in self._spec.played_checks - self._played:
            if check in self._findings and self._findings[check].status == "pass":
                del self._findings[check]
        for check, why in self._undecided.items():
            if self._findings.get(check, Finding("pass")).status in ("pass", "skip"):
                self._findings[check] = Finding("skip", detail=why, is_undecided=True)
        if blocker is None:
            blocker = next((item.id for item in rubric if self.has_failed(item.id)), None)
        findings = {
            check: self._findings.get(check) or self._unjudged(check, blocker)
            for item in rubric
            if item.check != "manual"
            for check in item.checks
        }
        findings = with_questions(findings, self._evidence.questions, self._spec)
        return Examination(
            findings, tuple(self._notes.values()), concerns=tuple(self._concerns.values())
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


def evidence_of(verdict: Verdict) -> Evidence:
    """Nothing is kept for a verdict that a referee made itself."""
    return verdict.evidence if isinstance(verdict, EngineVerdict) else Evidence()
