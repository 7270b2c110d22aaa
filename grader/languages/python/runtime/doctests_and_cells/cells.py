"""Runs a notebook's cells in order, each as a turn. See checks/suites/runners/nbgrader.py."""

import ast
import contextlib
import dataclasses
import inspect
import io
import linecache
import numbers
import os
import re
import signal
import sys
import traceback
from collections.abc import Iterator
from typing import Any

from ..channel import Channel
from ..notebooks import stand_in_for_ipython
from ..preloading import preload
from .guard import TurnGuard, with_watcher
from .shared import MAX_MESSAGE, Fields, Owner, lacking_package, message_of

_RECORD = "__compared__"
_NO_NUMBER = -1


class _OutOfTime(KeyboardInterrupt):
    """Interrupts a cell, and leaves what it has done so far, as Jupyter's stop button does."""


class _Errors(io.StringIO):
    """Keeps the start of what is written to standard error."""

    def write(self, text: str) -> int:
        super().write(text[: max(MAX_MESSAGE - self.tell(), 0)])
        return len(text)


@dataclasses.dataclass
class _Captured:
    """What `%%capture` gives."""

    stdout: str
    stderr: str

    def __str__(self) -> str:
        return self.stdout

    def show(self) -> None:
        print(self.stdout, end="")

    __call__ = show


def run(plan: Fields) -> None:
    channel, kernel = Channel(plan["key"]), _Kernel(plan)
    channel.start_turn("loading", "")
    os.chdir(plan["module"].rpartition("/")[0] or ".")
    preload(plan["preload"])
    stand_in_for_ipython()
    guard = TurnGuard(plan["own"], {one["id"]: one["code"] for one in plan["cells"]})
    for cell in plan["cells"]:
        channel.start_turn("next", cell["id"])
        channel.tell("result", {"id": cell["id"], **kernel.run(cell, guard)})
    channel.tell("done")
    os._exit(0)


