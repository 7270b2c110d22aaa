"""Three six-guess games of Mastermind, written once for check50 and once as a plain spec."""

import subprocess
import sys
from pathlib import Path

from benchmarks.classes import REFERENCE
from grader import check
from grader.spec.script import Script, write_script
from grader.spec.write import to_yaml
from specs.mastermind.model import Mastermind
from specs.mastermind.scoring import score

_FROZEN_CLOCK = "#include <time.h>\ntime_t time(time_t *unused) { return 1000; }\n"
_CHECKS = """
import check50
import check50.c

@check50.check()
def compiles():
    check50.include("clock.c")
    check50.c.compile("mastermind.c", "clock.c", exe_name="mastermind", cc="gcc")
"""
_GAME = """
@check50.check(compiles)
def game_{number}():
    run = check50.run("./mastermind")
    for guess, reply in {turns!r}:
        run.stdin(guess).stdout(reply, regex=False)
    run.exit(0)
"""


def _games(secret: str) -> list[list[tuple[str, str]]]:
    guesses = ([*Mastermind.probes[1:][start : start + 5], secret] for start in (0, 5, 10))
    return [
        [(g, "Blacks: {}, whites: {}\n".format(*score(secret, g))) for g in game]
        for game in guesses
    ]


def install_check50(folder: Path) -> list[str]:
    """In an environment of its own. Returns the command that checks the current folder."""
    subprocess.run([sys.executable, "-m", "venv", folder / "env"], check=True)
    subprocess.run(
        [folder / "env/bin/pip", "install", "-q", "check50"], check=True, capture_output=True
    )
    checks = folder / "checks"
    checks.mkdir()
    (checks / "clock.c").write_text(_FROZEN_CLOCK)
    (checks / ".cs50.yaml").write_text("check50: true\n")
    subprocess.run(["gcc", REFERENCE, checks / "clock.c", "-o", folder / "frozen"], check=True)
    secret = subprocess.run(
        [folder / "frozen"], input="0\n", text=True, capture_output=True
    ).stdout.split()[-1]
    games = (
        _GAME.format(number=number, turns=turns) for number, turns in enumerate(_games(secret))
    )
    (checks / "__init__.py").write_text(_CHECKS + "".join(games))
    return [str(folder / "env/bin/check50"), "--dev", str(checks), "-o", "json"]


def write_same_games(path: Path) -> Path:
    def write(transcripts: list[str]) -> None:
        games = [{"name": "game", "item": "games", "transcript": text} for text in transcripts]
        rubric = [{"id": "games", "points": 1}]
        path.write_text(to_yaml({"format": 1, "name": "three", "rubric": rubric, "games": games}))

    # A game that is sure to fail shows which secret the default seed gives.
    write(["Enter guess: <<0>>\n"])
    example = check(path, REFERENCE).items[0].failures[0].example
    assert example is not None
    scripts = []
    for turns in _games(example.turns[-1].printed.split()[-1]):
        replies = [f"{reply}Enter guess: " for _, reply in turns[:-1]]
        last = f"{turns[-1][1]}Congratulations, you win!\n"
        scripts.append(
            Script(tuple(guess for guess, _ in turns), ("Enter guess: ", *replies, last))
        )
    write(list(map(write_script, scripts)))
    return path
