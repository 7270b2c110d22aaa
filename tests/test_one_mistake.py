"""In a game of chance, one mistake costs one item."""

import pytest
from support import built, grade, item, not_passed, write

from grader.run.transcript import Chance, Game

SPEC = """format: 1
name: game
languages: [c]
model: model.py
rubric:
  - {id: draw, points: 1}
  - {id: count, points: 1}
  - {id: total, points: 1}
  - {id: result, points: 1}
  - {id: end, points: 1}
  - {id: wording, check: wording, points: 1}
wording:
  prompt: "Go? "
  card: "Card: {card}"
  total: "Total: {total}"
"""
HEAD = """#include <stdio.h>
#include <stdlib.h>
#include <time.h>
"""
DEALER_MODEL = """from grader.model import Model, OneOf
POINTS = {1: 1, 2: 2, 3: 5}
class Dealer(Model):
    def start(self, screen):
        return screen.ask("prompt", 0, item="end")
    def moves(self, state):
        return ["y"]
    def deal(self, screen):
        return POINTS.get(screen.say("card", item="count", card=OneOf([*POINTS], "draw"))["card"], 0)
    def turn(self, state, move, screen):
        total = sum([self.deal(screen) for _ in range(2)])
        while total < 6:
            total += self.deal(screen)
        if total == 6:
            total += self.deal(screen)
        total = screen.say("total", item="total", total=total)["total"]
        if not screen.says("bust", when=total > 8, item="result"):
            screen.say("safe", item="result")
        return screen.end(item="end")
"""
DEALER_WORDING = '  bust: "Bust!"\n  safe: "Safe."\n'
DEALER = (
    HEAD
    + r"""int deal(void) {
    int card = 1 + rand() % 3;
    printf("Card: %d\n", card);
    return card > 2 ? 5 : card;
}
int main(void) {
    int total = 0;
    srand(time(0));
    printf("Go? ");
    getchar();
    for (int i = 0; i < 2; i++) total += deal();
    while (total < 6) total += deal();
    if (total == 6) total += deal();
    printf("Total: %d\n", total);
    puts(total > 8 ? "Bust!" : "Safe.");
}
"""
)
DECK_MODEL = """from grader.model import Model, OneOf
class Deck(Model):
    def start(self, screen):
        return screen.ask("prompt", frozenset(), item="end")
    def moves(self, seen):
        return ["y"]
    def turn(self, seen, move, screen):
        left = OneOf([one for one in range(1, 7) if one not in seen], "draw")
        seen |= {screen.say("card", item="count", card=left)["card"]}
        if screen.says("six", when=6 in seen, item="result"):
            screen.say("total", item="result", total=sum(seen))
        else:
            screen.say("total", item="total", total=sum(seen))
        return screen.ask("prompt", seen, item="end") if len(seen) < 6 else screen.end(item="end")
"""
DECK = (
    HEAD
    + r"""int main(void) {
    int deck[] = {1, 2, 3, 4, 5, 6}, left = 6, total = 0, has_six = 0;
    char move;
    srand(time(0));
    while (left > 0) {
        printf("Go? ");
        if (scanf(" %c", &move) != 1) return 0;
        int at = rand() % left, card = deck[at];
        deck[at] = deck[--left];
        printf("Card: %d\n", card);
        if ((has_six |= card == 6)) puts("The six is out.");
        printf("Total: %d\n", total += card);
    }
}
"""
)


def graded(folder, model, wording, source, edits):
    for old, new in zip(edits[::2], edits[1::2], strict=True):
        assert old in source
        source = source.replace(old, new)
    write(folder / "game/model.py", model)
    return grade(write(folder / "game/spec.yaml", SPEC + wording), source, "a.c")


