"""Writes a first spec from sample runs, or from a model answer."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from msgspec.structs import replace

from grader.author.comments import COMMENTS, GENERATING, SCHEMA_FILE
from grader.author.importers.course import read_course
from grader.author.importers.draft import as_id
from grader.author.importers.formats import pairs
from grader.author.recording import find_typed_text, reference_program
from grader.author.schema import json_schema
from grader.checks.transcripts.oracle import as_scripted
from grader.errors import InputError
from grader.files import read_bytes, read_text
from grader.languages import LANGUAGES, accepting, language_of
from grader.run.transcript import Game
from grader.spec.assignment import Assignment
from grader.spec.document import MAX_BYTES
from grader.spec.model import FORMAT, Item, Spec
from grader.spec.script import parse_script
from grader.spec.tests import ScriptedGame
from grader.spec.write import to_yaml
from grader.text import listing


def scaffold(
    name: str, transcripts: Sequence[Path], tests: Path | None, reference: Path | None
) -> dict[str, bytes]:
    """Returns the files of the new spec's folder."""
    taken = accepting(language_of(reference.name) if reference else None)
    spec = replace(Spec(format=FORMAT, name=as_id(name), title=name, rubric=()), **taken)
    files = {SCHEMA_FILE: json_schema().encode()}
    if reference is not None:
        path, source = reference_file(reference)
        files[path] = source
        spec = replace(spec, reference=path)
    assignment = Assignment(spec, Path(name, "spec.yaml").resolve(), "", "", files)
    games = [game for path in transcripts for game in _from_transcript(path, assignment)]
    if tests:
        paired = pairs.read(read_course(tests))
        if not paired.games:
            raise InputError(f"{tests}: with --transcript, this must hold inputs and outputs.")
        games += paired.games
        files |= paired.files
    if not games:
        with reference_program(assignment) as program:
            opening = as_scripted(program.play(Game()), "the start", "start")
        # One that reads before it prints has no opening to check but that it waits.
        games = [opening if opening.transcript else replace(opening, exit_status=0)]
    games = list(_with_distinct_items(games))
    rubric = [Item(id=str(game.item), points=1) for game in games]
    if not tests:
        rubric.insert(
            0, Item(id="compiles", title="The program compiles", check="compiles", gate=True)
        )
    text = to_yaml(replace(spec, rubric=tuple(rubric), games=tuple(games)), COMMENTS)
    if reference:
        text += GENERATING.format(item=rubric[-1].id, piped="true" if tests else "false")
    return {"spec.yaml": text.encode(), **files}


def reference_file(reference: Path) -> tuple[str, bytes]:
    """Returns the reference's path in a new spec's folder, and its bytes."""
    if language_of(reference.name) is None:
        titles = listing([one.title for one in LANGUAGES.values()], "or")
        raise InputError(f"{reference}: a reference is a {titles} file")
    return f"reference/{reference.name}", read_bytes(reference, MAX_BYTES)


def _with_distinct_items(games: Sequence[ScriptedGame]) -> Iterator[ScriptedGame]:
    taken = {"compiles"}
    for game in games:
        names = (f"{game.item}-{n}" if n > 1 else str(game.item) for n in range(1, len(taken) + 2))
        taken.add(item := next(name for name in names if name not in taken))
        yield replace(game, item=item)


def _from_transcript(path: Path, assignment: Assignment) -> list[ScriptedGame]:
    text = read_text(path, MAX_BYTES).replace("\xa0", " ").replace("\u200b", "").rstrip("\x1a")
    text = re.sub(r"(?m)^```.*\n?", "", text).strip("\n").rstrip() + "\n"
    if not text.strip():
        raise InputError(f"{path}: the file is empty")
    script = parse_script(text)
    if script.moves:
        return [ScriptedGame(name=path.stem, item=as_id(path.stem), transcript=text)]
    if not assignment.has_reference:
        raise InputError(
            f"{path}: no line ends in typed text. Mark it as <<text>>, or add --reference to have it found."
        )
    with reference_program(assignment) as program:
        return [
            as_scripted(game, path.stem, as_id(path.stem))
            for game in find_typed_text(program, text, path)
        ]
