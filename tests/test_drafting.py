"""`grader init --reference`: noticing luck, drafting a model, and refusing a draft."""

import pytest
import yaml
from support import DOUBLER, ROOT, cli, grade, not_passed, write

# Its luck shows only after two moves, and the second is a word that no prompt names.
DICE = {
    "a.c": r"""#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
int main(void) {
    char word[99];
    srand(time(NULL));
    puts("{Dice}");
    do printf("Go? "); while (scanf("%98s", word) == 1 && strcmp(word, "yes"));
    do printf("Say: "); while (scanf("%98s", word) == 1 && strcmp(word, "please"));
    int a = rand() % 6 + 1, b = rand() % 6 + 1, sum = a + b;
    printf("You rolled %d + %d = %d\n", a, b, sum);
    if (sum > 12) puts("Too good.");
}""",
    "a.py": """from random import randint
print("{Dice}")
while input("Go? ") != "yes": pass
while input("Say: ") != "please": pass
a, b = randint(1, 6), randint(1, 6)
sum = a + b
print(f"You rolled {a} + {b} = {sum}")
if sum > 12: print("Too good.")
""",
}
RULES = """from grader.model import Model, OneOf
DIE = OneOf(range(1, 7), item="luck")
class Game(Model):
    def start(self, screen):
        screen.say("dice", item="rules")
        return screen.ask("ask_go", "yes", item="rules")
    def moves(self, state):
        return [state]
    def turn(self, state, move, screen):
        if state == "yes":
            return screen.ask("ask_say", "please", item="rules")
        screen.say("you_rolled", item="rules", a=DIE, b=DIE, sum=lambda a, b: a + b)
        return screen.end(item="rules")
"""


def init(folder, name, source, *more):
    write(folder / name, source)
    done = cli("init", "new", "--reference", name, *more, cwd=folder)
    assert done.returncode == 0, done.stderr
    return done.stdout, yaml.safe_load((folder / "new/spec.yaml").read_text())


@pytest.mark.parametrize("name", DICE)
def test_a_game_with_luck_gets_its_messages_and_a_model_to_fill_in(name, tmp_path):
    said, spec = init(tmp_path, name, DICE[name])
    assert "depends on luck" in said
    assert spec["languages"] == ["c", "cpp", "python", "java"]
    assert spec["wording"] == {
        "dice": "{{Dice}}",
        "ask_go": "Go? ",
        "ask_say": "Say: ",
        "you_rolled": "You rolled {a} + {b} = {sum}",
    }
    assert '# "Too good."' in (tmp_path / "new/spec.yaml").read_text()
    notes = (tmp_path / "new/model.py").read_text()
    assert "b: 1, 2, 3, 4, 5, 6\n" in notes
    assert 'you_rolled, (end)\n#         typed: "please"\n' in notes


def test_a_draft_grades_nobody_until_it_is_filled_in(tmp_path):
    _, spec = init(tmp_path, "a.c", DICE["a.c"])
    write(tmp_path / "class/ann.c", DICE["a.c"])
    for command in ("check", "a.c"), ("grade", "class"), ("validate",), ("publish", "copy"):
        done = cli(command[0], "new", *command[1:], cwd=tmp_path)
        assert done.returncode == 2 and "To do: Write start()" in done.stderr, command
    del spec["to_do"]
    write(tmp_path / "new/spec.yaml", yaml.safe_dump(spec))
    done = cli("check", "new", "a.c", cwd=tmp_path)
    assert done.returncode == 2 and "write start()" in done.stderr
    write(tmp_path / "new/model.py", RULES)
    assert grade(tmp_path / "new", DICE["a.py"], "a.py").score == 3
    wrong = DICE["a.c"].replace("a + b", "a * b").replace("> 12", "> 36")
    assert not_passed(grade(tmp_path / "new", wrong)) == {"rules": "fail"}


@pytest.mark.parametrize("draw", ["os.urandom(1)[0]", "{'a', 'b', 'c', 'd'}.pop()"])
def test_luck_is_noticed_where_the_source_names_no_draw(draw, tmp_path):
    source = f"import os\ninput('Go? ')\nprint('Byte:', {draw})\n"
    assert init(tmp_path, "a.py", source)[1]["wording"]["byte"] == "Byte: {byte}"


def test_lines_that_are_put_together_from_pieces_are_told_apart(tmp_path):
    source = """import random
def show(who, cards): print(who + ":", *cards, f"({len(cards)})")
hand = random.choices("A K 10".split(), k=random.randint(1, 3))
print("Dealer:", hand[0], "?")
show("You", hand)
show("Dealer", hand)
"""
    assert [*init(tmp_path, "a.py", source)[1]["wording"].values()] == [
        "Dealer: {dealer} ?",
        "You: {you} ({number})",
        "Dealer: {dealer} ({number})",
    ]


def test_a_sample_run_with_luck_is_left_to_the_model(tmp_path):
    write(tmp_path / "run.txt", "{Dice}\nGo? <<yes>>\nSay: <<please>>\nYou rolled 1 + 2 = 3\n")
    _, spec = init(tmp_path, "a.c", DICE["a.c"], "--transcript", "run.txt")
    assert spec["model"] and [sorted(one) for one in spec["games"]] == [["name", "transcript"]]


def test_a_model_is_drafted_without_luck_if_it_is_asked_for(tmp_path):
    said, spec = init(tmp_path, "a.c", (ROOT / "reference/nim/nim.c").read_text(), "--model")
    assert "luck" not in said and spec["to_do"]
    assert {"Take: ", "Computer takes {take}.", "Illegal move."} < {*spec["wording"].values()}


def test_a_spec_that_stops_at_the_first_prompt_waits_for_a_test(tmp_path):
    assert "model" not in init(tmp_path, "a.c", DOUBLER)[1]
    done = cli("check", "new", "a.c", cwd=tmp_path)
    assert done.returncode == 2 and "No test gets past the start" in done.stderr
    assert cli("record", "new", cwd=tmp_path, input="4\n").returncode == 0
    assert grade(tmp_path / "new", DOUBLER).passed
    assert not grade(tmp_path / "new", DOUBLER.replace("2 *", "")).passed


def test_a_program_that_reads_nothing_is_tested_at_once(tmp_path):
    assert "to_do" not in init(tmp_path, "a.py", "print('Hello')\n")[1]
    java = 'class A { public static void main(String[] a) { System.out.println("Hello"); } }'
    assert grade(tmp_path / "new", java, "A.java").passed
