"""Proves an edit: it is written into the real source, which is then graded from the start."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence

from msgspec.structs import replace

from grader.explain.edits.ranking import ranked_edits
from grader.explain.hints import hints_for
from grader.explain.probed import ProbedProgram, Subject, Test
from grader.explain.search import Search
from grader.explain.search_record import SearchRecord
from grader.explain.tracing import Traced
from grader.judge.retries import GradingPass
from grader.languages.source import Edit
from grader.results.findings import Examination, Place
from grader.results.questions import settled
from grader.submission import Submission

_MAX_FALSE_PROOFS = 3

Regrade = Callable[[Submission], Examination | None]
"""Judges a changed copy as the program itself was judged. None if it does not compile."""


def proved_repairs(
    subject: Subject,
    attempt: GradingPass,
    traces: Mapping[Test, Traced],
    checks: Sequence[str],
    regrade: Regrade,
    record: SearchRecord,
) -> Iterator[tuple[Collection[str], Sequence[Place]]]:
    """Yields each repair, with the checks that pass when the repaired source is graded afresh."""
    checks = [check for check in checks if any(check in test.wrong for test in traces)]
    if not checks:
        return
    right = attempt.examination.findings.keys() - attempt.lost
    candidates, left, false_proofs = ranked_edits(subject, traces), set(checks), 0
    with ProbedProgram(subject, [one.edit for one in candidates], records=False) as program:
        search = Search(subject, program, candidates, traces, record)
        for check in checks:
            if check not in left:
                continue
            for edits in search.repairs(check):
                graded = regrade(_edited(subject, attempt.variant.work.submission, edits))
                passed = (
                    {name for name, one in graded.findings.items() if settled(one).status == "pass"}
                    if graded
                    else set()
                )
                if passed >= {check, *right}:
                    yield (
                        passed & left,
                        list(hints_for(subject, edits, subject.build.spec.hints == "edit")),
                    )
                    left -= passed
                    break
                false_proofs += 1
                if false_proofs == _MAX_FALSE_PROOFS:
                    return


def _edited(subject: Subject, submission: Submission, edits: Sequence[Edit]) -> Submission:
    texts = {
        subject.shown_name(source.name): source.changed(changes).encode("latin-1")
        for source in subject.sources
        if (changes := [change for one in edits if one.source is source for change in one.changes])
    }
    files = (replace(one, data=texts.get(one.name, one.data)) for one in submission.files)
    return replace(submission, files=tuple(files))
