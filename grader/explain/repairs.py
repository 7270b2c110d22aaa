"""Chooses the edits that are offered as hints.

`search.py` finds those that mend the tests, `luck.py` and `further_tests.py` weigh them, and
`proof.py` has the last word.
"""

from collections.abc import Collection, Iterator, Mapping, Sequence

from grader.explain.causes.naming import Named
from grader.explain.edits.kinds import OF_TEXT
from grader.explain.edits.ranking import ranked_edits
from grader.explain.further_tests import FurtherTests
from grader.explain.hints import hints_for
from grader.explain.luck import Standing, hides_a_mistake, standing_of
from grader.explain.probed import ProbedProgram, Subject, Test
from grader.explain.proof import Prover, checks_passed
from grader.explain.search import Search, Trial
from grader.explain.search_record import SearchRecord
from grader.explain.tracing import Traced
from grader.judge.retries import GradingPass
from grader.results.findings import Place

_MAX_FALSE_PROOFS = 3
_MAX_WEIGHED = 12


def proved_repairs(
    subject: Subject,
    attempt: GradingPass,
    traces: Mapping[Test, Traced],
    checks: Sequence[str],
    prover: Prover,
    record: SearchRecord,
    causes: Collection[Named],
) -> Iterator[tuple[str, Sequence[Place]]]:
    """Yields each check that passes when a repaired source is graded afresh, with its hints.

    `causes` are the mistakes that have been named.
    """
    checks = [check for check in checks if any(check in test.wrong for test in traces)]
    if not checks:
        return
    right = attempt.examination.findings.keys() - attempt.lost
    ranked, left, false_proofs = ranked_edits(subject, traces), set(checks), 0
    candidates = [one for one in ranked if not hides_a_mistake(subject, one, causes)]
    shows_edit = subject.build.spec.hints == "edit"
    games = (reviewed.game.game for reviewed, _ in attempt.evidence.reviews)
    with (
        ProbedProgram(subject, [one.edit for one in candidates], records=False) as program,
        FurtherTests(subject, program, prover.reference, games) as further,
    ):
        search = Search(subject, program, candidates, traces, record)
        for check in checks:
            if check not in left or (lead := search.lead_of(check)) is None:
                continue
            for trial in _best_first(search, further, check, lead):
                mended = [test.played.game for test in trial.mended]
                passed = checks_passed(subject, attempt, trial.edits, mended, prover)
                if passed >= {check, *right}:
                    for fixed in (one for one in checks if one in passed & left):
                        edits = search.needed_for(trial, fixed)
                        yield fixed, list(hints_for(subject, edits, shows_edit))
                    left -= passed
                    search.accept(trial)
                    break
                false_proofs += 1
                if false_proofs == _MAX_FALSE_PROOFS:
                    return
            else:
                search.give_up(check, lead)


def _best_first(search: Search, further: FurtherTests, check: str, lead: Test) -> Iterator[Trial]:
    """Yields the repairs that are worth proving: the sound ones, and then one that is incomplete."""
    weighed, incomplete = 0, None
    for trials in search.singles(check, lead), search.pairs(check, lead):
        for trial in trials:
            agreement = None
            if not all(edit.kind in OF_TEXT for edit in trial.edits):
                wrong = {test.played.game for test in trial.others}
                agreement = further.agreement(trial.numbers, lead.played.game, wrong, search.steps)
            standing = standing_of(trial, agreement)
            if standing is Standing.SOUND:
                yield trial
            elif standing is Standing.INCOMPLETE and incomplete is None:
                incomplete = trial
            weighed += 1
            if weighed >= _MAX_WEIGHED:
                break
        if incomplete is not None:
            yield incomplete
            return
