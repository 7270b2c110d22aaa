"""One test for each way in which other graders have gone wrong."""

import json
import resource
import tempfile

import pytest
from support import (
    DOUBLER,
    HEADERS,
    built,
    causes,
    cli,
    edited_spec,
    failure,
    grade,
    not_passed,
    processes_under,
    results_of,
    slow_case,
    students_in,
    variant,
    write,
    write_spec,
)  # fmt: skip
from test_mastermind import DRAW, PROMPT, SCORE, STEERABLE, WIN, mastermind

from grader.checks.loading import load_spec
from grader.errors import SpecError
from grader.referee import Ending, Game
from grader.report.html import render_student_page
from grader.results.stored import encode_results


@pytest.mark.slow_but_one_in(2)
@pytest.mark.parametrize("draw", ["backwards", "scaled", "redrawn"])
def test_no_formula_is_assumed_for_the_draw(draw):
    assert mastermind(*STEERABLE[draw]).score == 100


def test_the_right_check_takes_the_blame():
    assert not_passed(mastermind(DRAW, "rand() % 7 + 1")) == {"secret": "fail"}


def test_a_test_that_asks_for_the_impossible_is_refused(tmp_path):
    with pytest.raises(
        SpecError, match=r"spec.yaml:\d+: no correct program draws 3935: .* out of 12345678"
    ):
        load_spec(edited_spec(tmp_path, "mastermind", "secret: 3835", "secret: 3935"))


def test_the_echo_of_the_input_is_no_output(tmp_path):
    spec = write_spec(tmp_path)
    write(spec, spec.read_text().replace("      10", "      5"))
    silent = DOUBLER.replace('printf("%d\\n", 2 * n);', "")
    assert not_passed(grade(spec, silent)) == {"doubles": "fail"}
    assert grade(spec, DOUBLER.replace("2 * n", "n")).score == 10


def test_extra_output_is_seen():
    both = variant(
        "tictactoe", 'wins!!!\\n", winner', 'wins!!!\\nplayer %d wins!!!\\n", winner, 3 - winner'
    )
    assert not_passed(grade("tictactoe", both)) == {"main": "fail"}


@pytest.mark.slow
def test_printing_every_possible_answer_earns_none():
    every = "for (int n = 0; n < 25; n++) " + SCORE.replace("blacks, whites)", "n / 5, n % 5)")
    assert {"format", "blacks", "whites"} <= set(not_passed(mastermind(SCORE, every)))


def test_a_crash_is_no_clean_ending():
    student = mastermind(WIN, WIN + "*(volatile int *)0 = 1;")
    assert not_passed(student) == {"memory": "fail"}
    assert "segmentation fault" in failure(student, "memory").summary


def test_a_flood_is_a_failure_and_kills_no_checker():
    student = mastermind(PROMPT, "for (;;) putchar('\\n');")
    assert "printed without stopping" in failure(student, "win").summary
    assert "error" not in not_passed(student).values()


def test_digits_in_a_prompt_are_not_the_answer():
    assert not_passed(mastermind("Enter guess: ", "Guess (4 digits, 1-8, 0 quits): ")) == {
        "format": "fail"
    }


def test_a_program_with_no_prompt_is_typed_to():
    with built(variant("mastermind", PROMPT, "")) as program:
        assert program.play(Game(("0",))).ending is Ending.EXITED
    assert not_passed(mastermind(PROMPT, "")) == {"format": "fail"}


def test_expected_text_is_no_pattern(tmp_path):
    spec = write_spec(tmp_path)
    write(spec, spec.read_text().replace("      10", "      ---+---+---\n       1 | 2 | 3"))
    assert grade(spec, DOUBLER.replace("%d\\n", "---+---+---\\n 1 | 2 | 3\\n")).score == 10
    assert grade(spec, DOUBLER.replace("%d\\n", "---------\\n 1 \\n")).score == 0


def test_white_space_counts_only_where_it_can_be_seen(tmp_path):
    spec = write_spec(tmp_path)
    write(spec, spec.read_text().replace("\n", "\r\n"))
    assert grade(spec, DOUBLER.replace("%d\\n", "%d \\t\\n")).score == 10
    results = results_of(spec, DOUBLER.replace("%d\\n", "\\t%d\\n"), explain=True)
    assert "<mark>\\t</mark>" in render_student_page(results, results.students[0])


def test_the_maths_library_is_linked(tmp_path):
    assert (
        grade(
            write_spec(tmp_path),
            "#include <math.h>\n" + DOUBLER.replace("2 * n", "(int)pow(10, n - 4)"),
        ).score
        == 10
    )


