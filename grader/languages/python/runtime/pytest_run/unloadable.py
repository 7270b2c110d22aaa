"""What the grader is told of a file of tests that cannot be loaded."""

import inspect
import re
import traceback
from collections.abc import Iterator
from pathlib import Path

import pytest

from ..running import FOLDER
from .conditions import Conditions
from .errors import absent, describe
from .plan import Fields, Plan
from .rows import named
from .skip_causes import is_programs_doing

_DEFINITION = re.compile(r"^([ \t]*)(?:class +(\w+)|(?:async +)?def +(test\w*))", re.M)
_NEVER_FROM_A_STAND_IN = (SyntaxError, NameError, ImportError)


def failure(error: BaseException, plan: Plan) -> Fields:
    """Returns the result of the tests that an error has kept from loading."""
    fields = describe(error, plan)
    if isinstance(error, FileNotFoundError) and not fields.get("place"):
        name = str(error.filename).removeprefix(FOLDER)
        if not plan.expects_module(Path(name).stem) and name not in plan.expected:
            fields["undecided"] = (
                f'Its tests read "{name[:60]}", which is not there. '
                'If that is the course\'s file, list it under "files".'
            )
    return fields


def skipped(skip: BaseException, plan: Plan) -> Fields:
    """Returns the result of a test that was skipped, perhaps for want of a package."""
    problem = f"It was skipped, and so earns nothing: {skip}".removesuffix(": ")
    doubts = (absent(module, plan) for module in plan.absent)
    fields = {"problem": problem, "may_be_skipped_for_all": not is_programs_doing(skip, plan)}
    return fields | next(filter(None, doubts), {})


def may_be_the_stand_ins(error: BaseException, plan: Plan) -> bool:
    """Says whether a file might have loaded with a real program."""
    return plan.has_stand_ins and not isinstance(error, _NEVER_FROM_A_STAND_IN)


def top_level_line(error: BaseException, plan: Plan) -> tuple[str, int] | None:
    """Returns the course's last line, outside its functions, that an error came through."""
    lines = [
        (frame.f_code.co_filename.removeprefix(FOLDER), line)
        for frame, line in traceback.walk_tb(error.__traceback__)
        if plan.is_course_file(frame.f_code.co_filename)
        and not frame.f_code.co_flags & inspect.CO_OPTIMIZED
    ]
    return lines[-1] if lines else None


def is_skipped_for_all(error: BaseException, plan: Plan) -> bool:
    """Says whether a file has skipped itself, and would with any program."""
    frames = [*traceback.walk_tb(error.__traceback__)]
    is_for_a_module = any(frame.f_code is pytest.importorskip.__code__ for frame, _ in frames)
    return not is_for_a_module and all(
        Conditions(plan).is_fixed_at(frame.f_code.co_filename, line)
        for frame, line in frames
        if plan.is_course_file(frame.f_code.co_filename)
    )


def tests_by_text(scope: str, plan: Plan) -> Iterator[Fields]:
    """Yields the tests that the files in a scope seem to hold."""
    for file in plan.listed or plan.course_files:
        is_inside = f"{file}::".startswith(scope) or scope.startswith(f"{file}::")
        if not (is_inside and file.endswith(".py")):
            continue
        owner = ""
        for indent, kind, test in _DEFINITION.findall(
            Path(FOLDER, file).read_text(errors="replace")
        ):
            if not indent:
                owner = f"{kind}::" if kind else ""
            if test and (node_id := f"{file}::{owner}{test}").startswith(scope):
                yield named(node_id)
