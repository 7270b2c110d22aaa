"""How Python writes values, and the source of a call."""

import ast
import re
import textwrap
import warnings
from collections.abc import Mapping
from typing import Any

from grader.languages.calls import CallCode, CallCompileError
from grader.languages.notation import Notation
from grader.languages.values import Value, value_of


class PythonNotation(Notation):
    words = {"null": "None", "nothing": "None", "0": "False", "1": "True"}
    brackets = {"list": "[]", "braces": "[]", "tuple": "()"}
    pair, field, instance = "{}: {}", "{}={}", "{}({})"
    equality = "({}) == ({})"
    numbers_are_truths = False
    has_exceptions = returns_null_unasked = True

    def parse(self, text: str) -> Value | None:
        try:
            return value_of(ast.literal_eval(_parsed(text.strip(), "eval")))
        except (ValueError, TypeError, SyntaxError, RecursionError, MemoryError):
            return super().parse(text)  # A spec for several languages may say `true`.

    def compile_error_in(self, error: str) -> CallCompileError | None:
        if found := re.match(
            r"NameError: name '(\w+)'|AttributeError: (?!'NoneType).* no attribute '(\w+)'", error
        ):
            return CallCompileError(error, found[1] or found[2])
        if re.match(r"TypeError: .*\(\) .*argument", error):
            return CallCompileError(error.partition(": ")[2])
        return None

    def show(self, value: Value) -> str:
        if (value.kind, len(value.items)) == ("tuple", 1):
            return f"({self.show(value.items[0])},)"
        if value.kind == "table":
            data, labels = value.items
            if value.text == "DataFrame" and data.kind == "list":
                data = data._replace(kind="map")
            return f"{value.text}({self.show(data)}, index={self.show(labels)})"
        return "set()" if value == Value("set") else super().show(value)

    def quoted(self, text: str, quote: str) -> str:
        return repr(text)

    def declaration(self, name: str, kind: str, value: Value) -> str:
        return f"{name} = {self.show(value)}"

    def can_stand_in_a_call(self, kind: str) -> bool:
        return True

    def problem(self, setup: str, expression: str, kinds: Mapping[str, str]) -> str:
        try:
            compile(
                call_source(CallCode("", setup, expression), dict.fromkeys(kinds), {}), "", "exec"
            )
        except (SyntaxError, ValueError) as error:
            return f"this is not Python: {getattr(error, 'msg', error)}"
        return ""


def call_source(call: CallCode, values: Mapping[str, Any], modules: Mapping[str, str]) -> str:
    """Returns the source of a call: a function, so that its variables never replace the program's.

    `modules` has the home of each name that is in another of the program's files.
    """
    given = "".join(f"{name} = {value!r}\n" for name, value in values.items())
    given += "".join(
        f"{name} = __import__({home!r}, fromlist=['*']).{name}\n" for name, home in modules.items()
    )
    setup = ast.unparse(_parsed(textwrap.dedent(call.setup), "exec"))
    expression = ast.unparse(_parsed(call.expression.strip(), "eval"))
    function = _parsed("def call(_start_call): pass", "exec")
    function.body[0].body = _parsed(
        f"{given}{setup}\n_start_call()\nreturn ({expression})", "exec"
    ).body
    return ast.unparse(function)


def _parsed(source: str, mode: str) -> Any:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return ast.parse(source, mode=mode)
