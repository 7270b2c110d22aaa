"""Writes the suites of a first spec, from a course's pytest or JUnit files."""

import contextlib
import dataclasses
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path, PurePosixPath

from msgspec.structs import replace

from grader.author.course_tests import files_under
from grader.batch.machine import own_machine
from grader.batch.scratch import run_folder
from grader.checks.suites.layout import course_files
from grader.checks.suites.runner import ListedTest
from grader.checks.suites.runners.table import runner_for
from grader.errors import GraderError, InputError, SpecError
from grader.files import read_bytes
from grader.intake.own_work import reference_project
from grader.judge.check import ClassContext
from grader.spec.assignment import MAX_DATA_BYTES, Assignment
from grader.spec.model import Item, Spec
from grader.spec.project_paths import is_named_as_test
from grader.spec.tests import Workspace
from grader.spec.workspace import read_project

_COURSE = "course"


def with_course_files(spec: Spec, tests: Path) -> tuple[Spec, dict[str, bytes]]:
    """Returns the files at `tests`, by their names in the new spec's folder.

    A whole project, with its tests in a folder of their own, becomes the spec's workspace.
    """
    root, found = tests if tests.is_dir() else tests.parent, files_under(tests)
    name = root.resolve().name
    folders = (path.relative_to(root).parent.as_posix() for path in found)
    if any(map(is_named_as_test, folders)) and not is_named_as_test(name):
        top = f"{_COURSE}/src" if name == "src" else _COURSE
        files = {f"{top}/{path}": data for path, data in read_project(root).items()}
        spec = replace(spec, workspace=Workspace(folder=_COURSE))
    else:
        top = name if tests.is_dir() and is_named_as_test(name) else "tests"
        files = {
            f"{top}/{path.relative_to(root).as_posix()}": read_bytes(path, MAX_DATA_BYTES)
            for path in found
        }
    # A model answer among them would take the student's place.
    answers = [one for one in files if PurePosixPath(one).name == Path(spec.reference or "").name]
    if spec.workspace:
        submitted = tuple(one.removeprefix(f"{_COURSE}/") for one in answers)
        spec = replace(spec, workspace=replace(spec.workspace, submitted=submitted))
    return spec, {name: data for name, data in files.items() if name not in answers}


def with_points(spec: Spec, files: Mapping[str, bytes]) -> Spec:
    """Returns the spec with each item worth what its tests weigh, and nothing for disabled ones.

    An item whose tests cannot be listed yet keeps its points, and `validate` says what is missing.
    """
    rubric, suites = list[Item](), []
    for item, suite, tests in zip(spec.rubric, spec.suites, _listed(spec, files), strict=True):
        enabled = [test for test in tests if not test.is_disabled]
        if enabled or not tests:
            points = sum(test.weight for test in enabled) if tests else item.points
            rubric.append(replace(item, points=points))
            suites.append(suite)
    if not suites:
        raise InputError("The course has disabled all of these tests, so none could earn a point.")
    return replace(spec, rubric=tuple(rubric), suites=tuple(suites))


def _listed(spec: Spec, files: Mapping[str, bytes]) -> Iterator[Sequence[ListedTest]]:
    """Yields each suite's tests; none, if they cannot be listed."""
    in_workspace = tuple(name for name in files if name.startswith(f"{_COURSE}/"))
    with run_folder() as scratch, contextlib.ExitStack() as closing:
        path = scratch / "spec" / "spec.yaml"
        assignment = Assignment(spec, path, "", "", files, workspace_files=in_workspace)
        if spec.workspace and spec.reference:
            assignment = dataclasses.replace(assignment, reference_files=(spec.reference,))
            project = reference_project(assignment)
            assignment = dataclasses.replace(assignment, reference_project=project)
        shared = ClassContext(assignment, own_machine(assignment, True), 0, scratch, closing)
        for suite in spec.suites:
            course = course_files(suite, assignment, files)
            try:
                yield runner_for(suite).list_tests(suite, course, shared)
            except (GraderError, SpecError):
                yield ()
