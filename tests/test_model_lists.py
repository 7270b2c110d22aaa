"""A model's lists, weights, function values and prompts with draws."""

import random
from collections import Counter

import pytest
from support import failure, grade, not_passed, write

import grader
from grader.checks.loading import load_spec
from grader.checks.model.loaded_model import load_model
from grader.checks.model.records import Position
from grader.model import OneOf, SomeOf
from grader.run.transcript import Ending, Game, Transcript

HEAD = "format: 1\nname: game\nlanguages: [c, python]\nmodel: model.py\n"
IMPORTS = "from collections import Counter\nfrom grader.model import Model, OneOf, SomeOf\n"


def spec_of(folder, model, items, wording, more=""):
    rubric = "".join(f"  - {{id: {one}, points: 1}}\n" for one in items.split())
    rubric += "  - {id: wording, check: wording, points: 1}\n"
    texts = "".join(f'  {name}: "{text}"\n' for name, text in wording.items())
    write(folder / "game/model.py", IMPORTS + model)
    return write(folder / "game/spec.yaml", f"{HEAD}rubric:\n{rubric}wording:\n{texts}{more}")


def one_line(folder, text, values):
    """A model that says one message, and then ends on any move."""
    model = f"""RANKS = "A 2 3 4 5 6 7 8 9 10 J Q K".split()
SUITED = [rank + suit for rank in RANKS for suit in "♠♥"]
NAMED = [f"{{rank}} of {{suit}}" for rank in ("Ace", "10", "King") for suit in ("Spades", "Hearts")]
class Game(Model):
    def start(self, screen):
        screen.say("line", item="line", {values})
        screen.ask("prompt", 0, item="line")
    def moves(self, state):
        return ["x"]
    def turn(self, state, move, screen):
        screen.end(item="line")
"""
    items = "line draw" if '"draw"' in values else "line"
    return spec_of(folder, model, items, {"line": text, "prompt": "> "})


def read_lines(spec, lines):
    """What each line costs, and the value that is read in its blank `xs`."""
    loaded, found = load_model(load_spec(spec)), {}
    for line in lines:
        game = Transcript(Game(()), (f"{line}\n> ".encode(),), Ending.WAITING)
        step = loaded.reviewer().review(game, None).turns[0].step
        costs = " ".join(one.suspects[0] if one.suspects else "wording" for one in step.mismatches)
        found[line] = costs, step.lines[0].shown["xs"]
    return found


HAND = 'xs=["A", "10", OneOf(RANKS, "draw")], n=3'
DICE = 'xs=[OneOf(range(1, 7), "draw")] * 3, n=lambda xs: sum(xs)'
SIGNED = 'xs=[-1, SomeOf(range(-10, 11), 2, "draw")]'
REELS = 'xs=[OneOf({"cherry": 5, "bar": 1}, "draw")] * 2'
NAMES = 'xs=["Ace of Spades", OneOf(NAMED, "draw")]'
TWO_NAMES = 'xs=OneOf(NAMED, "draw"), n=OneOf(NAMED, "draw")'