class _Kernel:
    def __init__(self, plan: Fields) -> None:
        module = sys.modules["__main__"] = type(sys)("__main__")
        self._scope, self._seconds, self._owner = vars(module), plan["seconds"], Owner(plan["own"])
        self._compared: list[object] = []
        self._errors = sys.stderr = _Errors()
        self._flags = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
        self._is_running = False
        self._inputs, self._outputs = [""], dict[int, object]()
        signal.signal(signal.SIGPROF, self._interrupt)

    def run(self, cell: Fields, guard: TurnGuard) -> Fields:
        """Returns the fields of a cell's result. Its score is the number that it ends with."""
        if cell["id"] in self._owner.files:
            with guard.importing_program():
                return self._result_of(cell)
        self._scope.update(guard.scope)
        guard.restore_assertions(self._scope)
        guard.start_test()
        result = self._result_of(cell)
        guard.keep_assertions(self._scope)
        objection = guard.objection()
        if objection and cell["is_test"] and "problem" not in result:
            return {"score": _NO_NUMBER, **objection}
        return result

    def _result_of(self, cell: Fields) -> Fields:
        name, code = cell["id"], cell["code"]
        linecache.cache[name] = (len(code), None, code.splitlines(True), name)
        self._scope[_RECORD] = self._record
        self._remember(cell["source"])
        self._errors.seek(0)
        self._errors.truncate()
        try:
            self._is_running = True
            # It goes off again, for a loop that catches everything.
            signal.setitimer(signal.ITIMER_PROF, self._seconds, 0.1)
            try:
                with self._capturing(cell["captured_as"]):
                    score = _number(self._execute(cell))
            finally:
                self._is_running = False
                signal.setitimer(signal.ITIMER_PROF, 0)
        except BaseException as error:
            return {"score": _NO_NUMBER, **self._describe(error, cell)}
        finally:
            if pyplot := sys.modules.get("matplotlib.pyplot"):
                pyplot.close("all")  # Each cell starts a figure of its own.
        if cell["is_test"] and (said := self._errors.getvalue()):
            problem = f"It wrote to standard error, which nbgrader counts as failing.\n{said}"
            return {"score": _NO_NUMBER, "problem": problem}
        return {"score": score}

    def _remember(self, source: str) -> None:
        """Keeps IPython's history, through which a test may read the cell before it."""
        if not source.strip():
            return
        inputs, outputs = self._inputs, self._outputs
        self._scope.update(zip(("_iii", "_ii", "_i"), ["", "", *inputs][-3:], strict=True))
        self._scope.update({f"_i{len(inputs)}": source}, _ih=inputs, _oh=outputs)
        self._scope.setdefault("In", inputs)
        self._scope.setdefault("Out", outputs)
        inputs.append(source.rstrip("\n"))

    @contextlib.contextmanager
    def _capturing(self, name: str) -> Iterator[None]:
        """Leaves what is printed in a variable, if a name is given."""
        if not name:
            yield
            return
        output, errors = io.StringIO(), io.StringIO()
        try:
            with contextlib.redirect_stdout(output), contextlib.redirect_stderr(errors):
                yield
        finally:
            self._scope[name] = _Captured(output.getvalue(), errors.getvalue())

    def _interrupt(self, number: int, frame: object) -> None:
        if self._is_running:
            raise _OutOfTime

    def _execute(self, cell: Fields) -> object:
        """Runs a cell, and returns the value that Jupyter would show."""
        tree = ast.parse(cell["code"], cell["id"])
        if cell["is_test"]:
            for node in filter(_compares_with_a_literal, ast.walk(tree)):
                _record_left_side(node)
        # A cell of the course's that only serves the program keeps its speed.
        is_judging = cell["is_test"] or "assert" in cell["code"]
        if is_judging and cell["id"] not in self._owner.files:
            tree = with_watcher(tree)
        last = tree.body[-1] if tree.body else None
        is_silenced = re.search(r";\s*(?:#.*\s*)*\Z", cell["code"])
        if not isinstance(last, ast.Expr) or is_silenced:
            return self._evaluate(tree, cell["id"], "exec")
        self._evaluate(ast.Module(tree.body[:-1], []), cell["id"], "exec")
        if (value := self._evaluate(ast.Expression(last.value), cell["id"], "eval")) is not None:
            number = len(self._inputs) - 1
            self._scope["_"] = self._scope[f"_{number}"] = self._outputs[number] = value
        return value

    def _evaluate(self, tree: Any, name: str, mode: str) -> object:
        import __future__

        code = compile(tree, name, mode, self._flags, dont_inherit=True)
        self._flags |= code.co_flags & __future__.annotations.compiler_flag
        value = eval(code, self._scope)
        if code.co_flags & inspect.CO_COROUTINE:
            import asyncio

            return asyncio.run(value)
        return value

    def _record(self, value: object, line: int) -> object:
        self._compared = [value, line]
        return value

    def _describe(self, error: BaseException, cell: Fields) -> Fields:
        is_late = isinstance(error, _OutOfTime)
        fields: Fields = {
            "problem": "It does not finish in time." if is_late else message_of(error),
            "place": self._owner.place_of_error(error),
            "undecided": lacking_package(error),
        }
        frames = [(f.f_code.co_filename, n) for f, n in traceback.walk_tb(error.__traceback__)]
        if not (lines := [line for file, line in frames if file == cell["id"]]):
            return fields
        fields["test_end"] = cell["id"], lines[-1]
        statement = _statement_at(cell["code"], lines[-1])
        if isinstance(error, AssertionError) and not fields["place"] and statement:
            if isinstance(statement, ast.Assert) and not error.args:
                fields["problem"] = f"This is false: {ast.unparse(statement.test)}"[:MAX_MESSAGE]
            fields["place"] = self._owner.place_of_callee(ast.unparse(statement), self._scope)
            if _compares_with_a_literal(statement) and self._compared[1:] == [statement.lineno]:
                fields |= _comparison(statement, self._compared[0])
        return fields


def _compares_with_a_literal(node: ast.AST) -> bool:
    match node:
        case ast.Assert(test=ast.Compare(ops=[ast.Eq()], comparators=[right])):
            return not any(isinstance(one, ast.Name) for one in ast.walk(right))
    return False


def _record_left_side(node: Any) -> None:
    left = node.test.left
    call = ast.Call(ast.Name(_RECORD, ast.Load()), [left, ast.Constant(node.lineno)], [])
    node.test.left = ast.fix_missing_locations(ast.copy_location(call, left))


def _comparison(statement: Any, value: object) -> Fields:
    call, expected = map(ast.unparse, (statement.test.left, statement.test.comparators[0]))
    with contextlib.suppress(Exception):  # The program's own `__repr__` may fail.
        actual = re.sub(r" at 0x[0-9a-f]+", "", repr(value)[:MAX_MESSAGE])
        return {"comparison": {"call": call, "actual": actual, "expected": expected}}
    return {}


def _statement_at(code: str, line: int) -> ast.stmt | None:
    """Returns the innermost statement that holds a line."""
    statements = (one for one in ast.walk(ast.parse(code)) if isinstance(one, ast.stmt))
    holding = [one for one in statements if one.lineno <= line <= (one.end_lineno or 0)]
    return holding[-1] if holding else None


def _number(value: Any) -> float:
    is_number = isinstance(value, numbers.Real) and not isinstance(value, bool)
    return float(min(value, 1e9)) if is_number and value >= 0 else _NO_NUMBER
