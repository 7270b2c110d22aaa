"""Simulated programs, judged by the tests for streams. Each gives one run's values from a generator."""

import math
import random
from collections import Counter

import pytest

from grader.model import OneOf
from grader.randomness.stream_faults import describe
from grader.randomness.streams import Drawn, Slot, Stream
from grader.randomness.tallies import Tally

RANKS = [rank for rank in range(1, 14) for _ in range(4)]
POINTS = [min(rank, 10) for rank in RANKS]
CARDS = range(52)
HANDS = ["rock", "paper", "scissors"]
COIN = {"heads": 7, "tails": 3}


def fresh(values, program, blanks="a"):
    """A game whose draws all have the same odds. The program is given the moves."""
    odds = OneOf(values, "luck")

    def play(source):
        moves = source.choices(HANDS, k=6)
        for at, value in enumerate(program(source, moves)):
            turn, blank = divmod(at, len(blanks))
            earlier = moves[turn - 1] if turn else None
            yield Drawn(Slot("line", blanks[blank]), odds, value, moves[turn], earlier)

    return [odds], play


def each(values, draw, turns=6):
    return fresh(values, lambda source, moves: [draw(source, move) for move in moves[:turns]])


def dice(roll):
    return fresh(range(1, 7), lambda r, _: [*roll(r), *roll(r), *roll(r)], "ab")


def dealt(deck, shuffle):
    """A game that deals six cards, and is over at one that is not in the deck."""

    def play(source):
        left = Counter(deck)
        for at, card in enumerate(shuffle(source, list(deck))[:6]):
            if not left[card]:
                return
            yield Drawn(Slot("hand", "cards", at), OneOf(left, "luck"), card)
            left[card] -= 1

    return [OneOf(deck, "luck"), OneOf(deck[1:], "luck")], play


def swapped(pairs):
    def shuffle(source, deck):
        for a, b in pairs(source, len(deck)):
            deck[a], deck[b] = deck[b], deck[a]
        return deck

    return shuffle


def cut(source, deck):
    at = source.randrange(len(deck))
    return deck[at:] + deck[:at]


def flat_sum(source):
    total = source.randint(2, 12)
    return total // 2, total - total // 2


def one_operand(source, _):
    second = source.randint(1, 12)
    return [value for _ in range(5) for value in (source.randint(1, 12), second)]


def cycle(source, _):
    first = source.randrange(3)
    return [HANDS[(first + turn) % 3] for turn in range(6)]


def never_repeats(source, _):
    picks = [source.choice(HANDS)]
    while len(picks) < 6:
        picks.append(source.choice([one for one in HANDS if one != picks[-1]]))
    return picks


