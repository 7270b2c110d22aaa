"""What an object of unknown origin must be, to judge by all else that is asked of it."""

import functools
from collections.abc import Hashable

from tree_sitter import Node

from grader.source.scopes import Class, Definitions
from grader.source.tree import text_of
from grader.source.values import Values


class DuckTyping:
    def __init__(self, program: Definitions, values: Values) -> None:
        self._program, self._values = program, values
        self._built_in = program.library.methods or {}

    def classes_for(self, receiver: Node | None) -> list[Class]:
        """Returns the classes that it may be of: after `x.append(1)` anywhere, none without `append`."""
        asked = [name for name in self._asked_of(receiver) if name in self._built_in]
        classes = self._program.classes.values()
        return [one for one in classes if all(self._may_have(one, name) for name in asked)]

    def is_own(self, receiver: Node | None) -> bool:
        """Whether it has a member that only the program's classes have, as in `self.rest.value`."""
        if not self._built_in:
            return False
        asked = [name for name in self._asked_of(receiver) if name not in self._built_in]
        return any(self._has(one, name) for one in self._program.classes.values() for name in asked)

    def is_optional_field(self, receiver: Node) -> bool:
        """Whether it is a field that the program tests for being there, as in `if self.rest:`."""
        return bool(self._program.mark(receiver, "member")) and self._key(receiver) in self._tested

    @functools.cached_property
    def _tested(self) -> set[Hashable]:
        return {self._key(mark.node) for mark in self._program.marked("tested")}

    def _has(self, owner: Class, name: str) -> bool:
        kin = (*owner.family, *owner.heirs)
        return any(one.functions.get(name) for one in kin) or self._values.has_field(owner, name)

    def _may_have(self, owner: Class, name: str) -> bool:
        bases = (base for one in owner.family for base in one.base_names)
        return self._has(owner, name) or not all(map(self._program.class_named, bases))

    def _asked_of(self, receiver: Node | None) -> set[str]:
        return self._asked.get(self._key(receiver), set())

    @functools.cached_property
    def _asked(self) -> dict[Hashable, set[str]]:
        asked: dict[Hashable, set[str]] = {}
        for mark in self._program.marked("member"):
            if key := self._key(mark.part("object")):
                asked.setdefault(key, set()).add(mark.text("name"))
        return asked

    def _key(self, receiver: Node | None) -> Hashable:
        """Returns a key shared by the mentions of a field in a class, or of a variable in a function."""
        if receiver is None or receiver not in self._program.places:
            return None
        scope = self._program.scope_of(receiver)
        if self._program.mark(receiver, "member"):
            return scope.owner or scope.routine, text_of(receiver)
        return (scope.routine, text_of(receiver)) if self._program.mark(receiver, "name") else None
