"""The references and the referees were written apart; here each is held against the other."""

import itertools
import subprocess
import sys
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import ROOT, built, grade, need, not_passed, variant

from grader.checks.loading import load_spec
from grader.games.referee_file import referee_of
from grader.referee import Game, parse_script
from reference.mastermind import mastermind
from reference.tictactoe import tictactoe
from specs.mastermind import game as codes
from specs.tictactoe import game as boards

CODES = st.text("12345678", min_size=4, max_size=4)


def scripted(assignment):
    return [(game, parse_script(game.transcript)) for game in load_spec(assignment).spec.games]


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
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
    assignment = load_spec("mastermind")
    with built(variant("mastermind")) as program:
        for game, script in scripted("mastermind"):
            chance = referee_of(assignment).chance_for(program, assignment.spec, 0, game.secret)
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


@given(st.integers(0, 1000))
def test_guesses_cover_each_of_the_4140_classes_once(seed):
    secrets = [shape.translate(str.maketrans("0123", "7258")) for shape in codes.PATTERNS]
    classes = Counter(
        codes.pattern(s + g) for s in secrets for g in codes.guess_classes(s, seed % 3)
    )
    assert (len(secrets), len(classes), set(classes.values())) == (15, 4140, {1})


def test_probes_tell_every_secret_apart_by_blacks():
    secrets = list(map("".join, itertools.product("12345678?", repeat=4)))
    answers = {tuple(codes.score(secret, probe)[0] for probe in codes.PROBES) for secret in secrets}
    assert len(answers) == len(secrets)


def test_referee_and_reference_agree_on_every_reachable_board(monkeypatch):
    reachable = boards.reachable()
    assert (len(reachable), sum(map(boards.is_over, reachable))) == (5478, 958)
    for board, moves in reachable.items():
        monkeypatch.setattr(tictactoe, "board", [list(board[at : at + 3]) for at in (0, 3, 6)])
        assert (boards.after(moves), boards.winner(board)) == (board, tictactoe.winnerFound())


def test_whole_games_cover_what_they_claim():
    ends = list(map(boards.after, boards.standard_games()))
    wins = {(line, boards.winner(board)) for board in ends for line in boards.won_lines(board)}
    assert len(wins) == 16
    assert {boards.winner(board) for board in ends if not boards.free_spots(board)} == {0, 1}
    passed = {boards.after(game[:turn]) for game in boards.covering_games() for turn in range(10)}
    assert passed == set(boards.reachable())
