"""Logs a game's steps, and what each changes, in the form that languages/value_log.py reads.

The program is compiled with probes that call a `Steps`. Python's own trace function would not do:
it tells of lines and not of statements, and not what a condition came to.
"""

import ast
import builtins
import contextlib
import enum
import json
import types
from _thread import get_ident
from collections.abc import Callable, Iterator
from sys import _getframe
from types import FrameType
from typing import Any

from ...running import FOLDER
from ..leftovers import is_own_class
from .probes import NAME, Probes
from .values import PLAIN, Values

MAX_DEPTH, MAX_WORK = 200, 250_000
"""Work is counted in values looked at or defined. It bounds the log's size too."""
IS_FUNCTION = 1
"""The flag of a function's code, which the code of a module or a class lacks."""
_CODE = (type, types.ModuleType, types.FunctionType, types.BuiltinFunctionType, types.MethodType)
_MODULES_OF_CODE = ("typing", "functools", "__future__")
_compile: Any = compile


class Call:
    """A running function, or the globals, with each variable's value and its number in the log."""

    def __init__(self, frame: FrameType | None) -> None:
        self.frame, self.variables = frame, dict[str, tuple[object, int]]()
        self.result: tuple[object, ...] = ()


class Steps:
    """Takes the place of a `Tracer`. `files` has the sites of each file, the program's own first."""

    input_ended = 0

    def __init__(self, files: dict[str, Any], max_steps: int, stop: Callable[[], None]) -> None:
        self.files, self.steps_left, self.stop = files, max_steps, stop
        self.entries: list[tuple[Any, ...]] = []
        self.values, self.stack = Values(self.log), [Call(None)]
        self.modules: dict[int, dict[str, Any]] = {}
        self.end, self.thread = 0, get_ident()
        self.is_busy = False

    @contextlib.contextmanager
    def installed(self) -> Iterator[None]:
        """Gives probes to what is compiled: imports, calls and notebooks each do so in their way."""
        vars(builtins).update({"compile": self.compile, NAME: self})
        try:
            yield
        finally:
            vars(builtins)["compile"] = _compile

    def compile(
        self, source: Any, filename: Any, mode: str, flags: int = 0, *more: Any, **named: Any
    ) -> Any:
        sites = self.files.get(str(filename).removeprefix(FOLDER))
        if sites and mode == "exec" and not flags:
            tree = source if isinstance(source, ast.AST) else ast.parse(source, filename)
            source = ast.fix_missing_locations(Probes(sites).visit(tree))
        return _compile(source, filename, mode, flags, *more, **named)

    def start(self) -> None:
        pass

    def printed(self, end: int) -> None:
        self.end = end

    def finish(self) -> bytes:
        if self.is_on():
            self.look()
        self.is_busy = True
        return json.dumps(self.entries, separators=(",", ":")).encode()

    def log(self, *entry: Any) -> None:
        self.entries.append(entry)

    @property
    def work(self) -> int:
        return self.values.work + len(self.values.numbers)

    def is_on(self) -> bool:
        return not self.is_busy and get_ident() == self.thread

    def is_running(self, frame: FrameType) -> bool:
        is_function = frame.f_code.co_flags & IS_FUNCTION
        return self.is_on() and self.stack[-1].frame is (frame if is_function else None)

    def at(self, site: int, frame: FrameType | None = None) -> None:
        frame = frame or _getframe(1)
        if not self.is_on():
            return
        if self.steps_left <= 0 or self.work > MAX_WORK or len(self.stack) > MAX_DEPTH:
            self.stop()
        self.steps_left -= 1
        self.modules.setdefault(id(frame.f_globals), frame.f_globals)
        # A call is entered at its first probe, and so is a generator each time that it goes on.
        if frame.f_code.co_flags & IS_FUNCTION and self.stack[-1].frame is not frame:
            self.stack.append(Call(frame))
            self.log("e", frame.f_code.co_name)
        self.look()
        self.log("r", site, self.end)

    def tested(self, outcome: bool, frame: FrameType | None = None) -> bool:
        if self.is_running(frame or _getframe(1)):
            self.log("t", outcome)
        return outcome

    def rounds(self, site: int, items: Any) -> "Rounds":
        return Rounds(self, site, iter(items))

    def returns(self, result: object) -> object:
        if self.is_running(_getframe(1)):
            self.stack[-1].result = (result,)
        return result

    def yields(self, result: object) -> object:
        self.leave(_getframe(1), (result,))
        return result

    def hands_over(self, other: object) -> object:
        self.leave(_getframe(1), ())
        return other

    def left(self) -> None:
        self.leave(_getframe(1), self.stack[-1].result)

    def leave(self, frame: FrameType, result: tuple[object, ...]) -> None:
        if self.is_running(frame):
            self.look()
            self.log("l", self.values.number_of(*result) if result else None, self.end)
            self.steps_left -= 2
            if len(self.stack) > 1:
                self.stack.pop()

    def look(self) -> None:
        """Logs the variables that have changed."""
        self.is_busy = True  # To let go of an object may run its `__del__`.
        try:
            self.values.next_look()
            for depth, call in enumerate(self.stack):
                now = dict(_variables(call.frame.f_locals)) if call.frame else self.globals()
                self.compare(depth, now)
        except Exception:
            # Such as the program's own limit on recursion. It must not be caught there.
            self.stop()
        self.is_busy = False

    def compare(self, depth: int, now: dict[str, object]) -> None:
        variables = self.stack[depth].variables
        self.values.work += 1 + len(now) // 2
        for name in [name for name in variables if name not in now]:
            del variables[name]
            self.log("s", depth, name, None)
        for name, value in now.items():
            old, was = variables.get(name, (self, None))
            if old is not value:
                number = self.values.number_of(value)
                # Only what cannot change is held, so a file is closed when it would have been.
                variables[name] = value if id(type(value)) in PLAIN else self, number
                if number != was:
                    self.log("s", depth, name, number)

    def globals(self) -> dict[str, object]:
        """Returns the globals of all modules. A name that is taken gets its module's before it."""
        found: dict[str, object] = {}
        main = f"./{next(iter(self.files))}"
        for scope in sorted(self.modules.values(), key=lambda one: one.get("__file__") != main):
            self.values.work += len(scope) // 16
            for name, value in (*_variables(scope), *_class_variables(scope)):
                if found.setdefault(name, value) is not value:
                    found[f"{scope.get('__name__')}.{name}"] = value
        return found


