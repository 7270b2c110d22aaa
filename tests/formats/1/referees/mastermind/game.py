"""The rules of Mastermind. A code is a string of four characters."""

import functools
import random
from collections.abc import Iterator

DIGITS = "12345678"
PLACES = 4
GIVE_UP = "0"
UNKNOWN = "?"
"""Stands for a digit that no guess can match."""
TEN = "X"

# The black counts of these guesses differ for every secret, even one with unknown digits. None
# repeats a digit, since that is where students' scoring is most often wrong.
PROBES = (
    "2431",
    "7281",
    "7412",
    "1835",
    "8125",
    "3164",
    "8567",
    "4678",
    "1358",
    "6543",
    "2716",
    "5247",
    "3576",
    "4753",
    "5324",
    "1672",
    "7861",
)


@functools.lru_cache(maxsize=1 << 13)
def is_code(text: str) -> bool:
    return len(text) == PLACES and all(digit in DIGITS for digit in text)


def show(secret: str) -> str:
    return secret.replace(TEN, "10")


@functools.cache
def has_repeat(code: str) -> bool:
    return len(set(code)) < PLACES


@functools.lru_cache(maxsize=1 << 16)
def score(secret: str, guess: str) -> tuple[int, int]:
    """Blacks and whites."""
    blacks = sum(map(str.__eq__, secret, guess))
    unmatched = secret
    for digit in guess:
        unmatched = unmatched.replace(digit, "", 1)
    return blacks, PLACES - len(unmatched) - blacks


@functools.lru_cache(maxsize=1 << 13)
def pattern(code: str) -> str:
    """What is left of a code when its digits are renamed: 7275 and 3835 are both "0102"."""
    order = list(dict.fromkeys(code))
    return "".join(str(order.index(digit)) for digit in code)


def _continuations(start: str, length: int) -> Iterator[str]:
    if not length:
        yield ""
        return
    for name in map(str, range(len(set(start)) + 1)):
        yield from (name + rest for rest in _continuations(start + name, length - 1))


PATTERNS = tuple(_continuations("", PLACES))


@functools.lru_cache(maxsize=512)
def guess_classes(secret: str, seed: int) -> tuple[str, ...]:
    """One guess from each class that renaming digits cannot tell apart, the winning one last.

    Digits outside the secret are chosen afresh for each guess, so that all of them get used.
    """
    shuffler = random.Random(f"{seed} {secret}")
    inside = list(dict.fromkeys(secret))
    outside = [digit for digit in DIGITS if digit not in inside]
    namings = [inside + shuffler.sample(outside, len(outside)) for _ in range(23)]
    guesses = []
    for index, shape in enumerate(_classes(pattern(secret))):
        names = namings[index % len(namings)]
        guesses.append("".join([names[place] for place in shape]))
    guesses = [guess for guess in guesses if guess != secret and is_code(guess)]
    shuffler.shuffle(guesses)
    return (*guesses, *([secret] if is_code(secret) else []))


@functools.cache
def _classes(secret_pattern: str) -> list[tuple[int, ...]]:
    return [tuple(map(int, shape)) for shape in _continuations(secret_pattern, PLACES)]


def renaming(source: str, target: str) -> dict[int, int]:
    """A translation of all eight digits that turns one code into another of its pattern."""
    ours, theirs = ("".join(dict.fromkeys(code + DIGITS)) for code in (source, target))
    return str.maketrans(ours, theirs)
