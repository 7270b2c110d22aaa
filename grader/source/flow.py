"""Follows values through a program: into variables, fields, collections, parameters and results.

This is what tells `self.items.pop()` from `self.rest.pop()`. The order of statements is ignored:
a variable may hold whatever is given to it anywhere. Each round goes through the whole program,
inner expressions first, until one adds nothing.
"""

from collections.abc import Callable

from tree_sitter import Node

from grader.source.calls import CallSite, Resolver
from grader.source.facts import UNKNOWN
from grader.source.grammar import Mark
from grader.source.library_calls import library_result
from grader.source.scopes import Class, Definitions, FileScope, Routine, Symbol
from grader.source.tree import children, text_of
from grader.source.types import path_of
from grader.source.values import Instance, LibraryName, LibraryObject, Value, Values


class Flow:
    def __init__(self, program: Definitions) -> None:
        self.program, self.values = program, Values(program)
        self.resolver = Resolver(program, self.values)
        self._meanings: dict[Node, set[Value] | Symbol] = {}
        # Of a node's marks, the first in this table gives its value.
        self._evaluators: dict[str, Callable[[Mark], set[Value]]] = {
            "name": self._name,
            "function": self._function,
            "self": lambda mark: self.values.this(program.scope_of(mark.node)),
            "super": self._super,
            "copy": self._copy,
            "item": self._item,
            "either": lambda mark: self.values.of_all(mark.all("value")),
            "keyword": lambda mark: self.values.of(mark.part("value")),
            "cast": self._cast,
            "member": self._member,
            "call": self._call,
            "tuple": self._tuple,
            "collection": self._collection,
            "literal": lambda mark: {LibraryObject(mark.settings["type"])},
        }
        self._effects: dict[str, Callable[[Mark], None]] = {
            "assignment": self._assignment,
            "variable": self._initial_value,
            "parameter": self._initial_value,
            "return": self._return,
        }

    def run(self) -> None:
        program, values = self.program, self.values
        for symbol in program.symbols:
            values.add(symbol, values.declared(symbol.type, symbol))
        for routine in program.routines.values():
            values.add(("result", routine), values.declared(routine.returns, routine))
        order = {node: index for index, node in enumerate(program.places)}
        inner_first = sorted(order, key=lambda node: (node.end_byte, -order[node]))
        steps = [step for node in inner_first for step in self._steps(program.marks[node])]
        # Only what is done with an object's members has to wait for the values to settle.
        has_members = program.classes or program.marked("member") or not program.grammar.declares
        for is_settled in (False, True) if has_members else (True,):
            values.is_settled, values.has_grown = is_settled, True
            while values.has_grown:
                values.has_grown = False
                for action, mark in steps:
                    if found := action(mark):
                        values.add(mark.node, found)

    def _steps(
        self, marks: dict[str, Mark]
    ) -> list[tuple[Callable[[Mark], set[Value] | None], Mark]]:
        first = [kind for kind in self._evaluators if kind in marks][:1]
        return [
            *((self._evaluators[kind], marks[kind]) for kind in first),
            *((self._effects[kind], marks[kind]) for kind in marks if kind in self._effects),
        ]

    def symbol_named(self, node: Node) -> Symbol | None:
        """Returns the variable that an expression names: `count`, `Counter.count` or `config.count`."""
        if self.program.mark(node, "name"):
            meaning = self._meaning(node)
            return meaning if isinstance(meaning, Symbol) else None
        if mark := self.program.mark(node, "member"):
            for owner in self.values.of(mark.part("object")):
                if isinstance(owner, Instance) and self.program.grammar.declares:
                    owner = owner.of
                if isinstance(owner, Class | FileScope):
                    found = self.program.within(owner, mark.text("name"))
                    if isinstance(found, Symbol):
                        return found
        return None

    def _meaning(self, node: Node) -> set[Value] | Symbol:
        if node not in self._meanings:
            name, owner = path_of(text_of(node)), self.program.scope_of(node).owner
            is_field = self.program.marks[node]["name"].has("field")
            found = (is_field and owner and owner.variable(name)) or self.program.find(name, node)
            self._meanings[node] = found if isinstance(found, Symbol) else self.values.meant(found)
        return self._meanings[node]

    def _name(self, mark: Mark) -> set[Value]:
        meaning = self._meaning(mark.node)
        return self.values.of(meaning) if isinstance(meaning, Symbol) else meaning

    def _function(self, mark: Mark) -> set[Value]:
        routine = self.program.routines[mark.node]
        self.values.add(("result", routine), self.values.of(mark.part("result")))
        if routine.receiver and routine.owner:
            is_for_class = mark.has("classmethod")
            self.values.add(
                routine.receiver, {routine.owner} if is_for_class else self.values.this(routine)
            )
        return {routine}

    def _super(self, mark: Mark) -> set[Value]:
        owner = self.program.scope_of(mark.node).owner
        return {Instance(owner, "super")} if owner else set()

    def _copy(self, mark: Mark) -> set[Value]:
        """Returns the values of a slice, or of collections that are joined or repeated."""
        found: set[Value] = set()
        for one in self.values.of_all(mark.all("of")):
            if isinstance(one, LibraryObject):
                copy = one if one.site is None else LibraryObject(one.type, mark.node)
                self.values.put_into([copy], self.values.items([one]))
                found.add(copy)
        return found

    def _item(self, mark: Mark) -> set[Value]:
        wholes, index = self.values.of(mark.part("of")), mark.text("index")
        if mark.has("pointer"):
            return self.values.pointed_at(wholes)
        return self.values.items(wholes, int(index) if len(index) == 1 else None)

    def _cast(self, mark: Mark) -> set[Value]:
        declared = self.values.declared(self.program.types.read(mark.part("type")), mark.node)
        given = self.values.of(mark.part("value"))
        return declared | {one for one in given if isinstance(one, Routine | LibraryName)}

    def _tuple(self, mark: Mark) -> set[Value]:
        return {self.values.make_tuple(mark.node, map(self.values.of, children(mark.node)))}

    def _collection(self, mark: Mark) -> set[Value]:
        made = LibraryObject(mark.settings.get("type", ""), mark.node)
        self.values.put_into([made], self.values.of_all(mark.all("element") or children(mark.node)))
        return {made}

    def _member(self, mark: Mark) -> set[Value]:
        program, values, name = self.program, self.values, mark.text("name")
        objects = values.of(mark.part("object"))
        objects = values.pointed_at(objects) if mark.has("arrow") else objects
        if not objects and values.is_settled:
            owners = [one for one in program.classes.values() if self._has_member(one, name)]
            objects = {Instance(one, "declared") for one in owners} or {LibraryObject("")}
        found: set[Value] = set()
        for one in objects:
            if isinstance(one, Instance | Class):
                found |= self._own_member(one.of if isinstance(one, Instance) else one, name)
            elif isinstance(one, FileScope):
                found |= values.meant(program.within(one, name) or name)
            elif isinstance(one, LibraryName):
                found |= self._library_member(one, mark)
            elif isinstance(one, LibraryObject):
                if mark.has("method") or name in (program.library.methods or ()):
                    found.add(LibraryName(f"{one.type}.{name}".lstrip(".")))
                elif one.site is not None:
                    found.add(LibraryObject(""))
        return found

    def _library_member(self, owner: LibraryName, mark: Mark) -> set[Value]:
        if owner.is_final:
            return {LibraryObject("")}
        meaning = self.program.at_path(f"{owner.path}.{mark.text('name')}")
        if isinstance(meaning, str) and not self._is_written_out(mark):
            return {LibraryName(meaning, is_final=True)}
        return self.values.meant(meaning)

    def _is_written_out(self, member: Mark) -> bool:
        """Whether it is a chain of names that starts in the library, such as `os.path.join`."""
        root = member.all("object")[0]
        while inner := self.program.mark(root, "member"):
            root = inner.all("object")[0]
        meaning = self._meaning(root) if self.program.mark(root, "name") else None
        return isinstance(meaning, set) and all(isinstance(one, LibraryName) for one in meaning)

    def _has_member(self, owner: Class, name: str) -> bool:
        return bool(owner.functions.get(name)) or self.values.has_field(owner, name)

    def _own_member(self, owner: Class, name: str) -> set[Value]:
        found = self.values.field(owner, name)
        if found or self.values.has_field(owner, name):
            return found
        methods = owner.methods(name)
        if any(one.mark.has("property") for one in methods):
            return self.values.of_all(("result", one) for one in methods)
        return self.values.meant(self.program.within(owner, name) or [])

    def _call(self, mark: Mark) -> set[Value]:
        call = self.resolver.resolve(mark)
        made: set[Value] = {Instance(one, "made", mark.node) for one in call.made}
        found = set(made)
        # A call that may be the library's is no evidence of what a parameter holds.
        certain = (choice for choice in call.choices if None not in choice)
        for routine in {one for choice in certain for one in choice if one}:
            self._pass_arguments(call, routine, made)
            found |= self.values.of(("result", routine))
        for record in call.made:
            if not call.routines:
                self._fill(list(record.variables.values()), call.arguments)  # A record's fields.
        for one in call.objects:
            if isinstance(one, Instance) and self.program.grammar.declares and not call.choices:
                found |= self.values.field(one.of, call.name)  # A record's accessor.
        if call.is_library:
            found |= library_result(self.program, self.values, call)
        return found

    def _pass_arguments(self, call: CallSite, routine: Routine, made: set[Value]) -> None:
        arguments, objects = call.arguments, call.objects
        is_unbound = routine.receiver and not made and not routine.mark.has("classmethod")
        if is_unbound and arguments and any(isinstance(one, Class) for one in objects):
            objects, arguments = self.values.of(arguments[0]), arguments[1:]
        for one in made or objects:
            if isinstance(one, Instance) and one.site and routine.owner in one.of.family:
                self.values.add(("this", routine), [one])
        self._fill(routine.parameters, arguments)

    def _fill(self, parameters: list[Symbol], arguments: list[Node]) -> None:
        by_name = {one.name: one for one in parameters}
        for index, argument in enumerate(arguments):
            if keyword := self.program.mark(argument, "keyword"):
                parameter = by_name.get(keyword.text("name"))
            else:
                parameter = parameters[index] if index < len(parameters) else None
            if parameter:
                self._give(parameter, self.values.of(argument))

    def _give(self, symbol: Symbol, given: set[Value]) -> None:
        self.values.add(symbol, [_stored(one) for one in given if self._can_hold(symbol, one)])

    def _can_hold(self, symbol: Symbol, value: Value) -> bool:
        if not self.program.grammar.declares or symbol.type.base == UNKNOWN:
            return True
        own = self.program.class_named(symbol.type.name)
        if isinstance(value, Instance):
            return own in value.of.family
        if isinstance(value, LibraryObject):
            return value.site is not None and (own is None or bool(symbol.type.layers))
        return own is None or isinstance(value, Routine)

    def _given(self, mark: Mark) -> set[Value]:
        each = self.values.items(self.values.of(mark.part("each")))
        return each | self.values.of(mark.part("value"))

    def _initial_value(self, mark: Mark) -> None:
        if symbol := self.program.declared.get(mark.node):
            self._give(symbol, self._given(mark))

    def _return(self, mark: Mark) -> None:
        if routine := self.program.scope_of(mark.node).routine:
            self.values.add(("result", routine), map(_stored, self._given(mark)))

    def _assignment(self, mark: Mark) -> None:
        if target := mark.part("target"):
            self._assign(target, self._given(mark))

    def _assign(self, target: Node, given: set[Value]) -> None:
        program, values = self.program, self.values
        if symbol := self.symbol_named(target):
            self._give(symbol, given)
        elif (parts := program.mark(target, "tuple")) and not parts.has("rest"):
            for index, part in enumerate(children(target)):
                self._assign(part, values.items(given, index))
        elif item := program.mark(target, "item"):
            is_slice = program.mark(target, "copy")
            values.put_into(values.of(item.part("of")), values.items(given) if is_slice else given)
        elif member := program.mark(target, "member"):
            for one in values.pointed_at(values.of(member.part("object"))):
                owner = one.of if isinstance(one, Instance) else one
                if not isinstance(owner, Class):
                    continue
                if program.grammar.declares and (field := owner.variable(member.text("name"))):
                    self._give(field, given)
                else:
                    values.add(("field", owner, member.text("name")), map(_stored, given))


def _stored(value: Value) -> Value:
    """Returns the value as it is once kept somewhere, where `self` is no longer that."""
    if isinstance(value, Instance) and value.known_as == "self":
        return Instance(value.of, "declared")
    return value
