"""No item passes on games that were left out, or on what another mistake hides."""

import random

import pytest
from support import edited_spec, failure, grade, item, not_passed, variant

from grader.randomness.dealer import Dealer
from grader.randomness.kinds import OneOf
from grader.run import runner

ILLEGAL = 'printf("Illegal move.\\n");'
SCORE = 'printf("Blacks: %d, whites: %d\\n", blacks, whites);'
BLANK_SPOTS = ('printf("%d", (int)spot);', 'printf(" ");')
OWN_PROMPT = ("it's player #%d's turn. please enter spot: ", "Number %d, your go: ")
MENU = 'if input("1 to play, 2 to leave\\n> ") != "1":\n    raise SystemExit\nnumber ='


def nim(*edits, spec="nim"):
    return grade(spec, variant("nim", *edits), "main.c", use_cache=False)


def test_games_that_a_server_had_no_time_for_are_played(monkeypatch):
    monkeypatch.setattr(runner, "_SLICE_SECONDS", 1e-6)
    assert not_passed(nim("take >= 1", "take >= (sticks > 4)")) == {"illegal": "fail"}


def test_a_program_that_runs_out_of_time_earns_nothing_and_is_not_final(tmp_path):
    spec = edited_spec(tmp_path, "nim", "rubric:", "limits: {play_seconds: 0.000001}\nrubric:")
    student = nim(spec=spec)
    assert (student.score, student.is_final) == (0, False)
    assert set(not_passed(student).values()) == {"skip"}
    assert "play_seconds" in item(student, "illegal").detail


def test_a_hang_hides_no_other_mistake():
    hang = (ILLEGAL, "for (;;) " + ILLEGAL)
    late_slip = ("sticks % 4 == 0 ?", "sticks % 4 == 0 || sticks == 2 ?")
    assert not_passed(nim(*hang, *late_slip)) == {"illegal": "fail", "strategy": "fail"}


def test_values_are_judged_though_every_reply_is_printed_for_ever():
    wrong_if_three = "whites += whites == 3; for (;;) " + SCORE
    student = grade("mastermind", variant("mastermind", SCORE, wrong_if_three))
    assert not_passed(student) == {"whites": "fail", "win": "fail"}


@pytest.mark.slow_but_one_in(3)
@pytest.mark.parametrize(
    ("edits", "lost"),
    [
        ((), []),
        (OWN_PROMPT, ["format"]),
        (("printf(\"it's", 'printf(playerNum == 2 ? "Now %d: " : "it\'s'), ["format"]),
        (("player %d wins!!!", "Number %d has it"), ["format"]),
        (("1);\n        printBoard();", "1);"), ["main"]),
    ],
)
def test_a_broken_board_hides_no_other_mistake(edits, lost):
    student = grade("tictactoe", variant("tictactoe", *BLANK_SPOTS, *edits), "game.c")
    assert not_passed(student) == dict.fromkeys(["print-board", *lost], "fail")


@pytest.mark.slow
def test_a_menu_that_ends_like_the_prompt_costs_only_wording():
    source = variant("guess", "number =", MENU, '"Guess: "', '"Guess> "', suffix="py")
    assert not_passed(grade("guess", source, "guess.py")) == {"wording": "fail"}


def test_a_game_behind_a_question_with_no_plain_answer_waits_for_the_instructor(tmp_path):
    level = 'while input("Easy or hard? ") not in ("easy", "hard"):\n    pass\ndef main'
    source = variant("nim", "def main", level, suffix="py")
    student = grade("nim", source, "nim.py")
    assert "Easy or hard?" in item(student, "count").detail and not student.is_final
    spec = edited_spec(tmp_path, "nim", "rubric:", "answers: {easy or hard: easy}\nrubric:")
    assert not_passed(grade(spec, source, "nim.py")) == {"wording": "fail"}


def dealer_of(secret_of_run):
    def learn(chances):
        return [secret_of_run(random.Random(one.seed).randrange(90)) for one in chances]

    return Dealer(OneOf(range(10)), learn, seed=0)


def test_a_secret_that_cannot_be_learnt_is_not_called_missing():
    unlearnt = dealer_of(lambda run: str(run % 10) if run % 10 else None)
    assert unlearnt.judge() is None and "could be learnt in only" in unlearnt.why_undecided
    missing = dealer_of(lambda run: str(run % 9 + 1))
    assert "never 0" in missing.judge().summary and not missing.why_undecided


def test_a_die_is_judged_even_if_every_game_ends_at_its_first_roll():
    ends_at_once = ("score < 30", "score + total + turns < 1")
    student = grade("pig", variant("pig", *ends_at_once, "% 6 + 1", "% 5 + 1"), "main.c")
    assert "6 is never drawn" in failure(student, "die").summary
