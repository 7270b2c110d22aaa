"""From a submission to the right kind of build."""

import contextlib
import tempfile
from collections.abc import Iterator
from pathlib import Path

from grader.errors import SpecError
from grader.languages import language_for, language_of
from grader.languages.build import Build, Sources
from grader.run.machine import Machine
from grader.spec.assignment import Assignment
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
    sources = Sources(
        {name: language.clean(data) for name, data in files.items()},
        list(programs),
        [name for name in submission.spare if name not in programs],
        {file.name: language.repairs.clean_data(file.data) for file in submission.data},
        provided.keys(),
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


def reference_submission(assignment: Assignment, source: bytes | None = None) -> Submission:
    """Returns the reference as if it were handed in; with `source`, a changed copy of it."""
    spec = assignment.spec
    if not assignment.has_reference:
        raise SpecError(f'{assignment.path}: this needs a "reference" file, and there is none')
    name = Path(str(spec.reference)).name
    file = SourceFile(name, assignment.files[str(spec.reference)] if source is None else source)
    return Submission("reference", (file,), (name,), is_renamed=True, path=name)


@contextlib.contextmanager
def build_reference(assignment: Assignment, machine: Machine, scratch: Path) -> Iterator[Build]:
    with prepare_build(assignment, machine, reference_submission(assignment), scratch) as build:
        compiled = build.compile()
        if not compiled.succeeded:
            error = next(
                (line for line in decode(compiled.log).splitlines() if "error" in line), ""
            )
            raise SpecError(f"{assignment.spec.reference}: the reference does not compile: {error}")
        yield build
