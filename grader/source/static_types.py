"""The declared type of an expression, where it follows from the program's own declarations."""

from collections.abc import Callable

from tree_sitter import Node

from grader.source.facts import UNKNOWN, Type
from grader.source.grammar import Mark
from grader.source.scopes import Definitions, Symbol
from grader.source.tree import text_of
from grader.source.types import NO_TYPE, element_of, path_of, with_layers
from grader.source.values import Instance, Values

_MAX_DEPTH = 40
_WIDEST_FIRST = ("double", "float", "long", "int")


class StaticTypes:
    def __init__(
        self, program: Definitions, values: Values, result_of: Callable[[Node], Type | None]
    ) -> None:
        self._program, self._values, self._result_of = program, values, result_of

    def of(self, node: Node | None, depth: int = 0) -> Type:
        program = self._program
        if node is None or node not in program.places or depth > _MAX_DEPTH:
            return NO_TYPE
        marks, depth = program.marks[node], depth + 1
        if mark := marks.get("literal"):
            return program.types.named(mark.settings["type"])
        if mark := marks.get("cast") or marks.get("collection"):
            sizes = node.children_by_field_name("dimensions")
            layers = tuple("array" for size in sizes for one in size.children if one.type == "[")
            return with_layers(program.types.read(mark.part("type")), layers)
        if mark := marks.get("call"):
            made = program.types.read(mark.part("type"))
            made = with_layers(made, ("pointer",)) if mark.has("pointer") else made
            return made if mark.has("type") else self._result_of(node) or NO_TYPE
        if mark := marks.get("item"):
            return element_of(self.of(mark.part("of"), depth))
        if mark := marks.get("either"):
            inner = self.of(mark.part("value"), depth)
            return with_layers(inner, ("pointer",)) if mark.has("address") else inner
        if mark := marks.get("sum"):
            return self._of_sum([self.of(one, depth) for one in mark.all("operand")])
        if mark := marks.get("member"):
            return self._of_field(mark, depth)
        if "name" in marks and isinstance(
            found := program.find(path_of(text_of(node)), node), Symbol
        ):
            return self.of_variable(found, depth)
        return NO_TYPE

    def of_variable(self, symbol: Symbol, depth: int = 0) -> Type:
        """Returns a variable's type; for `auto` and `var`, that of the initial value."""
        mark = self._program.mark(symbol.node, "variable")
        if mark is None or symbol.type.base != UNKNOWN or symbol.type.layers:
            return symbol.type
        if mark.has("each"):
            return element_of(self.of(mark.part("each"), depth))
        return self.of(mark.part("value"), depth)

    def _of_field(self, mark: Mark, depth: int) -> Type:
        for one in self._values.pointed_at(self._values.of(mark.part("object"))):
            if isinstance(one, Instance) and (symbol := one.of.variable(mark.text("name"))):
                return symbol.type
        is_length = mark.text("name") == "length" and self.of(mark.part("object"), depth).layers
        return self._program.types.named("int") if is_length else NO_TYPE

    def _of_sum(self, operands: list[Type]) -> Type:
        families = self._program.library.families
        if len(operands) == 2 and all(one.layers or one.base == "iterator" for one in operands):
            return self._program.types.named("long")  # The distance between two places.
        for one in operands:
            if one.layers or one.base in families:
                return one  # A text or a pointer, with something added to it.
        names = {"int" if one.base == "char" else one.name for one in operands}
        if not names <= set(_WIDEST_FIRST):
            return NO_TYPE
        return self._program.types.named(min(names, key=_WIDEST_FIRST.index))
