"""Runs a model with one of its loops going round more or less often than its rules say.

A program whose dealer stops late has made one mistake, and its total and its winner may be right
for the cards that it showed. Only the model can say what those would be, and its loop is plain
Python. So the first time that this is needed, the model's functions are compiled again, with each
loop asking a `Loop` whether to go on. Unless a turn is run from here, the answer is the loop's own.
"""

import ast
import contextvars
import copy
import functools
import inspect
import itertools
import linecache
import sys
from collections.abc import Callable, Iterable, Iterator
from types import CodeType, FunctionType, ModuleType
from typing import Any

from grader.checks.model.model import Model
from grader.checks.model.records import DueMessage, Position
from grader.checks.model.reply_checker import Interpretation
from grader.checks.model.rules import ModelRules
from grader.checks.model.turn_recorder import TurnRecorder

_ENTER = "_grader_enter_loop"


class Loop:
    """One run of one loop."""

    def __init__(self, lines: list[DueMessage], forced_rounds: int | None = None) -> None:
        self._lines, self._first_line, self._forced_rounds = lines, len(lines), forced_rounds
        self.rounds = 0
        self.said = set[str]()
        """The messages of its finished rounds."""

    def goes_on(self, test: object) -> bool:
        """Says whether to go round again, given the value of the loop's own test."""
        self.said.update(line.name for line in self._lines[self._first_line :])
        self._first_line = len(self._lines)
        again = bool(test) if self._forced_rounds is None else self.rounds < self._forced_rounds
        self.rounds += again
        return again

    def over(self, values: Iterable[Any]) -> Iterator[Any]:
        """Yields a value for each round. A round too many gets the last one again."""
        last = None
        for value in values:
            if not self.goes_on(True):
                return
            last = value
            yield value
        while self.goes_on(False):
            yield last


class _TurnLoops:
    """The loops of one turn, in the order in which they are entered."""

    def __init__(self, forced_rounds: dict[int, int]) -> None:
        self._forced_rounds = forced_rounds
        self.lines: list[DueMessage] = []
        self.entered: list[Loop] = []

    def enter(self) -> Loop:
        self.entered.append(Loop(self.lines, self._forced_rounds.get(len(self.entered))))
        return self.entered[-1]


_CURRENT = contextvars.ContextVar[_TurnLoops | None]("loops", default=None)


class SteerableRules:
    def __init__(self, rules: ModelRules) -> None:
        for kind in type(rules.model).__mro__:
            if issubclass(kind, Model) and kind is not Model and kind.__module__ in sys.modules:
                _compile_again(sys.modules[kind.__module__])
        model = copy.copy(rules.model)
        for name in "start", "turn":
            vars(model)[name] = functools.partial(_watched, getattr(rules.model, name))
        self._rules = rules.with_model(model)

    def run(
        self,
        position: Position,
        move: str | None,
        interpretation: Interpretation,
        forced_rounds: dict[int, int],
    ) -> tuple[TurnRecorder, list[Loop]]:
        """Returns a turn and its loops. `forced_rounds` is by a loop's index in that list."""
        loops = _TurnLoops(forced_rounds)
        token = _CURRENT.set(loops)
        try:
            return self._rules.run(position, move, interpretation), loops.entered
        finally:
            _CURRENT.reset(token)


def _watched(method: Callable[..., object], *arguments: Any) -> object:
    """Calls `start` or `turn`, whose last argument is the screen."""
    if loops := _CURRENT.get():
        loops.lines = arguments[-1].lines
    return method(*arguments)


def _enter_loop() -> Loop:
    loops = _CURRENT.get()
    return loops.enter() if loops else Loop([])


class _AskingLoops(ast.NodeTransformer):
    """Makes each `while`, `for` and comprehension ask a `Loop`."""

    def visit_While(self, node: ast.While) -> list[ast.stmt]:
        self.generic_visit(node)
        name = f"_grader_loop_{node.lineno}"
        enter = ast.Assign([ast.Name(name, ast.Store())], self._enter())
        node.test = self._call(ast.Name(name, ast.Load()), "goes_on", node.test)
        return [ast.copy_location(enter, node), node]

    def visit_For(self, node: ast.For | ast.comprehension) -> ast.AST:
        self.generic_visit(node)
        node.iter = self._call(self._enter(), "over", node.iter)
        return node

    visit_comprehension = visit_For

    def _enter(self) -> ast.expr:
        return ast.Call(ast.Name(_ENTER, ast.Load()), [], [])

    def _call(self, loop: ast.expr, method: str, argument: ast.expr) -> ast.expr:
        return ast.Call(ast.Attribute(loop, method, ast.Load()), [argument], [])


@functools.cache
def _compile_again(module: ModuleType) -> None:
    """Gives the module's functions and methods code whose loops ask."""
    path = inspect.getfile(module)
    linecache.checkcache(path)
    tree = ast.parse("".join(linecache.getlines(path)), path)
    usual = _codes_in(compile(tree, path, "exec", dont_inherit=True))
    tree = ast.fix_missing_locations(_AskingLoops().visit(tree))
    asking = _codes_in(compile(tree, path, "exec", dont_inherit=True))
    vars(module)[_ENTER] = _enter_loop
    members = [vars(one).values() for one in vars(module).values() if isinstance(one, type)]
    for member in itertools.chain(vars(module).values(), *members):
        function = member.__func__ if isinstance(member, staticmethod | classmethod) else member
        if isinstance(function, FunctionType) and function.__globals__ is vars(module):
            key = function.__code__.co_name, function.__code__.co_firstlineno
            # The file may have been edited since it was imported.
            if usual.get(key) == function.__code__:
                function.__code__ = asking[key]


def _codes_in(code: CodeType) -> dict[tuple[str, int], CodeType]:
    """Returns the code of every function inside, by its name and line."""
    codes: dict[tuple[str, int], CodeType] = {}
    for inner in code.co_consts:
        if isinstance(inner, CodeType) and inner.co_name.isidentifier():
            codes |= {(inner.co_name, inner.co_firstlineno): inner, **_codes_in(inner)}
    return codes