class Rounds:
    """A `for` loop's items. Each request for one is a step, whose outcome is whether there is one."""

    def __init__(self, steps: Steps, site: int, items: Iterator[object]) -> None:
        self.steps, self.site, self.items = steps, site, items

    def __iter__(self) -> "Rounds":
        return self

    def __next__(self) -> object:
        frame = _getframe(1)
        self.steps.at(self.site, frame)
        if not self.steps.tested((item := next(self.items, self)) is not self, frame):
            raise StopIteration
        return item


def _variables(scope: Any) -> list[tuple[str, object]]:
    return [
        (name, value)
        for name, value in scope.items()
        if type(name) is str and name[:2] != "__" and _is_data(type(value))
    ]


def _is_data(kind: type) -> bool:
    if id(kind) in PLAIN:
        return True
    return not issubclass(kind, _CODE) and kind.__module__ not in _MODULES_OF_CODE


def _class_variables(scope: dict[str, Any]) -> list[tuple[str, object]]:
    classes = [one for one in scope.values() if issubclass(type(one), type) and is_own_class(one)]
    return [
        (f"{kind.__name__}.{name}", value)
        for kind in classes
        if not issubclass(kind, enum.Enum | tuple)
        for name, value in _variables(vars(kind))
        if name != "_abc_impl" and not hasattr(type(value), "__get__")
    ]
