"""Specs in YAML alone: the oracle, declared secrets, files and arguments, and other languages."""

import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import (
    DOUBLER,
    DOUBLING_SPEC,
    HEADERS,
    ROOT,
    built,
    cli,
    doc_block,
    edited_spec,
    failure,
    grade,
    need,
    no_places,
    not_passed,
    slow_case,
    variant,
    write,
    write_spec,
)

import grader
from grader.output.compare import fits_pattern, same_text
from grader.referee import Chance, Game
from grader.spec.inputs import Decisions, Drawing
from grader.spec.tests import Compare, Input

FILES_SPEC = doc_block("docs/specs.md", "yaml", "expect_files")
PERL = doc_block("docs/specs.md", "yaml", "perl")
MARKED_GAME = doc_block("docs/wording.md", "yaml", "answer_marks")
DRAW = "rand() % 100 + 1"
VARIANTS = [
    ("guess", (DRAW, "(int)(rand() / (RAND_MAX + 1.0) * 100) + 1"), ""),
    ("guess", (DRAW, "100 - (time(0) * 2654435761u >> 9) % 100"), ""),
    ("guess", (DRAW, "rand() % 99 + 1"), "secret"),
    ("guess", (DRAW, "rand() % 101"), "secret"),
    ("guess", (DRAW, "57"), "secret"),
    ("guess", ("guess < number ?", "guess > number ?"), "hints"),
    ("guess", ("guess < number ?", "guess < number - 1 ?"), "hints"),
    ("guess", (" || guess == 0", ""), "give-up"),
    ("guess", ('was %d.\\n", number', 'was %d.\\n", 101 - number'), "give-up"),
    ("guess", ("Too low", "too low"), "wording"),
    ("guess", ("The number was", "the number was:"), "wording"),
    ("bank", ("cents > balance", "cents >= balance"), "withdraw"),
    ("bank", ("cents > balance", "0"), "overdraft"),
    ("bank", ("Goodbye.", "goodbye"), "wording"),
    ("guess", ("scanf(", f"number = {DRAW}, scanf("), "hints"),
    ("guess", ('was %d.\\n", number', 'was %d.\\n", guess'), "give-up"),
    ("guess", ("srand(", 'puts("Guess my number, 1 to 100!"); srand('), "wording"),
    ("bank", ("int choice;", 'int choice; puts("Welcome to the bank");'), "wording"),
    ("guess", (DRAW + ";", DRAW + '; printf("%d\\n", number);'), "wording"),
    ("bank", ("%.2f", "%f"), "wording"),
    ("bank", (" + 0.5", ""), "deposit"),
    ("bank", ('funds.\\n");', 'funds.\\n"); balance -= cents;'), "overdraft"),
    ("bank", ('funds.\\n");', 'funds.\\n"); return 0;'), "overdraft"),
    ("bank", ('funds.\\n");\n                continue;', 'funds.\\n"); cents = 0;'), "overdraft"),
    ("pyramid", ("height < 1", "height < 0"), "asks-again"),
    ("pyramid", ("height > 8", "height > 9"), "asks-again"),
    ("pyramid", ("height - row", "height - row + 1"), "shape"),
    ("pyramid", ("Height: ", "How high? "), "wording"),
]
CPP_GUESS = """
#include <iostream>
#include <random>
std::mt19937 engine{std::random_device{}()};
int main() {
    int number = std::uniform_int_distribution<int>(1, 100)(engine), guess;
    while (std::cout << "Guess: ", std::cin >> guess, guess && guess != number)
        std::cout << (guess < number ? "Too low." : "Too high.") << std::endl;
    if (guess) std::cout << "Correct!\\n"; else std::cout << "The number was " << number << ".\\n";
}
"""
PYTHON_DOUBLER = 'n = int(input("n? "))\nprint(2 * n)\n'


def in_python(folder, name):
    spec = edited_spec(folder, name, "language: c", "language: python")
    return write(spec, spec.read_text().replace("file: mastermind.c", "file: mastermind.py"))


@pytest.mark.slow_but_one_in(7)
@pytest.mark.parametrize(("name", "edits", "lost"), VARIANTS)
def test_one_mistake_one_item(name, edits, lost):
    assert not_passed(grade(name, variant(name, *edits))) == dict.fromkeys(lost.split(), "fail")


def test_a_difference_is_shrunk_to_the_smallest_legal_input():
    wrong = variant(
        "bank", "balance += read_cents();", "long c = read_cents(); balance += c > 30000 ? 0 : c;"
    )
    assert failure(grade("bank", wrong), "deposit").example.moves == ("1", "300.01")


