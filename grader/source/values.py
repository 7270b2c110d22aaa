"""What each variable and expression of a program can hold, as far as is known so far."""

from collections.abc import Hashable, Iterable
from typing import Literal, NamedTuple

from tree_sitter import Node

from grader.source.facts import UNKNOWN, Type
from grader.source.scopes import Class, Definitions, FileScope, Meaning, Routine, Scope, Symbol
from grader.source.types import element_of, last_of


class Instance(NamedTuple):
    """An object of one of the program's classes."""

    of: Class
    known_as: Literal["made", "declared", "self", "super"]
    """Only one that was seen to be made is surely of that class, and of none derived from it."""
    site: Node | None = None


class LibraryObject(NamedTuple):
    type: str
    """Empty if it is not known."""
    site: Hashable = None
    """Where it was made or declared. One without holds nothing, as a number does."""


class LibraryName(NamedTuple):
    """A function, a class or a module of the library."""

    path: str
    is_final: bool = False
    """It was reached through a variable. Its members get no names, or `x = x.next` would make them for ever."""


Value = Instance | LibraryObject | LibraryName | Routine | Class | FileScope


class Values:
    """Sets of values, which only grow. A key is a node, a `Symbol`, or a tuple for a part of something."""

    def __init__(self, program: Definitions) -> None:
        self._program = program
        self._sets: dict[Hashable, set[Value]] = {}
        self.has_grown = False
        self.is_settled = False
        """Whether a set that is still empty will stay so, which makes its value unknown."""

    def of(self, key: Hashable) -> set[Value]:
        return set(self._sets.get(key, ()))

    def of_all(self, keys: Iterable[Hashable]) -> set[Value]:
        return {value for key in keys for value in self._sets.get(key, ())}

    def add(self, key: Hashable, values: Iterable[Value]) -> None:
        known = self._sets.setdefault(key, set())
        before = len(known)
        known.update(values)
        self.has_grown |= len(known) > before

    def put_into(self, collections: Iterable[Value], values: set[Value]) -> None:
        for one in collections:
            if isinstance(one, LibraryObject) and one.site is not None:
                self.add(("items", one.site), values)

    def items(self, collections: Iterable[Value], index: int | None = None) -> set[Value]:
        """Returns what some collections hold. A tuple keeps its places apart."""
        found: set[Value] = set()
        for one in collections:
            if not isinstance(one, LibraryObject):
                continue
            if ("place", one.site, index) in self._sets:
                found |= self.of(("place", one.site, index))
            elif one.type == "str":
                found.add(one)
            else:
                found |= self.of(("items", one.site))
        return found

    def pointed_at(self, pointers: set[Value]) -> set[Value]:
        """Returns what pointers point at: for `new` and `&` the object, else a collection's items."""
        return self.items(pointers) | {
            one for one in pointers if not isinstance(one, LibraryObject)
        }

    def make_tuple(self, site: Hashable, places: Iterable[set[Value]]) -> LibraryObject:
        for index, values in enumerate(places):
            self.add(("place", site, index), values)
            self.add(("items", site), values)
        return LibraryObject("tuple", site)

    def declared(self, declared: Type, site: Hashable) -> set[Value]:
        """Returns what anything of a type may be."""
        if declared.layers:
            name, inner = last_of(declared.list_name), element_of(declared)
        elif own := self._program.class_named(declared.name):
            return {Instance(own, "declared")}
        elif declared.base == UNKNOWN:
            return set()
        elif declared.contents is None:
            return {LibraryObject(last_of(declared.name))}
        else:
            name, inner = last_of(declared.name), declared.contents
        self.add(("items", site), self.declared(inner, (site, "item")))
        return {LibraryObject(name, site)}

    def meant(self, meaning: Meaning) -> set[Value]:
        if isinstance(meaning, str):
            return {LibraryName(meaning)}
        if isinstance(meaning, Symbol):
            return self.of(meaning)
        return set(meaning) if isinstance(meaning, list) else {meaning}

    def this(self, scope: Scope) -> set[Value]:
        owner = scope.owner
        if owner is None:
            return set()
        return {Instance(owner, "self"), *self.of(("this", scope.named_routine))}

    def field(self, owner: Class, name: str) -> set[Value]:
        """Returns what a field may hold. All objects of a class share one set for each field."""
        assigned = self.of_all(("field", one, name) for one in (*owner.family, *owner.heirs))
        return assigned | self.of(owner.variable(name))

    def has_field(self, owner: Class, name: str) -> bool:
        kin = (*owner.family, *owner.heirs)
        return bool(owner.variable(name)) or any(("field", one, name) in self._sets for one in kin)
