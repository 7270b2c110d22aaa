"""Runs the commands of docs/students.md and docs/api.md."""

import os
import sys
from pathlib import Path

import pexpect
import pytest
from support import cli, doc_blocks, need, shell, variant, write

import grader

CHECK, ITEM, HTML, REPLAY, PLAY, GDB, WATCH = doc_blocks("docs/students.md", "sh")
WRONG = variant("mastermind", " - blacks;", ";")


@pytest.fixture
def folder(tmp_path):
    write(tmp_path / "s1/notes.txt", "")
    return write(tmp_path / "s1/mastermind.c", WRONG).parent


def start(command, folder):
    environment = {
        **os.environ,
        "PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}",
        "NO_COLOR": "1",
    }
    return pexpect.spawn(
        command.strip(), cwd=folder, env=environment, encoding="utf-8", timeout=120
    )


@pytest.mark.slow
def test_check_gives_the_marks_that_the_instructor_gets(folder):
    done = shell(CHECK.strip() + " --seed 7 --json ../mine.json", folder)
    assert "Likely cause: Whites also count digits that were already black." in done.stdout
    cli("grade", "mastermind", ".", "--out", "out", "--seed", 7, "--no-cache", cwd=folder.parent)
    assert (
        grader.read_results(folder.parent / "mine.json").students[0].items
        == grader.read_results(folder.parent / "out").students[0].items
    )


def test_one_item_and_the_report(folder):
    done = shell(ITEM, folder)
    assert done.returncode == 1 and "✓" not in done.stdout
    assert shell(ITEM.replace("whites", "blacks"), folder).returncode == 0
    shell(HTML, folder)
    assert (
        "grader replay mastermind mastermind.c --item whites"
        in (folder / "report.html").read_text()
    )


def test_replay_goes_move_by_move(folder):
    child = start(REPLAY, folder)
    child.expect(r"Enter guess: \d{4}$")
    child.sendline()
    child.expect("Blacks: ")
    assert "already black" in child.read()


def test_playing_by_hand_with_a_chosen_secret(folder):
    child = start(PLAY, folder)
    child.expect("Enter guess: ")
    child.sendline("0")
    assert "The answer is: 3835" in child.read()
    assert "4 characters out of 12345678" in shell(PLAY.replace("3835", "9999"), folder).stderr


def test_gdb_has_the_failing_games_secret(folder):
    need("gdb")
    child = start(GDB, folder)
    child.expect(r"this game is (\d{4})")
    secret = child.match[1]
    for command in ("set style enabled off", "break split_digits", "run"):
        child.expect(r"\(gdb\) ")
        child.sendline(command)
    child.expect("Enter guess: ")
    child.sendline("1234")
    for command in ("up", "print secret"):
        child.expect(r"\(gdb\) ")
        child.sendline(command)
    assert child.expect_exact("{" + ", ".join(secret) + "}") == 0
    child.close()


def test_watch_checks_again_on_each_save(folder):
    child = start(WATCH, folder)
    child.expect("(?s)75 / 100.*Watching")
    write(folder / "mastermind.c", variant("mastermind"))
    child.expect("(?s)100 / 100.*Watching")
    child.sendintr()
    assert "Traceback" not in child.read() and child.wait() == 0
