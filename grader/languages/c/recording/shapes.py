"""How a type is laid out in memory, from numbers that the compiler works out."""

import dataclasses
from collections.abc import Callable

from tree_sitter import Node

from grader.languages.c.recording.declared import Type, Types

# In the order of runtime/recording.h.
_PLAIN_FORMS = ("other", "signed", "unsigned", "real", "char", "bool", "string")
SCALARS = frozenset(_PLAIN_FORMS[1:-1])
# The layouts of libstdc++, which its ABI fixes. Another size means another library, or vector<bool>.
_CONTAINER_BYTES = {"vector": 24, "tree": 48}
_MAX_STRUCTS = 8


@dataclasses.dataclass(eq=False)
class Shape:
    form: str
    size: int
    item: "Shape | None" = None
    """What it holds or points to."""
    fields: list[tuple[str, int, "Shape"]] = dataclasses.field(default_factory=list)
    """Each with its name and its offset."""
    is_flat: bool = False
    """Whether its value depends on its own bytes alone."""
    is_map: bool = False

    def is_like(self, other: "Shape") -> bool:
        return (self.form, self.size) == (other.form, other.size)


class Measurer:
    """Lays out one variable. `number` gives the value of an expression in C.

    It is run twice: to collect the expressions for the probe, and on their values from the log.
    """

    def __init__(self, types: Types, at: int, number: Callable[[str], int]) -> None:
        self._types, self._at, self._number = types, at, number
        self._structs = dict[Node, Shape]()

    def shape(self, declared: Type, code: str) -> Shape:
        """Returns the shape of the expression `code`, which is never evaluated."""
        if declared.definition in self._structs:
            return self._structs[declared.definition]
        form, item = declared.form, declared.item
        shape = Shape(form, self._number(f"sizeof({code})"), is_map=bool(item and declared.pair))
        if form == "struct":
            self._add_fields(shape, declared, code)
        elif item is None:
            shape.form = _PLAIN_FORMS[self._number(f"GRADER_KIND({code})") % len(_PLAIN_FORMS)]
            shape.is_flat = shape.form != "string"
        elif form in _CONTAINER_BYTES:
            shape.item = self.shape(item, f"grader_item({code})")
            if shape.size != _CONTAINER_BYTES[form]:
                shape.form = "other"
        elif form == "array" or item.form not in ("void", "unknown"):
            shape.item = self.shape(item, f"(*{code})")
            shape.is_flat = form == "array" and shape.item.is_flat
        return shape

    def _add_fields(self, shape: Shape, declared: Type, code: str) -> None:
        if len(self._structs) >= _MAX_STRUCTS:
            return
        if declared.definition:
            self._structs[declared.definition] = shape
        for name, kind, _ in self._types.fields(declared, self._at):
            offset = self._number(f"__builtin_offsetof(__typeof__({code}), {name})")
            shape.fields.append((name, offset, self.shape(kind, f"{code}.{name}")))
        shape.is_flat = all(field.is_flat for _, _, field in shape.fields)
