"""What the runners of cells and of doctests share. See checks/suites/runners/turns.py."""

import ast
import contextlib
import dataclasses
import importlib
import json
import sys
import traceback
from pathlib import Path
from typing import Any

from ..running import FOLDER, Program

Fields = dict[str, Any]
MAX_MESSAGE = 2000


def runner_of(plan_file: str) -> Program:
    """Returns the runner that a plan names. The plan is removed, since it holds the key."""
    plan = json.loads(Path(plan_file).read_bytes())
    Path(plan_file).unlink()
    module = importlib.import_module(f".{plan['runner']}", __package__)
    return lambda: module.run(plan)


@dataclasses.dataclass
class Owner:
    """Tells the student's code, by the names under which it was compiled."""

    files: list[str]

    def place_of_error(self, error: BaseException) -> tuple[str, int] | None:
        """Returns the last line of the student's that an error passed."""
        frames = traceback.walk_tb(error.__traceback__)
        places = [(frame.f_code.co_filename, line) for frame, line in frames]
        if isinstance(error, SyntaxError):
            places.append((error.filename or "", error.lineno or 1))
        places = [(file.removeprefix(FOLDER), line) for file, line in places]
        return next((one for one in reversed(places) if one[0] in self.files), None)

    def place_of_callee(self, source: str, scope: Fields) -> tuple[str, int] | None:
        """Returns where the student's function starts, if some code names just one."""
        places = set()
        with contextlib.suppress(Exception):  # Looking at a student's object may run its code.
            for node in ast.walk(ast.parse(source)):
                value = scope.get(node.id) if isinstance(node, ast.Name) else None
                if isinstance(node, ast.Attribute) and isinstance(node.value, ast.Name):
                    value = getattr(type(scope.get(node.value.id)), node.attr, None)
                code = getattr(value, "__code__", None)
                if code and (file := code.co_filename.removeprefix(FOLDER)) in self.files:
                    places.add((file, code.co_firstlineno))
        return places.pop() if len(places) == 1 else None


def message_of(error: BaseException) -> str:
    try:
        text = str(error.msg if isinstance(error, SyntaxError) else error).strip()
    except Exception:  # The program's own exception may have a faulty `__str__`.
        text = ""
    if isinstance(error, AssertionError):
        return text[:MAX_MESSAGE] or "The assertion is false."
    return f"{type(error).__name__}: {text}".removesuffix(": ").replace(FOLDER, "")[:MAX_MESSAGE]


def lacking_package(error: BaseException | None) -> str:
    """Returns why an error decides no mark, if it may come from a package that is not listed."""
    if not isinstance(error, ModuleNotFoundError) or not error.name or "." in error.name:
        return ""
    if error.name in sys.stdlib_module_names:
        return f'The Python that runs the tests has no "{error.name}".'
    return f'"{error.name[:60]}" cannot be imported. If it is a package, list it under "build.packages".'
