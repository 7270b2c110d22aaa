"""Each outcome of a turn's draws is played, however rare."""

import pytest
from support import cli, failure, grade, item, not_passed, slow_case, write

from grader.checks.loading import load_spec
from grader.checks.model.loaded_model import load_model
from grader.checks.model.outcomes.plan import planned_outcomes

SPEC = """format: 1
name: slots
languages: [c, python]
model: model.py
rubric:
  - {id: reel, points: 1}
  - {id: prize, points: 1}
wording:
  prompt: "Spin? "
  reels: "Reels: {reels}"
  prize: "You win {coins}."
  tip: "Tip: {coins}"
"""
MODEL = """from grader.model import Model, OneOf
REEL = OneOf({"cherry": 5, "lemon": 4, "seven": 1}, item="reel")
class Slots(Model):
    def start(self, screen):
        return screen.ask("prompt", 0, item="prize")
    def moves(self, state):
        return ["y"]
    def turn(self, state, move, screen):
        reels = screen.say("reels", item="reel", reels=[REEL] * 3)["reels"]
        coins = 100 if reels == ("seven",) * 3 else 10 * (len(set(reels)) == 1)
        screen.say("prize", item="prize", coins=coins)
        TIP
        return screen.end(item="prize")
"""
PROGRAM = r"""#include <stdio.h>
#include <stdlib.h>
#include <time.h>
unsigned long long own;
int own_rand(void) { return (own = own * 6364136223846793005ULL + 1442695040888963407ULL) >> 33; }
int spin(void) { int x = rand() % 10; return x < 5 ? 0 : x < 9 ? 1 : 2; }
int main(void) {
    const char *names[] = {"cherry", "lemon", "seven"};
    srand(time(0));
    own = time(0) * 2654435761ULL;
    printf("Spin? ");
    getchar();
    int a = spin(), b = spin(), c = spin();
    printf("Reels: %s %s %s\n", names[a], names[b], names[c]);
    printf("You win %d.\n", a != b || b != c ? 0 : a == 2 ? 100 : 10);
}
"""
DRAWS = {
    "remainder": "rand() % 10",
    "scaled": "rand() / (RAND_MAX + 1.0) * 10",
    "own generator": "own_rand() % 10",
}


def slots(folder, model=MODEL, tip=""):
    write(folder / "slots/model.py", model.replace("TIP", tip))
    spec = SPEC if tip else SPEC.replace('  tip: "Tip: {coins}"\n', "")
    return write(folder / "slots/spec.yaml", spec)


@pytest.mark.parametrize("draw", DRAWS)
def test_a_prize_for_one_spin_in_a_thousand_is_tried(draw, tmp_path):
    spec, right = slots(tmp_path), PROGRAM.replace("rand() % 10", DRAWS[draw])
    student = grade(spec, right, "a.c")
    assert not_passed(student) == {}
    assert "outcomes of the draws" in item(student, "prize").detail

    student = grade(spec, right.replace("? 100", "? 10"), "a.c")
    assert not_passed(student) == {"prize": "fail"}
    example = failure(student, "prize").example
    assert "seven seven seven" in example.turns[-1].printed
    assert "never came" in item(student, "reel").detail


@pytest.mark.slow
def test_an_outcome_that_never_comes_is_left_to_the_instructor(tmp_path):
    """No test of fairness sees that one spin in a thousand is drawn again."""
    program = PROGRAM.replace("c = spin();", "c = spin(); while (a + b + c == 6) c = spin();")
    student = grade(slots(tmp_path), program, "a.c")
    assert item(student, "prize").is_undecided
    assert "seven seven seven" in item(student, "prize").detail


def test_a_program_need_not_make_every_choice_that_it_may(tmp_path):
    tip = 'screen.say("tip", item="prize", coins=OneOf([1, 2]))'
    program = PROGRAM.replace("100 : 10);", '100 : 10); puts("Tip: 1");')
    assert not_passed(grade(slots(tmp_path, tip=tip), program, "a.c")) == {}


def test_validate_names_what_is_too_rare_to_search_for(tmp_path):
    spec = slots(tmp_path, MODEL.replace('"cherry": 5', '"cherry": 25'))
    assert 'by luck, such as "Reels: seven seven seven' in cli("validate", spec).stdout


