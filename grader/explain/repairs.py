"""Chooses the edits that are offered as hints.

`search.py` finds those that mend the tests, `luck.py` and `further_tests.py` weigh them,
`rivals.py` holds them against each other, and `proof.py` has the last word.
"""

from collections.abc import Collection, Iterator, Mapping, Sequence

from grader.explain.causes.naming import Named
from grader.explain.edits.kinds import OF_MISSING_CASES, OF_TEXT
from grader.explain.edits.ranking import ranked_edits
from grader.explain.further_tests import Agreement, FurtherTests
from grader.explain.hints import hints_for
from grader.explain.luck import Standing, answers_mended, hides_a_mistake, standing_of
from grader.explain.probed import ProbedProgram, Subject, Test
from grader.explain.proof import Prover, checks_passed
from grader.explain.rivals import AMPLE, Contest
from grader.explain.search import Search, Trial
from grader.explain.search_record import SearchRecord
from grader.explain.tracing import Traced
from grader.judge.retries import GradingPass
from grader.results.findings import Failure, Place
from grader.run.transcript import Game

_MAX_FALSE_PROOFS = 3
_MAX_WEIGHED = 12


def proved_repairs(
    subject: Subject,
    attempt: GradingPass,
    traces: Mapping[Test, Traced],
    shown: Mapping[tuple[str, Failure], Game],
    prover: Prover,
    record: SearchRecord,
    causes: Collection[Named],
) -> Iterator[tuple[tuple[str, Failure], Sequence[Place]]]:
    """Yields each failure whose check passes when a repaired source is graded afresh, with its hints.

    `shown` has the game of each check's failures. `causes` are the mistakes that have been named.
    """
    tested = (check for check, _ in shown if any(check in test.wrong for test in traces))
    checks = list(dict.fromkeys(tested))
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
            for trial in _best_first(subject, search, further, record, check, lead, bool(causes)):
                mended = [test.played.game for test in trial.mended]
                passed = checks_passed(subject, attempt, trial.edits, mended, prover)
                if passed >= {check, *right}:
                    for key in (one for one in shown if one[0] in passed & left):
                        edits = search.needed_for(trial, key[0], shown[key])
                        yield key, list(hints_for(subject, edits, trial.wider, shows_edit))
                    left -= passed
                    search.accept(trial)
                    break
                false_proofs += 1
                if false_proofs == _MAX_FALSE_PROOFS:
                    return
            else:
                search.give_up(check, lead)


def _best_first(
    subject: Subject,
    search: Search,
    further: FurtherTests,
    record: SearchRecord,
    check: str,
    lead: Test,
    has_cause: bool,
) -> Iterator[Trial]:
    """Yields the repairs that are worth proving: the sound ones, and then one that is incomplete.

    It ends at one that the tests do not single out, since any later one is less likely still.
    """

    def agreement_of(trial: Trial) -> Agreement | None:
        if all(edit.kind in OF_TEXT for edit in trial.edits):
            return None
        wrong = {test.played.game for test in trial.others}
        return further.agreement(trial.numbers, lead.played.game, wrong, search.steps)

    def is_sound(trial: Trial) -> bool:
        return standing_of(trial, agreement_of(trial)) is Standing.SOUND

    def offered() -> Iterator[tuple[Trial, Agreement | None]]:
        weighed, incomplete = 0, None
        for trials in search.singles(check, lead), search.pairs(check, lead):
            for trial in trials:
                agreement = agreement_of(trial)
                standing = standing_of(trial, agreement)
                if standing is Standing.SOUND:
                    yield trial, agreement
                elif standing is Standing.INCOMPLETE and incomplete is None:
                    incomplete = trial, agreement
                weighed += 1
                if weighed >= _MAX_WEIGHED:
                    break
            if incomplete is not None:
                yield incomplete
                return

    contest = Contest(subject, search, check, lead, is_sound, has_cause)
    for trial, agreement in offered():
        answers = answers_mended(trial, agreement)
        can_harm = any(one.kind not in (*OF_TEXT, *OF_MISSING_CASES) for one in trial.edits)
        is_open = can_harm and agreement is None and answers < AMPLE
        if is_open and further.loses_answers(trial.numbers, lead.played.game, search.steps):
            continue
        outcome = contest.outcome(trial, answers)
        if not isinstance(outcome, Trial):
            record.doubted |= {test.played.game: outcome for test in trial.mended}
            return
        yield outcome
