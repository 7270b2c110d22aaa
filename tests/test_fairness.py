"""The statistical test of the secret, on simulated draws."""

import math
import random

import pytest

from specs.mastermind import fairness

BIASES = [[1] * 8, [2, 1, 1, 1, 1, 1, 1, 2], [1, 2, 2, 2, 2, 2, 2, 1], [1, 1, 1, 1, 4, 6, 6, 20]]


@pytest.mark.parametrize("weights", BIASES)
def test_a_fair_draw_passes(weights):
    for seed in range(15):
        draw = random.Random(seed)
        secrets = [
            "".join(draw.choices("12345678", weights, k=4)) for _ in range(fairness.FULL_SAMPLE)
        ]
        assert fairness.find_fault(secrets) is None


def test_the_documented_bounds_add_up_to_less_than_one_in_a_million():
    runs = math.floor(fairness.FULL_SAMPLE * 0.9)
    bounds = [
        2 * 16.0 ** -(fairness.SAME_SECRET_RUNS - 1) + 8.0**-fairness.SAME_SECRET_RUNS,
        32 * (39 / 40) ** runs,
        32 * math.exp(-2 * runs * 0.12**2),
        8 * math.exp(-22),
        6 * math.exp(-125) * (math.e * 125 / 63) ** 63,
        math.exp(-2 * 112**2 / fairness.FULL_SAMPLE),
    ]
    assert sum(bounds) < 1e-7


def test_a_lopsided_draw_fails():
    draw = random.Random(0)
    secrets = ["".join(draw.choices("12345678", [1] * 7 + [30], k=4)) for _ in range(1024)]
    assert not fairness.looks_plainly_fair(secrets[:256])
    assert fairness.find_fault(secrets)[1].id == "secret-lopsided"
