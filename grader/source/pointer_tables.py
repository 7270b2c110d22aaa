"""Tells which pointers a program uses as arrays, as it does an `int **` with rows from `malloc`."""

from msgspec.structs import replace
from tree_sitter import Node

from grader.source.facts import Type, Variable
from grader.source.flow import Flow
from grader.source.scopes import Symbol
from grader.source.tree import bare
from grader.source.values import LibraryObject, Value

_MAX_DEPTH = 10


class PointerTables:
    def __init__(self, flow: Flow) -> None:
        self._program, self._values = flow.program, flow.values
        self._indexed: set[Value] = set()
        self._written: set[Value] = set()
        targets = self._program.assigned()
        for mark in self._program.marked("item"):
            whole = bare(mark.all("of")[0])
            # `*p` only follows a pointer, while `*(p + i)` is `p[i]`.
            if mark.has("pointer") and not self._program.mark(whole, "sum"):
                continue
            blocks = {one for one in self._held(whole) if _is_block(one)}
            self._indexed |= blocks
            if mark.node in targets:
                self._written |= blocks

    def with_use(self, variable: Variable, symbol: Symbol) -> Variable:
        """Returns the variable, with the array that it serves as if its pointers are indexed."""
        declared = variable.type
        if "pointer" not in declared.layers:
            return variable
        held, dimensions, may_be_text = self._values.of(symbol), 0, False
        for layer in declared.layers:
            if layer != "array" and not held & self._indexed:
                break
            dimensions += 1
            if (declared.base, layer, dimensions) == ("char", "pointer", len(declared.layers)):
                may_be_text = not held & self._written
            held = self._values.items(held)
        if dimensions == declared.dimensions:
            return variable
        used_as = Type(declared.base, ("array",) * dimensions + declared.layers[dimensions:])
        return replace(variable, used_as=used_as, may_be_text=may_be_text)

    def _held(self, node: Node, depth: int = 0) -> set[Value]:
        """Returns an expression's values. Unlike `Flow`, it follows a pointer through a sum."""
        node = bare(node)
        if depth < _MAX_DEPTH:
            if mark := self._program.mark(node, "sum"):
                return {one for part in mark.all("operand") for one in self._held(part, depth + 1)}
            if mark := self._program.mark(node, "item"):
                return self._values.items(self._held(mark.all("of")[0], depth + 1))
        return self._values.of(node)


def _is_block(value: Value) -> bool:
    return isinstance(value, LibraryObject) and value.site is not None
