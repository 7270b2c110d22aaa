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
from grader.judge.games import game_of
from grader.judge.secrets import Secrets
from grader.report.terminal import tell
from grader.run.build import Build
from grader.run.executable import chance_environment
from grader.run.runner import Runner
from grader.run.transcript import Game
from grader.spec.load import Assignment, load_spec
from grader.text import shorten


def run(arguments: Namespace) -> int:
    assignment = load_spec(arguments.spec)
    if arguments.gdb and not shutil.which("gdb"):
        raise InputError("gdb is not installed.")
    with own_build(assignment, arguments) as build:
        code = _hand_over(build, _game(assignment, build, arguments), arguments.gdb)
    if code < 0:
        tell(f"The program was stopped: {signal.strsignal(-code)}.")
    return DONE


def _hand_over(build: Build, game: Game, in_debugger: bool) -> int:
    # A game's files go beside the build, where they can overwrite none of the student's.
    folder = build.folder if game.files or game.wanted_files else None
    for name, data in game.files:
        (build.folder / name).write_bytes(data)
    debuggable = build.debuggable() if in_debugger else None
    command = (
        ["gdb", "-q", "--args", str(debuggable)] if debuggable else build.command(build.executable)
    )
    if debuggable and game.piped is not None:
        (piped := build.folder.parent / "input").write_bytes(game.piped)
        tell(f"Start it with: {shlex.join(['run', *game.arguments])} < {piped}")
    # Ctrl-C belongs to the program, or to the debugger.
    usual = signal.signal(signal.SIGINT, lambda *_: None)
    try:
        return subprocess.run(
            [*command, *game.arguments],
            cwd=folder,
            env={**os.environ, **chance_environment(game.chance)},
            input=None if debuggable else game.piped,
        ).returncode
    finally:
        signal.signal(signal.SIGINT, usual)


def _game(assignment: Assignment, build: Build, arguments: Namespace) -> Game:
    if arguments.item:
        examples = (one.example for one in find_failures(assignment, arguments)[1] if one.example)
        if (example := next(examples, None)) is None:
            raise InputError(f'"{arguments.item}" has no failing game.')
        typing = f"Type: {shorten(', '.join(example.moves), 400)}" if example.moves else ""
        tell("\n".join(filter(None, (example.caption, example.setup, typing))) or "Type nothing.")
        return game_of(example, assignment) or Game(chance=example.chance)
    with Runner(build) as program:
        try:
            chance = Secrets(program, assignment, arguments.seed).chance_for(arguments.secret)
        except ValueError as error:
            raise InputError(f"--secret: {error}") from None
    if chance is None:
        raise InputError(f"Your program could not be led to draw {arguments.secret}.")
    return Game(chance=chance)
