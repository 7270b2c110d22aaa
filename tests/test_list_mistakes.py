"""A hand that is shown too often, too seldom or too fully is one mistake."""

import pytest
from support import grade, not_passed, slow_case, write

from grader.checks.loading import load_spec
from grader.checks.model.loaded_model import load_model
from grader.run.transcript import Ending, Game, Transcript

SPEC = """format: 1
name: game
languages: [c]
model: model.py
rubric:
  - {id: draw, points: 1}
  - {id: hidden, points: 1}
  - {id: hand, points: 1}
  - {id: bank, points: 1}
  - {id: wording, check: wording, points: 1}
wording:
  up: "Bank: {cards} ?"
  mine: "Mine: {cards}"
  prompt: "More? "
  bank: "Bank: {cards} ({total})"
  takes: "It takes one."
"""
MODEL = """from grader.model import Model, OneOf
CARD = OneOf(["2", "3", "K"], "draw")
def total(cards):
    return sum(5 if one == "K" else int(one) for one in cards)
class Cards(Model):
    def start(self, screen):
        bank = screen.say("up", item="hidden", cards=[CARD])["cards"][:1]
        return self.deal(bank, (), screen)
    def deal(self, bank, mine, screen):
        mine = screen.say("mine", item="hand", cards=[*mine, CARD])["cards"]
        return screen.ask("prompt", (bank, mine), item="hand")
    def moves(self, state):
        return ["y", "n"] if len(state[1]) < 3 else ["n"]
    def turn(self, state, move, screen):
        if move == "y":
            return self.deal(*state, screen)
        shown = screen.say("bank", item="hand", cards=[*state[0], CARD], total=total)
        while screen.says("takes", when=shown["total"] < 6, item="bank"):
            shown = screen.say("bank", item="hand", cards=[*shown["cards"], CARD], total=total)
        return screen.end(item="bank")
"""
BANKS_TURN = "Bank: 2 3 (5)\nIt takes one.\nBank: 2 3 2 (7)\n"
RIGHT = f"Bank: 2 ?\nMine: 3\nMore? <y>Mine: 3 K\nMore? <n>{BANKS_TURN}"
PROGRAM = r"""#include <stdio.h>
#include <stdlib.h>
#include <time.h>
int card(void) { return "23K"[rand() % 3]; }
int main(void) {
    char mine[20] = "", bank[20] = "", move = 'y';
    srand(time(0));
    int up = card(), total = up == 'K' ? 5 : up - '0';
    for (int n = 0; move == 'y'; n += 2) {
        printf("Bank: %c ?\n", SHOWN);
        sprintf(mine + n, " %c", card());
        printf("Mine:%s\nMore? ", mine);
        if (scanf(" %c", &move) != 1) return 0;
    }
    for (int n = 0; total < 6; n += 2) {
        if (n) puts("It takes one.");
        sprintf(bank + n, " %c", card());
        total += bank[n + 1] == 'K' ? 5 : bank[n + 1] - '0';
        printf("Bank: %c%s (%d)\n", up, bank, total);
    }
}
"""


@pytest.fixture(scope="module")
def spec(tmp_path_factory):
    folder = tmp_path_factory.mktemp("game")
    write(folder / "model.py", MODEL)
    return write(folder / "spec.yaml", SPEC)


@pytest.fixture(scope="module")
def loaded(spec):
    return load_model(load_spec(spec))


def losses(loaded, text):
    """The first suspect of each mismatch in a game."""
    outputs = text.replace("<y>", "<n>").encode().split(b"<n>")
    game = Transcript(Game(("y", "n")), tuple(outputs), Ending.EXITED)
    review = loaded.reviewer().review(game, None)
    assert len(review.turns) == 3
    return {one.suspects[0] if one.suspects else "wording" for _, one in review.mismatches}


@pytest.mark.parametrize(
    ("old", "new", "lost"),
    [
        ("", "", ""),
        ("2 ?", "2 K", "hidden"),
        ("2 ?", "2, K", "hidden wording"),
        ("2 ?", "2", "wording"),
        ("2 ?\n", "2 ?\nBank: 2 3 (5)\n", "hidden"),
        ("<n>", "<n>Mine: 3 K\n", "wording"),
        ("<y>", "<y>Bank: 2 ?\nMine: 3\n", "wording"),
        ("(7)\n", "(7)\nMine: 3 K\nBank: 2 3 2 (7)\n", "wording"),
        ("<n>Bank: 2 3 (5)", "<n>Mine: 3 K\nBank: 2 3 (4)", "hand wording"),
        (BANKS_TURN, "Mine: 3\nBank: 2 K (7)\n", "hand"),
        (BANKS_TURN, "Mine: 3 K 2\nBank: 2 K (7)\n", "hand"),
        ("Mine: 3 K\n", "Mine: 3 K\nMine: 3\n", "hand"),
        ("Mine: 3 K", "Mine: 3", "hand"),
        ("Bank: 2 3 (5)\n", "", "hand"),
        ("2 3 (5)\nIt takes one.\nBank: ", "", "hand"),
    ],
)
def test_a_wrong_hand_costs_one_item(old, new, lost, loaded):
    assert old in RIGHT
    assert losses(loaded, RIGHT.replace(old, new)) == set(lost.split())


def test_the_rest_of_a_turn_is_judged_after_a_hand_that_is_left_out(loaded):
    takes_on_seven = RIGHT.replace(BANKS_TURN, "It takes one.\nBank: 2 K 2 (9)\n")
    assert losses(loaded, takes_on_seven) == {"hand", "bank"}


@pytest.mark.parametrize(
    ("shown", "lost"), [("n ? card() : up", "hidden"), slow_case("up", "wording")]
)
def test_a_draw_too_many_costs_no_wording_when_it_comes_out_the_same(shown, lost, spec):
    student = grade(spec, PROGRAM.replace("SHOWN", shown), "a.c")
    assert not_passed(student) == {lost: "fail"}


def test_what_a_draw_that_is_never_shown_keeps_from_being_judged_waits(spec):
    program = PROGRAM.replace(r'printf("Bank: %c ?\n", SHOWN);', "")
    student = grade(spec, program, "a.c")
    assert not_passed(student)["hidden"] == "fail"
    waiting = {item.id for item in student.items if item.is_undecided}
    assert waiting == {"draw", "hand", "bank", "wording"}


def test_a_program_that_plays_no_game_leaves_its_rules_to_nobody(spec):
    student = grade(spec, '#include <stdio.h>\nint main(void) { puts("To do"); }', "a.c")
    assert student.score == 0
    assert not {item.id for item in student.items if item.is_undecided} - {"draw"}