@pytest.mark.slow
def test_load_changes_no_verdict(tmp_path):
    sleepy, unset = (SCORE, "sleep(1);" + SCORE), ("int blacks = 0;", "int blacks;")
    for number, edits in enumerate([(), sleepy, unset, (" - blacks;", ";")] * 2):
        write(tmp_path / f"class/s{number}/mastermind.c", variant("mastermind", *edits))
    for jobs in (1, 16):
        cli(
            "grade",
            "mastermind",
            "class",
            "--out",
            jobs,
            "--jobs",
            jobs,
            "--no-cache",
            cwd=tmp_path,
            fresh=True,  # Each with a hash seed of its own.
        )
    assert students_in(tmp_path / "1") == students_in(tmp_path / "16")
    assert students_in(tmp_path / "16")["s1"]["score"] == 100


def test_bytes_that_are_not_utf8(tmp_path):
    results = results_of(write_spec(tmp_path), DOUBLER.replace("%d\\n", "\\351"), explain=True)
    assert "\\xe9" in render_student_page(results, results.students[0])
    quoted = grade(write_spec(tmp_path), "int main(void) { oops; /* привет */ }".encode("cp1251"))
    assert "\\xef" in quoted.compiler_log + quoted.sources[0].text


def test_control_bytes_break_no_report():
    results = results_of(
        "tictactoe", variant("tictactoe", '"%d", (int)spot', '"%c%c", spot, 0'), explain=True
    )
    page = render_student_page(results, results.students[0])
    assert "\\x01" in page and not any(ord(c) < 32 and c not in "\n\t" for c in page)
    assert json.loads(encode_results(results))["students"][0]["score"] == 17


def test_no_child_outlives_the_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    spec = write_spec(tmp_path, more="limits: {wall_seconds: 0.3}")
    student = grade(spec, HEADERS + 'int main(void) { system("sleep 30; true"); }')
    assert "hung" in failure(student, "doubles").summary
    assert processes_under(tmp_path) == []


def test_typing_to_a_program_that_has_ended():
    for _ in range(3):
        student = grade("mastermind", "int main(void){return 0;}", use_cache=False)
        assert "At the start, the program ends" in failure(student, "win").summary


def test_no_terminal_leaks():
    limits = resource.getrlimit(resource.RLIMIT_NOFILE)
    with built(DOUBLER) as program:
        resource.setrlimit(resource.RLIMIT_NOFILE, (64, limits[1]))
        try:
            replies = [program.play(Game((str(n),))).outputs[1] for n in range(200)]
        finally:
            resource.setrlimit(resource.RLIMIT_NOFILE, limits)
    assert replies == [b"%d\n" % (2 * n) for n in range(200)]


@pytest.mark.parametrize("runs", [100, slow_case(500)])
def test_the_last_line_is_kept_on_a_quick_exit(runs):
    with built(variant("tictactoe"), "tictactoe") as program:
        games = (Game((*"51674", f"unused {run}")) for run in range(runs))
        assert all(program.play(game).outputs[-1].endswith(b"player 1 wins!!!\n") for game in games)


def test_no_provoked_fault_hides_the_first_mistake():
    student = mastermind(" - blacks;", ";", 'scanf("%d", &number) != 1 ||', 'scanf("%d", &number),')
    assert [one.id for one in student.to_fix] == ["whites"]


def test_the_report_shows_the_difference():
    late = "static int calls; int wrong = ++calls == 6;"
    source = variant(
        "tictactoe",
        "void printBoard(void)\n{",
        "void printBoard(void) {" + late,
        "spot = board[row][column];",
        "spot = wrong && row + column == 4 ? 'X' : board[row][column];",
    )
    found = failure(grade("tictactoe", source), "print-board")
    assert "spot 9" in found.summary
    assert [figure.rows[2][2].text for figure in found.figures] == ["9", "X"]


def test_long_lines_arrive_whole(tmp_path):
    spec = write_spec(tmp_path)
    write(
        spec,
        spec.read_text().replace("<<5>>", f"<<{'x' * 5000}>>").replace("      10", "      5001"),
    )
    counts = (
        HEADERS
        + 'int main(void) { char s[9000]; printf("n? "); printf("%zu\\n", strlen(fgets(s, 9000, stdin))); }'
    )
    assert grade(spec, counts).score == 10


def test_an_unset_variable_fails_alike_on_every_run():
    runs = [
        mastermind("int shared = 0;", "int shared;", use_cache=False, explain=True)
        for _ in range(2)
    ]
    assert runs[0] == runs[1]
    assert (not_passed(runs[0]), causes(runs[0])) == ({"whites": "fail"}, {"uninitialised"})
    assert failure(runs[0], "whites").cause.text.startswith("shared (line")
