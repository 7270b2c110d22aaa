"""The classic scoring mistakes. One is named only if it predicts every answer that was given."""

import functools
import itertools
from collections.abc import Callable, Sequence

from grader.referee import Cause

from .game import DIGITS, PLACES, has_repeat, score
from .review import Answer

Model = Callable[[Answer], int]


def _right(answer: Answer) -> tuple[int, int]:
    return score(answer.secret, answer.guess)


def _misplaced(answer: Answer) -> tuple[str, str]:
    """The secret's and the guess's digits that are not black."""
    return _without_blacks(answer.secret, answer.guess)


@functools.lru_cache(maxsize=1 << 14)
def _without_blacks(secret: str, guess: str) -> tuple[str, str]:
    pairs = [(s, g) for s, g in zip(secret, guess, strict=True) if s != g]
    return "".join(s for s, _ in pairs), "".join(g for _, g in pairs)


def _running_total(colour: int, answer: Answer) -> int:
    return _totals(colour, answer.secret, answer.earlier)[answer.turn]


@functools.lru_cache(maxsize=4)
def _totals(colour: int, secret: str, guesses: tuple[str, ...]) -> list[int]:
    return list(itertools.accumulate((score(secret, g)[colour] for g in guesses), initial=0))


def _skipping_place(place: int, answer: Answer) -> int:
    return _right(answer)[0] - (answer.secret[place] == answer.guess[place])


def _single_pass(answer: Answer) -> int:
    used, whites = [False] * PLACES, 0
    for place, digit in enumerate(answer.guess):
        if answer.secret[place] == digit:
            used[place] = True
            continue
        free = [i for i in range(PLACES) if answer.secret[i] == digit and not used[i]]
        if free:
            used[free[0]] = True
            whites += 1
    return whites


def _ignoring_digit(digit: str, answer: Answer) -> int:
    secret, guess = _misplaced(answer)
    return _right(answer)[1] - min(secret.count(digit), guess.count(digit))


def _pairs(secret: Sequence[str], guess: Sequence[str]) -> int:
    return sum(secret.count(digit) for digit in guess)


_NOT_RESET = Cause(
    "counts-not-reset", "The count adds up over the whole game. Set it back to 0 for each guess."
)
_SWAPPED = Cause("colours-swapped", "The two counts are printed the wrong way round.")
_TWICE = "A digit can give one colour only: mark it as used once it is matched."

_BLACKS: list[tuple[Cause, Model]] = [
    (_NOT_RESET, functools.partial(_running_total, 0)),
    (_SWAPPED, lambda a: _right(a)[1]),
    (
        Cause(
            "last-place-skipped", "The last digit is never compared. Check where the loop stops."
        ),
        functools.partial(_skipping_place, PLACES - 1),
    ),
    (
        Cause("first-place-skipped", "The first digit is never compared. Arrays start at place 0."),
        functools.partial(_skipping_place, 0),
    ),
    (
        Cause("guess-reversed", "The guess is stored backwards: % 10 gives its last digit first."),
        lambda a: score(a.secret, a.guess[::-1])[0],
    ),
    (
        Cause("blacks-any-place", "A digit counts as black even when it is in the wrong place."),
        lambda a: sum(_right(a)),
    ),
]
_WHITES: list[tuple[Cause, Model]] = [
    (_NOT_RESET, functools.partial(_running_total, 1)),
    (_SWAPPED, lambda a: _right(a)[0]),
    (
        Cause("whites-include-blacks", "Whites also count digits that were already black."),
        lambda a: sum(_right(a)),
    ),
    (Cause("whites-never", "No digit is ever counted as white."), lambda a: 0),
    (
        Cause("whites-any-match", f"A guessed digit is white whenever the secret has it. {_TWICE}"),
        lambda a: sum(digit in a.secret for digit in _misplaced(a)[1]),
    ),
    (
        Cause("whites-secret-reused", f"One digit of the secret gives several whites. {_TWICE}"),
        lambda a: sum(digit in _misplaced(a)[0] for digit in _misplaced(a)[1]),
    ),
    (
        Cause("whites-guess-reused", f"One digit of the guess gives several whites. {_TWICE}"),
        lambda a: sum(digit in _misplaced(a)[1] for digit in _misplaced(a)[0]),
    ),
    (
        Cause("whites-every-pair", f"Every equal pair in different places gives a white. {_TWICE}"),
        lambda a: _pairs(a.secret, a.guess) - _right(a)[0],
    ),
    (
        Cause("whites-no-break", f"The search goes on after it has found a match. {_TWICE}"),
        lambda a: _pairs(*_misplaced(a)),
    ),
    (
        Cause(
            "whites-single-pass",
            "A white uses up a digit that turns out to be black later. Find all the blacks first, "
            "and the whites in a second loop.",
        ),
        _single_pass,
    ),
    (
        Cause("whites-once-a-digit", "A digit that is misplaced twice gives only one white."),
        lambda a: len({*_misplaced(a)[0]} & {*_misplaced(a)[1]}),
    ),
    *(
        (
            Cause(
                "whites-digit-skipped", f"The digit {d} is never white. Check the loop's bounds."
            ),
            functools.partial(_ignoring_digit, d),
        )
        for d in DIGITS
    ),
]


def diagnose_blacks(answers: Sequence[Answer]) -> Cause | None:
    return next(
        (cause for cause, model in _BLACKS if all(model(a) == a.blacks for a in answers)), None
    )


def diagnose_whites(answers: Sequence[Answer]) -> Cause | None:
    for cause, model in _WHITES:
        if all(model(answer) == answer.whites for answer in answers):
            return cause
    if all(answer.blacks + answer.whites == sum(_right(answer)) for answer in answers):
        return Cause(
            "whites-follow-blacks", "The total is right, so mending the blacks mends this."
        )
    wrong = [answer for answer in answers if answer.whites != _right(answer)[1]]
    if wrong and all(has_repeat(a.secret) or has_repeat(a.guess) for a in wrong):
        if all(answer.whites > _right(answer)[1] for answer in wrong):
            return Cause("whites-too-many", f"With repeats, a digit is counted twice. {_TWICE}")
        if all(answer.whites < _right(answer)[1] for answer in wrong):
            return Cause("whites-too-few", "With repeats, a digit that deserves a white gets none.")
    return None
