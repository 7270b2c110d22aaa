"""Writing a model: the tutorial, step by step, and what its author is told of a mistake."""

import re
import shutil

import pytest
from support import (
    ROOT,
    causes,
    cli,
    doc_blocks,
    failure,
    grade,
    not_passed,
    shell,
    students_in,
    write,
)

import grader

PAGE = "docs/games.md"
SPEC, MODEL = doc_blocks(PAGE, "yaml")[0], doc_blocks(PAGE, "python")[0]
RUBRIC = SPEC[SPEC.index("rubric:") :]
HEAD = "format: 1\nname: tries\nlanguages: [c, cpp, python, java]\nmodel: model.py\n"
IN_PYTHON = (ROOT / "examples/tries.py").read_text()
IN_C = r"""#include <stdio.h>
#include <stdlib.h>
#include <time.h>
int main(void) {
    int level, guess;
    srand(time(0));
    printf("Level: ");
    scanf("%d", &level);
    int number = rand() % level + 1;
    for (int left = 4; left >= 0; left--) {
        printf("Guess: ");
        scanf("%d", &guess);
        if (guess == number) return !puts("Just right!");
        printf("Too %s! Tries left: %d\n", guess < number ? "small" : "large", left);
    }
    printf("It was %d.\n", number);
}
"""
IN_JAVA = """public class Main { public static void main(String[] args) {
    var in = new java.util.Scanner(System.in);
    System.out.print("Level: ");
    int number = (int) (Math.random() * in.nextInt()) + 1;
    for (int left = 4; left >= 0; left--) {
        System.out.print("Guess: ");
        int guess = in.nextInt();
        if (guess == number) { System.out.println("Just right!"); return; }
        System.out.println((guess < number ? "Too small!" : "Too large!") + " Tries left: " + left);
    }
    System.out.println("It was " + number + ".");
} }
"""
HIDDEN = """\
  - name: a long way round
    hidden: true
    secret: 77
    transcript: |
      Level: <<100>>
      Guess: <<76>>
      Too small! Tries left: 4
      Guess: <<77>>
      Just right!
"""


def edited(text, *edits):
    for old, new in zip(edits[::2], edits[1::2], strict=True):
        assert old in text, old
        text = text.replace(old, new)
    return text


def tries(folder, model=MODEL, rubric=RUBRIC, more=""):
    write(folder / "tries/model.py", model)
    return write(folder / "tries/spec.yaml", HEAD + rubric + more)


@pytest.fixture(scope="module")
def spec(tmp_path_factory):
    return tries(tmp_path_factory.mktemp("tries"))


@pytest.mark.slow
def test_the_tutorial(tmp_path):
    init, validate, publish = doc_blocks(PAGE, "sh")
    shutil.copy(ROOT / "examples/tries.py", tmp_path)
    assert shell(init, tmp_path).returncode == 0
    assert "It was {number}." in (tmp_path / "tries/spec.yaml").read_text()
    write(tmp_path / "tries/spec.yaml", SPEC)
    write(tmp_path / "tries/model.py", MODEL)
    proof = shell(validate, tmp_path)
    assert "all 102 cases" in proof.stdout and "and 1 survive" in proof.stdout, proof.stdout
    assert "guess <= number" in proof.stdout
    assert shell(publish, tmp_path).returncode == 0
    published = {one.name for one in (tmp_path / "for-students/tries").glob("[!.]*")}
    assert published == {"spec.yaml", "model.py"}


def test_the_starter_grades_its_own_game(tmp_path):
    assert cli("init", "new", "--model", cwd=tmp_path).returncode == 0
    program = (
        "import random\nn = random.randint(1, 10)\n"
        "while (g := int(input('Guess: '))) != n: print('Too small!' if g < n else 'Too large!')\n"
        "print(f'Just right! It was {n}.')\n"
    )
    assert grade(tmp_path / "new", program, "a.py").score == 10
    assert not_passed(grade(tmp_path / "new", edited(program, "<", ">"), "a.py")) == {
        "hints": "fail"
    }


@pytest.mark.slow_but_one_in(5)
@pytest.mark.parametrize(
    ("lost", "name", "source"),
    [
        ("", "a.c", IN_C),
        ("", "Main.java", IN_JAVA),
        ("", "a.c", edited(IN_C, "rand() % level", "rand() / (RAND_MAX / level + 1)")),
        ("secret", "a.c", edited(IN_C, "level + 1", "level")),
        ("secret", "a.c", edited(IN_C, "% level", "% 10")),
        ("secret", "a.c", edited(IN_C, "% level", "% 100")),
        ("secret", "a.c", edited(IN_C, "srand(time(0));", "")),
        ("secret", "a.py", edited(IN_PYTHON, "randint", "randrange")),
        ("hints", "a.c", edited(IN_C, "guess < number", "guess > number")),
        ("hints", "a.c", edited(IN_C, "guess < number", "guess + 1 < number")),
        ("tries", "a.c", edited(IN_C, "left = 4", "left = 5")),
        ("tries", "a.c", edited(IN_C, "left--", "")),
        ("lose", "a.c", edited(IN_C, "left >= 0", "left > 0")),
        ("lose", "a.c", edited(IN_C, '.\\n", number', '.\\n", guess')),
        ("win", "a.c", edited(IN_C, "return !puts", "puts")),
        ("wording", "a.c", edited(IN_C, "Level: ", "How high? ", "It was", "My number:")),
    ],
    ids=lambda one: one if len(one) < 20 else "",
)
def test_a_draw_may_follow_some_input(spec, lost, name, source):
    assert not_passed(grade(spec, source, name)) == dict.fromkeys(lost.split(), "fail")


