"""The files of a suite, and where they lie beside the program."""

import os
from collections.abc import Mapping
from pathlib import PurePosixPath

from grader.checks.suites.hiding.split import SuiteSplit
from grader.spec.assignment import Assignment
from grader.spec.tests import Suite


def places_of(suite: Suite) -> dict[str, str]:
    """Returns where each file lies beside the program: without the folder that they all share."""
    depth = len(os.path.commonprefix([PurePosixPath(name).parts[:-1] for name in suite.files]))  # noqa: RUF071
    return {
        name: "/".join(one for one in PurePosixPath(name).parts[depth:] if one not in ("..", "/"))
        for name in suite.files
    }


def files_of(
    suite: Suite, assignment: Assignment, split: SuiteSplit | None = None
) -> Mapping[str, bytes]:
    """Returns a suite's files by their places. With `split`, they are rid of the hidden tests."""
    files = split.left_of(assignment.files) if split else assignment.files
    return {place: files[name] for name, place in places_of(suite).items() if name in files}
