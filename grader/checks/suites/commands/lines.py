"""A spec's commands: their words, the tools that they name, and the packages that have those."""

import re
import shlex
import sys
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path, PurePosixPath

from grader.judge.check import Needs
from grader.spec.assignment import Assignment
from grader.spec.tests import Suite

CommandLine = Sequence[str] | str
"""A list of words, or a line for the shell."""

C_SUFFIXES = (".c", ".cc", ".cpp", ".cxx", ".h", ".hh", ".hpp", ".hxx")
_SHELL = "/bin/bash" if Path("/bin/bash").exists() else "/bin/sh"
_WORD = re.compile(r"[\w+./-]+")
_BUILD_SCRIPT = re.compile(r"(?i)(?:gnu)?makefile|CMakeLists\.txt|.*\.(?:mk|cmake|sh)")
_PACKAGE_OF_TOOL = {
    **{name: name for name in ("make", "cmake", "valgrind", "gcc", "g++", "clang", "cppcheck")},
    **{name: name for name in ("clang-format", "clang-tidy", "pkg-config")},
    "ctest": "cmake",
    "ninja": "ninja-build",
    "clang++": "clang",
}
_PACKAGE_OF_HEADER = {
    "gtest/gtest.h": "libgtest-dev",
    "gmock/gmock.h": "libgmock-dev",
    "catch2/": "catch2",
    "doctest/doctest.h": "doctest-dev",
}


def arguments_of(command: CommandLine, sources: Sequence[str], more: Sequence[str]) -> list[str]:
    """Returns a command's words, with its blanks filled in and `more` after them."""
    if isinstance(command, str):
        line = command.strip() + (' "$@"' if more else "")
        return [_SHELL, "-ec", line, Path(_SHELL).name, *more]
    return [*_filled(command, sources), *more]


def through_shell(arguments: Sequence[str], errors_to: Path | None = None) -> list[str]:
    """Returns a command that starts a file as a shell does, which runs a script without `#!`."""
    line = 'exec "$@"' + (f" 2>>{shlex.quote(str(errors_to))}" if errors_to else "")
    return [_SHELL, "-c", line, Path(_SHELL).name, *arguments]


def _filled(command: Sequence[str], sources: Sequence[str]) -> Iterator[str]:
    names = [name if name[0].isalnum() else f"./{name}" for name in sources]
    for word, following in zip(command, (*command[1:], ""), strict=True):
        if word == "{python}":
            yield sys.executable
            if following == "-m":
                yield "-I"  # A student's file must not stand in for the module that is run.
        elif word == "{sources}":
            yield from names
        else:
            yield word.replace("{source}", names[0] if names else "")


def text_of(command: CommandLine) -> str:
    return command.strip() if isinstance(command, str) else shlex.join(command)


def title_of(command: CommandLine) -> str:
    """Returns what a report calls a command: a shell line's start, or a list's tool."""
    if isinstance(command, str):
        return command.strip().partition("\n")[0][:80]
    named = (word for word in command if word not in ("{python}", "-m"))
    return Path(next(named, sys.executable)).name


def tools_in(command: CommandLine) -> list[str]:
    """Returns the names of the tools that a command starts, as far as its text shows."""
    if isinstance(command, str):
        parts = (part.split() for part in re.split(r"[;&|\n()]", command))
        firsts = [next((word for word in part if "=" not in word), "") for part in parts]
    else:
        firsts = list(command[:1])
    return [word for word in firsts if _WORD.fullmatch(word) and not _is_relative_path(word)]


def _is_relative_path(word: str) -> bool:
    return "/" in word and not word.startswith("/")


def is_known_tool(name: str) -> bool:
    return name in _PACKAGE_OF_TOOL or name in ("java", "javac")


def is_build_script(path: str) -> bool:
    """Says whether a file is for make, CMake or the shell, and so may name commands."""
    return bool(_BUILD_SCRIPT.fullmatch(PurePosixPath(path).name))


def words_in(texts: Iterable[str]) -> set[str]:
    return {word for text in texts for word in _WORD.findall(text)}


def commands_of(suite: Suite, assignment: Assignment) -> list[CommandLine]:
    """Returns all that is run for a suite, in order."""
    steps = [*assignment.spec.setup, *suite.setup, suite.command]
    return [step for step in steps if step]


def needs_of(suite: Suite, assignment: Assignment) -> Needs:
    """Returns the tools and packages that a suite's commands and the course's files name."""
    commands = commands_of(suite, assignment)
    names = [one for one in (*assignment.workspace_files, *suite.files) if one in assignment.files]
    texts = {name: assignment.files[name].decode("latin-1") for name in names}
    words = words_in([*map(text_of, commands), *(texts[n] for n in names if is_build_script(n))])
    if suite.runner == "ctest" or "cmake" in words:
        words |= {"cmake", "ctest", "make"}
    known = sorted(words & _PACKAGE_OF_TOOL.keys())
    packages = [_PACKAGE_OF_TOOL[tool] for tool in known]
    code = "\n".join(texts[name] for name in names if name.endswith(C_SUFFIXES))
    included = re.findall(r'(?m)^\s*#\s*include\s*[<"]([^>"]+)', code)
    for header, package in _PACKAGE_OF_HEADER.items():
        is_vendored = any(f"/{header}" in f"/{name}" for name in names)
        if not is_vendored and any(one.startswith(header) for one in included):
            packages.append(package)
    started = [tool for command in commands for tool in tools_in(command)]
    if not isinstance(suite.command, str):
        started += suite.command[2:3]  # The tool's name in `{python} -m NAME`.
    return Needs(
        commands=list(dict.fromkeys([*started, *known])),
        system_packages=list(dict.fromkeys(packages)),
    )
