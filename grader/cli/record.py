"""`grader record`."""

import sys
from argparse import Namespace

from msgspec.structs import replace

from grader.author.recording import add_game, recording, reference_program
from grader.checks.loading import load_draft
from grader.checks.transcripts.oracle import as_scripted
from grader.checks.transcripts.secrets import Secrets
from grader.cli import DONE
from grader.errors import InputError
from grader.files import SIGNATURE, check_replaceable, write_whole
from grader.run.program import Program
from grader.run.transcript import Chance, Ending, Game, Transcript
from grader.spec.assignment import Assignment
from grader.spec.write import to_yaml
from grader.text import decode, visible


def run(arguments: Namespace) -> int:
    assignment = load_draft(arguments.spec)
    if arguments.generated:
        return _write_generated(assignment)
    whole, program_name = assignment, None
    if assignment.spec.programs:
        named = {item.id: item.program for item in assignment.spec.rubric}
        if (program_name := named.get(arguments.item)) is None:
            raise InputError(f'{assignment.path}: with --item, name an item that has a "program".')
        assignment = assignment.for_program(program_name)
    spec, number = assignment.spec, len(whole.spec.games) + 1
    if spec.code:
        raise InputError(f"{assignment.path}: its Python chooses the games; add yours by hand.")
    if not spec.needs_main:
        raise InputError(
            f"{assignment.path}: it has no game to play; add calls by hand, or use --generated."
        )
    secret = spec.secret.values[number * 37 % len(spec.secret.values)] if spec.secret else None
    with reference_program(assignment) as program:
        chance = Secrets(program, assignment, 0).chance_for(secret)
        hint = f" The secret is {secret}." if secret else ""
        print(f"Play; Ctrl-D stops early.{hint}", file=sys.stderr)
        played = _play_by_hand(program, chance or Chance())
    game = as_scripted(
        played, arguments.name or f"game {number}", arguments.item or f"game-{number}"
    )
    add_game(whole, replace(game, program=program_name, secret=secret))
    print(
        f'\nAdded "{game.name}" to {assignment.path.name}, for the item "{game.item}".',
        file=sys.stderr,
    )
    return DONE


def _play_by_hand(program: Program, chance: Chance) -> Transcript:
    """Plays a game from the keyboard.

    One seed gives one run, so each new move can replay the game from its start.
    """
    moves: tuple[str, ...] = ()
    while True:
        played = program.play(Game(moves, chance))
        print(visible(decode(played.outputs[-1]), keep="\n\t"), end="", flush=True)
        if (played.ending is not Ending.WAITING and not played.paused) or not (
            line := sys.stdin.readline()
        ):
            return played
        moves += (line.rstrip("\r\n"),)


def _write_generated(assignment: Assignment) -> int:
    if not (assignment.spec.recorded and assignment.has_reference):
        raise InputError(f'{assignment.path}: this needs a "reference" and a "recorded" file name.')
    path = assignment.path.parent / assignment.spec.recorded
    check_replaceable(path)
    recorded = recording(assignment)
    write_whole(
        path,
        to_yaml(recorded, {"format": f"Written by {SIGNATURE}: `grader record SPEC --generated`."}),
    )
    print(
        f"Wrote {len(recorded.games)} games and {len(recorded.calls)} calls to {assignment.spec.recorded}."
    )
    return DONE
