"""Reads a CMake project's commands, with variables, loops and functions written out. Every branch is read."""

import posixpath
import re
from collections.abc import Iterator, Mapping, Sequence
from fnmatch import fnmatchcase
from typing import NamedTuple

from grader.author.importers.builds.make_rules import matches
from grader.author.importers.course import text_of
from grader.author.importers.shell import path_from

LISTS = "CMakeLists.txt"
_TOKEN = re.compile(r'#\[(=*)\[.*?\]\1\]|#[^\n]*|"(?:\\.|[^"\\])*"|[()]|[^\s()"#]+', re.S)
_MAX_VALUE = 100_000
_MAX_CALLS = 50_000
_MAX_DEPTH = 20
_UNKNOWN = "${?}"
_TOP = "/<top>"
"""Stands for the project's folder in a path."""


class Call(NamedTuple):
    name: str
    """In lower case."""
    arguments: list[str]
    path: str
    line: int
    folder: str = ""
    """In which it takes effect."""

    @property
    def paths(self) -> list[str]:
        """Its arguments, as paths from the project's top."""
        whole = (path_from(f"{_TOP}/{self.folder}", one) for one in self.arguments)
        return [one.removeprefix(f"{_TOP}/") for one in whole if one.startswith(f"{_TOP}/")]


class CMakeProject:
    def __init__(self, files: Mapping[str, bytes]) -> None:
        self._files = files
        self._variables = {"CMAKE_SOURCE_DIR": _TOP, "PROJECT_SOURCE_DIR": _TOP}
        self._seen: set[str] = set()
        self._functions: dict[str, tuple[list[str], Sequence[Call]]] = {}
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
        self._run(list(self._calls_in(path)), posixpath.dirname(path), 0)

    def _run(self, written: Sequence[Call], folder: str, depth: int) -> None:
        at = 0
        while at < len(written) and len(self.calls) < _MAX_CALLS and depth < _MAX_DEPTH:
            here = f"{_TOP}/{folder}"
            self._variables |= {"CMAKE_CURRENT_SOURCE_DIR": here, "CMAKE_CURRENT_LIST_DIR": here}
            values = (self._expand(one).split(";") for one in written[at].arguments)
            arguments = [one for parts in values for one in parts if one]
            call, end = written[at]._replace(arguments=arguments, folder=folder), _end(written, at)
            self.calls.append(call)
            if call.name in ("function", "macro") and arguments:
                self._functions[arguments[0].lower()] = arguments[1:], written[at + 1 : end]
            elif call.name == "foreach" and arguments:
                for value in self._loop_values(arguments[1:]):
                    self._variables[arguments[0]] = value
                    self._run(written[at + 1 : end], folder, depth + 1)
            elif call.name in self._functions:
                names, body = self._functions[call.name]
                self._variables |= dict(zip(names, arguments, strict=False))
                self._variables["ARGN"] = ";".join(arguments[len(names) :])
                self._run(body, folder, depth + 1)
            else:
                self._follow(call)
            at = end + 1

    def _loop_values(self, words: list[str]) -> list[str]:
        match words:
            case "IN", "LISTS", *names:
                return [one for name in names for one in self.value_of(name).split(";") if one]
            case "IN", "ITEMS", *values:
                return values
            case "RANGE", first, last if re.fullmatch(r"\d{1,3} \d{1,3}", f"{first} {last}"):
                return [str(number) for number in range(int(first), int(last) + 1)]
            case (("IN" | "RANGE"), *_):
                return [_UNKNOWN]
        return words or [_UNKNOWN]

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
            case "get_filename_component", name, path, "NAME_WE":
                self._variables[name] = posixpath.basename(path).partition(".")[0]
            case "add_subdirectory", *_ if call.paths:
                self._read(path_from(call.paths[0], LISTS))
            case "include", *_ if call.paths:
                self._read(call.paths[0])

    def _expand(self, text: str) -> str:
        """Returns text with its variables written out. One that is not known stays as it is."""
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


def _end(calls: Sequence[Call], start: int) -> int:
    """Returns the place of the command that ends a block; for any other command, its own."""
    kind, depth = calls[start].name, 0
    if kind not in ("function", "macro", "foreach"):
        return start
    for at in range(start, len(calls)):
        depth += (calls[at].name == kind) - (calls[at].name == f"end{kind}")
        if depth == 0:
            return at
    return len(calls)
