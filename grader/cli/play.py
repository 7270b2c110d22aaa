"""`grader play`: the student's own program at their own keyboard, with luck of their choosing."""

import os
import shutil
import signal
import subprocess
from argparse import Namespace

from grader.cli import DONE
from grader.cli.shared import find_failures, own_build
from grader.errors import InputError
from grader.judge.secrets import Secrets
from grader.report.terminal import tell
from grader.run.build import Build
from grader.run.program import Program, chance_environment
from grader.run.transcript import Chance
from grader.spec.load import Assignment, load_spec
from grader.text import shorten


def run(arguments: Namespace) -> int:
    assignment = load_spec(arguments.spec)
    if arguments.gdb and not shutil.which("gdb"):
        raise InputError("gdb is not installed.")
    with own_build(assignment, arguments) as build:
        environment = {**os.environ, **chance_environment(_chance(assignment, build, arguments))}
        debuggable = build.debuggable() if arguments.gdb else None
        command = (
            ["gdb", "-q", "--args", str(debuggable)]
            if debuggable
            else build.command(build.executable)
        )
        # Ctrl-C belongs to the program, or to the debugger.
        usual = signal.signal(signal.SIGINT, lambda *_: None)
        try:
            code = subprocess.run(command, env=environment).returncode
        finally:
            signal.signal(signal.SIGINT, usual)
    if code < 0:
        tell(f"The program was stopped: {signal.strsignal(-code)}.")
    return DONE


def _chance(assignment: Assignment, build: Build, arguments: Namespace) -> Chance:
    if arguments.item:
        examples = [one.example for one in find_failures(assignment, arguments)[1] if one.example]
        if not examples:
            raise InputError(f'"{arguments.item}" has no failing game.')
        tell(
            f"{examples[0].caption} Type: {shorten(', '.join(examples[0].moves), 400) or 'nothing'}"
        )
        return examples[0].chance
    if arguments.secret is None:
        return Chance(arguments.seed << 8)
    with Program(build, build.executable) as program:
        try:
            chance = Secrets(program, assignment, arguments.seed).chance_for(arguments.secret)
        except ValueError as error:
            raise InputError(f"--secret: {error}") from None
    if chance is None:
        raise InputError(f"Your program could not be led to draw {arguments.secret}.")
    return chance