SAFE_SPEC = """format: 1
name: safe
language: c
model: model.py
rubric: [{id: code, points: 1}, {id: hints, points: 1}, {id: dice, points: 1}, {id: loot, points: 1}]
wording:
  level: "Level: "
  prompt: "Code: "
  low: "Higher."
  high: "Lower."
  dice: "Open! You roll {a} and {b}."
  loot: "You find {coins} coins."
"""
SAFE_MODEL = """from grader.model import Model, OneOf
DIE = OneOf(range(1, 11), item="dice")
class Safe(Model):
    def start(self, screen):
        return screen.ask("level", 0, item="code")
    def moves(self, code):
        return [str(one) for one in range(1, 21)] if code else ["easy"]
    def case(self, code, move):
        return code and (int(move) > code) - (int(move) < code)
    def turn(self, code, move, screen):
        if not code:
            return screen.ask("prompt", screen.draw(OneOf(range(1, 21), "code")), item="code")
        if int(move) != code:
            screen.say("low" if int(move) < code else "high", item="hints")
            return screen.ask("prompt", code, item="hints")
        a, b = screen.say("dice", item="dice", a=DIE, b=DIE).values()
        screen.say("loot", item="loot", coins=100 if a == b == 10 else 10 * (a == b))
        return screen.end(item="loot")
"""
SAFE = r"""#include <stdio.h>
#include <stdlib.h>
#include <time.h>
int main(void) {
    srand(time(0));
    printf("Level: ");
    scanf("%*s");
    int code = rand() % 20 + 1, guess;
    while (printf("Code: "), scanf("%d", &guess) == 1 && guess != code)
        puts(guess < code ? "Higher." : "Lower.");
    int a = rand() % 10 + 1, b = rand() % 10 + 1;
    printf("Open! You roll %d and %d.\n", a, b);
    printf("You find %d coins.\n", a != b ? 0 : a == 10 ? 100 : 10);
}
"""


@pytest.mark.parametrize(
    ("lost", "old", "new"),
    [
        ({"loot": "fail"}, "? 100", "? 10"),
        slow_case({}, "", ""),
        slow_case({"code": "fail"}, "% 20", "% 21"),
        slow_case(
            {"dice": "skip", "loot": "skip"},
            'printf("Open',
            'while (a + b == 20) b = rand() % 10 + 1; printf("Open',
        ),
    ],
)
def test_a_rare_roll_after_the_right_guess_is_tried(lost, old, new, tmp_path):
    write(tmp_path / "model.py", SAFE_MODEL)
    spec = write(tmp_path / "spec.yaml", SAFE_SPEC)
    assert not_passed(grade(spec, SAFE.replace(old, new), "a.c")) == lost


POKER_SPEC = """format: 1
name: poker
language: python
model: model.py
rubric: [{id: deck, points: 1}, {id: rank, points: 1}, {id: over, points: 1}]
wording: {prompt: "Deal? ", hand: "Hand: {cards}", rank: "You have {rank}", lucky: "Lucky!"}
"""
POKER_MODEL = """from grader.model import Model, SomeOf
DECK = [rank + suit for rank in "ABCDEFGHIJKLMNOPQRST" for suit in "123456"]
class Poker(Model):
    def start(self, screen):
        return screen.ask("prompt", 0, item="over")
    def moves(self, state):
        return ["y"]
    def turn(self, state, move, screen):
        cards = screen.say("hand", item="deck", cards=SomeOf(DECK, 3, item="deck"))["cards"]
        ranks = len({card[0] for card in cards})
        screen.say("rank", item="rank", rank=["three of a kind", "pair", "nothing"][ranks - 1])
        screen.says("lucky", when=ranks == 2, item="rank")
        return screen.end(item="over")
"""
POKER = """import random
deck = [rank + suit for rank in "ABCDEFGHIJKLMNOPQRST" for suit in "123456"]
random.shuffle(deck)
input("Deal? ")
print("Hand:", *deck[:3])
ranks = len({card[0] for card in deck[:3]})
print("You have", ["three of a kind", "pair", "nothing"][ranks - 1])
if ranks == 2:
    print("Lucky!")
"""


def poker(folder):
    write(folder / "poker/model.py", POKER_MODEL)
    return write(folder / "poker/spec.yaml", POKER_SPEC)


def test_hands_have_outcomes_though_each_is_rarer_than_one_in_a_million(tmp_path):
    targets = planned_outcomes(load_model(load_spec(poker(tmp_path))))
    assert [one.outcome.value for one in targets if one.is_prize] == ["three of a kind"]


@pytest.mark.slow
def test_a_rare_hand_is_sought_though_its_odds_are_not_known(tmp_path):
    spec = poker(tmp_path)
    assert not_passed(grade(spec, POKER, "a.py")) == {}
    student = grade(spec, POKER.replace("three of a kind", "nothing"), "a.py")
    assert not_passed(student) == {"rank": "fail"}


def test_playing_past_the_end_does_not_also_cost_a_message_that_comes_there(tmp_path):
    again = """if random.random() < 0.5:
    print("Hand:", *deck[3:6])
    input("Deal? ")
if ranks == 2:"""
    student = grade(poker(tmp_path), POKER.replace("if ranks == 2:", again), "a.py")
    assert not_passed(student) == {"over": "fail"}
