"""Reads a test's assertion, and tells which of its values came from the student's code.

It follows names back through the test's assignments and the helpers that called it. It runs none of
the test's expressions.
"""

import ast
import enum
import functools
import inspect
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from types import CodeType, FrameType, FunctionType
from typing import Any, NamedTuple

from ..owners import OWN_BUILTINS, Owners, code_of, frames_from

__builtins__ = OWN_BUILTINS

UNKNOWN: Any = object()
"""Stands for a value that cannot be had without running something."""

_MAX_DEPTH = 12
_MUTABLE = (list, dict, set, bytearray)
_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
_DATA = (int, float, complex, str, bytes, type(None), tuple, frozenset, range, *_MUTABLE)


class Origin(enum.IntEnum):
    """Where a value came from. That of an expression is the highest of its parts'."""

    COURSE = 0
    BUILT = 1
    """The course spelt it out with a class or a constant of the student's: `Point(1, 2)`."""
    UNCLEAR = 2
    PROGRAM = 3


@functools.cache
def tree_of(file: str) -> ast.Module:
    return ast.parse(Path(file).read_bytes())


def _spans(node: Any, line: int) -> bool:
    return bool(node.lineno <= line <= node.end_lineno)


class Scope:
    """A frame of the course's code, stopped at a line, and the scope that called it."""

    def __init__(self, owners: Owners, frame: FrameType, line: int, caller: "Scope | None") -> None:
        self.owners, self.frame, self.line, self.caller = owners, frame, line, caller
        self.names = {**frame.f_builtins, **frame.f_globals, **frame.f_locals}
        self.path = _statements_around(tree_of(frame.f_code.co_filename), line)
        """The statements that hold the line, the outermost first."""
        functions = [one for one in self.path if isinstance(one, _FUNCTIONS)]
        self.function = functions[-1] if functions else None

    def value_of(self, node: ast.AST) -> Any:
        """Returns the value of a literal, a name or an attribute."""
        if isinstance(node, ast.Name):
            return self.names.get(node.id, UNKNOWN)
        if isinstance(node, ast.Attribute):
            owner = self.value_of(node.value)
            return (
                UNKNOWN if owner is UNKNOWN else inspect.getattr_static(owner, node.attr, UNKNOWN)
            )
        try:
            return ast.literal_eval(node)
        except (ValueError, TypeError):
            return UNKNOWN

    def operands(self) -> Sequence[ast.expr]:
        """Returns the two expressions that the line's assertion compares; none if it is no such."""
        statement = self.path[-1] if self.path else None
        if isinstance(statement, ast.Assert | ast.If):
            test = statement.test
            if isinstance(test, ast.Compare) and len(test.ops) == 1:
                return test.left, test.comparators[0]
        elif isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Call):
            arguments = statement.value.args[:2]
            if len(arguments) == 2 and not any(isinstance(one, ast.Starred) for one in arguments):
                return arguments
        return ()

    def student_side(self, operands: Sequence[ast.expr]) -> int | None:
        """Returns the index of the student's among two operands; None if that cannot be told."""
        first, second = (self.origin(one, self.line) for one in operands)
        if first == second or {first, second} == {Origin.BUILT, Origin.UNCLEAR}:
            return None
        return 0 if first > second else 1

    def origin(self, node: ast.AST, line: int, depth: int = 0) -> Origin:
        """Returns the origin of an expression that stands at a line."""
        if depth > _MAX_DEPTH:
            return Origin.UNCLEAR
        if isinstance(node, ast.Name):
            return self._origin_of_name(node, line, depth)
        if isinstance(node, ast.Attribute) and ast.unparse(node.value) in ("self", "cls"):
            return self._origin_of_member(node, line, depth)
        parts = max(
            (self.origin(one, line, depth) for one in ast.iter_child_nodes(node)),
            default=Origin.COURSE,
        )
        if isinstance(node, ast.Call) and self.origin(node.func, line, depth) is Origin.BUILT:
            return parts if inspect.isclass(self.value_of(node.func)) else Origin.PROGRAM
        if isinstance(node, ast.BinOp) and parts is Origin.BUILT:
            return Origin.PROGRAM
        return parts

    def _origin_of_name(self, node: ast.Name, line: int, depth: int) -> Origin:
        value = self.value_of(node)
        found = [self.origin(one, at, depth + 1) for one, at in self._given_to(node.id, line)]
        if not found and (argument := self.argument_for(node.id)) and self.caller:
            found = [self.caller.origin(argument, self.caller.line, depth + 1)]
        if not found:
            found = [self._origin_of_value(value, node.id)]
        if isinstance(value, _MUTABLE) and self._is_handed_over(node.id, line, depth):
            found.append(Origin.UNCLEAR)
        return max(found)

    def _origin_of_member(self, node: ast.Attribute, line: int, depth: int) -> Origin:
        """Returns the origin of `self.name`, by all that the test's class assigns to it."""
        classes = [one for one in self.path if isinstance(one, ast.ClassDef)]
        given = [
            one.value
            for one in (ast.walk(classes[-1]) if classes else ())
            if isinstance(one, ast.Assign)
            and any(getattr(target, "attr", "") == node.attr for target in one.targets)
        ]
        found = [self.origin(one, line, depth + _MAX_DEPTH // 2) for one in given]
        return max(found, default=self._origin_of_value(self.value_of(node), ""))

    def _origin_of_value(self, value: Any, name: str) -> Origin:
        if self.owners.is_students(value):
            return Origin.BUILT
        if self.owners.is_students(inspect.getattr_static(value, "__wrapped__", None)):
            return Origin.BUILT
        if self.owners.is_courses(value) and (code := code_of(value)):
            return Origin.PROGRAM if self._reaches_program(code) else Origin.UNCLEAR
        if name in self.frame.f_locals and self.function:
            return Origin.COURSE if name in self._parametrized() else Origin.UNCLEAR
        is_known = isinstance(value, _DATA) or callable(value) or inspect.ismodule(value)
        if not (name and is_known):
            return Origin.UNCLEAR
        return Origin.BUILT if self._is_imported_from_program(name, value) else Origin.COURSE

    def _is_imported_from_program(self, name: str, value: Any) -> bool:
        imports = (
            one
            for one in tree_of(self.frame.f_code.co_filename).body
            if isinstance(one, ast.ImportFrom)
        )
        modules = (sys.modules.get(one.module or "") for one in imports)
        return not inspect.ismodule(value) and any(
            self.owners.is_students(one) and vars(one).get(name, UNKNOWN) is value
            for one in modules
        )

    def _reaches_program(self, code: CodeType) -> bool:
        return any(self.owners.is_students(self.frame.f_globals.get(one)) for one in code.co_names)

    def _parametrized(self) -> set[str]:
        """Returns the names to which the function's decorators give values."""
        decorators = self.function.decorator_list if self.function else []
        first = (one.args[0] for one in decorators if isinstance(one, ast.Call) and one.args)
        texts = (getattr(part, "value", None) for one in first for part in ast.walk(one))
        return {name.strip() for one in texts if isinstance(one, str) for name in one.split(",")}

    def _nodes(self) -> Iterator[ast.AST]:
        return ast.walk(self.function) if self.function else iter(())

    def _given_to(self, name: str, line: int) -> list[tuple[ast.expr, int]]:
        """Returns the expressions that a local name's value was made of before a line."""
        found = []
        for node in self._nodes():
            match node:
                case ast.Assign(targets, value) if node.lineno < line:
                    pass
                case ast.AugAssign(target, _, value) if node.lineno < line:
                    targets = [target]
                case ast.AnnAssign(target, _, ast.expr() as value) if node.lineno < line:
                    targets = [target]
                case ast.For(target, value) if node.lineno < line:
                    targets = [target]
                case ast.comprehension(target, value) | ast.NamedExpr(target, value) if (
                    value.lineno >= line and _spans(self.path[-1], value.lineno)
                ) or value.lineno < line:
                    targets = [target]
                case ast.Call(ast.Attribute(ast.Name() as target), [value, *_]) if (
                    node.lineno < line and isinstance(self.value_of(target), _MUTABLE)
                ):
                    targets = [target]
                case _:
                    continue
            names = (one for target in targets for one in ast.walk(target))
            if any(isinstance(one, ast.Name) and one.id == name for one in names):
                found.append((_matching_part(targets[0], value, name), value.lineno))
        return found

    def _is_handed_over(self, name: str, line: int, depth: int) -> bool:
        """Says whether the student's code was given a name's value, and so may have changed it."""
        return any(
            isinstance(one, ast.Call)
            and one.lineno < line
            and any(isinstance(given, ast.Name) and given.id == name for given in one.args)
            and self.origin(one.func, one.lineno, depth + 1) in (Origin.BUILT, Origin.PROGRAM)
            for one in self._nodes()
        )

    def assigned(self, name: str) -> ast.expr | None:
        """Returns the expression that a name stands for, if only one was ever assigned to it."""
        given = [one for one, _ in self._given_to(name, self.line)]
        plain = (
            one.value
            for one in self._nodes()
            if isinstance(one, ast.Assign) and ast.unparse(one.targets[0]) == name
        )
        return given[0] if len(given) == 1 and given[0] in plain else None

    def is_rebound(self, name: str, since: int) -> bool:
        return any(at >= since for _, at in self._given_to(name, self.line))

    def is_used_before(self, name: str, line: int) -> bool:
        """Says whether a name is read before a line, so that its value may have been changed."""
        return any(
            isinstance(one, ast.Name)
            and (one.id, type(one.ctx)) == (name, ast.Load)
            and one.lineno < line
            for one in self._nodes()
        )

    def is_comprehension_variable(self, name: str) -> bool:
        targets = (one.target for one in self._nodes() if isinstance(one, ast.comprehension))
        return any(getattr(part, "id", "") == name for one in targets for part in ast.walk(one))

    def argument_for(self, name: str) -> ast.expr | None:
        """Returns the expression that the caller gave for one of this helper's parameters."""
        if not (self.caller and self.caller.path and self.function):
            return None
        parameters = [
            one.arg for one in (*self.function.args.posonlyargs, *self.function.args.args)
        ]
        calls = [
            one
            for one in ast.walk(self.caller.path[-1])
            if isinstance(one, ast.Call)
            and code_of(self.caller.value_of(one.func)) is self.frame.f_code
        ]
        if len(calls) != 1 or any(isinstance(one, ast.Starred) for one in calls[0].args):
            return None
        parameters = parameters[1:] if parameters[:1] in (["self"], ["cls"]) else parameters
        given = dict(zip(parameters, calls[0].args, strict=False))
        return (given | {one.arg: one.value for one in calls[0].keywords if one.arg}).get(name)

    def program_function(self, call: ast.Call) -> FunctionType | None:
        """Returns the student's function or method that a call names."""
        value = self.value_of(call.func)
        if isinstance(call.func, ast.Attribute) and isinstance(call.func.value, ast.Call):
            made = self.value_of(call.func.value.func)
            value = (
                inspect.getattr_static(made, call.func.attr, None)
                if inspect.isclass(made)
                else None
            )
        value = getattr(value, "__func__", value) if code_of(value) else value
        value = inspect.getattr_static(value, "__wrapped__", value)
        return value if type(value) is FunctionType and self.owners.is_students(value) else None


class Written(NamedTuple):
    """An expression, and the scope in which it stands."""

    scope: Scope
    node: ast.expr

    def resolved(self) -> "Written":
        """Returns the expression that a mere name stands for, here or in the caller."""
        if not isinstance(self.node, ast.Name):
            return self
        if node := self.scope.assigned(self.node.id):
            return Written(self.scope, node) if isinstance(node, ast.Call) else self
        node = self.scope.argument_for(self.node.id)
        if node and self.scope.caller and not self.scope.is_rebound(self.node.id, 0):
            return Written(self.scope.caller, node).resolved()
        return self


def _matching_part(target: ast.expr, value: ast.expr, name: str) -> ast.expr:
    """Returns the part of `a, b = x, y` that a name takes; otherwise the whole value."""
    if isinstance(target, ast.Tuple) and isinstance(value, ast.Tuple):
        for one, part in zip(target.elts, value.elts, strict=False):
            if isinstance(one, ast.Name) and one.id == name:
                return part
    return value


def _statements_around(node: ast.AST, line: int) -> list[ast.stmt]:
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.stmt) and _spans(child, line):
            return [child, *_statements_around(child, line)]
        is_clause = isinstance(child, ast.ExceptHandler | ast.match_case)
        if is_clause and (inner := _statements_around(child, line)):
            return inner
    return []


def scope_of(owners: Owners, stack: Sequence[tuple[FrameType, int]]) -> Scope | None:
    """Returns the innermost of the course's frames on a stack, whose outermost comes first."""
    scope = None
    own = [one for one in stack if owners.is_course_file(one[0].f_code.co_filename)]
    for frame, line in own[-_MAX_DEPTH:]:
        scope = Scope(owners, frame, line, scope)
    return scope


def student_side(owners: Owners, frame: FrameType) -> int | None:
    """Returns which operand of the comparison that a frame is making is the student's."""
    scope = scope_of(owners, [(one, one.f_lineno) for one in frames_from(frame)][::-1])
    operands = scope.operands() if scope else ()
    return scope.student_side(operands) if scope and operands else None
