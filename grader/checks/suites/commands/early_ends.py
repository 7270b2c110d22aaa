"""Finds a run of GoogleTest, Catch2 or doctest that exits with 0 though its tests did not all pass.

It is for commands that are judged by their exit status, which `exit(0)` in a student's code sets.
"""

import posixpath
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from grader.checks.suites.commands.cpp_tests import macro_uses, starts_by_skipping, test_sources
from grader.checks.suites.commands.messages import calls_exit
from grader.checks.suites.commands.steps import BuiltProject
from grader.checks.suites.commands.tool_runner import ENDED_EARLY
from grader.checks.suites.runner import SKIPPED, SuiteRun, TestResult
from grader.text import decode

_IN_PROGRAM = re.compile(rb"\[  PASSED  \]|All tests passed|\[doctest\] ")
_LAST_WORDS = re.compile(
    r"\[  PASSED  \] \d+ test|All tests passed|(?<!\] )test cases: |No tests ran|\[doctest\] Status:"
)
_SKIPPED_TEST = re.compile(r"(?m)^\[  SKIPPED \] (\S+\.\S+) \(")
_OTHER_OUTPUT = re.compile(r"[|>]|\s-(?:[rolhq]\b|-(?:reporter|out|list|help|gtest_list|minimal))")
_OWN_OUTPUT = re.compile(rb"default_result_printer|REGISTER_REPORTER|DEFAULT_REPORTER")
_PROGRAM = re.compile(
    r"(?:(?:\w+=\S*|valgrind|time|timeout \S+|-\S+) +)*([\w.+/-]*/[\w.+-]+)(?:\s|$)"
)
_CTEST_LOG = "Testing/Temporary/LastTest.log"
_CTEST_TIMES = re.compile(
    r'(?m)^(?:(?:Start|End) testing:|Test time =|".*" (?:start time|end time|time elapsed):).*\n?'
)
_MAX_PATH = 250
_MAX_LINES = 2000


def unfinished(
    commands: Iterable[str], output: str, run: SuiteRun, project: BuiltProject
) -> TestResult | None:
    """Returns a failure if these lines started a test program that skipped a test, or ended early."""
    course = test_sources(run.course)
    if not course or any(map(_OWN_OUTPUT.search, course.values())):
        return None
    if tested := re.search(r"(?m)^Test project (.+)", output):  # CTest prints only what fails.
        log = project.workspace.read(f"{_within(tested[1], project)}/{_CTEST_LOG}") or b""
        output = _CTEST_TIMES.sub("", project.tidied(decode(log)))
        commands = [one.replace('"', "") for one in re.findall(r"(?m)^Command: (.*)", output)]
    if skipped := [name for name in _SKIPPED_TEST.findall(output) if name not in _disabled(run)]:
        return SKIPPED._replace(problem=f"{skipped[0]} was skipped, so it earns nothing.\n{output}")
    started = sum(_starts_tests(*part, project) for part in _parts(commands))
    started = max(started, len(re.findall(r"\[==========\] Running ", output)))
    if len(_LAST_WORDS.findall(output)) >= started:
        return None
    if calls_exit(run):
        return TestResult("", f"{ENDED_EARLY}\n{output}")
    return TestResult("", undecided="The tests' program exits with 0, but never gives its summary.")


def _disabled(run: SuiteRun) -> set[str]:
    uses = macro_uses(run.course, "TEST|TEST_F")
    return {".".join(use.arguments) for use in uses if starts_by_skipping(use)}


def _parts(commands: Iterable[str]) -> Iterator[tuple[str, str]]:
    """Yields, with its folder, each simple command that is sure to have run and to print as usual."""
    for line in [line for command in commands for line in command.splitlines()][:_MAX_LINES]:
        if re.search(r"\|\||\b(?:if|case)\b", line):
            continue
        folder = "."
        for part in (one.strip() for one in re.split("&&|;", line)):
            if part.startswith("cd "):
                folder = posixpath.join(folder, part.removeprefix("cd ").strip())
            elif not _OTHER_OUTPUT.search(part):
                yield folder, part


def _starts_tests(folder: str, command: str, project: BuiltProject) -> bool:
    found = _PROGRAM.match(command)
    path = _within(posixpath.join(folder, found[1]), project) if found else "."
    program = project.workspace.read(path) if path != "." else None
    return bool(program and b"\0" in program[:16] and _IN_PROGRAM.search(program))


def _within(path: str, project: BuiltProject) -> str:
    """Returns a path from the project's top. For one that is not in the project, that is the top."""
    top = project.workspace.folder
    whole = Path(posixpath.normpath(top / path))
    is_inside = whole.is_relative_to(top) and "\0" not in path and len(path) < _MAX_PATH
    return str(whole.relative_to(top)) if is_inside else "."
