"""Makes scripted games by playing the reference."""

import contextlib
import re
from collections.abc import Iterator
from pathlib import Path

import yaml

from grader.author.comments import NO_TEST_YET
from grader.batch.machine import own_machine
from grader.batch.scratch import run_folder
from grader.checks.loading import load_draft
from grader.checks.table import checks_for
from grader.errors import InputError
from grader.files import read_text, write_whole
from grader.languages.build import Build
from grader.languages.prepare import build_reference
from grader.output.compare import same_text
from grader.run.program import Program
from grader.run.runner import Runner
from grader.run.transcript import Chance, Ending, Game, Transcript
from grader.spec.assignment import Assignment
from grader.spec.document import MAX_BYTES
from grader.spec.model import FORMAT, Item, Recorded
from grader.spec.script import parse_script
from grader.spec.tests import Compare, ScriptedGame
from grader.spec.write import to_yaml
from grader.spec.yaml_mapping import YamlMapping
from grader.text import decode

_LOOSELY = Compare(forgive=("carriage-returns", "spacing", "blank-lines", "final-blank-lines"))


@contextlib.contextmanager
def reference_build(assignment: Assignment) -> Iterator[Build]:
    machine = own_machine(assignment, sandbox=True)
    with run_folder() as scratch, build_reference(assignment, machine, scratch) as build:
        yield build


@contextlib.contextmanager
def reference_program(assignment: Assignment) -> Iterator[Program]:
    with reference_build(assignment) as build, Runner(build.executable) as program:
        yield program


def recording(assignment: Assignment) -> Recorded:
    """Returns the reference's answers, which stand in for it in a copy of the spec."""
    if assignment.spec.programs:
        each = [recording(assignment.for_program(name)) for name in assignment.spec.programs]
        games = tuple(game for one in each for game in one.games)
        calls = dict.fromkeys(call for one in each for call in one.calls)
        return Recorded(format=FORMAT, games=games, calls=tuple(calls))
    recorded = Recorded(format=FORMAT, games=assignment.recorded, calls=assignment.recorded_calls)
    for check in checks_for(assignment):
        recorded = check.record(recorded, lambda: reference_build(assignment))
    return recorded


def find_typed_text(program: Program, text: str, path: Path) -> Iterator[Transcript]:
    """Yields the games in a sample run whose typed text is not marked.

    Whatever it shows beyond what the reference printed must have been typed.
    """
    lines, at = text.rstrip().split("\n"), 0
    while any(map(str.strip, lines[at:])):
        moves: tuple[str, ...] = ()
        while True:
            played = program.play(Game(moves, Chance()))
            *whole, prompt = decode(played.outputs[-1]).split("\n")
            is_over = played.ending is not Ending.WAITING and not (played.paused and prompt)
            for printed in filter(str.strip, [*whole, prompt] if is_over else whole):
                at = _next_with_text(lines, at)
                if at == len(lines) or not same_text(lines[at], printed, _LOOSELY):
                    raise InputError(
                        f'{path}:{min(at + 1, len(lines))}: the reference prints "{printed}" here; mark typed text as <<text>>'
                    )
                at += 1
            at = _next_with_text(lines, at)
            if is_over or at == len(lines):
                break
            start = re.match(r"\s*" + r"\s*".join(map(re.escape, prompt.split())) + " ?", lines[at])
            if start is None:
                raise InputError(f'{path}:{at + 1}: the reference prompts "{prompt}" here')
            moves, at = (*moves, lines[at][start.end() :].rstrip()), at + 1
        yield played
        if not any(played.outputs) and not moves:
            raise InputError(f"{path}:{at + 1}: the reference prints nothing at all")


def _next_with_text(lines: list[str], start: int) -> int:
    """Returns the index of the next line that is not blank, or else the number of lines."""
    return next((at for at in range(start, len(lines)) if lines[at].strip()), len(lines))


def add_game(assignment: Assignment, game: ScriptedGame) -> None:
    """Adds a game to the spec, and its item if that is new. It edits the text, so comments stay."""
    path, before = assignment.path, assignment.path.read_bytes()
    text = _appended(read_text(path, MAX_BYTES), "games", game, path)
    if not any(game.item in item.checks for item in assignment.spec.rubric):
        text = _appended(text, "rubric", Item(id=str(game.item), points=1), path)
    if parse_script(game.transcript).moves:
        text = text.replace(to_yaml({"to_do": [NO_TEST_YET]}), "")
    write_whole(path, text)
    try:
        if [one.transcript for one in load_draft(path).spec.games[-1:]] != [game.transcript]:
            raise InputError(f"{path}: the game could not be added; the spec is as it was")
    except InputError:
        write_whole(path, before)
        raise


def _appended(text: str, key: str, value: YamlMapping, path: Path) -> str:
    """Returns the YAML text with one more entry in the list under `key`."""
    entry = to_yaml({key: [value]}).partition("\n")[2]
    text = text.removesuffix("\n") + "\n"
    root = yaml.compose(text, yaml.BaseLoader)
    assert root is not None
    keys = [name for name, _ in root.value]
    for index, (name, listed) in enumerate(root.value):
        if name.value != key:
            continue
        if listed.flow_style:
            raise InputError(
                f'{path}:{name.start_mark.line + 1}: write "{key}" with a dash for each entry first'
            )
        following = keys[index + 1].start_mark.index if index + 1 < len(keys) else len(text)
        # Before the blank lines and comments that introduce the next key.
        end = len(re.sub(r"(?m)(?:^(?:#.*)?\n)*\Z", "", text[:following]))
        entry = re.sub(r"(?m)^  ", " " * listed.start_mark.column, entry)
        return text[:end] + entry + text[end:]
    return f"{text}\n{key}:\n{entry}"