@pytest.mark.parametrize(
    ("text", "values", "readings"),
    [
        ("Hand: {xs} ({n} cards)", HAND, {
            "Hand: A 10 10 (3 cards)": ("", ("A", "10", "10")),
            "Hand: A 10 1 (3 cards)": ("draw", ("A", "10", "1")),
            "Hand: A 1 K (3 cards)": ("line", ("A", "1", "K")),
            "Hand: A 10 (3 cards)": ("line", ("A", "10")),
            "Hand: A 10 K 2 (3 cards)": ("line", ("A", "10", "K", "2")),
            "Hand: 2 A 10 (3 cards)": ("line", ("2", "A", "10")),
            "Hand: A 10 K  (3 cards)": ("wording", ("A", "10", "K")),
            "Hand: A, 10, K, (3 cards)": ("wording", ("A", "10", "K")),
            "Hand: ['A', '10', 'K'] (3 cards)": ("wording", ("A", "10", "K")),
            "hand [A] [10] [K] - 3 cards": ("wording", ("A", "10", "K")),
            "Hand: a, 10 and k (3 cards)": ("wording", ("A", "10", "K")),
        }),
        ("Dice: {xs} ({n})", DICE, {
            "Dice: 1 6 6 (total 13)": ("wording", (1, 6, 6)),
            "Dice: 1, 6, 6 for a total of 13": ("wording", (1, 6, 6)),
            "Dice: 1 6 6 13": ("wording", (1, 6, 6)),
            "Dice: 1 6 6, sum: 12": ("line wording", (1, 6, 6)),
        }),
        ("Dice: {xs: + } = {n}", DICE, {
            "Dice: 1 + 6 + 6 = 13": ("", (1, 6, 6)),
            "Dice: 1 + 6 + 6 = 12": ("line", (1, 6, 6)),
            "Dice: 0 + 6 + 6 = 15": ("draw", (0, 6, 6)),
            "Dice: [1, 6, 6] = 13": ("wording", (1, 6, 6)),
            "Dice: 1-6-6 13": ("wording", (1, 6, 6)),
            "Dice: 166 = 13": ("wording", (1, 6, 6)),
        }),
        ("Steps: {xs:, }", SIGNED, {
            "Steps: -1, -10, 1": ("", (-1, -10, 1)),
            "Steps: -1, 3, 3": ("draw", (-1, 3, 3)),
            "Steps: 1, 3, 4": ("line", (1, 3, 4)),
            "Steps: -1 -3 4 (2 new)": ("wording", (-1, -3, 4)),
        }),
        ("You hold {xs}", 'xs=SomeOf(SUITED, 2, "draw")', {
            "You hold K♠ 10♥": ("", ("K♠", "10♥")),
            "You hold K♠ 1♥": ("draw", ("K♠", "1♥")),
            "You hold K♠|10♥": ("wording", ("K♠", "10♥")),
        }),
        ("Reels: {xs}", REELS, {
            "Reels: bar cherry": ("", ("bar", "cherry")),
            "Reels: bar lemon": ("draw", ("bar", "lemon")),
            "Reels: bar bar bar": ("line", ("bar", "bar", "bar")),
            "Reels: BAR Cherry well done": ("wording", ("bar", "cherry")),
        }),
        ("| {xs: | } |", REELS, {
            "| bar | cherry |": ("", ("bar", "cherry")),
            "| lemon | bar |": ("draw", ("lemon", "bar")),
            "bar cherry": ("wording", ("bar", "cherry")),
        }),
        ("Cards: {xs:, }.", NAMES, {
            "Cards: Ace of Spades, 10 of Hearts.": ("", ("Ace of Spades", "10 of Hearts")),
            "Cards: Ace of Spades, 1 of Hearts.": ("draw", ("Ace of Spades", "1 of Hearts")),
            "Cards: Ace of Spades King of Hearts": ("wording", ("Ace of Spades", "King of Hearts")),
            "Cards: ace of spades and 10 of hearts": ("wording", ("Ace of Spades", "10 of Hearts")),
        }),
        ("Tiles: {xs}", 'xs=SomeOf(["1-2", "3-4", "0-6"], 2, "draw")', {
            "Tiles: 3-4 1-2": ("", ("3-4", "1-2")),
            "Tiles: 3-4, 7-2": ("draw", ("3-4", "7-2")),
        }),
        ("Used: {xs}", "xs=[]", {
            "Used: ": ("", ()), "Used: []": ("wording", ()), "Used: none": ("wording", ()),
            "Used: 3": ("line", (3,)),
        }),
        ("Cards {xs} {n}", TWO_NAMES, {
            "Cards 10 of Hearts Ace of Spades": ("", "10 of Hearts"),
            "Cards Knave of Hearts Ace of Spades": ("draw", "Knave of Hearts"),
            "Cards: 10 of hearts, Ace of Spades": ("wording", "10 of Hearts"),
        }),
        ("Hand: {xs} {n}", 'xs=OneOf(["A", "A 10", "A 1", "K 7 7"]), n=2', {
            "Hand: A 10 2": ("", "A 10"), "Hand: A 2": ("", "A"), "Hand: A 11 2": ("line", "A 11"),
        }),
    ],
    ids=lambda one: one if isinstance(one, str) and "{xs" in one else "",
)  # fmt: skip
def test_a_line_is_read_whole_and_costs_one_item(text, values, readings, tmp_path):
    assert read_lines(one_line(tmp_path, text, values), readings) == readings


RARE = 'a=OneOf({1: 10**6, 2: 10**6, 3: 1}, "draw"), xs=lambda a: '


