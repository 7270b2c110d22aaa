"""The public functions. `grader` itself hands them out."""

import logging
from collections.abc import Sequence
from os import PathLike
from pathlib import Path

from msgspec.structs import replace

from grader.batch.course import Course, grade_course
from grader.batch.grading import check_own_work
from grader.batch.pool import default_jobs
from grader.batch.settings import Settings
from grader.checks.loading import load_spec
from grader.errors import InputError
from grader.results.stored import Results, StudentResult
from grader.spec.assignment import Assignment


def check(
    spec: Assignment | str | Path, path: str | Path = ".", *, seed: int = 0, cache: bool = True
) -> StudentResult:
    """Grades your own source file, or the folder that holds it. Writes no report."""
    student = check_own_work(_loaded(spec), Path(path), Settings(seed, use_cache=cache)).students[0]
    if student.problem:
        raise InputError(f"{path}: {student.problem}")
    return replace(student, report="")


def grade(
    spec: Assignment | str | Path,
    source: str | Path,
    out: str | Path,
    *,
    roster: str | Path | None = None,
    column: str | None = None,
    overrides: str | Path | Sequence[str | Path] | None = None,
    seed: int = 0,
    jobs: int | None = None,
    cache: bool = True,
    sandbox: bool = True,
    hints: bool = True,
) -> Results:
    """Grades a class and writes its reports into `out`, as `grader grade` does."""
    files = [overrides] if isinstance(overrides, str | PathLike) else overrides or ()
    course = Course(Path(source), Path(out), _path(roster), [Path(one) for one in files], column)
    settings = Settings(seed, default_jobs() if jobs is None else jobs, cache, sandbox, hints=hints)
    return grade_course(_loaded(spec), course, settings, logging.getLogger("grader").warning)


def _loaded(spec: Assignment | str | Path) -> Assignment:
    return spec if isinstance(spec, Assignment) else load_spec(spec)


def _path(name: str | Path | None) -> Path | None:
    return None if name is None else Path(name)
