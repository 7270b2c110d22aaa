"""Where the student's files and the course's lie while a suite runs."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import PurePosixPath

from grader.languages.build import Build
from grader.spec.assignment import Assignment
from grader.spec.model import Spec
from grader.spec.project_paths import steers_pytest
from grader.spec.tests import Suite
from grader.submission import Submission


@dataclass(frozen=True)
class CourseFiles:
    """The course's side of a workspace, by path from the project's top."""

    files: Mapping[str, bytes]
    listed: Sequence[str]
    """Those that the suite lists, which hold its tests. If none, the tool looks for its tests."""
    shared_folder: str = ""
    """With no `workspace` in the spec, the folder that holds all the suite's files, if one does.

    The spec does not say whether that is a folder of the project, or only where the instructor keeps
    them. So a test finds what it reads both there and beside the program.
    """


@dataclass(frozen=True)
class Project:
    """The student's side of a workspace, by path from the project's top."""

    files: Mapping[str, bytes] = field(default_factory=dict)
    shown_names: Mapping[str, str] = field(default_factory=dict)
    """For each of those that the report lists, the name under which it does."""


def course_files(suite: Suite, assignment: Assignment, files: Mapping[str, bytes]) -> CourseFiles:
    """Returns the course's side for a suite. `files` are the assignment's, whole or for the public."""
    workspace = assignment.spec.workspace
    top = workspace.folder if workspace else "."
    names = [name for name in (*assignment.workspace_files, *suite.files) if name in files]
    placed = {_path_from(top, name): files[name] for name in names}
    listed = [_path_from(top, name) for name in suite.files if name in files]
    if workspace is None:
        folders = [_path_from(top, name).split("/")[:-1] for name in suite.files]
        return CourseFiles(placed, listed, "/".join(os.path.commonprefix(folders)))  # noqa: RUF071
    for path in workspace.submitted:  # A suite may list a starter.
        placed.pop(path, None)
    return CourseFiles(placed, listed)


def without_edited(course: CourseFiles, submission: Submission, spec: Spec) -> CourseFiles:
    """Returns the course's side without the `editable` files of which a hand-in has its own."""
    edited = {one.name for one in submission.project if one.name in spec.editable}
    return replace(course, files={p: data for p, data in course.files.items() if p not in edited})


def project_of(submission: Submission, build: Build, course: CourseFiles) -> Project:
    """Returns the student's side, without the files that the course's replace."""
    if submission.project:
        files = {one.name: one.data for one in submission.project}
    else:
        files = {
            name: data
            for name, data in {**build.sources.data, **build.sources.files}.items()
            if name in build.sources.provided or not steers_pytest(name)
        }
    shown = {one.name: one.name for one in submission.files if one.name in files}
    main = build.sources.programs[0]
    has_file = any(PurePosixPath(name).name == build.spec.file for name in files)
    if build.spec.file and main in files and not has_file:  # An LMS may have renamed it.
        wanted = str(PurePosixPath(main).with_name(build.spec.file))
        files.setdefault(wanted, files[main])
        shown.setdefault(wanted, main)
    return Project({name: data for name, data in files.items() if name not in course.files}, shown)


def _path_from(top: str, name: str) -> str:
    path = PurePosixPath(name)
    parts = path.relative_to(top).parts if path.is_relative_to(top) else path.parts
    return "/".join(part for part in parts if part not in ("..", "/"))
