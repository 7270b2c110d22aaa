"""Writes a first spec from sample runs, from pairs of test files, or from a model answer."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from msgspec.structs import replace

from grader.author.recording import find_typed_text, reference_program
from grader.author.schema import json_schema
from grader.errors import InputError
from grader.files import read_bytes, read_text
from grader.games.oracle import as_scripted
from grader.languages import LANGUAGES, accepting, language_of
from grader.run.transcript import Game
from grader.spec.assignment import MAX_DATA_BYTES, Assignment
from grader.spec.document import MAX_BYTES
from grader.spec.model import FORMAT, Item, Spec
from grader.spec.script import parse_script
from grader.spec.tests import ScriptedGame
from grader.spec.write import to_yaml
from grader.text import listing

SCHEMA_FILE = "spec.schema.json"
_COMMENTS = {
    "format": f"yaml-language-server: $schema={SCHEMA_FILE}\n"
    "Prove this spec with `grader validate FOLDER`; `grader schema --markdown` lists every key.",
    "language": f"For a choice of your own, write `languages: [{', '.join(LANGUAGES)}]` in place of this.",
    "rubric": "Each item is passed or failed whole, so give each kind of mistake an item of its own.",
    "games": "Typed lines are written <<like this>>. `hidden: true` keeps a game from students.",
    "reference": "The model answer. `grader record FOLDER` turns games that you play on it into tests.",
}
_GENERATING = """
# To compare students with the reference on generated games, describe what is typed:
# generate:
#   - item: {item}
#     inputs:
#       - {{range: [1, 100], repeat: [1, 5]}}
#       - choice: [yes, no]
"""


def scaffold(
    name: str, transcripts: Sequence[Path], tests: Path | None, reference: Path | None
) -> dict[str, bytes]:
    """The files of the new spec's folder."""
    taken = accepting(language_of(reference.name) if reference else None)
    spec = replace(Spec(format=FORMAT, name=as_id(name), title=name, rubric=()), **taken)
    files = {SCHEMA_FILE: json_schema().encode()}
    if reference is not None:
        files |= reference_file(reference)
        spec = replace(spec, reference=[*files][-1])
    assignment = Assignment(spec, Path(name, "spec.yaml").resolve(), "", "", files)
    games = [game for path in transcripts for game in _from_transcript(path, assignment)]
    games += _from_tests(tests, files) if tests else []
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
    text = to_yaml(replace(spec, rubric=tuple(rubric), games=tuple(games)), _COMMENTS)
    text += _GENERATING.format(item=rubric[-1].id) if reference else ""
    return {"spec.yaml": text.encode(), **files}


def reference_file(reference: Path) -> dict[str, bytes]:
    """By its path in a new spec's folder."""
    if language_of(reference.name) is None:
        titles = listing([one.title for one in LANGUAGES.values()], "or")
        raise InputError(f"{reference}: a reference is a {titles} file")
    return {f"reference/{reference.name}": read_bytes(reference, MAX_BYTES)}


def as_id(name: str) -> str:
    return re.sub(r"[^\w.-]+", "-", name).lstrip(".-")[:70] or "test"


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


def _from_tests(folder: Path, files: dict[str, bytes]) -> list[ScriptedGame]:
    if not folder.is_dir():
        raise InputError(f"{folder}: there is no such folder.")
    found = [path for path in folder.rglob("*") if path.is_file() and not path.name.startswith(".")]
    inputs = {path.with_suffix(""): path for path in found if path.suffix.lower() == ".in"}
    answers = [path for path in found if path.suffix.lower() in (".out", ".ans")]
    if not inputs:
        raise InputError(f"{folder}: there is no NAME.in file here.")
    for path in (path for path in answers if path.with_suffix("") not in inputs):
        raise InputError(f"{path}: there is no {path.stem}.in for it")
    games = []
    for stem in sorted(
        inputs, key=lambda path: re.sub(r"\d+", lambda n: n[0].zfill(12), str(path))
    ):
        outputs = [path for path in answers if path.with_suffix("") == stem]
        if len(outputs) != 1:
            raise InputError(
                f"{inputs[stem]}: it needs just one of {stem.name}.out and {stem.name}.ans"
            )
        names = [
            f"tests/{path.relative_to(folder).as_posix()}" for path in (inputs[stem], outputs[0])
        ]
        files |= {
            n: read_bytes(p, MAX_DATA_BYTES)
            for n, p in zip(names, (inputs[stem], outputs[0]), strict=True)
        }
        games.append(
            ScriptedGame(
                name=stem.name, item=as_id(stem.name), input_file=names[0], output_file=names[1]
            )
        )
    return games
