"""Moving in Moodle VPL's cases."""

import pytest
from support import cli, students_in, write

from grader.author.importers.course import read_course
from grader.author.importers.formats import vpl
from grader.errors import InputError
from grader.spec.tests import Expected

CASES = """\
# Sums
Case = two lines
Input =1
2
Output = 3

case = a mean
program arguments = --mean "of all"
input=1
2
output = * 1.5
grade reduction = 60%

case = nothing
fail message = Say when there is nothing to add.
expected exit code = 3
grade reduction = 7
output = /^(no|zero) numbers$/im
output = "None"
"""
RIGHT = """\
import sys
numbers = [int(line) for line in sys.stdin]
if not numbers:
    sys.exit(3)
print("Total:", sum(numbers))
if sys.argv[1:] == ["--mean", "of all"]:
    print("Mean:", sum(numbers) / len(numbers) + 0.00001)
"""


def draft_of(tmp_path, content):
    return vpl.read(read_course(write(tmp_path / "vpl_evaluate.cases", content).parent))


def test_reductions_come_off_the_maximum_down_to_nothing(tmp_path):
    write(tmp_path / "course" / "vpl_evaluate.cases", CASES)
    done = cli("init", tmp_path / "spec", "--tests", tmp_path / "course")
    assert done.returncode == 0, done.stderr
    programs = {
        "right": RIGHT,
        "mean": RIGHT.replace("0.00001", "0.001"),
        "floor": RIGHT.replace("0.00001", "0.001").replace("exit(3)", "exit()"),
    }
    for name, source in programs.items():
        write(tmp_path / "class" / name / "sums.py", source)
    cli("grade", tmp_path / "spec", tmp_path / "class", "--out", tmp_path / "out")
    students = students_in(tmp_path / "out")
    scores = {name: (one["score"], one["max_score"]) for name, one in students.items()}
    assert scores == {"right": (10, 10), "mean": (4, 10), "floor": (0, 10)}
    (told,) = students["floor"]["items"][2]["failures"]
    assert (told["cause"]["text"], told["hidden"]) == ("Say when there is nothing to add.", True)


def test_each_kind_of_value_is_read_however_the_file_was_saved(tmp_path):
    text = (
        'case=a\ninput = 1\nx = 2\n\noutput = *"b\n c"\noutput = Hello, 5\noutput=5.\n'
        "case=b\ninput end = END\ninput=output=1\n2END\noutput=7\nprogram arguments=-v\n"
    )
    draft = draft_of(tmp_path, text)
    first, second = draft.games
    assert (first.input, second.input, second.arguments) == (
        " 1\nx = 2\n\n",
        "output=1\n2",
        ("-v",),
    )
    assert first.expect[:2] == (Expected(ends_with="b\n c"), Expected(words="Hello, 5"))
    assert first.expect[2].numbers == "5.0"
    assert "line 14" in draft.not_carried_over[0]
    for encoding in ("utf-8-sig", "utf-16"):
        assert draft_of(tmp_path, text.replace("\n", "\r\n").encode(encoding)) == draft


def test_a_case_that_runs_another_program_is_left_to_a_person(tmp_path):
    draft = draft_of(tmp_path, "case=a\nprogram to run=/bin/cat\ngrade reduction=1\noutput=1\n")
    assert [(one.check, one.gate) for one in draft.rubric] == [
        ("manual", False),
        ("compiles", True),
    ]
    assert "/bin/cat" in draft.not_carried_over[0]


def test_a_script_that_decides_the_grade_is_refused(tmp_path):
    write(tmp_path / "vpl_evaluate.sh", "#!/bin/bash\n\n")
    assert draft_of(tmp_path, "output=1").games
    write(tmp_path / "vpl_evaluate.sh", "#!/bin/bash\necho 'Grade :=>> 5'\n")
    with pytest.raises(InputError, match="this script decides"):
        draft_of(tmp_path, "output=1")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("case=a\noutput=1\ncase=b\noutput=/(/", ":3: .*cannot be read"),
        ("case=a\noutput=/a/g", ':1: .*only "i" and "m"'),
        ("case=a\nvariation=x\noutput=1", "variation"),
        ("time limit=2\ncase=a\noutput=1", "GIOTES"),
        ("nothing", "no case"),
    ],
)
def test_what_cannot_be_carried_over_is_refused_with_its_line(tmp_path, text, words):
    with pytest.raises(InputError, match=words):
        draft_of(tmp_path, text)
