"""Finds a run of GoogleTest, Catch2 or doctest that exits with 0 though its tests did not all pass.

It is for commands that are judged by their exit status, which `exit(0)` in a student's code sets.
"""

import os
import re
from collections.abc import Iterable
from pathlib import Path

from grader.checks.suites.commands.cpp_tests import macro_uses, starts_by_skipping, test_sources
from grader.checks.suites.commands.lines import C_SUFFIXES
from grader.checks.suites.commands.steps import BuiltProject
from grader.checks.suites.commands.tool_runner import ENDED_EARLY
from grader.checks.suites.runner import SuiteRun, TestResult

_IN_PROGRAM = re.compile(rb"\[  PASSED  \]|All tests passed|\[doctest\] ")
_LAST_WORDS = re.compile(
    r"\[  PASSED  \] \d+ test|All tests passed|(?<!\] )test cases: |No tests ran|\[doctest\] Status:"
)
_SKIPPED = re.compile(r"(?m)^\[  SKIPPED \] (\S+\.\S+) \(")
_OTHER_OUTPUT = re.compile(r"[|>]|\s-(?:[rolhq]\b|-(?:reporter|out|list|help|gtest_list|minimal))")
_OWN_OUTPUT = re.compile(rb"default_result_printer|REGISTER_REPORTER|DEFAULT_REPORTER")
_EXIT = re.compile(rb"\b(?:_?exit|_Exit|quick_exit)\b")
_PROGRAM = re.compile(r"(?:(?:\w+=\S*|valgrind|time|timeout \S+|-\S+) +)*(\S*/\S+)")
_MAX_LINES = 2000


def unfinished(
    commands: Iterable[str], output: str, run: SuiteRun, project: BuiltProject
) -> TestResult | None:
    """Returns a failure if these lines started a test program that skipped a test, or ended early."""
    course = test_sources(run.course)
    if not course or any(map(_OWN_OUTPUT.search, course.values())):
        return None
    if skipped := [name for name in _SKIPPED.findall(output) if name not in _disabled(run)]:
        return TestResult("", f"{skipped[0]} was skipped, so it earns nothing.\n{output}")
    started = sum(_starts_tests(part, project) for part in _parts(commands))
    started = max(started, len(re.findall(r"\[==========\] Running ", output)))
    if len(_LAST_WORDS.findall(output)) >= started:
        return None
    own = (data for path, data in run.project.files.items() if path.endswith(C_SUFFIXES))
    if any(map(_EXIT.search, own)):
        return TestResult("", f"{ENDED_EARLY}\n{output}")
    return TestResult("", undecided="The tests' program exits with 0, but never gives its summary.")


def _disabled(run: SuiteRun) -> set[str]:
    uses = macro_uses(run.course, "TEST|TEST_F")
    return {".".join(use.arguments) for use in uses if starts_by_skipping(use)}


def _parts(commands: Iterable[str]) -> list[str]:
    """Returns the simple commands that are sure to have been run, and to print as usual."""
    lines = [line for command in commands for line in command.splitlines()][:_MAX_LINES]
    plain = (line for line in lines if not re.search(r"\|\||\b(?:if|case|cd)\b", line))
    parts = (part.strip() for line in plain for part in re.split("&&|;", line))
    return [part for part in parts if not _OTHER_OUTPUT.search(part)]


def _starts_tests(command: str, project: BuiltProject) -> bool:
    found = _PROGRAM.match(command)
    if found is None or "\0" in command:
        return False
    path = Path(os.path.normpath(project.workspace.folder / found[1]))
    if not (path.is_relative_to(project.workspace.folder) and os.access(path, os.X_OK)):
        return False
    program = project.workspace.read(path) or b""
    return b"\0" in program[:16] and bool(_IN_PROGRAM.search(program))
