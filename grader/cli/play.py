"""`grader play`: the student's own program at their own keyboard, with draws of their choosing."""

import dataclasses
import os
import shlex
import shutil
import signal
import subprocess
from argparse import Namespace

from grader.checks.transcripts.cases import game_of
from grader.checks.transcripts.secrets import Secrets
from grader.cli import DONE
from grader.cli.own_program import find_failures, load_own_spec, own_program
from grader.errors import InputError
from grader.languages.build import Build
from grader.languages.debugging import debugger_for
from grader.report import wording
from grader.report.terminal import tell
from grader.results.findings import Example
from grader.run.machine import LOCALE
from grader.run.options import PlayOptions
from grader.run.runner import Runner
from grader.run.transcript import Game
from grader.spec.assignment import Assignment
from grader.text import shorten


def run(arguments: Namespace) -> int:
    assignment = load_own_spec(arguments.spec)
    if not assignment.spec.needs_main:
        raise InputError(
            f"{assignment.spec.name} has no game to play; `grader check` shows each failing test."
        )
    example = _example(assignment, arguments) if arguments.item else None
    with own_program(assignment, arguments, example) as (build, options):
        if arguments.gdb and not build.language.has_debugger:
            raise InputError(f"gdb cannot step through {build.language.title}; leave out --gdb.")
        if arguments.gdb and not shutil.which("gdb"):
            raise InputError("gdb is not installed.")
        game = _game_of(example, assignment) if example else _steered(assignment, build, arguments)
        code = _hand_over(build, game, options, arguments.gdb)
    if code < 0:
        tell(f"The program was stopped: {signal.strsignal(-code)}.")
    return DONE


def _hand_over(build: Build, game: Game, options: PlayOptions, in_debugger: bool) -> int:
    executable, debuggable = build.executable, debugger_for(build) if in_debugger else ()
    command = debuggable or executable.command
    name = (not debuggable and executable.name) or command[0]
    # A person at the keyboard can answer extra prompts, so the grader does not.
    settings = executable.settings(game.chance, dataclasses.replace(options, extra_prompts=()))
    if debuggable and game.piped is not None:
        (piped := build.folder.parent / "input").write_bytes(game.piped)
        tell(f"Start it with: {shlex.join(['run', *game.arguments])} < {piped}")
    # Ctrl-C belongs to the program, or to the debugger.
    usual = signal.signal(signal.SIGINT, lambda *_: None)
    try:
        with executable.folder_for(game) as folder:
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
    examples = (
        one.example
        for one in find_failures(assignment, arguments)[1]
        if wording.can_be_replayed(one)
    )
    if (example := next(examples, None)) is None:
        raise InputError(f'"{arguments.item}" has no failing game.')
    return example


def _game_of(example: Example, assignment: Assignment) -> Game:
    typing = f"Type: {shorten(', '.join(example.moves), 400)}" if example.moves else ""
    told = "\n".join(filter(None, (example.caption, example.setup, typing))) or "Type nothing."
    for line in told.split("\n"):
        tell(line)
    return game_of(example, assignment) or Game(chance=example.chance)


def _steered(assignment: Assignment, build: Build, arguments: Namespace) -> Game:
    with Runner(build.executable) as program:
        try:
            chance = Secrets(program, assignment, arguments.seed).chance_for(arguments.secret)
        except ValueError as error:
            raise InputError(f"--secret: {error}") from None
    if chance is None:
        raise InputError(f"Your program could not be led to draw {arguments.secret}.")
    return Game(chance=chance)
