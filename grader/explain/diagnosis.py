"""Gives a judged program's failures their places, and hints that are proved.

A copy of the program with probes replays each failing game, and `places.py` reads the trace. For
hints, `edits/` proposes small edits and `search.py` tries them on a sample of the games. An edit
that survives is written into the real source, which is graded from the start: only that counts
as proof. No mark changes.
"""

import functools
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence

from msgspec.structs import replace

from grader.explain.edits.ranking import ranked_edits
from grader.explain.hints import hints_for, with_hints
from grader.explain.places import draw_of, function_of, origin_of, place_of, stop_of
from grader.explain.probed import ProbedProgram, Subject, Test, WrongTurn
from grader.explain.search import Search
from grader.explain.tracing import Traced
from grader.explain.uninitialised import unset_variables, zeroing_edits
from grader.judge.evidence import Evidence, Sighting
from grader.judge.faults import Fault, Reviewed
from grader.judge.retries import GradingPass
from grader.languages.source import Edit
from grader.languages.syntaxes import SYNTAXES
from grader.results.findings import Examination, Failure, Place
from grader.results.questions import settled
from grader.run.transcript import Ending, Game, Transcript
from grader.submission import Submission

_MAX_FAILING, _MAX_PASSING = 10, 16
_MAX_MOVES = 60
_MAX_FALSE_PROOFS = 3

Regrade = Callable[[Submission], Examination | None]
"""Judges a changed copy as the program itself was judged. None if it does not compile."""


def diagnosed(attempt: GradingPass, regrade: Regrade | None) -> Examination:
    """Returns the examination with places on its failures, and hints if there is a `regrade`."""
    examination, variant = attempt.examination, attempt.variant
    failures = {
        (check, one): attempt.evidence.sightings[one]
        for check, finding in examination.findings.items()
        for one in finding.failures
        if one in attempt.evidence.sightings and not one.hidden
    }
    if not failures or (syntax := SYNTAXES.get(variant.build.language.name)) is None:
        return examination
    spec = variant.build.spec
    memory, wording = (next(iter(spec.checked_by(one)), "") for one in ("memory", "wording"))
    overruns = any(check == memory and one.line for check, one in failures)
    subject = Subject(variant.build, syntax, variant.options, attempt.evidence.driver_for, overruns)
    tests = _tests(attempt.evidence, failures, memory) if regrade else []
    zeroings = zeroing_edits(subject)
    with ProbedProgram(subject, list(zeroings)) as program:
        games = [_without_harness(one.game.game) for one in failures.values()]
        games += [test.played.game for test in tests]
        games = list(dict.fromkeys(games))
        traces = dict(zip(games, program.trace(games), strict=True))
        explained = {}
        for (check, failure), (game, turn, expected) in failures.items():
            wrong, traced = WrongTurn(turn, expected), traces[_without_harness(game.game)]
            is_wording = check.partition("/")[0] == wording or failure.question is not None
            if check == memory and failure.line:
                place = stop_of(subject, traced)
                place = place if place and place.line == failure.line else None
            elif check in attempt.evidence.draw_checks and expected is None:
                place = draw_of(subject, traced)
            elif game.game.needs_harness and not game.ending.is_abnormal:
                place = function_of(subject, game)
            else:
                place = place_of(subject, game, wrong, traced, is_wording) or function_of(
                    subject, game
                )
            unset = None
            if not game.game.needs_harness:
                unset = unset_variables(subject, program, zeroings, game, wrong, is_wording)
            cause, places = unset or (failure.cause, ())
            if place and place.kind == "printed" and not (cause or is_wording):
                origin = origin_of(subject, traced, wrong)
                places = [origin] if origin else []
            own = [] if place and place.line == failure.line else failure.shown_places
            places = [*places, *own]
            if place:
                places.append(place)
            explained[check, failure] = replace(failure, cause=cause, places=tuple(places))
    if regrade and any(one.trace for one in traces.values()):
        checks = list(dict.fromkeys(check for check, one in failures if not one.question))
        by_test = {test: traces[test.played.game] for test in tests}
        for fixed, hints in _proved(subject, attempt, by_test, checks, regrade):
            for key in (key for key in explained if key[0] in fixed):
                explained[key] = replace(
                    explained[key], places=with_hints(hints, explained[key].places)
                )
    findings = {
        check: replace(one, failures=tuple(explained.get((check, f), f) for f in one.failures))
        for check, one in examination.findings.items()
    }
    return replace(examination, findings=findings)


