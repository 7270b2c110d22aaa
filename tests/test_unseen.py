"""Nothing passes unseen, a spec that cannot work is refused, and a lookup table earns little."""

import shutil

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import (
    DOUBLER,
    DOUBLING_SPEC,
    HEADERS,
    ROOT,
    cli,
    grade,
    item,
    not_passed,
    variant,
    write,
    write_spec,
)
from test_mastermind import DRAW as MASTERMIND_DRAW
from test_mastermind import SCORE

import grader
from grader.errors import SpecError
from grader.judge.engine_verdict import EngineVerdict
from grader.spec.model import FORMAT, Item, Spec
from grader.spec.script import parse_script
from grader.spec.tests import ScriptedGame

DRAW = "rand() % 100 + 1"
NAMES = st.sampled_from("abc")


@given(st.lists(NAMES), st.lists(st.tuples(st.sampled_from(["passed", "fail", "blocked"]), NAMES)))
def test_a_check_passes_only_if_play_observed_it_and_found_nothing(by_rules, in_play):
    games = tuple(ScriptedGame(name=name, item=name) for name in "abc")
    rubric = tuple(Item(id=name) for name in "abc")
    verdict = EngineVerdict(Spec(format=FORMAT, name="a", rubric=rubric, games=games))
    for check in by_rules:
        verdict.passed(check)
    verdict.begin_play()
    for event, check in in_play:
        getattr(verdict, event)(check, "a")
    for check, finding in verdict.close().findings.items():
        events = {event for event, name in in_play if name == check}
        assert (finding.status == "pass") == (events == {"passed"})


@pytest.fixture(scope="module")
def installed_guess(tmp_path_factory):
    """As in the wheel, which has no reference."""
    return shutil.copytree(ROOT / "specs/guess", tmp_path_factory.mktemp("wheel") / "guess")


@pytest.mark.slow
@settings(max_examples=20)
@given(
    st.sampled_from([DRAW, "58", "0", "rand() % 3 + 7", "rand() % 9 + 200"]),
    st.sampled_from(["hints", "win", "give-up"]),
    st.sampled_from(['puts("Too low.");', "exit(0);", "abort();"]),
)
def test_an_item_whose_code_is_broken_never_passes(installed_guess, draw, broken, instead):
    replies = {
        "hints": 'puts(n < secret ? "Too low." : "Too high.");',
        "win": 'puts("Correct!");',
        "give-up": 'printf("The number was %d.\\n", secret);',
    } | {broken: instead}
    source = (
        f"{HEADERS}#include <time.h>\nint main(void) {{ srand(time(0)); int n, secret = {draw};"
        'while (printf("Guess: "), scanf("%d", &n), n && n != secret) '
        f"{replies['hints']} if (n) {replies['win']} else {replies['give-up']} }}"
    )
    student = grade(installed_guess, source)
    assert item(student, broken).status in ("fail", "skip") and student.score is not None


@pytest.mark.slow_but_one_in(3)
@pytest.mark.parametrize("secret", ["1", "58", "99"])
def test_a_fixed_secret_costs_one_item_with_or_without_the_reference(installed_guess, secret):
    fixed = variant("guess", DRAW, secret)
    for spec in "guess", installed_guess:
        assert not_passed(grade(spec, fixed)) == {"secret": "fail"}
        swapped = grade(spec, fixed.replace("guess < number ?", "guess > number ?"))
        assert not_passed(swapped) == {"secret": "fail", "hints": "fail"}


def test_whites_with_repeats_are_not_earned_without_a_repeat():
    refusal = 'if (guess[0] == guess[1] || guess[0] == guess[2] || guess[0] == guess[3] || guess[1] == guess[2] || guess[1] == guess[3] || guess[2] == guess[3]) { puts("No doubles."); continue; }'
    source = variant(
        "mastermind", MASTERMIND_DRAW, "i * 2 + rand() % 2 + 1", SCORE, refusal + SCORE
    )
    result = grade("mastermind", source)
    whites = item(result, "whites")
    assert {part.id: part.status for part in whites.parts} == {
        "no-repeats": "pass",
        "repeats": "fail",
    }
    # "No" in the refusal is not a count of zero.
    assert "format" not in not_passed(result)
    assert whites.failures[0].cause.id == "guess-refused"


GENERATED = "format: 1\nname: a\nlanguage: any\nreference: a.py\nrubric: [{id: a, points: 1}]\n"
BY_GENERATOR = "generate: [{item: a, games: 3, inputs: [{range: [1, 99]}]}]"
BY_SCRIPT = 'games: [{name: a, item: a, transcript: "<<3>>\\n4\\n"}]'


