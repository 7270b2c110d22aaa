"""Writes a first spec from sample runs, from a course's test files, or from a model answer."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from grader.author.course_suites import with_course_files, with_points
from grader.author.course_tests import files_under, pairs_in
from grader.author.importers.course import read_course
from grader.author.importers.hand_in import language_among
from grader.author.importers.table import IMPORTERS
from grader.author.importers.writing import spec_of
from grader.author.recording import find_typed_text, reference_program
from grader.author.schema import json_schema
from grader.checks.transcripts.oracle import as_scripted
from grader.errors import InputError
from grader.files import read_bytes, read_text
from grader.languages import LANGUAGES, accepting, language_of
from grader.run.transcript import Game
from grader.spec.assignment import MAX_DATA_BYTES, Assignment
from grader.spec.document import MAX_BYTES
from grader.spec.model import FORMAT, Item, Spec
from grader.spec.script import parse_script
from grader.spec.tests import ScriptedGame, Suite
from grader.spec.write import to_yaml
from grader.text import listing

SCHEMA_FILE = "spec.schema.json"
_COMMENTS = {
    "format": f"yaml-language-server: $schema={SCHEMA_FILE}\n"
    "Prove this spec with `grader validate FOLDER`; `grader schema --markdown` lists every key.",
    "language": f"For a choice of your own, write `languages: [{', '.join(LANGUAGES)}]` in place of this.",
    "rubric": "Each item is passed or failed whole, so give each kind of mistake an item of its own.",
    "games": "Typed lines are written <<like this>>. `hidden: true` keeps a game from students.",
    "suites": "With `share`, each test earns its part. `hidden: true` keeps a suite from students.",
    "workspace": "List the files that students write under `submitted`, such as [src/stack.py].",
    "reference": "The model answer. `grader record FOLDER` turns games that you play on it into tests.",
}
_GENERATING = """
# To compare students with the reference on generated games, describe what is typed:
# generate:
#   - item: {item}
#     piped: {piped}
#     inputs:
#       - {{range: [1, 5], name: n}}
#       - {{list: {{range: [-100, 100]}}, length: n}}
#       - {{letters: a-z, length: [1, 8]}}
#       - choice: [yes, no]
"""


def scaffold(
    name: str, transcripts: Sequence[Path], tests: Path | None, reference: Path | None
) -> dict[str, bytes]:
    """Returns the files of the new spec's folder."""
    if tests and not transcripts:
        course = read_course(tests)
        if importer := next((one for one in IMPORTERS if one.find(course)), None):
            draft = importer.read(course)
            draft.language = draft.language or language_among([*draft.submitted] or course.files)
            imported, beside = spec_of(draft, name)
            print(*draft.found, *draft.left, sep="\n")
            return {"spec.yaml": to_yaml(imported, _COMMENTS).encode(), **beside}
    taken = accepting(language_of(reference.name) if reference else None)
    spec = replace(Spec(format=FORMAT, name=as_id(name), title=name, rubric=()), **taken)
    files = {SCHEMA_FILE: json_schema().encode()}
    if reference is not None:
        files |= reference_file(reference)
        spec = replace(spec, reference=[*files][-1])
    if tests and not transcripts and (with_suites := _with_suites(spec, tests, files)):
        return {"spec.yaml": to_yaml(with_suites, _COMMENTS).encode(), **files}
    assignment = Assignment(spec, Path(name, "spec.yaml").resolve(), "", "", files)
    games = [game for path in transcripts for game in _from_transcript(path, assignment)]
    if tests:
        games += _from_pairs(tests, files)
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
    if reference:
        text += _GENERATING.format(item=rubric[-1].id, piped="true" if tests else "false")
    return {"spec.yaml": text.encode(), **files}


def reference_file(reference: Path) -> dict[str, bytes]:
    """Returns the reference's bytes, by its path in a new spec's folder."""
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


def _carried(root: Path, paths: Iterable[Path], files: dict[str, bytes]) -> list[str]:
    """Adds copies of these files to `files`, and returns their names in the new spec's folder."""
    copies = {
        f"tests/{path.relative_to(root).as_posix()}": read_bytes(path, MAX_DATA_BYTES)
        for path in paths
    }
    files |= copies
    return [*copies]


def _from_pairs(folder: Path, files: dict[str, bytes]) -> Iterator[ScriptedGame]:
    root = folder if folder.is_dir() else folder.parent
    for name, paths in pairs_in(root, files_under(folder)).items():
        given, due = _carried(root, paths, files)
        yield ScriptedGame(name=name, item=as_id(name), input_file=given, output_file=due)


def _with_suites(spec: Spec, tests: Path, files: dict[str, bytes]) -> Spec | None:
    """Returns the spec with an item for each file of tests, or None if there is no such file.

    An item is worth a point for each of its tests that the course has not disabled.
    """
    spec, given = with_course_files(spec, tests)
    for language in (one for one in LANGUAGES.values() if one.test_runner):
        counts = {
            name: number
            for name, data in given.items()
            if language_of(name, [language]) and (number := language.count_tests(name, data))
        }
        if not counts:
            continue
        support = [] if spec.workspace else [name for name in given if name not in counts]
        top = os.path.commonpath([Path(name).parent for name in counts])
        ids = {name: as_id(str(Path(name).relative_to(top).with_suffix(""))) for name in counts}
        runner: Any = language.test_runner
        spec = replace(
            spec,
            language=language.name,
            languages=(),
            file=Path(spec.reference or "").name or None,
            rubric=tuple(Item(id=ids[name], points=number) for name, number in counts.items()),
            suites=tuple(
                Suite(item=ids[name], runner=runner, files=(name, *support), share=True)
                for name in counts
            ),
        )
        files |= given
        return with_points(spec, files)
    return None