@pytest.mark.parametrize(
    ("edits", "message"),
    [
        (["return screen.end(item=\"win\")", "return"], "model.py: each turn must finish with"),
        (["state.left - 1", "state.lives - 1"], r"model.py:\d+: AttributeError.*in the state"),
        (['"small" if', '"smal" if'], 'model.py:\\d+: the spec\'s "wording" has no "smal"'),
        (["left=state.left - 1", "n=1"], r"has the blanks \['left'\], but is given \['n'\]"),
        (["state._replace(left=left)", "[left]"], "unhashable.*tuples"),
        (["str(guess) for", "guess for"], "moves.. must give 1 to 10,000 strings"),
        (['item="hints"', 'item="hnits"'], "hints|hnits"),
        (["move), number, 5", "move), number, 6"], r'spec.yaml:\d+.*"Too small! Tries left: 5"'),
    ],
)  # fmt: skip
def test_a_mistake_in_a_model_is_named_with_its_place(edits, message, tmp_path):
    with pytest.raises(grader.SpecError, match=message):
        grade(tries(tmp_path, edited(MODEL, *edits)), IN_C, "a.c")


@pytest.mark.parametrize(
    ("turn", "message"),
    [
        ("screen.ask('prompt', state, item='play')", "no game of the model ever ends"),
        ("screen.end(item='play')", "the secrets 1 and 2 get the same replies"),
    ],
)
def test_validate_explains_a_model_that_cannot_work(turn, message, tmp_path):
    model = f"""from grader.model import Model, OneOf
class Game(Model):
    def start(self, screen):
        screen.ask('prompt', screen.draw(OneOf([1, 2], item='play')), item='play')
    def moves(self, state):
        return ['a']
    def turn(self, state, move, screen):
        {turn}
"""
    path = tries(tmp_path, model, "rubric: [{id: play, points: 1}]\nwording: {prompt: '> '}\n")
    done = cli("validate", path)
    assert done.returncode != 0 and message in done.stdout + done.stderr


def test_a_hidden_game_is_played_but_not_published(tmp_path):
    path = tries(tmp_path, more=HIDDEN)
    # No case tells this turn from its neighbours, so only the hidden game meets it.
    sly = edited(IN_C, "guess < number", "guess < number && !(guess == 76 && number == 77)")
    student = grade(path, sly, "a.c")
    assert not_passed(student) == {"hints": "fail"} and "76" not in repr(student.items)
    assert cli("publish", path, tmp_path / "out").returncode == 0
    assert "<<76>>" not in (tmp_path / "out/spec.yaml").read_text()


def test_play_steers_a_secret_and_replay_shows_a_failure(spec, tmp_path):
    write(tmp_path / "a.c", edited(IN_C, "guess < number", "guess > number"))
    played = cli("play", spec, "a.c", "--secret", "7", cwd=tmp_path, input="10\n7\n")
    assert "Just right!" in played.stdout, played.stderr
    replayed = cli("replay", spec, "a.c", "--item", "hints", cwd=tmp_path)
    assert "Level: 10" in replayed.stdout and "Tries left: 4" in replayed.stdout, replayed.stderr


def test_one_added_line_settles_a_wording_for_the_whole_class(tmp_path):
    for name in ("ann", "bob"):
        own = edited(IN_C, '"Just right!"', '"Bingo"') + f"int {name};"
        write(tmp_path / "class" / name / "a.c", own)
    arguments = "grade", tries(tmp_path), tmp_path / "class", "--out", tmp_path / "out"
    cli(*arguments)
    assert {one["score"] for one in students_in(tmp_path / "out").values()} == {9}
    tries(tmp_path, more="other_wording: {win: [bingo]}\n")
    cli(*arguments)
    assert {one["score"] for one in students_in(tmp_path / "out").values()} == {10}
    assert "Bingo" not in (tmp_path / "out/index.html").read_text()


def test_free_wording_leaves_values_judged(tmp_path):
    path = tries(
        tmp_path, rubric=re.sub(".*check: wording.*\n", "", RUBRIC), more="free_wording: true\n"
    )
    own = edited(IN_C, "Guess: ", "Your try? ", "Tries left:", "You have", "It was", "Answer:")
    assert not_passed(grade(path, own, "a.c")) == {}
    student = grade(path, edited(own, "left = 4", "left = 5"), "a.c")
    assert not_passed(student) == {"tries": "fail"}
    assert len(failure(student, "tries").example.moves) == 2 and not causes(student)


