"""The evidence that a test which an edit leaves wrong fails for another mistake.

That it is in another rubric item is no evidence, since an item is often a single test.
"""

from collections.abc import Collection, Mapping, Sequence

from grader.explain.edits.kinds import OF_TEXT
from grader.explain.edits.ranking import Candidate
from grader.explain.probed import Subject, Test
from grader.explain.tracing import Traced
from grader.run.call_marks import call_event


class OtherMistakes:
    def __init__(self, subject: Subject, traces: Mapping[Test, Traced]) -> None:
        self._spec, self._traces = subject.build.spec, traces
        self._own_kinds = {*self._spec.checked_by("wording"), *self._spec.checked_by("memory"), ""}

    def are_told_apart(self, check: str, others: Collection[str]) -> bool:
        """Says whether grading has itself charged these checks to other mistakes than `check`.

        A model or a referee does so, and so does the test of what is only wording.
        """
        if self._spec.code or check.partition("/")[0] in self._spec.checked_by("wording"):
            return True
        return all(one.partition("/")[0] in self._own_kinds for one in others)

    def runs(self, test: Test, candidate: Candidate) -> bool:
        trace = self._traces[test].trace
        return trace is not None and trace.has_run(candidate.needs)

    def misses(self, test: Test, candidates: Sequence[Candidate]) -> bool:
        """Says whether a test runs none of the edited statements that do more than print text."""
        return not any(self.runs(test, one) and one.edit.kind not in OF_TEXT for one in candidates)

    def stops_elsewhere(self, test: Test, mended: Collection[Test]) -> bool:
        """Says whether it fails in another way than all of these: by an error, or by none."""
        return self._stop(test) not in map(self._stop, mended)

    def _stop(self, test: Test) -> int | None:
        """Returns the site of a test's error; 0 for an endless loop; None if it gave an answer."""
        played, trace = test.played, self._traces[test].trace
        if played.ending.is_runaway:
            return 0
        has_raised = call_event(played) == "raises"
        return trace.stopped_at if trace and (has_raised or played.ending.is_abnormal) else None