NAIVE = swapped(lambda r, n: [(at, r.randrange(n)) for at in range(n)])
FEW_SWAPS = swapped(lambda r, n: [(r.randrange(n), r.randrange(n)) for _ in range(n)])
NEVER_STAYS = swapped(lambda r, n: [(at, r.randrange(at)) for at in range(n - 1, 0, -1)])
FAIR = {
    "two dice": dice(lambda r: (r.randint(1, 6), r.randint(1, 6))),
    "a rounded die": each(range(1, 7), lambda r, _: round(r.random() * 5) + 1),
    "a remainder of few bits": each(range(6), lambda r, _: r.randrange(16) % 6),
    "one d100": each(range(100), lambda r, _: r.randrange(100), turns=1),
    "a weighted coin": each(COIN, lambda r, _: "tails" if r.randrange(100) <= 30 else "heads"),
    "a rare prize": each({0: 9999, 1: 1}, lambda r, _: int(r.random() < 1e-4)),
    "a shuffle": dealt(RANKS, lambda r, deck: r.sample(deck, 6)),
    "naive swaps of cards": dealt(CARDS, NAIVE),
    "naive swaps of ranks": dealt(RANKS, NAIVE),
    "naive swaps of points": dealt(POINTS, NAIVE),
    "as many swaps as cards": dealt(CARDS, FEW_SWAPS),
}
UNFAIR = {
    "20 is never drawn": ("secret-range", each(range(1, 21), lambda r, _: r.randrange(1, 20))),
    "B is never 6": ("secret-range", dice(lambda r: (r.randint(1, 6), r.randint(1, 5)))),
    "B is the same as it was the time before in 100%": (
        "draw-not-fresh",
        fresh(range(1, 13), one_operand, "ab"),
    ),
    "B is the same as the draw before it in 5": ("draw-not-fresh", dice(flat_sum)),
    "B is the same as the draw before it in 100%": (
        "draw-not-fresh",
        dice(lambda r: [r.randint(1, 6)] * 2),
    ),
    "B is never the same as the draw before": ("draw-not-fresh", dice(lambda r: r.sample(range(1, 7), 2))),
    "a fixed step from the draw before it, as 1 is from 0,": ("draw-not-shuffled", dealt(CARDS, cut)),
    "51 is never drawn": ("secret-range", dealt(CARDS, lambda r, deck: r.sample(deck[:-1], 6))),
    "dealt before comes again": ("draw-replaced", dealt(RANKS, lambda r, deck: r.choices(deck, k=6))),
    "Cards is never 0": ("draw-odds", dealt(range(13), NEVER_STAYS)),
    "When the player types": (
        "draw-follows-move",
        each(HANDS, lambda r, move: HANDS[(HANDS.index(move) + r.randrange(2)) % 3]),
    ),
    "One turn after the player types": (
        "draw-follows-move",
        fresh(HANDS, lambda r, moves: [r.choice(HANDS), *moves[:-1]]),
    ),
    "a fixed step from its last value": ("draw-not-fresh", fresh(HANDS, cycle)),
    "never the same as it was the time before": ("draw-not-fresh", fresh(HANDS, never_repeats)),
    "The less likely values come in": ("draw-odds", each(COIN, lambda r, _: r.choice(list(COIN)))),
    "where 9.1% is due": ("draw-odds", each(range(2, 13), lambda r, _: r.randint(1, 6) + r.randint(1, 6))),
}  # fmt: skip


def judge(game, seed):
    """Plays until the stream is decided. Returns its fault or None, and the runs that it took."""
    known_odds, play = game
    stream, source, runs, turns = Stream("luck", known_odds, 1e-8), random.Random(seed), 0, 0
    while not runs or (not stream.is_unfair() and stream.is_in_doubt(turns)):
        for _ in range(max(runs // 4, 32)):
            draws = list(play(source))
            stream.add_run(draws)
            runs, turns = runs + 1, turns + 2 + len(draws) // 3
    return describe(stream, lambda slot: slot.blank) if stream.is_unfair() else None, runs


@pytest.mark.parametrize("name", FAIR)
def test_an_honest_draw_passes_and_stops_early(name):
    fault, runs = judge(FAIR[name], 0)
    assert fault is None and runs < 3000


@pytest.mark.parametrize("fact", UNFAIR)
def test_an_unfair_draw_fails_with_its_fact_and_cause(fact):
    cause, game = UNFAIR[fact]
    fault, _ = judge(game, 0)
    assert fact in fault.summary and fault.cause.id == cause


@pytest.mark.parametrize("factor", [0.5, 2])
def test_a_draw_at_the_edge_of_fairness_keeps_to_its_risk_however_often_it_is_tested(factor):
    def is_ever_accused(source):
        times = stated = 0
        for draws in range(1, 201):
            chance = 0.4 if times < stated * factor else 0.1  # The odds depend on the past.
            times, stated = times + (source.random() < chance * factor), stated + chance
            if Tally(draws, times, 0, stated, stated / 2, stated * 2, 0.05).proof() >= 1:
                return True
        return False

    source = random.Random(0)
    assert sum(is_ever_accused(source) for _ in range(100)) <= 5


def test_the_risks_of_all_tallies_sum_to_less_than_the_streams():
    known_odds, play = FAIR["a shuffle"]
    stream, source = Stream("luck", known_odds, 1e-8), random.Random(0)
    for _ in range(50):
        stream.add_run(play(source))
    assert 5e-9 < math.fsum(event.tally.risk for event in stream.events()) < 1e-8
