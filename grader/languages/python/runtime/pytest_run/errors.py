"""Puts an error in a test into the fields of a `TestResult`."""

import re
import traceback

import pytest

from ..running import FOLDER
from .plan import Fields, Plan

_MAX_MESSAGE = 2000


def describe(error: BaseException, plan: Plan) -> Fields:
    """Returns an error's message, and the lines that it passed in the program and in the tests."""
    frames = [(frame.f_code, line) for frame, line in traceback.walk_tb(error.__traceback__)]
    own = [
        (code.co_filename, line) for code, line in frames if plan.is_student_file(code.co_filename)
    ]
    if isinstance(error, SyntaxError) and plan.is_student_file(error.filename or ""):
        own.append((error.filename or "", error.lineno or 1))
    fields: Fields = {"problem": _message(error).replace(FOLDER, "")[:_MAX_MESSAGE]}
    if own:
        fields["place"] = own[-1][0].removeprefix(FOLDER), own[-1][1]
    for code, line in frames:
        if plan.is_course_file(code.co_filename):
            path = code.co_filename.removeprefix(FOLDER)
            start = line if code.co_name == "<module>" else code.co_firstlineno
            fields |= {"test_start": (path, start), "test_end": (path, line)}
            break
    if isinstance(error, ModuleNotFoundError) and error.name:
        fields |= absent(error.name, plan)
    return fields


def absent(module: str, plan: Plan) -> Fields:
    """Returns why the lack of a module decides no mark, unless the student had to write it."""
    if "." in module or plan.expects_module(module):
        return {}
    return {
        "undecided": f'Its tests cannot import "{module[:60]}". If that is the student\'s own module, '
        'set "file"; if it is a package, list it under "build.packages".'
    }


def _message(error: BaseException) -> str:
    try:
        text = str(error).strip()
    except Exception:  # The program's own exception may have a faulty `__str__`.
        text = ""
    if isinstance(error, pytest.skip.Exception):
        text = f"It was skipped, and so earns nothing: {text}".removesuffix(": ")
    elif not (text and isinstance(error, AssertionError | pytest.fail.Exception)):
        text = f"{type(error).__name__}: {text}".removesuffix(": ")
    return re.sub(r"\n *Use -v to get more diff|\n *(?=\n)", "", text)
