"""Gives a judged program's failures their places, and hints that are proved.

A copy of the program with probes replays each failing game, and `places.py` reads the trace. For
hints, `edits/` proposes small edits and `search.py` tries them on a sample of the games. An edit
that survives is written into the real source, which is graded from the start: only that counts
as proof. Where nothing is proved, `suspects/` weighs the evidence for a first place. No mark changes.
"""

from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from grader.explain.causes.naming import Named, cause_of
from grader.explain.failed_run import FailedRun, without_harness
from grader.explain.history.telling import history_of
from grader.explain.order import joined, with_hints
from grader.explain.places import draw_of, function_of, place_of, stop_of
from grader.explain.probed import ProbedProgram, Subject, Test, WrongTurn
from grader.explain.proof import Prover
from grader.explain.repairs import proved_repairs
from grader.explain.sample import sample_tests
from grader.explain.search_record import SearchRecord
from grader.explain.shared_inputs import shared_by_failing
from grader.explain.suspects.choice import with_suspect
from grader.explain.uninitialised import unset_variables, zeroing_edits
from grader.explain.walkthrough.choice import with_walkthroughs
from grader.judge.retries import GradingPass
from grader.languages.source import Edit, SourceVariable
from grader.languages.syntaxes import SYNTAXES
from grader.results.findings import MESSAGE, Examination, Failure, Place
from grader.spec.model import Spec


def diagnosed(attempt: GradingPass, prover: Prover | None) -> Examination:
    """Returns the examination with places on its failures, and hints if there is a `prover`."""
    examination, variant = attempt.examination, attempt.variant
    sightings = {
        (check, one): attempt.evidence.sightings[one]
        for check, finding in examination.findings.items()
        for one in finding.failures
        if one in attempt.evidence.sightings and not one.hidden
    }
    if not sightings or (syntax := SYNTAXES.get(variant.build.language.name)) is None:
        return examination
    memory = _item_checking(variant.build.spec, "memory")
    overruns = any(check == memory and one.line for check, one in sightings)
    subject = Subject(variant.build, syntax, variant.options, attempt.evidence.driver_for, overruns)
    tests = sample_tests(attempt.evidence, sightings, memory)
    record = SearchRecord()
    zeroings = zeroing_edits(subject)
    with ProbedProgram(subject, list(zeroings)) as program:
        games = [without_harness(one.game.game) for one in sightings.values()]
        games += [test.played.game for test in tests]
        games = list(dict.fromkeys(games))
        traces = dict(zip(games, program.trace(games), strict=True))
        wording = _item_checking(variant.build.spec, "wording")
        explained, runs, about_draws = {}, {}, set()
        for key, (played, turn, expected) in sightings.items():
            check, failure = key
            runs[key] = FailedRun(
                subject,
                program,
                played,
                WrongTurn(turn, expected),
                traces[without_harness(played.game)],
                is_wording=check.partition("/")[0] == wording or failure.question is not None,
                summary=failure.summary,
                due=attempt.evidence.due.get(played.game, ""),
            )
            if check in attempt.evidence.draw_checks and expected is None:
                about_draws.add(key)
            place = _own_place(runs[key], failure, check == memory, key in about_draws)
            explained[key] = _explained(runs[key], failure, place, zeroings, tests)
        by_test = {test: traces[test.played.game] for test in tests}
        if prover and any(one.trace for one in traces.values()):
            shown = {
                key: without_harness(one.game) for key, one in runs.items() if not key[1].question
            }
            named = _named_causes(explained.values())
            for key, hints in proved_repairs(
                subject, attempt, by_test, shown, prover, record, named
            ):
                explained[key] = with_hints(hints, explained[key])
        shared = shared_by_failing(subject, attempt.evidence)
        for key, failed in runs.items():
            if failed.game in shared and not failed.is_wording:
                explained[key] = replace(explained[key], shared_input=shared[failed.game])
            if key not in about_draws:
                explained[key] = with_suspect(explained[key], failed, by_test, record)
        explained = with_walkthroughs(explained, runs)
    findings = {
        check: replace(one, failures=tuple(explained.get((check, f), f) for f in one.failures))
        for check, one in examination.findings.items()
    }
    return replace(examination, findings=findings)


def _item_checking(spec: Spec, kind: str) -> str:
    return next(iter(spec.checked_by(kind)), "")


def _named_causes(failures: Iterable[Failure]) -> list[Named]:
    return [
        Named(one.cause, place)
        for one in failures
        for place in one.places
        if one.cause and place.kind == "cause"
    ]


def _explained(
    failed: FailedRun,
    failure: Failure,
    place: Place | None,
    zeroings: dict[Edit, SourceVariable],
    tests: Sequence[Test],
) -> Failure:
    """Returns one failure with all that its run tells."""
    unset = None if failed.game.needs_harness else unset_variables(failed, zeroings)
    cause, places = unset or (failure.cause, ())
    # A sanitizer has named its line and its cause. The advice on an exception is only general.
    is_known = failure.line and failure.cause and not failure.cause.id.startswith("crash-")
    if not is_known and (named := cause_of(failed, unset is not None, tests)):
        is_the_instructors = failure.cause and failure.cause.id.startswith(MESSAGE)
        cause, places = failure.cause if is_the_instructors else named.cause, [named.place]
    own = [] if place and place.line == failure.line else failure.shown_places
    failure = replace(failure, history=history_of(failed))
    return replace(
        failure, cause=cause, places=joined([*places, *own, *([place] if place else [])])
    )


def _own_place(
    failed: FailedRun, failure: Failure, is_about_memory: bool, is_about_draws: bool
) -> Place | None:
    """Returns the line at which the failure shows."""
    if is_about_memory and failure.line:
        place = stop_of(failed)
        return place if place and place.line == failure.line else None
    if is_about_draws:
        return draw_of(failed)
    if failed.game.needs_harness and not failed.played.ending.is_abnormal:
        return function_of(failed)
    return place_of(failed) or function_of(failed)