@pytest.mark.slow_but_one_in(3)
@pytest.mark.parametrize(
    ("lost", "edits", "words"),
    [
        ("count", ["total < 6)", "total < 12)"], "times, but it should stop after"),
        ("", [], ""),
        ("count", ["total < 6)", "total < 5)"], "should print it again"),
        ("count", ["i < 2", "i < 7"], "should stop after"),
        ("count", ["total == 6", "total == 6 || total == 7"], "should stop after"),
        ("total", ["total = 0", "total = 3"], 'should print "Total:'),
        ("count total", ["total < 6)", "total < 12)", '", total)', '", total + (total > 14))'], ""),
        ("draw", ["% 3", "% 4"], "only 1, 2 or 3"),
    ],
)
def test_the_rules_go_on_from_what_was_drawn(lost, edits, words, tmp_path):
    student = graded(tmp_path, DEALER_MODEL, DEALER_WORDING, DEALER, edits)
    assert not_passed(student) == dict.fromkeys(lost.split(), "fail")
    assert not words or any(words in one.summary for row in student.items for one in row.failures)


@pytest.mark.slow_but_one_in(3)
@pytest.mark.parametrize(
    ("lost", "edits"),
    [
        ({"draw": "fail"}, ["1, 2,", "2,", "left = 6", "left = 5"]),
        ({"draw": "fail"}, ["1, 2,", "2,", "left = 6", "left = 5", "left > 0", "left > 0 || total == 20"]),
        ({"end": "fail"}, ["left > 0", "left > 1"]),
        ({"draw": "fail", "end": "fail"}, ["1, 2,", "2,", "left = 6", "left = 5", "left > 0", "left > 1"]),
    ],
)  # fmt: skip
def test_a_deck_that_runs_out_costs_the_draw(lost, edits, tmp_path):
    student = graded(tmp_path, DECK_MODEL, '  six: "The six is out."\n', DECK, edits)
    assert not_passed(student) == lost


def test_a_rule_for_a_value_that_is_never_drawn_is_left_to_the_instructor(tmp_path):
    student = graded(tmp_path, DECK_MODEL, '  six: "The six is out."\n', DECK, ["t = 6", "t = 5"])
    assert not_passed(student) == {"draw": "fail", "result": "skip"}
    assert [one.id for one in student.items if one.is_undecided] == ["result"]


CLIMB_MODEL = """from grader.model import Model
class Climb(Model):
    def start(self, screen):
        return screen.ask("prompt", 0, item="end")
    def moves(self, total):
        return ["1", "2", "0"]
    def case(self, total, move):
        return CASE
    def turn(self, total, move, screen):
        if move == "0":
            screen.say("safe" if total > 2 else "low", item="result")
            return screen.end(item="end")
        if screen.says("bust", when=total + int(move) > 5, item="end"):
            return screen.end(item="end")
        screen.say("card", item="count", card=int(move))
        total = screen.say("total", item="total", total=total + int(move))["total"]
        screen.says("top", when=total >= 5, item="draw")
        return screen.ask("prompt", total, item="end")
"""
CLIMB_WORDING = DEALER_WORDING + '  low: "Low."\n  top: "At the top."\n'
CLIMB = (
    HEAD
    + r"""int main(void) {
    for (int total = 0, move; printf("Go? "), scanf("%d", &move) == 1;) {
        if (!move) return !puts(total > 2 && total < 6 ? "Safe." : "Low.");
        if (total + move > 5) return !puts("Bust!");
        total += move;
        printf("Card: %d\nTotal: %d\n", move, total);
        if (total >= 5) puts("At the top.");
    }
}
"""
)
TWO_IS_FOUR = ["total += move", "total += move * move"]


@pytest.mark.slow_but_one_in(2)
@pytest.mark.parametrize(
    ("lost", "case", "edits"),
    [
        ("total", "total, move", TWO_IS_FOUR),
        ("total", "move", [*TWO_IS_FOUR, "total >= 5", "total == 5"]),
        ("total result", "total, move", [*TWO_IS_FOUR, "> 2", "> 0"]),
        ("total draw", "total, move", [*TWO_IS_FOUR, "total >= 5", "total > 5"]),
        ("total", "total, move", [*TWO_IS_FOUR, "total >= 5", "total == 5"]),
    ],
)
def test_nothing_is_due_where_only_a_wrong_value_leads(lost, case, edits, tmp_path):
    """No right program has a total over 5. A second mistake below that still costs its item."""
    student = graded(tmp_path, CLIMB_MODEL.replace("CASE", case), CLIMB_WORDING, CLIMB, edits)
    assert not_passed(student) == dict.fromkeys(lost.split(), "fail")


