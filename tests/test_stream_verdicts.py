"""Real programs whose draws are judged: the play, the reading and the words."""

import pytest
from support import ROOT, failure, grade, not_passed, variant
from test_model_lists import spec_of

QUIZ_MODEL = """N = OneOf(range(1, 10), "draw")
class Quiz(Model):
    def start(self, screen):
        return self.ask(1, screen)
    def ask(self, number, screen):
        return screen.ask("sum", lambda a, b: (number, a + b), a=N, b=N, item="end")
    def moves(self, state):
        return [str(state[1]), str(state[1] + 1)]
    def case(self, state, move):
        return state[0], int(move) == state[1]
    def turn(self, state, move, screen):
        screen.say("answer", item="answer", answer=state[1])
        return screen.end(item="end") if state[0] == 3 else self.ask(state[0] + 1, screen)
"""
QUIZ = r"""#include <stdio.h>
#include <stdlib.h>
#include <time.h>
int draw(void) { return rand() % 9 + 1; }
int main(void) {
    int a, b, typed;
    srand(time(0));
    for (int i = 0; i < 3; i++) {
        a = draw();
        b = draw();
        printf("%d + %d = ", a, b);
        if (scanf("%d", &typed) != 1) return 0;
        printf("It is %d.\n", a + b);
    }
}
"""
LOTTERY_MODEL = """class Lottery(Model):
    def start(self, screen):
        return screen.ask("prompt", 0, item="end")
    def moves(self, state):
        return ["y"]
    def turn(self, state, move, screen):
        screen.say("balls", item="end", balls=[SomeOf(range(1, 13), 3, "draw")])
        return screen.end(item="end")
"""
LOTTERY = r"""#include <stdio.h>
#include <stdlib.h>
#include <time.h>
int rising(const void *a, const void *b) { return *(int *)a - *(int *)b; }
int main(void) {
    int balls[12];
    srand(time(0));
    for (int i = 0; i < 12; i++) balls[i] = i + 1;
    for (int i = 0; i < 12; i++) {
        int j = rand() % 12, kept = balls[i];
        balls[i] = balls[j], balls[j] = kept;
    }
    printf("Draw? ");
    getchar();
    qsort(balls, 3, sizeof(int), rising);
    printf("Balls: %d %d %d\n", balls[0], balls[1], balls[2]);
}
"""
GAMES = {
    "quiz": (
        QUIZ,
        QUIZ_MODEL,
        "draw answer end",
        {"sum": "{a} + {b} = ", "answer": "It is {answer}."},
    ),
    "lottery": (
        LOTTERY,
        LOTTERY_MODEL,
        "draw end",
        {"prompt": "Draw? ", "balls": "Balls: {balls}"},
    ),
}


@pytest.mark.slow_but_one_in(3)
@pytest.mark.parametrize(
    ("game", "old", "new", "cause", "words"),
    [
        ("lottery", "", "", "", ""),
        ("quiz", "", "", "", ""),
        ("lottery", "j = rand() % 12", "j = i", "secret-not-seeded", "starting with 1, 2, 3."),
        ("quiz", "b = draw()", "b = rand() % 8 + 1", "secret-range", 'The {b} in "{a} + {b} =" is never 9'),
        ("quiz", "b = draw()", "if (!i) b = draw()", "draw-not-fresh", "same as it was the time before"),
        ("quiz", "{ return rand", "{ srand(time(0)); return rand", "draw-not-fresh", "same as the draw before"),
        ("quiz", "srand(time(0))", "srand(time(0) / 3600)", "secret-slow-seed", "seconds apart"),
    ],
)  # fmt: skip
def test_only_an_unfair_draw_is_lost(game, old, new, cause, words, tmp_path):
    source, *spec = GAMES[game]
    student = grade(spec_of(tmp_path, *spec), source.replace(old, new), "a.c")
    assert not_passed(student) == ({"draw": "fail"} if cause else {})
    if cause:
        found = failure(student, "draw")
        assert words in found.summary and found.cause.id == cause


@pytest.mark.slow
def test_a_value_that_is_drawn_but_not_shown_is_not_said_never_to_come(tmp_path):
    source, *spec = GAMES["lottery"]
    source = source.replace('printf("Balls', 'if (balls[2] < 12) printf("Balls')
    student = grade(spec_of(tmp_path, *spec), source, "a.c")
    (draw,) = (one for one in student.items if one.id == "draw")
    assert draw.is_undecided and "could be read" in draw.detail


def test_seeding_in_each_turn_costs_nothing_and_gets_advice():
    source = (ROOT / "submissions/pig/correct-seeds-each-roll/pig.c").read_text()
    student = grade("pig", source, "pig.c")
    assert not_passed(student) == {}
    assert [note.id for note in student.notes] == ["seeds-each-turn"]
    assert not grade("pig", variant("pig"), "pig.c").notes
