"""What a C or C++ project's files show: its programs, their tests, and what students write."""

import functools
import posixpath
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Literal, NamedTuple

from grader.author.importers.builds.cmake_lists import LISTS, CMakeProject
from grader.author.importers.builds.make_rules import Makefile, makefile_in, matches
from grader.author.importers.course import text_of
from grader.author.importers.shell import (
    Words,
    option_values,
    path_from,
    split_commands,
    tool_of,
    words_of,
)
from grader.checks.suites.commands.cpp_tests import is_framework
from grader.checks.suites.commands.lines import C_SUFFIXES
from grader.checks.suites.layout import CourseFiles
from grader.checks.suites.runner import ListedTest
from grader.checks.suites.runners.cpp.catch2 import Catch2
from grader.checks.suites.runners.cpp.doctest_cpp import DoctestCpp
from grader.checks.suites.runners.cpp.googletest import GoogleTest
from grader.spec.project_paths import ends_in, is_named_as_test

Framework = Literal["googletest", "catch2", "doctest-cpp"]

SOURCE_SUFFIXES = (".c", ".cc", ".cpp", ".cxx")
COMPILER = re.compile(r"(?:(?P<cpp>[gc]\+\+|clang\+\+)|gcc|cc|clang)(?:-[\d.]+)?")
_READERS = {"googletest": GoogleTest(), "catch2": Catch2(), "doctest-cpp": DoctestCpp()}
_HEADERS: dict[Framework, str] = {
    "googletest": r"gtest\.h|gmock\.h",
    "catch2": r"catch\w*\.hpp",
    "doctest-cpp": r"doctest\.h",
}
_TEST_PROGRAM = re.compile(r"(?i)(?<![a-z])(?:(?:run|unit)?test(?:s|er)?|unit|checks?)(?![a-z])")
_INCLUDE = re.compile(r'(?m)^\s*#\s*include\s*([<"])([^>"\n]+)')
_LIBRARY_FOLDER = re.compile(
    r"(?i)(?:^|/)(?:third[_-]?party|extern(?:al)?|vendor|unity|g(?:oogle)?(?:test|mock)[\w.-]*)/"
)


class FrameworkTests(NamedTuple):
    """The tests that a framework has in one program."""

    runner: Framework
    tests: Sequence[ListedTest]
    files: tuple[str, ...]
    """Those that hold them; none if the project has no other tests."""


