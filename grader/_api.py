"""The public functions. `grader` itself hands them out."""

from pathlib import Path

from grader.batch.course import Course, grade_course
from grader.batch.grading import Settings, check_own_work
from grader.batch.pool import default_jobs
from grader.errors import GraderError, InputError, SpecError
from grader.judge.results import ItemResult, Results, StudentResult, read_results
from grader.spec.load import Assignment, load_spec

__all__ = [
    "Assignment", "GraderError", "InputError", "ItemResult", "Results", "SpecError", "StudentResult",
    "check", "grade", "load_spec", "read_results",
]  # fmt: skip


def check(
    spec: Assignment | str | Path, path: str | Path = ".", *, seed: int = 0, cache: bool = True
) -> StudentResult:
    """Grades your own source file, or the folder that holds it. Writes no report."""
    return check_own_work(_loaded(spec), Path(path), Settings(seed, use_cache=cache)).students[0]


def grade(
    spec: Assignment | str | Path,
    source: str | Path,
    out: str | Path,
    *,
    roster: str | Path | None = None,
    seed: int = 0,
    jobs: int | None = None,
    cache: bool = True,
    sandbox: bool = True,
) -> Results:
    """Grades a class and writes its reports into `out`, as `grader grade` does."""
    course = Course(Path(source), Path(out), Path(roster) if roster else None)
    return grade_course(
        _loaded(spec), course, Settings(seed, jobs or default_jobs(), cache, sandbox)
    )


def _loaded(spec: Assignment | str | Path) -> Assignment:
    return spec if isinstance(spec, Assignment) else load_spec(spec)
