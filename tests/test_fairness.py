"""The statistical test of the secret, on simulated draws."""

import itertools
import math
import random

import pytest

from specs.mastermind import fairness
from specs.mastermind.game import DIGITS, PLACES

BIASES = [[1] * 8, [2, 1, 1, 1, 1, 1, 1, 2], [1, 2, 2, 2, 2, 2, 2, 1], [1, 1, 1, 1, 4, 6, 6, 20]]


@pytest.mark.parametrize("weights", BIASES)
def test_a_fair_draw_passes(weights):
    for seed in range(15):
        draw = random.Random(seed)
        secrets = [
            "".join(draw.choices("12345678", weights, k=4)) for _ in range(fairness.FULL_SAMPLE)
        ]
        assert fairness.find_fault(secrets) is None


def test_the_bounds_add_up_to_less_than_one_in_ten_million():
    runs, digits = math.floor(fairness.LEAST_SAMPLE), len(DIGITS)
    least, greatest = fairness.LEAST_CHANCE, fairness.GREATEST_CHANCE
    pairs, half_g, free = math.comb(PLACES, 2), fairness.DEPENDENT_G / 2, digits**2 - 1
    # The fair draw with the fewest different secrets puts all that it may on two digits.
    chances = [greatest, 1 - greatest - least * (digits - 2), *[least] * (digits - 2)]
    codes = map(math.prod, itertools.product(chances, repeat=PLACES))
    shortfall = sum(1 - (1 - p) ** runs for p in codes) * (1 - fairness.FEW_SECRETS_SHARE)
    bounds = [
        greatest ** (PLACES * (fairness.SAME_SECRET_RUNS - 1)),
        greatest ** ((PLACES - 1) * fairness.SAME_SECRET_RUNS),
        digits * PLACES * (1 - least) ** runs,
        digits * PLACES * math.exp(-2 * runs * (fairness.LOPSIDED_SHARE - greatest) ** 2),
        (pairs + 2) * math.exp(-fairness.TIMES_EXPECTED),
        pairs * math.exp(-half_g) * (math.e * half_g / free) ** free,
        math.exp(-2 * shortfall**2 / runs),
    ]
    assert sum(bounds) < 1e-7


def test_a_lopsided_draw_fails():
    draw = random.Random(0)
    secrets = ["".join(draw.choices("12345678", [1] * 7 + [30], k=4)) for _ in range(1024)]
    assert not fairness.looks_plainly_fair(secrets[:256])
    assert fairness.find_fault(secrets)[1].id == "secret-lopsided"
