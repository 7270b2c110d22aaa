"""Tells whose a file, a function or a value is: the course's, the student's or a library's."""

import builtins
import functools
import os
import re
import sys
from collections.abc import Collection, Iterator
from pathlib import Path
from types import CodeType, FrameType, FunctionType, MethodType, ModuleType
from typing import Any

OWN_BUILTINS: Any = dict(vars(builtins))
"""For the modules that run inside a test, which may mock `max` to see that nothing calls it."""

__builtins__ = OWN_BUILTINS

_SETS = r"""\b\w+(?=["'])|(?<=\.)\w+(?=\s*=[^=])"""
"""A name that is assigned to, or that ends a string, as for `setattr` and `patch`."""
_RUNTIME = __file__.removesuffix("pytest_run/owners.py")
_MAX_WRAPPERS = 10

Line = tuple[str, int]
"""A file, by its path in the project, and a line's number."""


class Owners:
    """The project in `folder`. What is in it and not among `course_files` is the student's."""

    def __init__(self, folder: str, course_files: Collection[str]) -> None:
        self.folder, self.course_files = folder.rstrip("/") + "/", frozenset(course_files)
        self.path_of = functools.cache(self._path_of)

    def _path_of(self, file: object) -> str:
        """Returns a file's path in the project; empty if it lies elsewhere."""
        if not isinstance(file, str) or file.startswith(("<", _RUNTIME)):
            return ""
        whole = os.path.normpath(os.path.join(self.folder, file))  # noqa: PTH118
        return whole.removeprefix(self.folder) if whole.startswith(self.folder) else ""

    def is_course_file(self, file: object) -> bool:
        return self.path_of(file) in self.course_files

    def is_student_file(self, file: object) -> bool:
        return bool(self.path_of(file)) and not self.is_course_file(file)

    def is_students(self, value: object) -> bool:
        """Says whether the student wrote a function, a class or a module, or a value's class."""
        return self.is_student_file(self.home_of(value))

    def is_courses(self, value: object) -> bool:
        return self.is_course_file(self.home_of(value))

    def home_of(self, value: object) -> str:
        return file_of(value)

    def text_of(self, path: str) -> str:
        """Returns the code in one of the project's files; empty if it holds none."""
        file = Path(self.folder, path)
        return file.read_text("utf-8", "replace") if path.endswith(".py") and file.is_file() else ""

    def line_of(self, frame: FrameType) -> Line:
        return self.path_of(frame.f_code.co_filename), frame.f_lineno

    @functools.cached_property
    def student_files(self) -> list[str]:
        found = (self.path_of(str(one)) for one in Path(self.folder).rglob("*.py"))
        return sorted(one for one in found if one and one not in self.course_files)

    @functools.cached_property
    def course_words(self) -> frozenset[str]:
        """Every word in the course's code: all the names that it can ask for."""
        return self._found(r"\w+", self.course_files)

    @functools.cached_property
    def course_sets(self) -> frozenset[str]:
        """The attributes that the course's code may set."""
        return self._found(_SETS, self.course_files)

    @functools.cached_property
    def student_sets(self) -> frozenset[str]:
        return self._found(_SETS, self.student_files)

    def _found(self, pattern: str, paths: Collection[str]) -> frozenset[str]:
        return frozenset(word for path in paths for word in re.findall(pattern, self.text_of(path)))


def file_of(value: Any) -> str:
    """Returns the file that defines a value, or else its class. It runs none of the value's code."""
    if code := code_of(value):
        return code.co_filename
    if issubclass(type(value), ModuleType):
        return str(vars(value).get("__file__") or "")
    kind = value if issubclass(type(value), type) else type(value)
    module = sys.modules.get(str(kind.__module__))
    return str(getattr(module, "__file__", None) or "")


def code_of(value: Any) -> CodeType | None:
    """Returns the code that runs when a function, a method or a partial of one is called."""
    for _ in range(_MAX_WRAPPERS):
        kind = type(value)
        if kind is FunctionType:
            code: CodeType = value.__code__
            return code
        if kind in (MethodType, staticmethod, classmethod):
            value = value.__func__
        elif kind in (functools.partial, functools.partialmethod):
            value = value.func
        elif kind is property:
            value = value.fget
        else:
            break
    return None


def definition_of(owners: Owners, value: object) -> Line | None:
    """Returns the first line of a function, or of its code, if the student wrote it."""
    code = value if isinstance(value, CodeType) else code_of(value)
    if code and owners.is_student_file(code.co_filename):
        return owners.path_of(code.co_filename), code.co_firstlineno
    return None


def frames_from(frame: FrameType | None) -> Iterator[FrameType]:
    """Yields a frame, and then its callers."""
    while frame:
        yield frame
        frame = frame.f_back
