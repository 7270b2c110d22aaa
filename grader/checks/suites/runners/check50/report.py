"""Reads check50's JSON report, and puts its checks' results into words."""

import re
from collections.abc import Mapping
from typing import Any

import msgspec

from grader.checks.suites.commands.messages import build_failure, student_line
from grader.checks.suites.commands.steps import Step
from grader.checks.suites.runner import SuiteRun, TestResult
from grader.results.findings import Comparison
from grader.text import shorten

_MAX_VALUE = 2000
_MACHINE_ERRORS = ("ImportError", "ModuleNotFoundError", "PermissionError", "ExceptionPexpect")
_TIMED_OUT = re.compile(r"timed out|expected prompt for input|Did not find")


class Error(msgspec.Struct):
    type: str = ""
    value: str = ""
    traceback: list[str] = []
    data: dict[str, Any] = {}


class CheckResult(msgspec.Struct):
    name: str
    description: str | None = None
    passed: bool | None = None
    log: list[str] = []
    cause: dict[str, Any] | None = None
    dependency: str | None = None

    @property
    def error(self) -> Error | None:
        """The exception that the check did not expect, if there was one."""
        found = (self.cause or {}).get("error")
        return msgspec.convert(found, Error) if found else None

    @property
    def has_timed_out(self) -> bool:
        return bool(_TIMED_OUT.search(str((self.cause or {}).get("rationale"))))


class Report(msgspec.Struct):
    checks: list[tuple[str, str]] = []
    """In a listing: each one's name and description."""
    results: list[CheckResult] = []
    error: Error | None = None


def read_report(data: bytes | None) -> Report:
    """Returns a report; an empty one if check50 did not get to write it."""
    try:
        return msgspec.json.decode(data or b"", type=Report)
    except (msgspec.DecodeError, UnicodeDecodeError):
        return Report()


def result_of(
    name: str, checks: Mapping[str, CheckResult], step: Step, run: SuiteRun
) -> TestResult:
    """Returns a check's result. `step` is the run of check50 that gave it."""
    check = checks[name]
    if check.passed:
        return TestResult(name)
    first = check
    while first.dependency and first.dependency in checks and not checks[first.dependency].passed:
        first = checks[first.dependency]
    own = _failure(first, step, run)
    if first is check:
        return own
    needed = (first.description or first.name).strip().partition("\n")[0]
    return TestResult(name, needs_first(needed), undecided=own.undecided, could_not_run=True)


def needs_first(description: str) -> str:
    return f'"{description}" has to pass first.'


def _failure(check: CheckResult, step: Step, run: SuiteRun) -> TestResult:
    cause, log = check.cause or {}, "\n".join(check.log)
    if error := check.error:
        problem = f"The check was stopped by {error.type}: {error.value}"
        is_in_include = any(", in include\n" in frame for frame in error.traceback)
        is_ours = error.type in _MACHINE_ERRORS or is_in_include
        return TestResult(check.name, f"{problem}\n{log}", undecided=problem if is_ours else "")
    said, comparison = str(cause.get("rationale") or "The check failed."), None
    # check50's own sentence has only the first few characters of each side.
    if "expected" in cause and "actual" in cause:
        said = "The result is not the one expected."
        comparison = _comparison(cause["expected"], cause["actual"])
    elif "missing_item" in cause and "collection" in cause:
        said = "What was expected did not appear."
        comparison = _comparison(cause["missing_item"], cause["collection"])
    elif built := build_failure(step._replace(output=log, is_build=True), run):
        return built._replace(
            id=check.name, problem=f"{said}: {built.problem}", could_not_run=False
        )
    if advice := cause.get("help"):
        said = f"{said.rstrip('.')}. Hint: {advice}"
    place = student_line(re.sub(r"file: (\S+), line: ", r"\1:", log), run)
    return TestResult(check.name, f"{said}\n{log}", comparison=comparison, place=place)


def _comparison(expected: object, actual: object) -> Comparison:
    def shown(value: object) -> str:
        plain = value.replace("\r\n", "\n") if isinstance(value, str) else value
        return shorten(repr(plain), _MAX_VALUE)

    return Comparison(actual=shown(actual), expected=shown(expected))