@pytest.mark.parametrize("games", [BY_GENERATOR, BY_SCRIPT])
@pytest.mark.parametrize(
    ("reference", "message"),
    [
        ("import random\nprint(int(input()) + random.randint(0, 1))", "random draw"),
        ("import sys\nprint(int(sys.stdin.read()) + 1)", "the end of its input"),
    ],
)
def test_a_reference_that_no_one_could_match_is_refused(reference, message, games, tmp_path):
    write_spec(tmp_path, GENERATED + games)
    write(tmp_path / "spec/a.py", reference)
    write(tmp_path / "class/s1.py", reference)
    for command in ["validate", "spec"], ["grade", "spec", "class", "--out", "out"]:
        done = cli(*command, cwd=tmp_path)
        assert done.returncode == 2 and message in done.stderr and "spec.yaml" in done.stderr


def test_luck_that_a_pattern_covers_is_no_fault(tmp_path):
    spec = write_spec(
        tmp_path, GENERATED + 'games: [{name: a, item: a, patterns: true, transcript: "{{[1-6]}}"}]'
    )
    reference = write(tmp_path / "spec/a.py", "import random\nprint(random.randint(1, 6))")
    assert grader.check(spec, reference).score == 1


@pytest.mark.parametrize(
    ("rest", "message"),
    [
        ("rubric: [{id: a, check: memory}]", 'nothing decides "a"'),
        ("rubric: [{id: a, check: wording}]", 'nothing decides "a"'),
        ("rubric: [{id: a, rules: {}}]", 'nothing decides "a"'),
        (
            "rubric: [{id: a}]\nlanguage: other\nbuild: {suffixes: [.sh], run: [sh]}\nsecret: {range: [1, 6], item: a}",
            "luck is not controlled",
        ),
    ],
)
def test_a_spec_that_cannot_work_is_refused_on_loading(rest, message, tmp_path):
    with pytest.raises(SpecError, match=rf"spec.yaml:\d: {message}"):
        grader.load_spec(write_spec(tmp_path, f"format: 1\nname: a\n{rest}"))


def test_a_copy_with_every_game_hidden_passes_nothing(tmp_path):
    text = DOUBLING_SPEC.replace(
        "games:", "  - {id: w, check: wording}\n  - {id: m, check: memory}\ngames:"
    )
    cli("publish", write_spec(tmp_path, text + "    hidden: true\n"), tmp_path / "copy")
    assert not_passed(grade(tmp_path / "copy", DOUBLER)) == dict.fromkeys(
        ["doubles", "w", "m"], "skip"
    )


@pytest.mark.slow
def test_a_table_of_the_published_games_is_caught_and_flagged(tmp_path):
    cli("publish", "bank", tmp_path / "copy")
    table = {}
    for game in grader.load_spec(tmp_path / "copy").spec.games:
        script = parse_script(game.transcript)
        table |= {script.moves[:turn]: text for turn, text in enumerate(script.outputs)}
    source = f"T, m = {table!r}, ()\nwhile m != ('3',):\n    m += (input(T.get(m, '? ')),)\nprint(T[m], end='')"
    write(tmp_path / "class/table.py", source)
    write(tmp_path / "class/wrong.c", variant("bank", "cents > balance", "0"))
    done = cli("grade", "copy", "class", "--out", "by-copy", cwd=tmp_path)
    assert "a table of their answers would pass" in done.stderr
    assert grader.read_results(tmp_path / "by-copy").students[0].score == 10
    runs = [
        grader.grade("bank", tmp_path / "class", tmp_path / f"out{n}", cache=False) for n in (1, 2)
    ]
    cheat, wrong = runs[0].students
    assert cheat.score <= 2 and "table of the published" in cheat.doubts[0] and not wrong.doubts
    assert runs[0].students == runs[1].students and not runs[0].run.warnings


def test_a_students_repository_cannot_replace_a_bundled_spec(tmp_path):
    write(
        tmp_path / "mastermind/spec.yaml",
        "format: 1\nname: mastermind\nrubric: [{id: c, check: compiles, points: 100}]",
    )
    write(tmp_path / "mastermind.c", "int main(void) {}")
    assert "uses the spec in ./mastermind" in cli("check", "mastermind", cwd=tmp_path).stderr
    for arguments in ["bundled:mastermind"], ["mastermind", "--gradescope", "r.json"]:
        assert cli("check", *arguments, "--min-score", 70, cwd=tmp_path).returncode == 1
