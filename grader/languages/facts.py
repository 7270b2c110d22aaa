"""What the parser found in a program, as plain data."""

from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

UNTYPED = "list"
"""The base type of a Python list, which may hold anything."""
UNKNOWN = "unknown"
Scope = Literal["global", "local", "parameter", "member"]


class Where(NamedTuple):
    file: str
    line: int


class Spot(NamedTuple):
    """A place in the preprocessed text, where code can be inserted."""

    row: int
    column: int


class CType(NamedTuple):
    """`layers` reads from the name outwards: `char *a[3]` is ("array", "pointer") of "char"."""

    base: str
    layers: tuple[str, ...] = ()

    @property
    def dimensions(self) -> int:
        others = (index for index, layer in enumerate(self.layers) if layer != "array")
        return next(others, len(self.layers))

    @property
    def is_integer(self) -> bool:
        return self.base in ("int", "char", "bool", "enum") and not self.layers

    @property
    def element(self) -> "CType":
        return CType(self.base, self.layers[self.dimensions :])


@dataclass(frozen=True)
class Variable:
    name: str
    type: CType
    scope: Scope
    where: Where
    is_extern: bool = False


@dataclass(frozen=True)
class Function:
    name: str
    returns: CType
    parameters: tuple[Variable, ...]
    where: Where
    body: Spot


@dataclass(frozen=True)
class Use:
    """A name in an expression."""

    name: str
    where: Where
    spot: Spot
    inside: str
    is_call: bool
    is_discarded: bool
    first_argument: str


@dataclass(frozen=True)
class Subscript:
    array: str
    text: str
    where: Where
    is_write: bool
    columns: range


@dataclass
class Facts:
    functions: list[Function] = field(default_factory=list)
    variables: list[Variable] = field(default_factory=list)
    uses: list[Use] = field(default_factory=list)
    subscripts: list[Subscript] = field(default_factory=list)
    includes: list[tuple[str, Where]] = field(default_factory=list)
    constructs: list[tuple[str, Where]] = field(default_factory=list)

    def function(self, name: str) -> Function | None:
        return next((function for function in self.functions if function.name == name), None)

    def library_uses(self) -> list[Use]:
        """Uses of names that the program does not define itself."""
        functions = {function.name for function in self.functions}
        variables = {variable.name for variable in self.variables}
        pointers = {v.name for v in self.variables if "function" in v.type.layers}
        return [
            use
            for use in self.uses
            if use.name not in functions
            and use.name not in (pointers if use.is_call else variables)
        ]

    def add(self, other: "Facts") -> None:
        for name, values in vars(other).items():
            getattr(self, name).extend(values)

    def without(self, files: Collection[str]) -> "Facts":
        def file_of(fact: Any) -> str:
            return str((fact[1] if isinstance(fact, tuple) else fact.where).file)

        kept = {n: [f for f in facts if file_of(f) not in files] for n, facts in vars(self).items()}
        return Facts(**kept)