def test_recorded_games_stand_in_for_a_reference_that_is_not_at_hand(tmp_path):
    copy = shutil.copytree(ROOT / "specs/guess", tmp_path / "guess")
    assert not grader.load_spec(copy).has_reference
    assert grade(copy, variant("guess")).score == 10
    assert not_passed(grade(copy, variant("guess", "Correct!", "Wrong!"))) == {
        "win": "skip",
        "wording": "fail",
    }


def test_a_recorded_game_is_cut_off_at_its_first_difference(tmp_path):
    copy = shutil.copytree(ROOT / "specs/bank", tmp_path / "bank")
    wrong = variant("bank", "balance += read_cents();", "balance += read_cents() + 1;")
    example = failure(grade(copy, wrong), "deposit").example
    assert [turn.expected is not None for turn in example.turns] == [False, False, True]


@pytest.mark.parametrize("step", [4, slow_case(1)])
def test_a_class_gets_the_marks_that_each_would_get_alone(step, tmp_path):
    """The reference's games are kept from one student to the next."""
    sources = [variant("guess", *edits) for name, edits, _ in VARIANTS if name == "guess"][::step]
    for number, source in enumerate(sources):
        write(tmp_path / f"class/s{number:02}/main.c", source)
    with no_places():
        together = grader.grade(
            "guess", tmp_path / "class", tmp_path / "out", jobs=1, cache=False, hints=False
        )
    alone = [grade("guess", source, "main.c", use_cache=False) for source in sources]
    assert len(alone) > 2
    assert [one.items for one in alone] == [one.items for one in together.students]


@given(st.lists(st.integers(0, 500), max_size=12))
def test_any_decisions_give_legal_input(decisions):
    pair = Input(line=("add", Input(range=("-1.5", "2"))), repeat=(1, 3))
    *pairs, last = Drawing(Decisions(decisions), None, ()).lines([pair, "quit"])
    assert 1 <= len(pairs) <= 3 and last == "quit"
    assert all(-1.5 <= float(line.removeprefix("add ")) <= 2 and line[-2] == "." for line in pairs)


def test_arguments_files_exit_status_and_tolerance(tmp_path):
    spec = write_spec(tmp_path, FILES_SPEC)
    source = (
        HEADERS
        + """int main(int argc, char **argv) {
        double a, b, c; char s[9];
        fscanf(fopen(argv[1], "r"), "%lf %lf %lf", &a, &b, &c);
        printf("Save the mean? "); scanf("%s", s);
        fprintf(fopen("mean.txt", "w"), "%f", (a + b + c) / 3); puts("Saved."); return 0; }"""
    )
    assert grade(spec, source).score == 1
    for old, new, said in (
        ("/ 3", "/ 2", 'holds "3.500000"'),
        ("mean.txt", "m", "not written"),
        ("return 0", "return 4", "0, not 4"),
    ):
        assert said in failure(grade(spec, source.replace(old, new)), "average").summary
    telling = 'printf("%s holds %g\\n", argv[1], a); return 0;'
    program = write(tmp_path / "work/main.c", source.replace("return 0;", telling))
    replayed = cli("replay", spec, program).stdout.partition("──")[0]
    played = cli("play", spec, program, "--item", "average", input="y\n", cwd=program.parent).stdout
    assert ".txt holds 1" in replayed and ".txt holds 1" in played
    assert list(program.parent.iterdir()) == [program]


def test_the_manuals_marks(tmp_path):
    rubric = "format: 1\nname: a\nrubric: [{id: doubles}, {id: words, check: wording}]\n"
    spec = write_spec(tmp_path, rubric, MARKED_GAME)
    assert not_passed(grade(spec, DOUBLER.replace("%d\\n", "Double: %d"))) == {"words": "fail"}


def test_tolerances_and_patterns():
    near = Compare(tolerance=0.01)
    assert same_text("x = 0.11.", "x = 0.1.", near) and not same_text("x = 0.12.", "x = 0.1.", near)
    assert same_text("1.001e6", "1000000", Compare(relative_tolerance=0.01))
    assert fits_pattern("a+b took 12 ms\n", "a+b took {{\\d{1,3}}} ms", Compare(), final=True)
    assert not fits_pattern("aab took 12 ms", "a+b took {{\\d+}} ms", Compare())


