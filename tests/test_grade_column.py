"""Grades go into a column unasked only if it is plainly the assignment's."""

import pytest
from support import DOUBLER, cli, write, write_spec

import grader
from grader.errors import InputError
from grader.intake.roster import read_roster
from grader.report.grade_column import column_for, column_named
from grader.report.gradebook import fill_gradebook

HEADINGS = {
    "canvas": "{} (5{})",
    "blackboard": "{} [Total Pts: 10 Score] |70{}",
    "brightspace": "{} Points Grade <Numeric MaxPoints:1{}>",
}


def sheet_with(folder, titles, system="canvas"):
    headings = ",".join(HEADINGS[system].format(one, at) for at, one in enumerate(titles))
    return read_roster(write(folder / "g.csv", f"{headings},ID\n{',' * len(titles)}7\n")).sheet


@pytest.mark.parametrize("system", HEADINGS)
@pytest.mark.parametrize(
    ("name", "title", "titles", "chosen"),
    [
        ("lab1", "", ["Lab 10", "Lab 01", "Lab 1 quiz"], 1),
        ("tictactoe", "", ["Quiz", "Tic-Tac-Toe"], 1),
        ("guess", "Guess the number", ["Guess the Number"], 0),
        ("lab1", "Loops", ["Lab 1: Loops", "Lab 2: Loops"], 0),
        ("lab1", "", ["Lab 10"], None),
        ("lab11", "", ["Lab 1.1"], None),
        ("lab1", "", ["Pre-lab 1", "Lab 2"], None),
        ("nim", "Nim", ["Animal classes"], None),
        ("nim", "Nim", ["Nim essay", "Quiz"], None),
        ("nim", "Nim", ["Grade", "Quiz"], None),
        ("nim", "Nim", ["Nim", "nim"], None),
        ("lab1", "Loops", ["Lab 1", "Loops"], None),
    ],
)
def test_the_column_taken_unasked(tmp_path, system, name, title, titles, chosen):
    sheet = sheet_with(tmp_path, titles, system)
    if chosen is None:
        with pytest.raises(InputError, match=r"g.csv:1: .*--column"):
            column_for(sheet, name, title)
    else:
        assert column_for(sheet, name, title) == chosen


def test_a_column_that_is_asked_for(tmp_path):
    sheet = sheet_with(tmp_path, ["C", "C++", "Lab 11"])
    assert [column_named(sheet, one) for one in ("C++", "C (50)", "lab11")] == [1, 0, 2]
    with pytest.raises(InputError, match=r'no single column is called "Lab 1\.1"'):
        column_named(sheet, "Lab 1.1")


def test_a_heading_that_canvas_would_drop(tmp_path):
    write_spec(tmp_path)
    write(tmp_path / "class/7.c", DOUBLER)
    write(
        tmp_path / "g.csv",
        'Student,ID,Section,"Final Grade ""A"" (5)",Final Grade,Current Score (2031)\n'
        "Points Possible,,,10,(read only),(read only)\nA,7,S,,,\n",
    )
    grade = "grade", "spec", "class", "--out", "out", "--roster", "g.csv", "--column"
    for total in "Final Grade", "Current Score (2031)":
        refused = cli(*grade, total, cwd=tmp_path)
        assert refused.returncode == 2 and f'Canvas drops "{total}"' in refused.stderr
    done = cli(*grade, "final grade a", cwd=tmp_path)
    assert 'Canvas drops any column with "Final Grade"' in " ".join(done.stderr.split())
    assert (tmp_path / "out/gradebook-upload.csv").read_text() == (
        'Student,ID,Section,"Final grade ""A"" (5)"\nPoints Possible,,,10\nA,7,S,10\n'
    )


def test_scores_are_scaled_to_the_maximum_or_not_written(tmp_path):
    places = write_spec(tmp_path), write(tmp_path / "class/7.c", DOUBLER).parent, tmp_path / "out"
    results = grader.grade(*places)

    def last_row(maximum):
        text = f"ID\tStudent\tDouble (5)\n\tPoints Possible\t{maximum}\n7\tA\t\n"
        roster = read_roster(write(tmp_path / "g.csv", text))
        return fill_gradebook(results, roster, None).content.decode().splitlines()[-1]

    maxima = "1,000.50", "1.000,50", "20.00000"
    assert [last_row(one) for one in maxima] == ["7\tA\t1000.5", "7\tA\t1000,5", "7\tA\t20"]
    with pytest.raises(InputError, match='"n/a", is not a number'):
        last_row("n/a")