def test_an_item_that_another_mistake_hides_is_left_to_the_instructor(tmp_path):
    model, edits = CLIMB_MODEL.replace("CASE", "total, move"), ["move > 5", "move > 4"]
    student = graded(tmp_path, model, CLIMB_WORDING, CLIMB, edits)
    assert not_passed(student) == {"end": "fail", "draw": "skip"}
    assert item(student, "draw").is_undecided
    assert item(student, "draw").detail == 'No game reaches it, because of the mistake in "end".'


def test_a_crash_in_some_turn_costs_one_item_whatever_is_due(tmp_path):
    model = CLIMB_MODEL.replace("CASE", "total, move")
    edits = [
        "total = 0",
        "turns = 0, total = 0",
        "if (!move)",
        "if (++turns > 3) abort(); if (!move)",
    ]
    assert len(not_passed(graded(tmp_path, model, CLIMB_WORDING, CLIMB, edits))) == 1
    edits = ['puts("Bust!")', "puts(0)", '"Low."', "0"]
    lost = not_passed(graded(tmp_path, model, CLIMB_WORDING, CLIMB, edits))
    assert lost == {"end": "fail", "result": "fail"}


HANGMAN = """WORDS = ["apple", "banana", "cherry", "grape", "kiwi", "lemon", "mango", "peach"]
word, tried, lives = {word}, set(), 6
while True:
    print("Word:", "".join(c if c in tried else "_" for c in word))
    print("Lives:", lives)
    if lives == 0 or tried >= set(word):
        break
    {asking}
    tried.add(letter)
    lives -= letter not in word
print("You win!" if lives else f"You lose. The word was {{word}}.")
"""
CHOSEN = '__import__("random").choice(WORDS)'
ASKS_AGAIN = 'while (letter := input("Letter: ")) in tried: print("Already tried.")'
OWN_WORDS = 'if (letter := input("Letter: ")) in tried: print("You had that one."); %s continue'


@pytest.mark.slow_but_one_in(2)
@pytest.mark.parametrize(
    ("lost", "word", "asking"),
    [
        ("wording", CHOSEN, OWN_WORDS % ""),
        ("repeat wording", CHOSEN, OWN_WORDS % "lives -= 1;"),
        ("", "set(WORDS).pop()", ASKS_AGAIN),
        ("word", "WORDS[set(range(8)).pop()]", ASKS_AGAIN),
    ],
)
def test_hangman_with_other_words_or_a_word_from_a_set(lost, word, asking):
    student = grade("hangman", HANGMAN.format(word=word, asking=asking), "hangman.py")
    assert not_passed(student) == dict.fromkeys(lost.split(), "fail")


SETS = """input()
words = {"a", "b", "c", "d", "e", "f"}
print(*words, hash("a") % 100, frozenset([("a", 1), ("b", 2)]), (words - {"a"}).pop())
print({8, 1, 16}, {3, 2}.pop(), hash(7), len(words), isinstance(words, set), words == set("fedcba"))
try:
    for one in words:
        words.add(one * 2)
except RuntimeError:
    print("refused")
"""


def test_only_what_varies_at_home_follows_from_the_seed():
    games = [Game(("x",), Chance(seed << 8)) for seed in range(6)]

    def lines(played, **options):
        with built(SETS, "hangman", "a.py", **options) as program:
            return [one.outputs[1].splitlines() for one in program.play_each(played)]

    settings = (("GRADER_SET_ORDER", "1"),)
    (usual,), in_bulk = lines(games[:1]), lines(games, settings=settings)
    assert lines(games[4:5], in_bulk=False, settings=settings) == in_bulk[4:5]
    assert len({one[0] for one in in_bulk}) == len(games)
    assert all(one[1:] == usual[1:] for one in in_bulk)
