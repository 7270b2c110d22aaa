"""From a submission to the right kind of build."""

import contextlib
import tempfile
from collections.abc import Iterator
from pathlib import Path

from grader.errors import SpecError
from grader.intake.submission import SourceFile, Submission
from grader.run.build import Build, Sources
from grader.run.command_build import CommandBuild
from grader.run.native_build import NativeBuild
from grader.run.workshop import Workshop
from grader.source.cleaning import clean_source
from grader.spec.languages import language_of, languages_of
from grader.spec.load import Assignment
from grader.text import decode


@contextlib.contextmanager
def prepare_build(
    assignment: Assignment, workshop: Workshop, submission: Submission, scratch: Path
) -> Iterator[Build]:
    spec, main = assignment.spec, submission.programs[0]
    languages = languages_of(spec)
    language = language_of(main, languages) or language_of(main) or languages[0]
    provided = {Path(name).name: assignment.files[name] for name in spec.build.provided}
    files = {file.name: file.data for file in submission.files} | provided
    cleaned = {name: clean_source(data, c_like=not language.run)[0] for name, data in files.items()}
    programs = dict.fromkeys(
        [*submission.programs, *(n for n in provided if language_of(n, [language]))]
    )
    # C on Windows reads CRLF as one line break.
    data = {
        file.name: file.data
        if language.run or b"\0" in file.data
        else file.data.replace(b"\r\n", b"\n")
        for file in submission.data
    }
    spare = [name for name in submission.spare if name not in programs]
    sources = Sources(cleaned, list(programs), language, spare, data, provided.keys())
    kind = CommandBuild if language.run else NativeBuild
    with (
        tempfile.TemporaryDirectory(dir=scratch, ignore_cleanup_errors=True) as folder,
        kind(workshop, spec, sources, Path(folder)) as build,
    ):
        yield build


def reference_submission(assignment: Assignment, source: bytes | None = None) -> Submission:
    """The reference as if it were handed in; with `source`, a changed copy of it."""
    spec = assignment.spec
    if not assignment.has_reference:
        raise SpecError(f'{assignment.path}: this needs a "reference" file, and there is none')
    name = Path(str(spec.reference)).name
    file = SourceFile(name, assignment.files[str(spec.reference)] if source is None else source)
    return Submission("reference", (file,), (name,), is_renamed=True, path=name)


@contextlib.contextmanager
def build_reference(assignment: Assignment, workshop: Workshop, scratch: Path) -> Iterator[Build]:
    with prepare_build(assignment, workshop, reference_submission(assignment), scratch) as build:
        compiled = build.compile()
        if not compiled.succeeded:
            error = next(
                (line for line in decode(compiled.log).splitlines() if "error" in line), ""
            )
            raise SpecError(f"{assignment.spec.reference}: the reference does not compile: {error}")
        yield build
