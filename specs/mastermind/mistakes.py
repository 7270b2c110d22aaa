"""The classic scoring mistakes, as wrong variants of the model's `blacks` and `whites`."""

from collections.abc import Callable

from grader.model import Cause, Mistake, OneOf, Printed

from .scoring import DIGITS, PLACES, has_repeat, score

Count = Callable[[Printed, str, str], int | OneOf]

_TWICE = "A digit can give one colour only: mark it as used once it is matched."
_NOT_RESET = "The count adds up over the whole game. Set it back to 0 for each guess."
_SWAPPED = "The two counts are printed the wrong way round."


def _misplaced(secret: str, guess: str) -> tuple[str, str]:
    """Returns the secret's and the guess's digits that are not black."""
    pairs = [(s, g) for s, g in zip(secret, guess, strict=True) if s != g]
    return "".join(s for s, _ in pairs), "".join(g for _, g in pairs)


def _of_misplaced(count: Callable[[str, str], int]) -> Count:
    return lambda _, secret, guess: count(*_misplaced(secret, guess))


def _single_pass(_: Printed, secret: str, guess: str) -> int:
    used, whites = set[int](), 0
    for place, digit in enumerate(guess):
        free = [at for at in range(PLACES) if secret[at] == digit and at not in used]
        used.update([place] if secret[place] == digit else free[:1])
        whites += secret[place] != digit and bool(free)
    return whites


def _ignoring(digit: str) -> Count:
    return _of_misplaced(lambda s, g: sum(min(s.count(d), g.count(d)) for d in {*s} - {digit}))


def _off_with_repeats(step: int) -> Count:
    def whites(_: Printed, secret: str, guess: str) -> int | OneOf:
        right = score(secret, guess)[1]
        return OneOf(range(right, right + 17 * step, step)) if has_repeat(secret, guess) else right

    return whites


# fmt: off
_BLACKS: list[tuple[str, str, Count]] = [
    ("counts-not-reset", _NOT_RESET, lambda p, s, g: score(s, g)[0] + p.before.get("blacks", 0)),
    ("colours-swapped", _SWAPPED, lambda _, s, g: score(s, g)[1]),
    ("last-place-skipped", "The last digit is never compared. Check where the loop stops.",
     lambda _, s, g: score(s, g)[0] - (s[-1] == g[-1])),
    ("first-place-skipped", "The first digit is never compared. Arrays start at place 0.",
     lambda _, s, g: score(s, g)[0] - (s[0] == g[0])),
    ("guess-reversed", "The guess is stored backwards: % 10 gives its last digit first.",
     lambda _, s, g: score(s, g[::-1])[0]),
    ("blacks-any-place", "A digit counts as black even when it is in the wrong place.",
     lambda _, s, g: sum(score(s, g))),
]
_WHITES: list[tuple[str, str, Count]] = [
    ("counts-not-reset", _NOT_RESET, lambda p, s, g: score(s, g)[1] + p.before.get("whites", 0)),
    ("colours-swapped", _SWAPPED, lambda _, s, g: score(s, g)[0]),
    ("whites-include-blacks", "Whites also count digits that were already black.",
     lambda _, s, g: sum(score(s, g))),
    ("whites-never", "No digit is ever counted as white.", lambda *_: 0),
    ("whites-any-match", f"A guessed digit is white whenever the secret has it. {_TWICE}",
     lambda _, s, g: sum(digit in s for digit in _misplaced(s, g)[1])),
    ("whites-secret-reused", f"One digit of the secret gives several whites. {_TWICE}",
     _of_misplaced(lambda s, g: sum(digit in s for digit in g))),
    ("whites-guess-reused", f"One digit of the guess gives several whites. {_TWICE}",
     _of_misplaced(lambda s, g: sum(digit in g for digit in s))),
    ("whites-every-pair", f"Every equal pair in different places gives a white. {_TWICE}",
     lambda _, s, g: sum(map(s.count, g)) - score(s, g)[0]),
    ("whites-no-break", f"The search goes on after it has found a match. {_TWICE}",
     _of_misplaced(lambda s, g: sum(map(s.count, g)))),
    ("whites-single-pass", "A white uses up a digit that turns out to be black later. Find all "
     "the blacks first, and the whites in a second loop.", _single_pass),
    ("whites-once-a-digit", "A digit that is misplaced twice gives only one white.",
     _of_misplaced(lambda s, g: len({*s} & {*g}))),
    *(("whites-digit-skipped", f"The digit {digit} is never white. Check the loop's bounds.",
       _ignoring(digit)) for digit in DIGITS),
    ("whites-follow-blacks", "The total is right, so mending the blacks mends this.",
     lambda p, s, g: sum(score(s, g)) - p.now.get("blacks", score(s, g)[0])),
    ("whites-too-many", f"With repeats, a digit is counted twice. {_TWICE}", _off_with_repeats(1)),
    ("whites-too-few", "With repeats, a digit that deserves a white gets none.",
     _off_with_repeats(-1)),
]
# fmt: on

MISTAKES = [
    Mistake(Cause(name, text), method, count)
    for method, listed in (("blacks", _BLACKS), ("whites", _WHITES))
    for name, text, count in listed
]
