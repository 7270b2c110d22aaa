"""`grader replay`."""

import sys
from argparse import Namespace

from rich.console import Console
from rich.text import Text

from grader.batch.grading import Settings, grade_intake, own_workshop
from grader.batch.scratch import run_folder
from grader.cli import DONE, FOUND_FAULTS
from grader.cli.check import check_item_name
from grader.intake.collect import Intake, read_own_work
from grader.judge.examine import prepare_build
from grader.report.terminal import make_console, print_failure, safe
from grader.run.program import Program
from grader.run.transcript import Game
from grader.spec.load import load_spec
from grader.text import decode, visible


def run(arguments: Namespace) -> int:
    assignment = load_spec(arguments.spec)
    check_item_name(assignment.spec, arguments.item)
    submission = read_own_work(arguments.path, assignment.spec)
    workshop = own_workshop(assignment, not arguments.no_sandbox)
    settings = Settings(arguments.seed, use_cache=not arguments.no_cache)
    student = grade_intake(assignment, workshop, Intake((submission,)), settings).students[0]
    items = [item for item in student.to_fix if arguments.item in (None, item.id)]
    failures = [failure for item in items for failure in item.failures]
    console = make_console()
    if not failures:
        console.print("There is no failure to replay.")
        return DONE
    failure = next((one for one in failures if one.example), failures[0])
    if failure.example:
        console.print(safe(failure.example.caption, "dim"))
        with (
            run_folder() as scratch,
            prepare_build(assignment.spec, workshop, submission, scratch) as build,
        ):
            build.compile(sanitize=False)
            _replay(
                console,
                Program(build, build.executable),
                Game(failure.example.moves, failure.example.chance),
            )
    print_failure(console, student, failure)
    return FOUND_FAULTS


def _replay(console: Console, program: Program, game: Game) -> None:
    is_watched = console.is_terminal and sys.stdin.isatty() and 0 < len(game.moves) <= 50
    if is_watched:
        console.print("Press Enter for each move.", style="dim")
    with program:
        transcript = program.play(game)
    for turn, output in enumerate(transcript.outputs):
        console.print(Text(visible(decode(output), keep="\n\t")), end="", soft_wrap=True)
        if turn < len(transcript.moves):
            console.print(safe(transcript.moves[turn], "bold"), end="" if is_watched else "\n")
            if is_watched:
                sys.stdin.readline()
    console.print()
    console.rule(style="dim")
