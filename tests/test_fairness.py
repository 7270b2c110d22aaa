"""The statistical tests of a draw: their thresholds against exact chances, and simulated draws."""

import math
import random

import pytest

from grader.model import Code, OneOf
from grader.randomness.domains import domain_of
from grader.randomness.fairness import RISK, Bounds, Sample

CODE, DIE = Code("12345678", 4), OneOf(range(1, 7))
SHAPES = [CODE, DIE, Code("01", 3), Code("abcdef", 5), OneOf(["a", "b"]), OneOf(range(1000))]
BIASES = [[1] * 8, [2, 1, 1, 1, 1, 1, 1, 2], [1, 2, 2, 2, 2, 2, 2, 1], [1, 1, 1, 1, 4, 6, 6, 20]]


def codes(weights, seed=0):
    draw = random.Random(seed)
    return ["".join(draw.choices("12345678", weights, k=4)) for _ in range(Bounds(CODE).runs)]


def more_than(times, runs, chance):
    """The binomial tail."""
    logs = (
        math.log(math.comb(runs, n)) + n * math.log(chance) + (runs - n) * math.log1p(-chance)
        for n in range(math.floor(times) + 1, runs + 1)
    )
    return sum(map(math.exp, logs))


@pytest.mark.parametrize(
    "draw", SHAPES, ids=lambda one: f"{one.length}x{len(domain_of(one).alphabet)}"
)
def test_the_bounds_add_up_to_less_than_one_in_ten_million(draw):
    bounds = Bounds(draw)
    places, runs, cells = bounds.places, bounds.runs, bounds.places * bounds.size
    # All runs agree; once among unsteered runs, and once among those seconds apart.
    risks = [bounds.greatest ** (places * (bounds.runs_alike(places) - 1))] * 2
    risks.append(cells * (1 - bounds.least) ** runs)
    if bounds.pairs:
        half_g, free = bounds.dependent_g() / 2, bounds.size**2 - 1
        risks += [
            bounds.greatest ** ((places - 1) * bounds.runs_alike(places - 1)),
            cells * more_than(runs * bounds.lopsided_share(runs), runs, bounds.greatest),
            len(Sample(draw, [])._repeats()) * math.exp(-bounds.times_expected),
            len(bounds.pairs) * math.exp(-half_g) * (math.e * half_g / free) ** free,
            math.exp(-2 * bounds.shortfall(runs) ** 2 / runs),
        ]
    assert max(risks) <= RISK * 1.001 and sum(risks) < 1e-7


@pytest.mark.parametrize("weights", BIASES)
def test_a_fair_code_passes(weights):
    assert {Sample(CODE, codes(weights, seed)).fault() for seed in range(10)} == {None}


@pytest.mark.parametrize(
    ("cause", "secrets"),
    [
        ("secret-lopsided", codes([1] * 7 + [30])),
        ("secret-digit-missing", codes([1] * 7 + [0])),
        ("secret-reseeded", [code[0] * 4 for code in codes([1] * 8)]),
        ("secret-no-repeats", [code for code in codes([1] * 8) if len(set(code)) == 4] * 3),
        ("secret-dependent", [code[:3] + code[0] for code in codes([1] * 8)]),
    ],
)
def test_an_unfair_code_fails_for_its_own_cause(cause, secrets):
    assert not Sample(CODE, secrets[:256]).is_plainly_fair()
    assert Sample(CODE, secrets).fault().cause.id == cause
