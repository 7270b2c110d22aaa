"""Writes a first spec from sample runs, or from a model answer."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from grader.author.comments import COMMENTS, GENERATING, NO_TEST_YET, SCHEMA_FILE
from grader.author.drafting.explorer import Explorer, depends_on_luck, is_waiting
from grader.author.drafting.literals import draws_at_random, read_literals
from grader.author.drafting.model_draft import draft_model
from grader.author.importers.course import read_course
from grader.author.importers.draft import as_id
from grader.author.importers.formats import pairs
from grader.author.recording import find_typed_text, reference_build, reference_program
from grader.author.schema import json_schema
from grader.checks.transcripts.oracle import as_scripted
from grader.errors import InputError
from grader.files import read_bytes, read_text
from grader.languages import LANGUAGES, language_of
from grader.languages.build import Build
from grader.run.options import PlayOptions
from grader.run.program import Program
from grader.run.runner import Runner
from grader.run.transcript import Game, Transcript
from grader.spec.assignment import Assignment
from grader.spec.document import MAX_BYTES
from grader.spec.model import FORMAT, Item, Spec
from grader.spec.script import parse_script
from grader.spec.tests import ScriptedGame
from grader.spec.write import to_yaml
from grader.text import listing, to_utf8


class Scaffold(NamedTuple):
    files: dict[str, bytes]
    """Those of the new spec's folder."""
    has_luck: bool = False


def scaffold(
    name: str,
    transcripts: Sequence[Path],
    tests: Path | None,
    reference: Path | None,
    wants_model: bool = False,
) -> Scaffold:
    """Returns a new spec's files, with a game for each sample run, or else a model's draft."""
    spec = Spec(format=FORMAT, name=as_id(name), title=name, languages=tuple(LANGUAGES), rubric=())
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
    elif reference:
        with reference_build(assignment) as build, _with_all_luck(build) as program:
            if draft := _model(build, program, assignment, games, wants_model):
                return draft._replace(files=draft.files | files)
            if not any(parse_script(game.transcript).moves for game in games):
                opening = program.play(Game())
                games = games or [_as_test(opening)]
                if is_waiting(opening) or opening.code:
                    spec = replace(spec, to_do=(NO_TEST_YET,))
    games = list(_with_distinct_items(games))
    rubric = [Item(id=str(game.item), points=1) for game in games]
    if not tests:
        rubric.insert(
            0, Item(id="compiles", title="The program compiles", check="compiles", gate=True)
        )
    text = to_yaml(replace(spec, rubric=tuple(rubric), games=tuple(games)), COMMENTS)
    if reference:
        text += GENERATING.format(item=rubric[-1].id, piped="true" if tests else "false")
    return Scaffold({"spec.yaml": text.encode(), **files})


def _with_all_luck(build: Build) -> Runner:
    """Returns a runner under which all that varies at home, such as a set's order, varies here."""
    return Runner(build.executable, PlayOptions(settings=tuple(build.settings_for_chance())))


def _model(
    build: Build,
    program: Program,
    assignment: Assignment,
    samples: Sequence[ScriptedGame],
    is_wanted: bool,
) -> Scaffold | None:
    """Returns the draft of a model, if one is wanted or the reference has luck."""
    spec, draws = assignment.spec, draws_at_random(build.facts())
    typed = [Game(parse_script(game.transcript).moves) for game in samples]
    # Samples that luck does not touch are tests as they are.
    if any(game.moves for game in typed) and not (draws and depends_on_luck(program, typed)):
        return None
    if not samples:
        _as_test(program.play(Game()))  # Refuses a reference that cannot even start.
    literals = read_literals(to_utf8(assignment.files[str(spec.reference)]), build.language)
    explorer = Explorer(program, literals, [move for game in typed for move in game.moves])
    games = explorer.play()
    has_luck = draws or depends_on_luck(program, games)
    if not (has_luck or is_wanted):
        return None
    spec = replace(spec, games=tuple(replace(game, item=None) for game in samples))
    return Scaffold(draft_model(spec, explorer.played, literals, has_luck), has_luck)


def _as_test(opening: Transcript) -> ScriptedGame:
    game = as_scripted(opening, "the start", "start")
    # One that reads before it prints has no opening to check but that it waits.
    return game if game.transcript else replace(game, exit_status=0)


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
