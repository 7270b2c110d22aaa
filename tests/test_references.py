"""The references and the models were written apart; here each is held against the other."""

import itertools
import subprocess
import sys
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import ROOT, built, grade, need, not_passed, slow_case, variant

from grader.checks.loading import load_spec
from grader.checks.model.loaded_model import load_model
from grader.checks.model.model_run import ModelRun
from grader.model import pattern
from grader.referee import Game, parse_script
from reference.mastermind import mastermind
from reference.tictactoe import tictactoe
from specs.mastermind import scoring as codes
from specs.mastermind.model import PROBES, guesses
from specs.tictactoe import game as boards

CODES = st.text("12345678", min_size=4, max_size=4)


def scripted(assignment):
    return [(game, parse_script(game.transcript)) for game in load_spec(assignment).spec.games]


@pytest.mark.parametrize("compiler", ["gcc", slow_case("clang")])
@pytest.mark.parametrize("assignment", ["mastermind", "tictactoe"])
def test_c_reference_is_clean_and_gets_full_marks(assignment, compiler, tmp_path, monkeypatch):
    source = ROOT / "reference" / assignment / f"{assignment}.c"
    strict = ["-std=c99", "-Wall", "-Wextra", "-Wpedantic", "-Werror", "-O2"]
    subprocess.run([need(compiler), *strict, source, "-o", tmp_path / "a"], check=True)
    monkeypatch.setenv("CC", compiler)
    student = grade(assignment, source.read_text())
    assert (not_passed(student), student.notes, student.diagnostics) == ({}, (), ())
    assert student.score == {"mastermind": 100, "tictactoe": 22}[assignment]


def test_c_mastermind_reproduces_the_sample_runs():
    book = load_model(load_spec("mastermind"))
    with built(variant("mastermind")) as program:
        match = ModelRun(program, book, 0)
        for game, script in scripted("mastermind"):
            chance = match.chance_for(game.secret)
            outputs = program.play(Game(script.moves, chance)).outputs
            assert outputs == tuple(text.encode() for text in script.outputs)


def test_c_tictactoe_reproduces_the_sample_run():
    with built(variant("tictactoe"), "tictactoe") as program:
        for _, script in scripted("tictactoe"):
            assert program.play(Game(script.moves)).outputs == tuple(
                map(str.encode, script.outputs)
            )


@pytest.mark.parametrize("assignment", ["mastermind", "tictactoe"])
def test_python_reference_reproduces_the_sample_runs(assignment):
    for game, script in scripted(assignment):
        start = f"play('{game.secret}')" if game.secret else "main()"
        command = [
            sys.executable,
            "-c",
            f"from reference.{assignment}.{assignment} import *; {start}",
        ]
        done = subprocess.run(
            command, input="\n".join(script.moves), text=True, capture_output=True, cwd=ROOT
        )
        assert done.stdout == "".join(script.outputs)


@given(CODES, CODES, st.permutations("12345678"))
def test_scoring(secret, guess, names):
    renamed = str.maketrans("12345678", "".join(names))
    assert (
        codes.score(secret, guess) == mastermind.score(secret, guess) == codes.score(guess, secret)
    )
    assert codes.score(secret.translate(renamed), guess.translate(renamed)) == codes.score(
        secret, guess
    )


def test_guesses_cover_each_of_the_4140_classes_once():
    secrets = {pattern(code): code for code in map("".join, itertools.product("7258", repeat=4))}
    classes = Counter(pattern(s + g) for s in secrets.values() for g in guesses(s))
    assert (len(secrets), len(classes), set(classes.values())) == (15, 4140, {1})


def test_probes_tell_every_secret_apart_by_blacks():
    secrets = list(map("".join, itertools.product("12345678?", repeat=4)))
    answers = {tuple(codes.score(one, probe)[0] for probe in PROBES.split()) for one in secrets}
    assert len(answers) == len(secrets)


def test_referee_and_reference_agree_on_every_reachable_board(monkeypatch):
    reachable = boards.reachable()
    over = [one for one in reachable if boards.winner(one) or not boards.free_spots(one)]
    assert (len(reachable), len(over)) == (5478, 958)
    for board, moves in reachable.items():
        monkeypatch.setattr(tictactoe, "board", [list(board[at : at + 3]) for at in (0, 3, 6)])
        assert (boards.after(moves), boards.winner(board)) == (board, tictactoe.winnerFound())