def _without_harness(game: Game) -> Game:
    return replace(game, steps=(), stubs=(), skip_main=False)


def _proved(
    subject: Subject,
    attempt: GradingPass,
    traces: Mapping[Test, Traced],
    checks: Sequence[str],
    regrade: Regrade,
) -> Iterator[tuple[Collection[str], Sequence[Place]]]:
    """Yields each repair, with the checks that pass when the repaired source is graded afresh."""
    checks = [check for check in checks if any(check in test.wrong for test in traces)]
    if not checks:
        return
    right = attempt.examination.findings.keys() - attempt.lost
    candidates, left, false_proofs = ranked_edits(subject, traces), set(checks), 0
    with ProbedProgram(subject, [one.edit for one in candidates]) as program:
        search = Search(subject, program, candidates, traces)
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


def _tests(
    evidence: Evidence, failures: Mapping[tuple[str, Failure], Sighting], memory: str
) -> list[Test]:
    """Returns the shortest failing games, and passing ones of every length. None is hidden."""
    overrun = {one.game.game for (check, _), one in failures.items() if check == memory}

    shown = {
        (check, one.game.game.chance, one.game.moves[: one.turn]): one.expected
        for (check, _), one in failures.items()
    }

    def wrong_in(
        faults: Iterable[Fault], game: Transcript, has_overrun: bool = False
    ) -> dict[str, WrongTurn]:
        certain = [one for one in faults if not one.question]
        found = {one.check: WrongTurn(one.turn, one.expected) for one in reversed(certain)}
        if game.ending is Ending.CRASHED or has_overrun:
            found.setdefault(memory, WrongTurn(len(game.moves)))
        return found

    def test_of(reviewed: Reviewed, faults: Iterable[Fault]) -> Test:
        game, review = reviewed.game, reviewed.review_edited or reviewed.review
        wrong = wrong_in(faults, game, game.game in overrun)
        for check, (turn, expected) in wrong.items():
            # A review may leave the words to be worked out for the failures that are shown.
            seen = check, game.game.chance, game.moves[:turn]
            wrong[check] = WrongTurn(turn, shown.get(seen) if expected is None else expected)
        return Test(game, lambda played: wrong_in(review(played), played), wrong)

    known = [test_of(*one) for one in evidence.reviews]
    for (check, _), sighting in failures.items():
        if not any(check in test.wrong for test in known) and (
            sighting.expected is not None or check == memory
        ):
            review = functools.partial(_faults_of_one_turn, check, sighting)
            known.append(
                test_of(
                    Reviewed(sighting.game, review),
                    [Fault(check, "", sighting.turn, sighting.expected)],
                )
            )
    usable = [
        one
        for one in known
        if not (
            one.played.game.hidden
            or one.played.game.needs_harness
            or one.played.ending is Ending.CUT_SHORT
        )
        and len(one.played.game.moves) <= _MAX_MOVES
    ]
    usable.sort(key=lambda one: (len(one.played.game.moves), sum(map(len, one.played.outputs))))
    usable = list({one.played.game: one for one in reversed(usable)}.values())[::-1]
    checks = dict.fromkeys(check for check, _ in failures)
    failing = [
        _spread([one for one in usable if check in one.wrong], _MAX_FAILING) for check in checks
    ]
    passing = _spread([one for one in usable if not one.wrong], _MAX_PASSING)
    return list(dict.fromkeys(one for some in (*failing, passing) for one in some))


def _faults_of_one_turn(check: str, sighting: Sighting, game: Transcript) -> Iterator[Fault]:
    """Reviews a game by what one turn should print, for a failure that came with no review."""
    turn, expected = sighting.turn, sighting.expected
    if expected is not None and game.outputs[turn : turn + 1] != (expected.encode(),):
        yield Fault(check, "", turn, expected)


def _spread(tests: Sequence[Test], most: int) -> Sequence[Test]:
    return tests if len(tests) <= most else [tests[at * len(tests) // most] for at in range(most)]
