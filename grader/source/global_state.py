"""Tells global variables from constants, and from the variables of a script's top level."""

from collections.abc import Iterator

from tree_sitter import Node

from grader.source.flow import Flow
from grader.source.library_calls import name_of, operands_of
from grader.source.scopes import Class, Scope, Symbol
from grader.source.tree import children
from grader.source.values import Instance, LibraryObject, Value


class GlobalState:
    def __init__(self, flow: Flow) -> None:
        self._flow, self._program, self._values = flow, flow.program, flow.values
        self._used: set[Symbol] = set()
        """The variables that some function names."""
        self._rebound: set[Symbol] = set()
        """Those that some function assigns to."""
        self._changed: dict[bool, set[Value]] = {True: set(), False: set()}
        """The objects that are changed, by whether a function does it."""
        for mark in (*self._program.marked("name"), *self._program.marked("member")):
            if self._in_function(mark.node) and (symbol := flow.symbol_named(mark.node)):
                self._used.add(symbol)
        for mark in self._program.marked("assignment"):
            for target in self._targets(mark.part("target")):
                self._note_assignment(target, mark.has("update") and mark.has("value"))
        library = self._program.library
        for call in flow.resolver.calls.values():
            if call.is_library and name_of(call) in (*library.storing, *library.changing):
                for collection in operands_of(self._program, call)[:1]:
                    self._note_change(collection)

    def holds(self, symbol: Symbol) -> bool:
        """Whether it is a global variable."""
        is_changed = symbol in self._rebound or self._is_changed(symbol, by_functions=True)
        if self._program.grammar.declares:
            is_own = symbol.storage == "global" and not symbol.is_extern
            return is_own and (is_changed or not symbol.is_constant)
        if isinstance(symbol.scope, Class):
            return symbol in self._rebound or (is_changed and self._is_shared(symbol, symbol.scope))
        if symbol.storage != "global" or symbol not in self._used:
            return False
        return is_changed or not self._is_fixed(symbol)

    def _is_fixed(self, symbol: Symbol) -> bool:
        """Whether a top-level name is a constant: it is named as one, or set once to a plain value."""
        if any(mark.has("update") for mark in symbol.assignments):
            return False
        if symbol.is_constant:
            return True
        if len(symbol.assignments) != 1 or self._is_changed(symbol, by_functions=False):
            return False
        return self._is_plain(symbol.assignments[0].part("value"), symbol)

    def _is_plain(self, value: Node | None, of: Symbol) -> bool:
        """Whether an expression has only literals and earlier constants, and so reads no input."""
        waiting = [value] if value else []
        while waiting:
            node = waiting.pop()
            if self._program.mark(node, "call"):
                return False
            other = self._flow.symbol_named(node) if node in self._program.places else None
            if other and other.storage == "global":
                is_earlier = other.scope is of.scope and other.node.end_byte < of.node.start_byte
                if not (other.is_constant or (is_earlier and self._is_fixed(other))):
                    return False
            if not self._program.mark(node, "function"):
                waiting += children(node)
        return value is not None

    def _is_shared(self, symbol: Symbol, owner: Class) -> bool:
        """Whether all objects have the one value of a class's attribute, and not each its own."""
        is_field = any(mark.has("field") for mark in symbol.assignments)
        return not is_field and not self._values.of(("field", owner, symbol.name))

    def _is_changed(self, symbol: Symbol, by_functions: bool) -> bool:
        held = set() if symbol.is_frozen else self._values.of(symbol)
        held |= self._values.items(held)
        return not held.isdisjoint(self._changed[by_functions])

    def _in_function(self, node: Node) -> bool:
        return node in self._program.places and bool(self._program.scope_of(node).named_routine)

    def _targets(self, target: Node | None) -> Iterator[Node]:
        if target is not None and self._program.mark(target, "tuple"):
            for part in children(target):
                yield from self._targets(part)
        elif target is not None and target in self._program.places:
            yield target

    def _note_assignment(self, target: Node, is_update: bool) -> None:
        symbol = self._flow.symbol_named(target)
        if symbol and self._in_function(target):
            self._rebound.add(symbol)
        if is_update:
            self._note_change(target)  # `xs += [x]` changes the list itself.
        self._note_change(self._whole_of(target), target)

    def _whole_of(self, part: Node) -> Node | None:
        if mark := self._program.mark(part, "item"):
            return mark.part("of")
        return mark.part("object") if (mark := self._program.mark(part, "member")) else None

    def _note_change(self, changed: Node | None, part: Node | None = None) -> None:
        """Notes a change to `a.b[i]` as one to `a.b` and to `a`, and to `this` if `a` is a field."""
        last = changed or part
        if last is None or last not in self._program.places:
            return
        scope: Scope = self._program.scope_of(last)
        objects: set[Value] = set()
        while changed is not None:
            objects |= self._values.of(changed)
            last, changed = changed, self._whole_of(changed)
        root = self._flow.symbol_named(last)
        if root and root.storage == "member":
            objects |= self._values.this(scope)
        routine = scope.named_routine
        if routine and routine.is_constructor:
            objects -= self._values.this(scope)
        made = (one for one in objects if isinstance(one, Instance | LibraryObject) and one.site)
        self._changed[routine is not None].update(made)
