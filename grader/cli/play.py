"""`grader play`: the student's own program at their own keyboard, with luck of their choosing."""

import os
import shlex
import shutil
import signal
import subprocess
from argparse import Namespace

from grader.cli import DONE
from grader.cli.shared import find_failures, own_build
from grader.errors import InputError
from grader.judge.findings import Example
from grader.judge.secrets import Secrets
from grader.judge.trials import game_of
from grader.report.terminal import tell
from grader.run.build import Build
from grader.run.executable import Executable, chance_environment
from grader.run.runner import Runner
from grader.run.transcript import Game
from grader.run.workshop import LOCALE
from grader.spec.load import Assignment, load_spec
from grader.text import shorten


def run(arguments: Namespace) -> int:
    assignment = load_spec(arguments.spec)
    if arguments.gdb and not shutil.which("gdb"):
        raise InputError("gdb is not installed.")
    example = _example(assignment, arguments) if arguments.item else None
    with own_build(assignment, arguments, example) as build:
        game = _game_of(example, assignment) if example else _steered(assignment, build, arguments)
        code = _hand_over(build, game, arguments.gdb)
    if code < 0:
        tell(f"The program was stopped: {signal.strsignal(-code)}.")
    return DONE


def _hand_over(build: Build, game: Game, in_debugger: bool) -> int:
    debuggable = build.debuggable() if in_debugger else None
    command = build.command(build.executable)
    # Asides are the grader's way to answer a question that a person can answer here.
    settings = build.reading._replace(asides=()).environment | chance_environment(game.chance)
    name = build.name or command[0]
    if debuggable:
        command, name = ["gdb", "-q", "--args", str(debuggable)], "gdb"
    if debuggable and game.piped is not None:
        (piped := build.folder.parent / "input").write_bytes(game.piped)
        tell(f"Start it with: {shlex.join(['run', *game.arguments])} < {piped}")
    # Ctrl-C belongs to the program, or to the debugger.
    usual = signal.signal(signal.SIGINT, lambda *_: None)
    try:
        with Executable(build, build.executable, False).folder_for(game) as folder:
            return subprocess.run(
                [name, *command[1:], *game.arguments],
                executable=command[0],
                cwd=folder,
                env={**os.environ, "LC_ALL": LOCALE, **settings},
                input=None if debuggable else game.piped,
            ).returncode
    finally:
        signal.signal(signal.SIGINT, usual)


def _example(assignment: Assignment, arguments: Namespace) -> Example:
    examples = (one.example for one in find_failures(assignment, arguments)[1] if one.example)
    if (example := next(examples, None)) is None:
        raise InputError(f'"{arguments.item}" has no failing game.')
    return example


def _game_of(example: Example, assignment: Assignment) -> Game:
    typing = f"Type: {shorten(', '.join(example.moves), 400)}" if example.moves else ""
    tell("\n".join(filter(None, (example.caption, example.setup, typing))) or "Type nothing.")
    return game_of(example, assignment) or Game(chance=example.chance)


def _steered(assignment: Assignment, build: Build, arguments: Namespace) -> Game:
    with Runner(build) as program:
        try:
            chance = Secrets(program, assignment, arguments.seed).chance_for(arguments.secret)
        except ValueError as error:
            raise InputError(f"--secret: {error}") from None
    if chance is None:
        raise InputError(f"Your program could not be led to draw {arguments.secret}.")
    return Game(chance=chance)