class CppProject:
    def __init__(self, files: Mapping[str, bytes], lines: Iterable[str] = ()) -> None:
        """`lines` are the course's own commands, which may run a compiler."""
        self.files, self._lines = files, list(lines)
        self.code = {
            path: text_of(data)
            for path, data in files.items()
            if path.endswith(C_SUFFIXES)
            and not (is_framework(path, data) or _LIBRARY_FOLDER.search(path))
            and not re.search(r"(?:^|/)catch_amalgamated\.", path)
        }
        path = makefile_in(files)
        self.makefile = Makefile(path, files) if path else None
        self.cmake = CMakeProject(files) if LISTS in files else None

    @functools.cached_property
    def programs(self) -> dict[str, list[str]]:
        """The sources that the build names for each program, by its name without a folder."""
        found: dict[str, list[str]] = {}
        for name, sources in self._built():
            found.setdefault(posixpath.basename(name), []).extend(sources)
        return {name: list(dict.fromkeys(sources)) for name, sources in found.items() if sources}

    def test_program(self, program: str) -> FrameworkTests | None:
        """Returns the tests in a program, if it is known to be built from one framework's."""
        sources = self.with_includes(self.programs.get(posixpath.basename(program), ()))
        for runner in _HEADERS:
            own = [path for path in sources if self._tests_in(runner, path)]
            if own:
                tests = [test for path in own for test in self._tests_in(runner, path)]
                has_others = any(self._tests_in(runner, p) for p in self.code if p not in own)
                return FrameworkTests(runner, tests, tuple(own) if has_others else ())
        return None

    def with_includes(self, paths: Iterable[str]) -> list[str]:
        """Returns those of these files that the course has, with the files that they include."""
        found = [path for path in paths if path in self.code]
        for path in found:
            for _, name in _INCLUDE.findall(self.code[path]):
                found += [one for one in self._included(name, path) if one not in found]
        return found

    def submitted(self) -> list[str]:
        """Returns the paths that students write: all the code but tests, and what the build lacks."""
        named = [path for sources in self.programs.values() for path in sources]
        made = self.makefile.rules if self.makefile else {}
        absent = [
            path
            for path in dict.fromkeys([*named, *self._absent_headers()])
            if path not in self.files and not (path in made and made[path].recipe)
            if not (path.startswith(("/", "..")) or _LIBRARY_FOLDER.search(path))
        ]
        own = [path for path in self.code if not self.is_test(path)]
        return sorted([*own, *(path for path in absent if not is_named_as_test(path))])

    def is_test(self, path: str) -> bool:
        """Says whether a file is for tests: by its name, its framework, or the programs that it starts."""
        if is_named_as_test(path) or any(self._uses(runner, path) for runner in _HEADERS):
            return True
        users = [name for name, sources in self.programs.items() if path in sources]
        starts = bool(users) and re.search(r"\bmain\s*\(", self.code[path])
        is_alone = (
            any(self.programs[name] == [path] for name in users)
            and len(self.with_includes([path])) == 1
        )
        return bool(starts) and not is_alone and all(map(_TEST_PROGRAM.search, users))

    def _uses(self, runner: Framework, path: str) -> bool:
        texts = (self.code[one] for one in self.with_includes([path]))
        names = (posixpath.basename(name) for text in texts for _, name in _INCLUDE.findall(text))
        return any(re.fullmatch(_HEADERS[runner], name) for name in names)

    def _tests_in(self, runner: Framework, path: str) -> list[ListedTest]:
        if not self._uses(runner, path):
            return []
        course = CourseFiles({path: self.files[path]}, ())
        return [case.test for case in _READERS[runner].written_tests(course)]

    def _included(self, name: str, source: str) -> list[str]:
        beside = path_from(posixpath.dirname(source), name)
        if beside in self.code:
            return [beside]
        return [path for path in self.code if ends_in(path, name)]

    def _absent_headers(self) -> Iterator[str]:
        """Yields headers that the course includes and lacks, beside the sources of their names."""
        present = {posixpath.basename(path) for path in self.files}
        homes = {_stem(p): posixpath.dirname(p) for ps in self.programs.values() for p in ps}
        for path, text in self.code.items():
            for bracket, name in _INCLUDE.findall(text):
                base = posixpath.basename(name)
                if (
                    bracket == "<"
                    or base in present
                    or re.fullmatch("|".join(_HEADERS.values()), base)
                ):
                    continue
                if name.startswith(".") or (_stem(name) not in homes and "/" not in path):
                    yield path_from(posixpath.dirname(path), name)
                elif not any(one.startswith("include/") for one in self.files):
                    yield path_from(homes.get(_stem(name), ""), name)

    def _built(self) -> Iterator[tuple[str, list[str]]]:
        for line in self._lines:
            yield from self._compiled_by(line)
        if self.cmake:
            for call in self.cmake.named("add_executable", "add_library", "target_sources"):
                if call.arguments:
                    yield call.arguments[0], self._sources_among(call.paths[1:])
        if self.makefile:
            for target in self.makefile.rules:
                if "%" not in target and not target.startswith("."):
                    yield from self._made_for(target, self.makefile)

    def _made_for(self, target: str, makefile: Makefile) -> Iterator[tuple[str, list[str]]]:
        for name, rule in makefile.reach(target).items():
            if rule is None or name.endswith(".o"):
                continue
            if rule.is_linked_by_make(name):
                yield name, self._sources_among([*rule.needs])
            for line in rule.recipe:
                yield from self._compiled_by(line.lstrip("@-+ "))

    def _compiled_by(self, line: str) -> Iterator[tuple[str, list[str]]]:
        for words in map(words_of, split_commands(line)):
            if COMPILER.fullmatch(tool_of(words)) and "-c" not in words:
                outputs, others = option_values(words[1:], "-o")
                yield (outputs or ["a.out"])[0], self._sources_among(others)

    def _sources_among(self, words: Words) -> list[str]:
        found = []
        for word in (posixpath.normpath(one) for one in words if re.fullmatch(r"[^-$][^$]*", one)):
            if word.endswith(".o"):
                found += self._sources_of_object(word)
            elif word.endswith(C_SUFFIXES) and "*" in word:
                found += [path for path in self.code if matches(path, word)]
            elif word.endswith(C_SUFFIXES):
                found.append(word)
        return found

    def _sources_of_object(self, name: str) -> list[str]:
        rule = self.makefile.rule_for(name) if self.makefile else None
        needs = rule.needs if rule else []
        named = [one for one in needs if one.endswith(SOURCE_SUFFIXES)]
        alike = [p for p in self.code if p.endswith(SOURCE_SUFFIXES) and _stem(p) == _stem(name)]
        beside = [path for path in alike if path.startswith(name[:-1])]
        if present := [path for path in named if path in self.files] or beside or alike:
            return present
        if name in self.files:  # The course gives it without a source.
            return []
        suffixes = [posixpath.splitext(p)[1] for p in self.code if p.endswith(SOURCE_SUFFIXES)]
        return named[:1] or [name[:-2] + max(suffixes, key=suffixes.count, default=".c")]


def _stem(path: str) -> str:
    return posixpath.splitext(posixpath.basename(path))[0]
