"""Finds in a failed command's words what the machine lacks, as against what a student left out."""

import re
from fnmatch import fnmatchcase
from pathlib import PurePosixPath

from grader.checks.suites.commands import lines
from grader.checks.suites.commands.steps import Step
from grader.checks.suites.runner import SuiteRun
from grader.errors import GraderError
from grader.spec.project_paths import ends_in
from grader.text import shorten

_NOT_FOUND = re.compile(
    r"(?m)^(?:\S*sh|\S+\.sh|g?make(?:\[\d+\])?|\S*env): (?:(?:line )?\d+: )?[‘']?([^\s:’']+)[’']?: "  # noqa: RUF001
    r"(?:(?:[Cc]ommand )?not found|No such file or directory|Permission denied)$"
)
_NO_INTERPRETER = re.compile(r"(\S+): (?:\S+: bad interpreter|cannot execute: required file)")
_NO_HEADER = re.compile(
    r"(?m)^([^\s:]+):\d+:\d+: fatal error: (?:(\S+): No such file|'(\S+)' file not found)"
)
_NO_LIBRARY = re.compile(r"cannot find -l([\w+.-]+)|library not found for -l([\w+.-]+)")
_FRAMEWORK_HEADER = re.compile(r"(?:gtest|gmock|catch2|doctest)/.*|catch\w*\.hpp|doctest\.h")
_MACHINE = re.compile(
    r"(?m)^\S*python\S*: No module named.*|^.*error while loading shared libraries.*"
    r"|^valgrind: +(?:Fatal error at startup|failed to start tool|Valgrind: debuginfo reader).*"
    r"|^.*(?:LeakSanitizer has encountered a fatal error|ReserveShadowMemoryRange failed).*"
    r"|^.*cannot find \S*lib(?:asan|ubsan|clang_rt).*"
)
_CMAKE = re.compile(
    r"Could NOT find \S+|Could not find a package configuration file provided by\s+\S+"
    r"|CMake [\d.]+ or higher is required|No CMAKE_\w+_COMPILER could be found"
    r"|unable to find a build program|Failed to clone repository.*|Each download failed"
    r"|could not find git for clone.*"
)


def missing_program(step: Step) -> str:
    """Returns the path of a program in the project that a command did not find, if there is one."""
    names = (found[1] for found in _NOT_FOUND.finditer(step.output))
    return next((name for name in names if "/" in name and not name.startswith("/")), "")


def check_setup_can_run(step: Step, run: SuiteRun) -> None:
    """Raises `GraderError` if a step of the setup shows that this machine lacks something."""
    if fault := machine_fault(step, run):
        raise GraderError(f"the setup cannot run on this machine: {fault}")


def machine_fault(step: Step, run: SuiteRun) -> str:
    """Returns what the course's own files need and did not get; empty if the output shows nothing."""
    files, output = run.course.files, step.output
    commands = lines.commands_of(run.suite, run.grading.shared.assignment)
    build_files = [data.decode("latin-1") for n, data in files.items() if lines.is_build_script(n)]
    named = lines.words_in([*map(lines.text_of, [step.command, *commands]), *build_files])
    if "make" in named:
        named |= {"cc", "g++"}  # Its own rules name them.
    for name in _NOT_FOUND.findall(output):
        if name in named and ("/" not in name or name.startswith("/")) and _is_tool(name, step):
            return f'the command "{name}" is not installed'
    for script in _NO_INTERPRETER.findall(output):
        if script.removeprefix("./") in files:
            return f"the first line of {script} names no program that is installed"
    for source, *names in _NO_HEADER.findall(output):
        if _is_library_header(header := "".join(names), source, run):
            return f"the header {header} is not installed"
    for name in map("".join, _NO_LIBRARY.findall(output)):
        if {name, f"-l{name}"} & named and not any(f"lib{name}." in one for one in named):
            return f"the library {name} is not installed"
    has_cmake_files = any(PurePosixPath(name).name == "CMakeLists.txt" for name in files)
    found = _MACHINE.search(output) or (_CMAKE.search(output) if has_cmake_files else None)
    return shorten(" ".join(found[0].split()), 200) if found else ""


def _is_tool(name: str, step: Step) -> bool:
    """Says whether a name that was not found is a command's. A shell says the same of `< FILE`."""
    is_unread = rf"sh: line \d+: {re.escape(name)}: (?:No such file|Permission)"
    return name.startswith("/") or not re.search(is_unread, step.output)


def _is_library_header(header: str, source: str, run: SuiteRun) -> bool:
    """Says whether one of the course's sources includes a header that no student is to write."""
    name = re.sub(r"^(?:\.\.?/)+", "", source)
    texts = [data for path, data in run.course.files.items() if ends_in(path, name)]
    if not texts:
        return False
    if _FRAMEWORK_HEADER.fullmatch(header):
        return True
    submitted = run.grading.shared.assignment.spec.submitted
    is_submitted = any(
        fnmatchcase(header, one) or fnmatchcase(PurePosixPath(header).name, PurePosixPath(one).name)
        for one in submitted
        if PurePosixPath(one).name != "*"
    )
    has_whole_folder = any(one.endswith(("/", "*")) for one in submitted)
    is_list_whole = bool(submitted) and not has_whole_folder
    is_in_angles = any(f"<{header}>".encode() in text for text in texts)
    return not is_submitted and (is_list_whole or is_in_angles)
