"""Blackjack, and the manual's game of dice. `test_samples` grades blackjack's whole class."""

import pytest
from support import doc_block, grade, not_passed, slow_case, variant, write

from grader.checks.loading import load_spec
from grader.checks.model.loaded_model import load_model
from grader.run.transcript import Ending, Game, Transcript

SEVENS = """import random
bet = input("Under or over 7? ")
a, b = random.randint(1, 6), random.randrange(1, 7)
print(f"You rolled {a} + {b} = {a + b}")
print("You win." if (a + b < 7 if bet == "under" else a + b > 7) else "You lose.")
"""


@pytest.mark.parametrize(
    ("lost", "old", "new"),
    [("", "", ""), slow_case("bet", "> 7", ">= 7"), slow_case("dice", "(1, 7)", "(1, 6)")],
)
def test_the_manuals_game_of_dice(lost, old, new, tmp_path):
    write(tmp_path / "model.py", doc_block("docs/games.md", "python", "class Sevens"))
    spec = write(tmp_path / "spec.yaml", doc_block("docs/games.md", "yaml", "name: sevens"))
    student = grade(spec, SEVENS.replace(old, new), "sevens.py")
    assert not_passed(student) == dict.fromkeys(lost.split(), "fail")


@pytest.mark.slow
@pytest.mark.parametrize("suffix", ["c", "cpp", "py", "java"])
def test_each_reference_gets_full_marks(suffix):
    student = grade("blackjack", variant("blackjack", suffix=suffix), f"blackjack.{suffix}")
    assert (not_passed(student), student.score) == ({}, 10)


def losses(opening, reply):
    """The items that a game of one stand costs."""
    outputs = f"{opening}\nYou: K K (20)\nHit or stand? ".encode(), reply.encode()
    game = Transcript(Game(("s",)), outputs, Ending.EXITED)
    review = load_model(load_spec("blackjack")).reviewer().review(game, None)
    return {one.suspects[0] if one.suspects else "wording" for _, one in review.mismatches}


@pytest.mark.parametrize(
    ("opening", "lost"),
    [
        ("Dealer: 9 10 (19)", "hidden"),
        ("Dealer: 9 10", "hidden"),
        ("Dealer: 9 10 ?", "hidden"),
        ("Dealer: 9 (9)", "wording"),
        ("Dealer: 9 [hidden] (9)", "wording"),
        ("Dealer: ['9', '?']", "wording"),
    ],
)
def test_a_game_is_judged_to_its_end_whatever_the_dealer_shows(opening, lost):
    assert losses(opening, "Dealer: 9 10 (19)\nPush.\n") == {lost, "winner"}


@pytest.mark.parametrize(
    ("reply", "lost"),
    [
        ("Dealer: 9 10 (19)\nYou win.\n", set()),
        ("Dealer: 9, 10 - total 19\nYou win.\n", {"wording"}),
        ("Dealer: 9 10 (19)\nDealer stands.\nYou win.\n", {"wording"}),
        ("Dealer: 9, 10 - total 18\nYou win.\n", {"total", "wording"}),
    ],
)
def test_two_messages_with_the_same_words_are_told_apart(reply, lost):
    assert losses("Dealer: 9 ?", reply) == lost
