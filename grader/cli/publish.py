"""`grader publish`."""

from argparse import Namespace
from collections.abc import Mapping
from pathlib import Path

from grader.author.publishing.output_folder import Changes, version_for, write_copy
from grader.author.publishing.starter_repository import EDITABLE, starter_repository
from grader.author.publishing.starters import refuse_stray_solution, starters_of
from grader.author.publishing.students_copy import students_copy
from grader.author.recording import recording
from grader.batch.scratch import run_folder
from grader.checks.loading import load_spec
from grader.cli import DONE
from grader.errors import InputError
from grader.files import write_new_folder
from grader.judge.packing import name_within
from grader.report.terminal import tell
from grader.spec.assignment import Assignment, read_assignment
from grader.spec.copies import STARTER_SPEC, with_version
from grader.spec.document import Document
from grader.text import count, listing


def run(arguments: Namespace) -> int:
    assignment, folder = load_spec(arguments.spec), arguments.folder
    _refuse_own_folders(assignment, folder)
    name, spec_file = assignment.spec.name, "spec.yaml"
    files = students_copy(assignment, recording(assignment))
    refuse_stray_solution(assignment, files)
    _tell_of_withheld_files(assignment, files)
    contents = ", ".join(files)
    if arguments.starter:
        starters = starters_of(assignment)
        files, spec_file = _repository(files, starters.files), f"{STARTER_SPEC}/spec.yaml"
        contents = (
            f"a repository that starts students with {listing([*starters.files] or ['no file'])}"
        )
        if starters.remark:
            tell(starters.remark)
    version = version_for(files)
    files[spec_file] = with_version(files[spec_file], version)
    changes = write_copy(folder, name, files, EDITABLE)
    print(f"Hand out {folder}: {contents}")
    print(f"Version {version}. `grader check` shows it.")
    _print_changes(changes)
    if not arguments.starter and folder.resolve().name != name:
        print(f'The commands in reports call it "{name}", so give the folder that name.')
    return DONE


def _refuse_own_folders(assignment: Assignment, folder: Path) -> None:
    spec, home = assignment.spec, assignment.path.parent
    if assignment.path.is_relative_to(folder.resolve()):
        raise InputError(f"{folder}: this already exists, and holds the spec; choose a new folder")
    for name in (spec.workspace and spec.workspace.folder, spec.reference, spec.starter):
        if name and folder.resolve().is_relative_to((home / name).resolve()):
            raise InputError(f'{folder}: this lies in the spec\'s "{name}"; choose another folder')


def _tell_of_withheld_files(assignment: Assignment, copy: Mapping[str, bytes]) -> None:
    listed = {name for suite in assignment.spec.suites for name in suite.files}
    unlisted = (n for n in assignment.workspace_files if assignment.files[n] and n not in listed)
    if withheld := [name for name in unlisted if not copy.get(name_within(name))]:
        # A hidden file's name may give it away, and this text may go to a public log.
        tell(
            f"Left out {count(len(withheld), 'file')} of the workspace that no public test is shown to need. "
            'To hand a file out, list it under the "files" of a public suite.'
        )


def _repository(copy: Mapping[str, bytes], starters: Mapping[str, bytes]) -> dict[str, bytes]:
    """Lays out a repository from the copy alone, so that it can have nothing that the copy lacks."""
    with run_folder() as scratch:
        write_new_folder(scratch / "copy", copy)
        public = read_assignment(Document(scratch / "copy/spec.yaml"))
        return starter_repository(public, copy, starters)


def _print_changes(changes: Changes) -> None:
    if changes.was_there:
        written, removed = count(len(changes.written), "file"), len(changes.removed)
        is_changed = changes.written or changes.removed
        print(f"Refreshed: {written} written, {removed} removed." if is_changed else "No change.")
    if changes.kept:
        print(f"Kept your own {listing(changes.kept)}. To get the grader's, delete yours first.")
