"""Makes the order of a program's sets of strings follow from the seed; what HashOrder.java does.

At home, each process hashes strings in its own way, so `{"a", "b"}.pop()` is a random draw. Here
one process plays many games, and its hashing cannot be changed once it has started. So the sets that
the program's own code makes are of subclasses that order their members anew for each game. A set of
numbers keeps Python's order, which is the same in every run.
"""

import ast
import builtins
import enum
import random
from collections.abc import Iterator
from typing import Any

from ..running import is_own_code

_NEW_SET, _HASH = "__grader_set__", "__grader_hash__"
_MAKERS = ("set", "frozenset")
_METHODS = ("copy", "difference", "intersection", "symmetric_difference", "union")
_MASK = (1 << 64) - 1
_compile: Any = compile
_salt = 0


def start(seed: int) -> None:
    global _salt
    _salt = random.Random(f"sets {seed}").getrandbits(64)


def install() -> None:
    """Changes how the program's own files are compiled from now on."""
    vars(builtins).update({"compile": _compile_own, _NEW_SET: _salted_set, _HASH: _salted_hash})


def _varies(value: Any) -> bool:
    """Says whether a value's hash differs from one process to the next."""
    if isinstance(value, tuple | frozenset):
        return any(map(_varies, value))
    if isinstance(value, str | bytes):
        return bool(value)
    if fields := getattr(value, "__dataclass_fields__", None):
        return any(_varies(getattr(value, name, None)) for name in fields)
    return isinstance(value, enum.Enum) and not isinstance(value, int)


def _mixed(value: Any) -> int:
    number = hash(value) & _MASK ^ _salt
    for _ in range(3):
        number = (number ^ number >> 32) * 0x9E3779B97F4A7C15 & _MASK
    return number - (1 << 63)


def _salted_hash(function: Any, value: Any) -> Any:
    return _mixed(value) if function is hash and _varies(value) else function(value)


def _in_order(members: Any, usual: Iterator[Any]) -> Iterator[Any]:
    ordered = list(usual)
    if any(map(_varies, ordered)):
        ordered.sort(key=_mixed)
    for one in ordered:
        yield one
        if len(members) != len(ordered):
            raise RuntimeError("Set changed size during iteration")


class _Set(set[Any]):
    def __iter__(self) -> Iterator[Any]:
        return _in_order(self, super().__iter__())

    def __repr__(self) -> str:
        return f"{{{repr(list(self))[1:-1]}}}" if self else "set()"

    def pop(self) -> Any:
        if not any(map(_varies, super().__iter__())):
            return super().pop()
        self.remove(first := min(super().__iter__(), key=_mixed))
        return first


class _FrozenSet(frozenset[Any]):
    def __iter__(self) -> Iterator[Any]:
        return _in_order(self, super().__iter__())


_Set.__name__, _FrozenSet.__name__ = _MAKERS


def _salted_set(value: Any) -> Any:
    """Returns a set that was just made as one of ours, and any other value as it is."""
    if type(value) is set:
        return _Set(value)
    return _FrozenSet(value) if type(value) is frozenset else value


class _SaltedSets(ast.NodeTransformer):
    """Wraps each expression that may make a set."""

    def visit_Set(self, node: ast.expr) -> ast.expr:
        self.generic_visit(node)
        return _call(_NEW_SET, node, node)

    visit_SetComp = visit_Set

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        if isinstance(node.op, ast.Sub | ast.BitAnd | ast.BitOr | ast.BitXor):
            return self.visit_Set(node)
        return self.generic_visit(node)

    def visit_Call(self, node: ast.Call) -> ast.AST:
        name, method = getattr(node.func, "id", ""), getattr(node.func, "attr", "")
        if name in _MAKERS or method in _METHODS:
            return self.visit_Set(node)
        self.generic_visit(node)
        if name == "hash" and len(node.args) == 1 and not node.keywords:
            return _call(_HASH, node, node.func, *node.args)
        return node

    def visit_MatchValue(self, node: ast.MatchValue) -> ast.AST:
        return node  # A pattern may hold no call.


def _call(name: str, place: ast.expr, *arguments: ast.expr) -> ast.expr:
    return ast.copy_location(ast.Call(ast.Name(name, ast.Load()), list(arguments), []), place)


def _compile_own(
    source: Any, filename: Any, mode: str, flags: int = 0, *more: Any, **named: Any
) -> Any:
    if mode == "exec" and not flags and is_own_code(str(filename)):
        tree = source if isinstance(source, ast.AST) else ast.parse(source, filename)
        source = ast.fix_missing_locations(_SaltedSets().visit(tree))
    return _compile(source, filename, mode, flags, *more, **named)
