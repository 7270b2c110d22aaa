"""What a program's source says, as plain data."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from msgspec import Struct
from msgspec.structs import asdict

UNTYPED = "untyped"
"""The base type of a variable in a language that declares none."""
UNKNOWN = "unknown"
"""The base type of `auto` and `var`, where the initial value does not show it."""
Storage = Literal["global", "local", "parameter", "member"]


class Where(NamedTuple):
    file: str
    line: int


class Spot(NamedTuple):
    """A place in a unit's text, where code can be inserted."""

    row: int
    column: int


class Unit(NamedTuple):
    """A text to read: a file, or what the preprocessor made of one."""

    text: bytes
    origin: Callable[[int], Where]
    """Where a row of the text came from."""
    includes: Sequence[tuple[str, Where]] = ()
    packages: Mapping[str, str] = {}
    """The package of each class that it gets without naming the package, as from a Java module."""


def file_unit(name: str, text: bytes) -> Unit:
    return Unit(text, lambda row: Where(name, row + 1))


@dataclass(frozen=True)
class Type:
    """A type. `layers` reads from the name outwards: `char *a[3]` is an array of pointers to char."""

    base: str
    layers: tuple[str, ...] = ()
    name: str = field(default="", compare=False)
    """The base as it was written, such as `long` for "int"."""
    contents: "Type | None" = field(default=None, compare=False)
    """The last type argument: what a collection holds."""
    list_name: str = field(default="", compare=False)
    """The library's type for the first layer, if that is no plain array."""

    @property
    def dimensions(self) -> int:
        others = (index for index, layer in enumerate(self.layers) if layer != "array")
        return next(others, len(self.layers))

    @property
    def is_integer(self) -> bool:
        return self.base in ("int", "char", "bool", "enum") and not self.layers

    @property
    def element(self) -> "Type":
        return Type(self.base, self.layers[self.dimensions :])


class Variable(Struct, frozen=True):
    name: str
    type: Type
    scope: Storage
    where: Where
    is_extern: bool = False
    is_global_state: bool = False
    """Functions share it, and it is no constant."""
    may_be_deeper: bool = False
    """It holds something that the source does not show, which may be an array."""
    used_as: Type | None = None
    """The array that it serves as, if the program indexes its pointers."""
    may_be_text: bool = False
    """The last dimension of `used_as` is a `char *` that is only read."""


class Function(Struct, frozen=True):
    name: str
    returns: Type
    parameters: tuple[Variable, ...]
    where: Where
    body: Spot


class Use(Struct, frozen=True):
    """A place that calls or names something of the library."""

    name: str
    where: Where
    spot: Spot
    paths: frozenset[str]
    """Its full names, such as `java.util.Arrays.sort`."""
    possible_paths: frozenset[str] = frozenset()
    """Those that it has only if an object is of the type that they name."""
    is_discarded: bool = False
    first_argument: str = ""


class RecursiveCall(Struct, frozen=True):
    """A call that leads back to the function that makes it, or may."""

    name: str
    inside: str
    where: Where
    is_certain: bool


class Subscript(Struct, frozen=True):
    array: str
    text: str
    where: Where
    is_write: bool
    columns: range
    depth: int
    """How many indexes it has: 2 for `a[i][j]` and for `a[i, j]`."""


class Facts(Struct):
    functions: list[Function] = []
    variables: list[Variable] = []
    library_uses: list[Use] = []
    recursive_calls: list[RecursiveCall] = []
    subscripts: list[Subscript] = []
    includes: list[tuple[str, Where]] = []
    constructs: list[tuple[str, Where]] = []
    unread: list[tuple[str, Where]] = []
    """The words and signs that the parser could fit into no statement."""

    def function(self, name: str) -> Function | None:
        return next((function for function in self.functions if function.name == name), None)

    def without(self, files: Collection[str]) -> "Facts":
        def file_of(fact: Any) -> str:
            return str((fact[1] if isinstance(fact, tuple) else fact.where).file)

        kept = {
            n: [f for f in facts if file_of(f) not in files] for n, facts in asdict(self).items()
        }
        return Facts(**kept)
