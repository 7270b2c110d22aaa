"""What every row of the table of languages must do. A new row is tested on arrival."""

import pytest
from support import ROOT, built, cli, failure, grade, not_passed, variant, write_spec

from grader.checks.loading import load_spec
from grader.languages import LANGUAGES
from grader.languages.hints import cause_for
from grader.languages.prepare import prepare_build
from grader.referee import Chance, Ending, Game
from grader.run.machine import open_machine
from grader.run.runner import Runner
from grader.submission import SourceFile, Submission

HINTS = [(name, hint) for name, language in LANGUAGES.items() for hint in language.hints]


def guess_in(name, *edits):
    suffix = LANGUAGES[name].suffixes[0]
    return variant("guess", *edits, suffix=suffix[1:]), f"guess{suffix}"


@pytest.mark.parametrize("name", LANGUAGES)
def test_a_right_program_passes_and_one_mistake_costs_one_item(name):
    right = grade("guess", *guess_in(name))
    assert (right.score, right.diagnostics, right.notes) == (10, (), ())
    wrong = grade("guess", *guess_in(name, "guess < number", "guess > number"))
    assert not_passed(wrong) == {"hints": "fail"}
    assert len(failure(wrong, "hints").example.moves) == 1


@pytest.mark.parametrize("name", LANGUAGES)
def test_bulk_play_and_the_terminal_agree(name):
    source, file = guess_in(name)
    games = [Game(("50", "0"), Chance(seed << 8)) for seed in range(3)] + [Game(("101",))]
    with built(source, "guess", file) as program:
        quick = program.play_all(games)
        assert program.plays_in_bulk
    with built(source, "guess", file, in_bulk=False) as program:
        assert program.play_all(games) == quick
    assert [game.ending for game in quick] == [*[Ending.EXITED] * 3, Ending.WAITING]
    assert len({game.outputs for game in quick}) == 4


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    folder = tmp_path_factory.mktemp("hints")
    assignment = load_spec(write_spec(folder, more=f"languages: [{', '.join(LANGUAGES)}]"))
    return assignment, open_machine(assignment.spec)


@pytest.mark.slow_but_one_in(6)
@pytest.mark.parametrize(("name", "hint"), HINTS, ids=[f"{n}-{hint.id}" for n, hint in HINTS])
def test_each_hint_is_given_for_its_example(name, hint, course, tmp_path):
    file = SourceFile(f"Example{LANGUAGES[name].suffixes[0]}", hint.example.encode())
    with prepare_build(*course, Submission("", (file,), (file.name,)), tmp_path) as build:
        compiled = build.compile()
        if hint.stage == "crash":
            with Runner(build.executable) as program:
                error = program.play(Game(piped=b"1\n")).error
            assert all(part in error for part in hint.advice.split("{0}"))
            assert ", on line " in error
        else:
            causes = (
                cause_for(one.message, build.language.hints, code=build.line_at(one))
                for one in build.diagnostics(compiled.log)
            )
            assert f"compile-{hint.id}" in [cause.id for cause in causes if cause], compiled.log


@pytest.mark.slow
def test_doctor_tries_every_language():
    said = cli("doctor").stdout
    assert [one.title for one in LANGUAGES.values() if f"yes  {one.title}: " not in said] == []


def test_any_keeps_its_meaning(tmp_path):
    student = grade(write_spec(tmp_path, more="language: any"), *guess_in("java"))
    assert "There is no C, C++ or Python source file" in failure(student, "compiles").summary


@pytest.mark.slow_but_one_in(2)
@pytest.mark.parametrize("assignment", ["bank", "pyramid"])
def test_the_bundled_assignments_take_java(assignment):
    source = (ROOT / "reference" / assignment / f"{assignment}.java").read_text()
    assert not_passed(grade(assignment, source, "a.java")) == {}