@pytest.mark.parametrize(
    ("text", "values", "readings"),
    [
        ("{a}: you have {xs}", '["pair", "straight", "straight flush"][a - 1]', {
            "3: you have straight flush": ("", "straight flush"),
            "3: you have straight": ("line", "straight"),
            "2: you have straight flush": ("line", "straight flush"),
        }),
        ("{a}: you have {xs}!", '"nothing" if a < 3 else f"{a} of a kind"', {
            "3: you have 3 of a kind!": ("", "3 of a kind"),
            "3: You have 3 of a kind.": ("wording", "3 of a kind"),
        }),
        ("{a}: you win {xs}", "10 if a < 3 else 7.5", {
            "3: you win 7.5": ("", 7.5), "3: you win 7": ("line", 7),
        }),
        ("{a}: you get {xs:, }", '["coin", "gem" if a < 3 else f"pot of {a}"]', {
            "3: you get coin, pot of 3": ("", ("coin", "pot of 3")),
        }),
    ],
    ids=["spelt out", "put together", "a fraction", "in a list"],
)  # fmt: skip
def test_a_value_that_is_too_rare_to_sample_is_read_whole(text, values, readings, tmp_path):
    assert read_lines(one_line(tmp_path, text, RARE + values), readings) == readings


def test_a_written_list_is_dealt_by_its_weights_without_replacement(tmp_path):
    spec = one_line(tmp_path, "Got {xs:, }", 'xs=[0, SomeOf({"a": 9, "b": 1, "c": 0}, 2, "draw")]')
    rules, source = load_model(load_spec(spec)).rules, random.Random(1)
    turns = [rules.run(Position(), None, pick=lambda odds: odds.pick(source)) for _ in range(1000)]
    texts = Counter(rules.text(turn.lines[:1]) for turn in turns)
    assert set(texts) == {"Got 0, a, a\n", "Got 0, a, b\n", "Got 0, b, a\n"}
    assert 750 < texts["Got 0, a, a\n"] < 850
    first, second = rules.write(Position(), None).choices
    assert (first.place, first.odds.weights, second.odds.weights) == (1, (9, 1), (8, 1))
    assert OneOf("aab") == OneOf({"a": 2, "b": 1}) == SomeOf("aabb", 2).after("b")


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ("xs=OneOf({1: -1})", "a weight is a number from 0 up, but 1 has -1"),
        ("xs=OneOf({1: 0})", "OneOf takes 1 to 1,000 values, not 0"),
        ("xs=SomeOf('ab', 3)", "SomeOf can deal 0 to 2 of these values, not 3"),
        ("xs=[[1, 2], 3]", r'the list "xs" holds \[1, 2\], .* write \[\*one, \*other\]'),
        ("xs={1, 2}", '"xs" is given a set; make a list of it'),
        ("xs=[1] * 201", "more than 200 members"),
        ("xs=lambda ys: 1", r"a function takes \"ys\", but the blanks are \['xs'\]"),
        ("xs=lambda xs: 1", "take their own results"),
        ("xs=lambda: 1 // 0", "ZeroDivisionError"),
        ("xs=[1]); screen.say('line', item='line', xs='none'", "must be a list every time"),
    ],
)
def test_a_mistake_in_a_value_is_named_with_its_line(values, message, tmp_path):
    with pytest.raises(grader.SpecError, match=rf"model\.py:8: .*{message}"):
        grade(one_line(tmp_path, "Got {xs}", values), "", "a.py")


QUIZ_MODEL = """N = OneOf(range(1, 6), item="draw")
class Quiz(Model):
    def start(self, screen):
        return self.question(1, screen)
    def question(self, number, screen):
        return screen.ask("sum", lambda a, b: (number, a - b), item="ask", n=number, a=N, b=N)
    def moves(self, state):
        return [str(state[1]), str(state[1] + 1)]
    def case(self, state, move):
        return state[0], int(move) == state[1]
    def turn(self, state, move, screen):
        screen.say("right" if int(move) == state[1] else "wrong", item="marks")
        return self.question(state[0] + 1, screen) if state[0] < 3 else screen.end(item="ask")
"""
QUIZ_WORDING = {"sum": "Q{n}. What is {a} - {b}? ", "right": "Correct!", "wrong": "No."}
START = "#include <stdio.h>\n#include <stdlib.h>\n#include <time.h>\n"
QUIZ = (
    START
    + r"""int main(void) {
    srand(time(0));
    for (int n = 1, answer; n <= 3; n++) {
        int a = rand() % 5 + 1, b = rand() % 5 + 1;
        printf("Q%d. What is %d - %d? ", n, a, b);
        if (scanf("%d", &answer) != 1) return 0;
        puts(answer == a - b ? "Correct!" : "No.");
    }
}
"""
)


