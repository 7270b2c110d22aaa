"""How a guess is scored. A code is a string of four digits."""

import functools
import operator

DIGITS = "12345678"
PLACES = 4
GIVE_UP = "0"


def has_repeat(secret: str, guess: str) -> bool:
    return len(set(secret)) < PLACES or len(set(guess)) < PLACES


@functools.lru_cache(maxsize=1 << 14)
def score(secret: str, guess: str) -> tuple[int, int]:
    """Returns the blacks and the whites."""
    blacks = sum(map(operator.eq, secret, guess))
    unmatched = secret
    for digit in guess:
        unmatched = unmatched.replace(digit, "", 1)
    return blacks, PLACES - len(unmatched) - blacks
