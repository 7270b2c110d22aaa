"""From a submission to the right kind of build."""

import contextlib
import tempfile
from collections.abc import Iterator
from pathlib import Path

from msgspec.structs import replace

from grader.errors import InputError, SpecError
from grader.languages import language_for, language_of
from grader.languages.build import Build, Sources
from grader.languages.language import Language
from grader.languages.notebooks.cells import is_notebook, read_cells
from grader.languages.notebooks.script import script_of, script_path
from grader.run.machine import Machine
from grader.spec.assignment import Assignment
from grader.spec.project_paths import is_named_as_test, steers_a_tool
from grader.submission import SourceFile, Submission
from grader.text import decode


@contextlib.contextmanager
def prepare_build(
    assignment: Assignment, machine: Machine, submission: Submission, scratch: Path
) -> Iterator[Build]:
    """Gives the submission's build, with the spec's files added. It is not yet compiled."""
    spec = assignment.spec
    language = language_for(submission.programs[0], spec)
    provided = {Path(name).name: assignment.files[name] for name in spec.build.provided}
    files = {file.name: file.data for file in submission.files} | provided
    programs = dict.fromkeys(
        [*submission.programs, *(n for n in provided if language_of(n, [language]))]
    )
    given = _courses_sources(assignment, language) if submission.project else {}
    given = {name: data for name, data in given.items() if name not in files}
    spare = [*submission.spare, *(name for name in given if language_of(name, [language]))]
    sources = Sources(
        {name: language.clean(data) for name, data in (files | given).items()},
        list(programs),
        [name for name in spare if name not in programs],
        {file.name: language.repairs.clean_data(file.data) for file in submission.data},
        provided.keys() | given.keys(),
        {
            f".libraries/{Path(name).name}": assignment.files[name]
            for name in language.libraries(spec)
        },
    )
    with (
        tempfile.TemporaryDirectory(dir=scratch, ignore_cleanup_errors=True) as folder,
        language.build(machine, spec, sources, Path(folder)) as build,
    ):
        yield build


def _courses_sources(assignment: Assignment, language: Language) -> dict[str, bytes]:
    """Returns the workspace's sources and headers that a program may use: none that is for tests."""
    spec = assignment.spec
    if not (spec.workspace and spec.needs_own_build):
        return {}
    top = f"{spec.workspace.folder}/"
    listed = {name.removeprefix(top) for suite in spec.suites for name in suite.files}
    return {
        path: data
        for path, data in assignment.course.items()
        if path.lower().endswith(language.suffixes + language.helper_suffixes)
        if not (path in listed or is_named_as_test(path) or steers_a_tool(path))
        if not language.count_tests(path, data)
    }


def reference_submission(assignment: Assignment, source: bytes | None = None) -> Submission:
    """Returns the reference as if it were handed in; with `source`, a changed copy of it."""
    spec = assignment.spec
    if not assignment.has_reference:
        raise SpecError(f'{assignment.path}: this needs a "reference" file, and there is none')
    if whole := assignment.reference_project:
        main = whole.files[0] if source is None else replace(whole.files[0], data=source)
        project = tuple(main if one.name == main.name else one for one in whole.project)
        return replace(whole, files=(main, *whole.files[1:]), project=project)
    name = Path(str(spec.reference)).name
    file = SourceFile(name, assignment.files[str(spec.reference)] if source is None else source)
    if is_notebook(name):
        file = SourceFile(script_path(name, spec.build.packages), source or _script(file))
    return Submission("reference", (file,), (file.name,), is_renamed=True, path=name)


def _script(notebook: SourceFile) -> bytes:
    try:
        return script_of(notebook.name, read_cells(notebook.data))
    except InputError as error:
        raise SpecError(f"{notebook.name}: {error}") from None


@contextlib.contextmanager
def build_reference(assignment: Assignment, machine: Machine, scratch: Path) -> Iterator[Build]:
    with prepare_build(assignment, machine, reference_submission(assignment), scratch) as build:
        spec = assignment.spec
        is_run = spec.workspace is None or spec.has_games or spec.calls
        if is_run and not (compiled := build.compile()).succeeded:
            error = next(
                (line for line in decode(compiled.log).splitlines() if "error" in line), ""
            )
            raise SpecError(f"{assignment.spec.reference}: the reference does not compile: {error}")
        yield build