def edited(text, old, new):
    assert old in text
    return text.replace(old, new)


@pytest.mark.slow_but_one_in(3)
@pytest.mark.parametrize(
    ("lost", "old", "new"),
    [
        ("wording", "Q%d. What is %d - %d? ", "Sum %d: %d - %d = "),
        ("", "", ""),
        ("marks", "== a - b", "== b - a"),
        ("draw", "b = rand() % 5 + 1", "b = rand() % 6"),
        ("ask", "n <= 3", "n <= 4"),
    ],
)
def test_a_prompt_may_hold_the_draws(lost, old, new, tmp_path):
    spec = spec_of(tmp_path, QUIZ_MODEL, "draw ask marks", QUIZ_WORDING)
    student = grade(spec, edited(QUIZ, old, new), "a.c")
    assert not_passed(student) == dict.fromkeys(lost.split(), "fail")


CARDS_MODEL = """POINTS = {"A": 1, "7": 7, "10": 10, "K": 10}
CARD = OneOf(list(POINTS), item="draw")
class Cards(Model):
    def start(self, screen):
        return self.show([CARD, CARD], screen)
    def show(self, cards, screen):
        hand = screen.say("hand", item="hand", items={"total": "total"}, cards=cards,
                          total=lambda cards: sum(POINTS[one] for one in cards))
        if screen.says("bust", when=hand["total"] > 21, item="bust"):
            return screen.end(item="bust")
        screen.say("more", item="bust")
        return screen.ask("prompt", hand["cards"], item="bust")
    def moves(self, hand):
        return ["y", "n"]
    def case(self, hand, move):
        return min(len(hand), 4), move
    def turn(self, hand, move, screen):
        return self.show([*hand, CARD], screen) if move == "y" else screen.end(item="bust")
"""
CARDS_WORDING = {
    "hand": "Hand: {cards} (total {total})", "bust": "Bust!", "more": "More? ", "prompt": "",
}  # fmt: skip
CARDS = (
    START
    + r"""int main(void) {
    const char *names[] = {"A", "7", "10", "K", "1"};
    int points[] = {1, 7, 10, 10, 1}, hand[30], size = 0;
    char move = 'y';
    srand(time(0));
    hand[size++] = rand() % 4;
    while (move == 'y') {
        int total = 0;
        hand[size++] = rand() % 4;
        printf("Hand:");
        for (int i = 0; i < size; i++) printf(" %s", names[hand[i]]);
        for (int i = 0; i < size; i++) total += points[hand[i]];
        printf(" (total %d)\n", total);
        if (total > 21) return !puts("Bust!");
        printf("More? ");
        if (scanf(" %c", &move) != 1) return 0;
    }
}
"""
)
SAMPLE_RUN = """games:
  - name: sample
    transcript: |
      Hand: A 10 (total 11)
      More? <<y>>
      Hand: A 10 7 (total 18)
      More? <<n>>
"""


@pytest.mark.slow_but_one_in(3)
@pytest.mark.parametrize(
    ("lost", "old", "new", "words"),
    [
        ("draw", "% 4", "% 5", "of the list can only be A, 7, 10 or K"),
        ("", "", "", ""),
        ("hand", "i = 0; i < size; i++) printf", "i = size > 2; i < size; i++) printf", '<new value> (total <total>)'),
        ("total", "total += ", "total = total / 20 + total + ", "should print"),
        ("wording", '" %s"', '" %s,"', "not worded"),
        ("wording", '"Hand:"', '"You now hold"', "not worded"),
    ],
)  # fmt: skip
def test_a_hand_grows_on_one_line(lost, old, new, words, tmp_path):
    spec = spec_of(tmp_path, CARDS_MODEL, "draw hand total bust", CARDS_WORDING, SAMPLE_RUN)
    student = grade(spec, edited(CARDS, old, new), "a.c")
    assert not_passed(student) == dict.fromkeys(lost.split(), "fail")
    assert not lost or words in failure(student, lost).summary


def test_a_sample_run_is_held_to_the_list(tmp_path):
    wrong = edited(SAMPLE_RUN, "A 10 7", "A K 7")
    spec = spec_of(tmp_path, CARDS_MODEL, "draw hand total bust", CARDS_WORDING, wrong)
    with pytest.raises(grader.SpecError, match=r'should show "Hand: A 10 7 \(total 18\)"'):
        grade(spec, CARDS, "a.c")
