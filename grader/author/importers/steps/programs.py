"""Reads the shell commands that compile a student's program, and those that run it."""

import posixpath
import re
from collections.abc import Mapping, Sequence
from fnmatch import fnmatchcase
from typing import NamedTuple

from grader.author.importers import shell
from grader.author.importers.builds.cpp_project import COMPILER
from grader.author.importers.course import Course
from grader.author.importers.hand_in import is_test
from grader.spec.project_paths import is_pattern

PYTHON = re.compile(r"python(?:3[\d.]*)?")
_KEPT_FLAG = re.compile(r"-(?:std=.+|ansi|pedantic.*|W(?!l,).*|D.+|pthread)")
_IDLE_FLAG = re.compile(r"-(?:g\w*|O\w?|w|lm|lstdc\+\+|I\.?/?|f(?:diagnostics|message)-.+)")
_MAIN = re.compile(r"\bmain\s*\(")
_SUFFIXES = {"c": (".c",), "cpp": (".cpp", ".cc", ".cxx")}


class Program(NamedTuple):
    """A program that the grader can build as the course does."""

    path: str
    sources: tuple[str, ...]
    flags: tuple[str, ...] = ()


class Run(NamedTuple):
    program: Program
    arguments: Sequence[str]
    input: str | None
    """What the line itself feeds it, if anything."""


def is_compile(text: str) -> bool:
    tools = [one.tool for one in shell.commands_in(text)]
    return any(one == "javac" or COMPILER.fullmatch(one) for one in tools)


def compiled_by(text: str, folder: str, course: Course) -> dict[str, Program]:
    """Returns the programs that a command makes, by the file or class that starts each.

    It is empty unless the command is a plain compile of the student's own sources.
    """
    tool, *words = shell.plain_words(text) or [""]
    if tool == "javac":
        return _classes(words, folder, course)
    if not (compiler := COMPILER.fullmatch(tool)):
        return {}
    made, named, flags, rest = "a.out", [], [], iter(words)
    for word in rest:
        if word.startswith("-o"):
            made = word[2:] or next(rest, "")
        elif _KEPT_FLAG.fullmatch(word):
            flags.append(word)
        elif not _IDLE_FLAG.fullmatch(word) and not word.endswith((".h", ".hpp")):
            named.append(word)
    sources = _sources(named, _SUFFIXES["cpp" if compiler["cpp"] else "c"], folder, course)
    mains = sources if len(sources) == 1 else _with_main(sources, course)
    if len(mains) != 1:
        return {}
    return {shell.path_from(folder, made): Program(mains[0], tuple(sources), tuple(flags))}


def _classes(words: Sequence[str], folder: str, course: Course) -> dict[str, Program]:
    named, rest = [], iter(words)
    for word in rest:
        if word in ("-d", "-encoding", "-sourcepath", "-cp", "-classpath"):
            if re.search(r"\.jar|\*", next(rest, "")):
                return {}
        elif not word.startswith(("-g", "-Xlint")):
            named.append(word)
    sources, programs = _sources(named, (".java",), folder, course), {}
    for path in sources:
        text = course.text(path) if path in course.files else ""
        package = re.search(r"(?m)^\s*package\s+([\w.]+)", text)
        name = posixpath.basename(path).removesuffix(".java")
        programs[f"{package[1]}.{name}" if package else name] = Program(path, tuple(sources))
    return programs


def _sources(words: Sequence[str], suffixes: Sequence[str], top: str, course: Course) -> list[str]:
    """Returns the files that words name; none if one of them is no source of the student's."""
    paths = []
    for path in (shell.path_from(top, word) for word in words):
        found = (one for one in course.files if one.count("/") == path.count("/"))
        paths += [one for one in found if fnmatchcase(one, path)] if is_pattern(path) else [path]
    is_own = all(one.endswith(tuple(suffixes)) and _is_own(one, course) for one in paths)
    return paths if is_own and not any(word.startswith("-") for word in words) else []


def _with_main(paths: Sequence[str], course: Course) -> list[str]:
    return [one for one in paths if one in course.files and _MAIN.search(course.text(one))]


def _is_own(path: str, course: Course) -> bool:
    return not (is_test(path, course) or is_pattern(path) or path.startswith(("/", ".")))


def run_of(text: str, folder: str, built: Mapping[str, Program], course: Course) -> Run | None:
    """Returns the run of a student's program that a command is, if it is no more than that."""
    commands = shell.pipeline(text)
    if len(commands) not in (1, 2) or any(map(is_pattern, commands[-1].words)):
        return None
    *feeders, command = commands
    given = None
    if feeders:
        words = feeders[0].words
        is_file = words[0] == "cat" and len(words) == 2
        given = (
            _text(shell.path_from(folder, words[1]), course) if is_file else shell.printed_by(words)
        )
        if given is None or feeders[0].redirections:
            return None
    for sign, name in command.redirections:
        if sign != "<" or (given := _text(shell.path_from(folder, name), course)) is None:
            return None
    program, arguments = _started(command.words, folder, built, course)
    return program and Run(program, arguments, given)


def _text(path: str, course: Course) -> str | None:
    return course.text(path) if b"\0" not in course.files.get(path, b"\0") else None


def _started(
    words: Sequence[str], folder: str, built: Mapping[str, Program], course: Course
) -> tuple[Program | None, Sequence[str]]:
    tool, *rest = words
    if tool == "java":
        rest = rest[2:] if rest[:1] in (["-cp"], ["-classpath"]) else rest
        if rest and not rest[0].endswith(".java"):
            return built.get(rest[0].replace("/", ".")), rest[1:]
    elif PYTHON.fullmatch(posixpath.basename(tool)):
        rest = rest[1:] if rest[:1] == ["-u"] else rest
    else:
        return built.get(shell.path_from(folder, tool)) if "/" in tool else None, rest
    path = shell.path_from(folder, rest[0]) if rest else ""
    is_program = path.endswith((".py", ".java")) and _is_own(path, course)
    return Program(path, (path,)) if is_program else None, rest[1:]
