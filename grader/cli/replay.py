"""`grader replay`."""

import sys
from argparse import Namespace

from rich.console import Console
from rich.text import Text

from grader.checks.transcripts.cases import game_of
from grader.cli import DONE, FOUND_FAULTS
from grader.cli.own_program import find_failures, load_own_spec, own_program
from grader.report.failure_text import print_failure
from grader.report.terminal import make_console, safe
from grader.run.runner import Runner
from grader.run.transcript import Transcript
from grader.text import decode, visible


def run(arguments: Namespace) -> int:
    assignment = load_own_spec(arguments.spec)
    student, failures = find_failures(assignment, arguments)
    console = make_console()
    if not failures:
        console.print("There is no failure to replay.")
        return DONE
    failure = next((one for one in failures if one.example), failures[0])
    if failure.example and (game := game_of(failure.example, assignment)):
        if failure.example.caption:
            console.print(safe(failure.example.caption, "dim"))
        with (
            own_program(assignment, arguments, failure.example) as (build, options),
            Runner(build.executable, options) as program,
        ):
            _show(console, program.play(game))
    print_failure(console, student, failure)
    return FOUND_FAULTS


def _show(console: Console, transcript: Transcript) -> None:
    is_watched = console.is_terminal and sys.stdin.isatty() and 0 < len(transcript.moves) <= 50
    if is_watched:
        console.print("Press Enter for each move.", style="dim")
    for turn, output in enumerate(transcript.outputs):
        console.print(Text(visible(decode(output), keep="\n\t")), end="", soft_wrap=True)
        if turn < len(transcript.moves):
            console.print(safe(transcript.moves[turn], "bold"), end="" if is_watched else "\n")
            if is_watched:
                sys.stdin.readline()
    console.print()
    console.rule(style="dim")
