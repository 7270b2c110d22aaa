"""Picks the failing and the passing games that an explanation is held to."""

import functools
from collections.abc import Iterable, Iterator, Mapping, Sequence

from grader.explain.probed import Test, WrongTurn
from grader.judge.evidence import Evidence, Sighting
from grader.judge.faults import Fault, Reviewed
from grader.results.findings import Failure
from grader.run.transcript import Ending, Transcript

_MAX_FAILING, _MAX_PASSING = 10, 16
_MAX_MOVES = 60


def sample_tests(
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
        can_be_reviewed = sighting.expected is not None or check == memory
        if can_be_reviewed and not any(check in test.wrong for test in known):
            review = functools.partial(_faults_of_one_turn, check, sighting)
            fault = Fault(check, "", sighting.turn, sighting.expected)
            known.append(test_of(Reviewed(sighting.game, review), [fault]))
    usable = sorted((one for one in known if _can_be_traced(one.played)), key=_size)
    usable = list({one.played.game: one for one in reversed(usable)}.values())[::-1]
    checks = dict.fromkeys(check for check, _ in failures)
    failing = [
        _spread([one for one in usable if check in one.wrong], _MAX_FAILING) for check in checks
    ]
    passing = _spread([one for one in usable if not one.wrong], _MAX_PASSING)
    return list(dict.fromkeys(one for some in (*failing, passing) for one in some))


def _can_be_traced(played: Transcript) -> bool:
    game = played.game
    if game.hidden or game.needs_harness or played.ending is Ending.CUT_SHORT:
        return False
    return len(game.moves) <= _MAX_MOVES


def _size(test: Test) -> tuple[int, int]:
    return len(test.played.game.moves), sum(map(len, test.played.outputs))


def _faults_of_one_turn(check: str, sighting: Sighting, game: Transcript) -> Iterator[Fault]:
    """Reviews a game by what one turn should print, for a failure that came with no review."""
    turn, expected = sighting.turn, sighting.expected
    if expected is not None and game.outputs[turn : turn + 1] != (expected.encode(),):
        yield Fault(check, "", turn, expected)


def _spread(tests: Sequence[Test], most: int) -> Sequence[Test]:
    return tests if len(tests) <= most else [tests[at * len(tests) // most] for at in range(most)]