def test_a_listed_answer_gets_past_a_question(tmp_path):
    asks = edited(
        IN_PYTHON, "import random", "import random\nwhile input('Ready? ') != 'go':\n    pass"
    )
    student = grade(tries(tmp_path, more="answers: {ready: go}\n"), asks, "a.py")
    assert not_passed(student) == {"wording": "fail"}


@pytest.mark.slow_but_one_in(3)
@pytest.mark.parametrize(
    ("lost", "edits"), [("", []), ("secret", ["level + 1", "level"]), ("tries", ["= 4", "= 2"])]
)
def test_a_secret_that_a_short_game_never_shows_is_still_learnt(lost, edits, tmp_path):
    model, rubric = edited(MODEL, ", number=state.number", ""), edited(RUBRIC, " {number}", "")
    student = grade(tries(tmp_path, model, rubric), edited(IN_C, " %d.", ".", *edits), "a.c")
    assert (not_passed(student), student.doubts) == (dict.fromkeys(lost.split(), "fail"), ())


CONNECT_FOUR = ROOT / "examples/connect-four"


@pytest.mark.slow_but_one_in(6)
@pytest.mark.parametrize(
    ("old", "new", "lost"),
    [
        ("", "", None),
        ("for n in range(4))", "for n in range(4)) and (r or down)", "straight"),
        ('board[0][column] != "."', "False", "full"),
        ("0 <= column < 7", "-1 <= column < 7", "range"),
        ('"." not in board[0]', "False", "draw"),
        ('such column.")', 'such column."); player = "O"', "turns"),
    ],
)
def test_connect_four(old, new, lost):
    source = (CONNECT_FOUR / "reference.py").read_text()
    assert old in source
    source = source.replace(old, new).replace(
        '== ".")[column]', '== "." or row is board[0])[column]'
    )
    student = grade(CONNECT_FOUR, source, "a.py")
    assert not_passed(student) == dict.fromkeys((lost or "").split(), "fail")


def test_an_item_that_only_a_prompt_names_can_pass(tmp_path):
    model = """from grader.model import Model
class Game(Model):
    def start(self, screen):
        screen.ask('prompt', 1, item='counts', n=1)
    def moves(self, state):
        return ['a']
    def turn(self, n, move, screen):
        screen.end(item='ends') if n == 3 else screen.ask('prompt', n + 1, item='counts', n=n + 1)
"""
    more = (
        "rubric: [{id: counts, points: 1}, {id: ends, points: 1}]\nwording: {prompt: 'Try {n}: '}\n"
    )
    path = tries(tmp_path, model, more)
    right = "for n in range(1, 4):\n    input(f'Try {n}: ')"
    assert grade(path, right, "a.py").score == 2
    assert "counts" in not_passed(grade(path, right.replace("{n}", "1"), "a.py"))
    assert grade(path, "", "a.py").score == 0


def test_a_figure_takes_lists_and_names_what_it_cannot_take(tmp_path):
    explain = """
    def explain(self, wrong):
        from grader.model import Advice, Cell, Figure
        return Advice(figures=[Figure("Pegs", [[Cell("a")]])])
"""
    model, source = MODEL + explain, edited(IN_C, "guess < number", "guess > number")
    (figure,) = failure(grade(tries(tmp_path, model), source, "a.c"), "hints").figures
    assert figure.rows[0][0].text == "a"
    student = grade(tries(tmp_path / "other", edited(model, 'Cell("a")', '"a"')), source, "a.c")
    assert re.search(r"model.py:\d+: .*rows hold Cell", student.items[0].detail)


def test_a_hint_that_is_wrong_on_one_side_does_not_shift_the_secret(tmp_path):
    model = """from grader.model import Model, OneOf
class Doors(Model):
    def start(self, screen):
        return screen.ask("prompt", screen.draw(OneOf(range(1, 7), item="secret")), item="secret")
    def moves(self, prize):
        return [str(door) for door in range(8)]
    def turn(self, prize, move, screen):
        if screen.says("bad", when=not 1 <= int(move) <= 6, item="refuses"):
            return screen.ask("prompt", prize, item="refuses")
        if screen.says("win", when=int(move) == prize, item="win"):
            return screen.end(item="win")
        screen.say("warm" if abs(int(move) - prize) == 1 else "cold", item="hints")
        return screen.ask("prompt", prize, item="hints")
"""
    rubric = """rubric:
  - {id: hints, points: 3}
  - {id: win, points: 1}
  - {id: refuses, points: 1}
  - {id: secret, points: 2}
wording: {prompt: "Door: ", bad: No such door., warm: Warm., cold: Cold., win: Found!}
"""
    program = """import random
prize = random.randint(1, 6)
while (door := int(input("Door: "))) != prize:
    if not 1 <= door <= 6:
        print("No such door.")
    else:
        print("Warm." if door - prize == 1 else "Cold.")
print("Found!")
"""
    assert not_passed(grade(tries(tmp_path, model, rubric), program, "a.py")) == {"hints": "fail"}
