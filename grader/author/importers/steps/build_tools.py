"""Turns a step that runs make, CMake, Maven, Gradle or a test program into a suite."""

from collections.abc import Iterable, Mapping, Sequence

from msgspec.structs import replace

from grader.author.importers.builds import java_steps
from grader.author.importers.builds.cpp_project import COMPILER, CppProject
from grader.author.importers.builds.cpp_steps import cpp_suite
from grader.author.importers.builds.fetched import offline
from grader.author.importers.draft import NotCarriedOver
from grader.author.importers.shell import is_plain, path_from, split_commands, tool_of, words_of
from grader.spec.tests import Suite


def suite_of(line: str, setup: Sequence[str], files: Mapping[str, bytes]) -> Suite | None:
    """Returns a suite for a step whose exit status decides; None if it runs no tool that is known.

    The suite has the `setup` that it needs, and no item. Raises `NotCarriedOver`.
    """
    commands = split_commands(line)
    if not commands:
        return None
    *before, last = commands
    words, folder = _without_shell(words_of(last)), _folder_after(before)
    if java_steps.is_build_tool(words) and not is_plain(last):
        raise NotCarriedOver(f"{tool_of(words)} is not run, so nothing can read what it prints")
    if is_plain(last) and (suite := java_steps.java_suite(words, folder, files)):
        earlier = (_without_shell(words_of(one)) for one in before)
        others = [one for w in earlier if (one := java_steps.java_suite(w, folder, files))]
        selects = [one.select for one in (*others, suite)]
        names = dict.fromkeys(name for select in selects for name in select)
        return replace(suite, select=tuple(names) if all(selects) else ())
    if java_steps.is_build_tool(words):
        raise NotCarriedOver(f"{tool_of(words)} is not run, and this step runs no test")
    project, steps = CppProject(files, [*setup, line]), [offline(one, files) for one in setup]
    is_row = all(map(is_plain, commands)) and all(map(_only_builds, before))
    if is_row and words and (suite := cpp_suite(words, folder, project)):
        if any(tool_of(words_of(one)) != "cd" for one in before):
            steps.append(offline(line[: line.rindex(last)].strip(" \n;&"), files))
        return replace(suite, setup=tuple(steps))
    if tool_of(words) in ("make", "ctest", "cmake") or (words and project.test_program(words[0])):
        return Suite(item="", runner="command", setup=tuple(steps), command=offline(line, files))
    return None


def is_java_build(line: str) -> bool:
    """Says whether a line only does what the grader does for a JUnit suite by itself."""
    commands = [_without_shell(words_of(one)) for one in split_commands(line)]
    others = [words for words in commands if not java_steps.only_prepares(words)]
    return len(others) < len(commands) and all(tool_of(one) in ("cd", "mkdir") for one in others)


def _without_shell(words: list[str]) -> list[str]:
    """Returns a command without the shell that starts Maven's or Gradle's wrapper."""
    is_shell = tool_of(words) in ("sh", "bash") and len(words) > 1
    return words[1:] if is_shell and words[1].endswith(("mvnw", "gradlew")) else words


def _folder_after(commands: Iterable[str]) -> str:
    folder = "."
    for words in map(words_of, commands):
        if len(words) == 2 and words[0] == "cd":
            folder = path_from(folder, words[1])
    return folder


def _only_builds(command: str) -> bool:
    tool = tool_of(words_of(command))
    if tool in ("cd", "mkdir", "rm", "cp", "chmod", "make", "cmake", "ninja"):
        return True
    return bool(COMPILER.fullmatch(tool))
