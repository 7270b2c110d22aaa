"""The promised surface: docs/api.md."""

import inspect
import re
import subprocess
import sys

import pytest
from support import (
    DOUBLER,
    DOUBLING_SPEC,
    ROOT,
    doc_block,
    failure,
    grade,
    students_in,
    variant,
    write,
    write_spec,
)

import grader
from grader import model, referee

PAGE = "docs/api.md"
MANUALS_REFEREE = doc_block(PAGE, "python", "def judge")
OWNERS = {"program": referee.Program, "verdict": referee.Verdict}
SCREEN = {"screen": model.Screen}


def refereed(folder, code=MANUALS_REFEREE):
    write(folder / "spec/referee.py", code)
    return write_spec(folder, DOUBLING_SPEC.partition("games:")[0], "referee: referee.py")


def section(heading):
    """The text of the page under one of its main headings."""
    return (ROOT / PAGE).read_text().split(f"\n## {heading}\n")[1].split("\n## ")[0]


@pytest.mark.parametrize(
    ("module", "heading"),
    [(grader, "Grading from a script"), (referee, "Referees"), (model, "Models")],
)
def test_the_manual_names_all_that_is_public_with_its_true_parameters(module, heading):
    text = section(heading)
    public = set(module.__all__) - {"__version__"}
    assert [name for name in public if not re.search(rf"`{name}\b", text, re.I)] == []
    checked = 0
    for owner, name, listed in re.findall(r"`(?:(\w+)\.)?(\w+)\(([^`]*)\)`", text):
        if (owner in OWNERS | SCREEN or name in public) and not re.search(r"\.\.\.|\(", listed):
            real = inspect.signature(getattr((OWNERS | SCREEN).get(owner, module), name)).parameters
            documented = re.findall(r"(?:^|, )\**(\w+)", listed)
            assert [one for one in real if one != "self"][: len(documented)] == documented, name
            checked += 1
    assert checked >= 4


def test_a_referees_objects_offer_nothing_that_the_manual_omits():
    text = section("Referees")
    offered = [f"{owner}.{name}" for owner, kind in OWNERS.items() for name in vars(kind)]
    assert [name for name in offered if "._" not in name and f"`{name}" not in text] == []
    assert dir(grader) == sorted(grader.__all__) and all(hasattr(grader, n) for n in dir(grader))


def test_the_script_in_the_manual(tmp_path):
    write(tmp_path / "submissions/s1/mastermind.c", variant("mastermind", " - blacks;", ";"))
    code = doc_block(PAGE, "python", "grader.load_spec")
    done = subprocess.run(
        [sys.executable, "-c", code], cwd=tmp_path, capture_output=True, text=True
    )
    assert done.stdout == "75 ['whites']\ns1 75\n", done.stderr
    assert students_in(tmp_path / "graded")["s1"]["score"] == 75


@pytest.mark.parametrize("options", [{"jobs": -1}, {"jobs": 0}, {"seed": 2**70}, {"seed": "x"}])
def test_bad_arguments_are_refused(options, tmp_path):
    with pytest.raises(grader.InputError, match="whole number from"):
        grader.grade("mastermind", ROOT / "submissions/mastermind", tmp_path, **options)


def test_check_needs_a_program_and_names_no_report(tmp_path):
    spec = write_spec(tmp_path)
    (tmp_path / "work").mkdir()
    with pytest.raises(grader.Error, match="work"):
        grader.check(spec, tmp_path / "work")
    student = grader.check(spec, write(tmp_path / "work/a.c", DOUBLER))
    assert (student.score, student.report, student.is_final) == (10, "", True)


def test_grade_takes_overrides_and_says_why_no_gradebook_was_filled(tmp_path, caplog):
    write(tmp_path / "class/7/a.c", DOUBLER)
    roster = write(tmp_path / "book.csv", "ID,Quiz (1),Exam (2)\n7,,\n")
    marks = write(tmp_path / "o.yaml", "format: 1\nstudents: {'7': {items: {doubles: 4}}}\n")
    places = write_spec(tmp_path), tmp_path / "class", tmp_path / "out"
    assert grader.grade(*places, roster=roster, overrides=marks).students[0].score == 4
    assert "No gradebook was filled in" in caplog.text
    grader.grade(*places, column="Exam")
    assert (tmp_path / "out/gradebook-upload.csv").read_text().endswith("7,,4\n")


def test_the_referee_in_the_manual(tmp_path):
    spec = refereed(tmp_path)
    assert grade(spec, DOUBLER).score == 10
    wrong = grade(spec, DOUBLER.replace("2 * n", "2 * n % 190"))
    assert failure(wrong, "doubles").example.moves == ("95",)
    for body in ("return 0;", "*(volatile int *)0 = 1;"):
        assert grade(spec, f"int main(void) {{ {body} }}").score == 0


def test_a_misspelt_check_is_an_error_and_never_a_pass(tmp_path):
    spec = refereed(tmp_path, MANUALS_REFEREE.replace('fail("doubles"', 'fail("dobles"'))
    student = grade(spec, DOUBLER.replace("2 * n", "2 * n % 190"))
    assert student.score is None and '"dobles"' in student.items[1].detail


def test_a_referee_answers_a_running_program(tmp_path):
    code = """
CHECKS = ["doubles"]
def judge(program, spec, seed, verdict):
    with program.start() as game:
        asked = int(game.reply.split()[0])
        reply = game.type(str(2 * asked))
        is_right = reply == "yes\\n" and not game.is_waiting and game.type("1") == ""
        verdict.passed("doubles") if is_right else verdict.fail("doubles", reply, game.finish())
"""
    quiz = """#include <stdio.h>
#include <stdlib.h>
#include <time.h>
int main(void) {
    srand(time(0));
    int n = rand() % 1000, answer;
    printf("%d twice? ", n);
    scanf("%d", &answer);
    puts(answer == 2 * n ? "yes" : "no");
}"""
    spec = refereed(tmp_path, code)
    assert grade(spec, quiz).score == 10
    wrong = failure(grade(spec, quiz.replace("2 * n", "-1")), "doubles")
    assert wrong.summary.strip() == "no" and len(wrong.example.moves) == 1