def test_several_source_files(tmp_path):
    spec = write_spec(tmp_path, more="build: {all_sources: true, provided: [two.h]}")
    write(spec.parent / "two.h", "#define TWO 2\nint twice(int);")
    write(tmp_path / "work/main.c", '#include "two.h"\n' + DOUBLER.replace("2 * n", "twice(n)"))
    write(tmp_path / "work/twice.c", '#include "two.h"\nint twice(int n) { return TWO * n; }')
    assert grader.check(spec, tmp_path / "work").score == 10


def test_a_python_program_with_a_module_of_its_own(tmp_path):
    write(
        tmp_path / "work/app.py",
        "import maths\n" + PYTHON_DOUBLER.replace("2 * n", "maths.twice(n)") + "exit()",
    )
    write(tmp_path / "work/maths.py", "def twice(n): return 2 * n")
    assert (
        grader.check(write_spec(tmp_path, more="language: python"), tmp_path / "work").score == 10
    )


def test_cpp_is_seeded():
    assert not_passed(grade("guess", CPP_GUESS, "a.cpp")) == {}


def test_python_is_seeded(tmp_path):
    source = "import datetime, os, random, secrets, time\ntime.sleep(99)\nprint(random.random(), random.Random().randrange(10**9), secrets.token_hex(), secrets.randbelow(10**9), os.getpid(), time.time(), datetime.datetime.now().isoformat())"
    with built(source, write_spec(tmp_path, more="language: python"), "a.py") as program:
        games = [Game(("a",), Chance(256)), Game(("b",), Chance(256)), Game((), Chance(512))]
        one, again, other = (program.play(game).outputs[0].split() for game in games)
        assert (
            program.play_all(games) == [program.play(game) for game in games]
            and program.plays_in_bulk
        )
    assert one == again and all(a != b for a, b in zip(one, other, strict=True))


@pytest.mark.parametrize(
    ("name", "source", "item", "said"),
    [
        (
            "a.py",
            PYTHON_DOUBLER.replace("2 * n", "[1][n]"),
            "doubles",
            "IndexError: list index out of range, on line 2. A list of N",
        ),
        ("a.py", PYTHON_DOUBLER + "open('/etc/passwd')", "doubles", "PermissionError"),
        ("a.py", "if 1\n  pass", "compiles", "expected ':'"),
        ("a.py", "while True: pass", "doubles", "ran without stopping"),
        (
            "a.cpp",
            "#include <vector>\nint main() { return std::vector<int>().at(1); }",
            "doubles",
            "nothing catches std::out_of_range",
        ),
    ],
)
def test_errors_are_explained(name, source, item, said, tmp_path):
    spec = write_spec(tmp_path, more="language: any\nlimits: {cpu_seconds: 0.3}")
    assert said in failure(grade(spec, source, name), item).summary


@pytest.mark.slow_but_one_in(4)
@pytest.mark.parametrize(
    ("name", "edits", "lost"),
    [
        ("mastermind", (), ""),
        ("mastermind", (" - blacks", ""), "whites"),
        (
            "mastermind",
            ("import random", "import random\nfrom os import devnull\nopen(devnull)"),
            "no-file-io",
        ),
        ("tictactoe", (), ""),
        ("tictactoe", (" + diagonals:", ":"), "winner-found"),
    ],
)
def test_the_bundled_assignments_in_python(name, edits, lost, tmp_path):
    student = grade(in_python(tmp_path, name), variant(name, *edits, suffix="py"), f"{name}.py")
    assert not_passed(student) == dict.fromkeys(lost.split(), "fail")


@pytest.mark.slow
def test_a_python_programs_pauses_are_answered(tmp_path):
    source = 'input("Press Enter to start")\n' + variant("mastermind", suffix="py")
    student = grade(in_python(tmp_path, "mastermind"), source, "mastermind.py")
    assert [name for name in not_passed(student) if name != "header"] == ["format"]


def test_a_program_may_open_its_own_input_by_name(tmp_path):
    source = 'print("n? ", end="", flush=True)\nprint(2 * int(open("/dev/stdin").readline()))\n'
    assert grade(write_spec(tmp_path, more="language: python"), source, "a.py").score == 10


def test_any_other_language_by_its_commands(tmp_path):
    need("perl")
    spec = write_spec(tmp_path, DOUBLING_SPEC, PERL)
    assert grade(spec, '$| = 1; print "n? "; print 2 * <STDIN>, "\\n";', "a.pl").score == 10
    assert not_passed(grade(spec, "if (", "a.pl")) == {"compiles": "fail", "doubles": "skip"}
