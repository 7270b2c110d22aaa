"""Reads a CMake project's commands, with plain variables written out. Every branch is read."""

import posixpath
import re
from collections.abc import Iterator, Mapping
from fnmatch import fnmatchcase
from typing import NamedTuple

from grader.author.importers.builds.make_rules import matches
from grader.author.importers.builds.shell_lines import path_from
from grader.author.importers.course import text_of

LISTS = "CMakeLists.txt"
_TOKEN = re.compile(r'#\[(=*)\[.*?\]\1\]|#[^\n]*|"(?:\\.|[^"\\])*"|[()]|[^\s()"#]+', re.S)
_MAX_VALUE = 100_000
_TOP = "/<top>"
"""Stands for the project's folder in a path."""


class Call(NamedTuple):
    name: str
    """In lower case."""
    arguments: list[str]
    path: str
    line: int

    @property
    def folder(self) -> str:
        return posixpath.dirname(self.path)

    @property
    def paths(self) -> list[str]:
        """Its arguments, as paths from the project's top."""
        whole = (path_from(f"{_TOP}/{self.folder}", one) for one in self.arguments)
        return [one.removeprefix(f"{_TOP}/") for one in whole if one.startswith(f"{_TOP}/")]


class CMakeProject:
    def __init__(self, files: Mapping[str, bytes]) -> None:
        self._files = files
        self._variables = {"CMAKE_SOURCE_DIR": _TOP, "PROJECT_SOURCE_DIR": _TOP}
        self._seen = set[str]()
        self.calls: list[Call] = []
        self.unclosed: Call | None = None
        """A command that lacks its closing bracket."""
        self._read(LISTS)

    def named(self, *names: str) -> list[Call]:
        return [one for one in self.calls if one.name in names]

    def value_of(self, variable: str) -> str:
        return self._variables.get(variable, "")

    def _read(self, path: str) -> None:
        if path not in self._files or path in self._seen:
            return
        self._seen.add(path)
        for written in self._calls_in(path):
            here = f"{_TOP}/{written.folder}"
            self._variables |= {"CMAKE_CURRENT_SOURCE_DIR": here, "CMAKE_CURRENT_LIST_DIR": here}
            values = (part for one in written.arguments for part in self._expand(one).split(";"))
            call = written._replace(arguments=[one for one in values if one])
            self.calls.append(call)
            self._follow(call)

    def _follow(self, call: Call) -> None:
        match call.name, *call.arguments:
            case "project", name, *_:
                self._variables |= {"PROJECT_NAME": name, "CMAKE_PROJECT_NAME": name}
            case "set", name, *values:
                self._variables[name] = ";".join(values)
            case "list", "APPEND", name, *values:
                self._variables[name] = ";".join([self.value_of(name), *values])
            case "file", ("GLOB" | "GLOB_RECURSE") as kind, name, *_:
                fits = matches if kind == "GLOB" else fnmatchcase
                found = (path for one in call.paths for path in self._files if fits(path, one))
                self._variables[name] = ";".join(f"{_TOP}/{path}" for path in found)
            case "add_subdirectory", *_ if call.paths:
                self._read(path_from(call.paths[0], LISTS))
            case "include", *_ if call.paths:
                self._read(call.paths[0])

    def _expand(self, text: str) -> str:
        """A variable that is not known stays as it is written."""
        whole = re.sub(r"\$\{(\w+)\}", lambda found: self._variables.get(found[1], found[0]), text)
        return whole[:_MAX_VALUE]

    def _calls_in(self, path: str) -> Iterator[Call]:
        text, depth, call = text_of(self._files[path]), 0, Call("", [], path, 1)
        for found in _TOKEN.finditer(text):
            token = found[0]
            if token in "()":
                depth = max(0, depth + (1 if token == "(" else -1))
                if depth == 0:
                    yield call
            elif token.startswith("#"):
                continue
            elif depth:
                call.arguments.append(token.strip('"'))
            else:
                call = Call(token.lower(), [], path, text.count("\n", 0, found.start()) + 1)
        if depth:
            self.unclosed = call
