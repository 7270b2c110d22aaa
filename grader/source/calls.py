"""Finds what a call may run: which of the program's functions, or the library's.

The answer is a set of choices. Each choice is some functions of which the call surely reaches one,
so a choice of one is certain. A plain name is looked up in its scopes, and a method among the
classes of the values that `flow.py` has found for its object. Where there are none,
`duck_typing.py` narrows the classes down.
"""

from collections.abc import Iterable, Sequence

from msgspec import Struct, field
from tree_sitter import Node

from grader.source.duck_typing import DuckTyping
from grader.source.facts import Type
from grader.source.grammar import Mark
from grader.source.overloads import fits_exactly, nearest, overloads_for, takes
from grader.source.scopes import Class, Definitions, FileScope, Routine
from grader.source.static_types import StaticTypes
from grader.source.tree import children, text_of
from grader.source.types import last_of, path_of
from grader.source.values import Instance, LibraryName, LibraryObject, Value, Values

Choice = frozenset[Routine | None]
"""Functions of which a call surely reaches one. None stands for the library."""
LIBRARY: Choice = frozenset([None])


class CallSite(Struct):
    """A call in the source, and what it may reach."""

    mark: Mark
    name: str
    """As written, without what it is called on."""
    receiver: Node | None
    arguments: list[Node]
    choices: set[Choice] = field(default_factory=set)
    made: set[Class] = field(default_factory=set)
    """The classes of which it makes an object."""
    objects: set[Value] = field(default_factory=set)
    """What it is called on."""
    paths: set[str] = field(default_factory=set)
    """The full names of what it calls in the library."""
    possible_paths: set[str] = field(default_factory=set)

    @property
    def routines(self) -> set[Routine]:
        return {one for choice in self.choices for one in choice if one}

    @property
    def is_library(self) -> bool:
        return LIBRARY in self.choices

    @property
    def may_be_library(self) -> bool:
        return any(None in choice for choice in self.choices)


class Resolver:
    def __init__(self, program: Definitions, values: Values) -> None:
        self._program, self._values = program, values
        self._duck_typing = DuckTyping(program, values)
        self.calls: dict[Node, CallSite] = {}
        self.types = StaticTypes(program, values, self._result_type)

    def resolve(self, mark: Mark) -> CallSite:
        program, callee = self._program, mark.part("callee")
        named = program.mark(callee, "member") or mark
        listed = mark.part("arguments")
        arguments = children(listed) if listed else mark.all("argument")
        written = callee if program.mark(callee, "name") else named.part("name")
        path = path_of(text_of(written or mark.part("type")))
        call = CallSite(mark, last_of(path), named.part("object"), arguments)
        if mark.has("type"):
            self._construct(call, program.types.read(mark.part("type")).name or path)
        elif call.receiver is not None:
            objects = self._values.of(call.receiver)
            self._call_method(
                call, self._values.pointed_at(objects) if named.has("arrow") else objects
            )
        elif written is not None:
            self._call_name(call, path)
        else:
            self._call_values(call, self._values.of(callee))
        call.choices = {self._without_endless(choice, call) for choice in call.choices}
        self.calls[mark.node] = call
        return call

    def implied(self, mark: Mark, name: str, objects: set[Value]) -> CallSite:
        """Resolves a method that the language calls unasked, as `len(x)` does `x.__len__()`."""
        call = CallSite(mark, name, mark.part("object"), [])
        self._dispatch(call, [one for one in objects if isinstance(one, Instance)])
        return call

    def implied_on_link(self, mark: Mark, name: str, receiver: Node) -> CallSite:
        """Resolves such a method for an object of unknown origin, which may be the next node.

        A chain must end somewhere, so a field that is never tested for being there is no link.
        """
        call, typing = CallSite(mark, name, receiver, []), self._duck_typing
        other_name = mark.settings.get("otherwise", name)
        methods = frozenset(
            method
            for one in typing.classes_for(receiver)
            for method in one.methods(name) or one.methods(other_name)
        )
        if methods and not mark.has("each"):
            if typing.is_own(receiver):
                call.choices.add(methods)
            elif typing.is_optional_field(receiver):
                call.choices.add(methods | LIBRARY)
        return call

    def read_property(self, mark: Mark) -> CallSite:
        """Resolves the reading of a member, which is a call only if the member is a property."""
        call = self.implied(mark, mark.text("name"), self._values.of(mark.part("object")))
        classes = self._program.classes.values()
        is_field = any(self._values.has_field(one, call.name) for one in classes)
        if not self._values.of(call.receiver) and not is_field:
            self._call_on_unknown(call)
        call.choices = {c for c in call.choices if all(r and r.mark.has("property") for r in c)}
        return call

    def _result_type(self, node: Node) -> Type | None:
        call = self.calls.get(node)
        if call is None:
            return None
        if call.is_library and call.name in self._program.library.results:
            return self._program.types.named(self._program.library.results[call.name])
        if call.is_library and call.receiver and call.name in self._program.library.picking:
            return self.types.of(call.receiver).contents
        results = {(one.returns, one.returns.name): one.returns for one in call.routines}
        return next(iter(results.values())) if len(results) == 1 else None

    def _construct(self, call: CallSite, path: str) -> None:
        if own := self._program.class_named(path):
            self._call_values(call, {own})
        else:
            self._call_library(
                call, self._program.places[call.mark.node][0].imports.get(path, path)
            )

    def _call_name(self, call: CallSite, path: str) -> None:
        node, is_method = call.mark.node, not call.mark.has("callee")
        meaning = self._program.find(path, node, is_called=True, is_method=is_method)
        if not isinstance(meaning, list):
            self._call_values(call, self._values.meant(meaning))
            return
        scope, owner = self._program.scope_of(node), meaning[0].parent
        if isinstance(owner, Class) and "." not in path and self._program.grammar.declares:
            # The method may be that of a class around this one.
            is_own = scope.owner is not None and owner in scope.owner.family
            call.objects = self._values.this(scope) if is_own else {Instance(owner, "self")}
            self._dispatch(call, [one for one in call.objects if isinstance(one, Instance)])
        else:
            self._call_function(call, meaning)

    def _call_function(self, call: CallSite, routines: Sequence[Routine]) -> None:
        chosen = self._choose(call, routines)
        if not chosen:
            self._call_library(call, call.name)
            return
        choice: Choice = frozenset(chosen)
        caller = self._program.scope_of(call.mark.node).routine
        is_endless = caller in chosen and caller is not None and not caller.has_branch
        is_exact = any(fits_exactly(one, self._argument_types(call)) for one in chosen)
        if self._program.grammar.overloads_library and is_endless and not is_exact:
            choice |= LIBRARY
            call.paths.add(call.name)
        call.choices.add(choice)

    def _call_values(self, call: CallSite, values: set[Value]) -> None:
        """Adds one choice among the values, since a variable given several functions calls only one."""
        choice: set[Routine | None] = set()
        for one in values:
            if isinstance(one, Routine):
                choice.add(one)
            elif isinstance(one, Class):
                call.made.add(one)
                constructors = next(
                    (kin.constructors for kin in one.family if kin.constructors), []
                )
                choice.update(self._choose(call, constructors))
            elif isinstance(one, LibraryName):
                self._call_library(call, one.path)
        if choice:
            call.choices.add(frozenset(choice))

    def _call_library(self, call: CallSite, path: str) -> None:
        call.choices.add(LIBRARY)
        call.paths.add(path)

    def _call_method(self, call: CallSite, objects: set[Value]) -> None:
        program, name = self._program, call.name
        call.objects = objects = {one for one in objects if not self._lacks(one, name)}
        if not objects:
            self._call_on_unknown(call)
            return
        self._dispatch(call, [one for one in objects if isinstance(one, Instance)])
        foreign: set[str] = set()
        for one in objects:
            if isinstance(one, Instance | Class):
                self._call_member(call, one)
            elif isinstance(one, FileScope | LibraryName):
                if isinstance(one, FileScope):
                    meaning = program.within(one, name) or name
                else:
                    meaning = program.at_path(f"{one.path}.{name}")
                if isinstance(meaning, list):
                    self._call_function(call, meaning)
                else:
                    self._call_values(call, self._values.meant(meaning))
            elif isinstance(one, Routine) and program.grammar.declares:
                call.choices.add(frozenset([one]))  # A lambda is called through an interface.
            elif isinstance(one, LibraryObject):
                foreign.add(one.type)
        if foreign and not call.routines:
            call.choices.add(LIBRARY)
        elif foreign and self._may_be_built_in(call):
            call.choices = {choice | LIBRARY for choice in call.choices}
        if call.may_be_library:
            for kind in foreign:
                self._name_method(call, kind)

    def _lacks(self, value: Value, method: str) -> bool:
        """Whether it is a number or a text with no such method, as is a 0 that stands for "none yet"."""
        library = self._program.library
        is_plain = isinstance(value, LibraryObject) and value.type in library.types
        return is_plain and library.methods is not None and method not in library.methods

    def _call_member(self, call: CallSite, target: Instance | Class) -> None:
        """Adds what is called on an object but is none of its methods: a field, or what it inherits."""
        owner = target.of if isinstance(target, Instance) else target
        is_super = isinstance(target, Instance) and target.known_as == "super"
        kin = owner.family[1:] if is_super else (*owner.family, *owner.heirs)
        if any(one.functions.get(call.name) for one in kin):
            if isinstance(target, Class):
                self._call_function(call, owner.methods(call.name))
        elif self._values.has_field(owner, call.name):
            self._call_values(call, self._values.field(owner, call.name))
        elif inner := self._program.classes.get(call.name):
            self._call_values(call, {inner})
        else:
            bases = [base for one in owner.family for base in one.base_names]
            foreign = [base for base in bases if not self._program.class_named(base)]
            for path in [f"{base}.{call.name}" for base in foreign] or [call.name]:
                self._call_library(call, path)

    def _dispatch(self, call: CallSite, objects: Sequence[Instance]) -> None:
        """Adds the methods that these objects have under the call's name."""
        is_seen_made = any(one.known_as == "made" for one in objects)
        for one in objects:
            family = one.of.family[1:] if one.known_as == "super" else one.of.family
            methods = [method for kin in family for method in kin.functions.get(call.name, ())]
            chosen = self._choose(call, methods)
            if chosen:
                call.choices.add(frozenset(chosen))
            if one.known_as == "self" or (one.known_as == "declared" and not is_seen_made):
                self._add_overrides(call, one, chosen)

    def _add_overrides(self, call: CallSite, target: Instance, chosen: Sequence[Routine]) -> None:
        """Adds the overrides in derived classes. An object that is only declared may be of one."""
        if target.known_as == "declared" and not self._values.is_settled:
            return
        for heir in target.of.heirs:
            overrides = self._choose(call, heir.functions.get(call.name, []))
            if overrides and target.known_as == "self":
                call.choices.add(frozenset(overrides))
            elif overrides:
                call.choices.add(frozenset([*overrides, *chosen]))

    def _call_on_unknown(self, call: CallSite) -> None:
        """Adds the methods of any class that may be meant, where the source does not show the object."""
        classes = self._duck_typing.classes_for(call.receiver)
        methods = [self._choose(call, one.functions.get(call.name, [])) for one in classes]
        fitting = frozenset(m for some in methods for m in some if self._takes(call, m))
        if not self._values.is_settled and (fitting or not self._program.grammar.declares):
            return
        holders = [one for one in classes if self._values.has_field(one, call.name)]
        caller = self._program.scope_of(call.mark.node).routine
        only_passes_on = caller is not None and fitting == {caller} and not caller.has_branch
        is_own = not self._may_be_built_in(call) or self._duck_typing.is_own(call.receiver)
        if is_own and fitting and not only_passes_on:
            call.choices.add(fitting)
        elif is_own and holders and not fitting:
            held = {value for one in holders for value in self._values.field(one, call.name)}
            self._call_values(call, held)
        else:
            call.choices.add(fitting | LIBRARY)
            self._name_method(call, "")

    def _may_be_built_in(self, call: CallSite) -> bool:
        library = self._program.library
        if library.methods is None:
            return True
        lacks_arguments = not call.arguments and call.name in library.needing_arguments
        return call.name in library.methods and not lacks_arguments

    def _name_method(self, call: CallSite, kind: str) -> None:
        types: Iterable[str] = (
            [kind] if kind else (self._program.library.methods or {}).get(call.name, ())
        )
        paths = {f"{one}.{call.name}" for one in types}
        # The dot keeps a method from being taken for a function that was imported.
        call.paths.add(f".{call.name}")
        if len(paths) == 1:
            call.paths |= paths
        call.possible_paths |= paths

    def _choose(self, call: CallSite, routines: Sequence[Routine]) -> list[Routine]:
        file = self._program.places[call.mark.node][0]
        if not self._program.grammar.has_overloads:
            # The last definition replaces those before it, and a property's setter is no method.
            first = [one for one in routines if one.parent is routines[0].parent]
            own = [one for one in routines if one.file is file and not one.owner] or first
            return [one for one in own if one.mark.has("property")][:1] or own[-1:]
        return nearest(overloads_for(self._program, routines, self._argument_types(call)), file)

    def _argument_types(self, call: CallSite) -> list[Type]:
        return [self.types.of(one) for one in call.arguments]

    def _takes(self, call: CallSite, routine: Routine) -> bool:
        is_spread = any(self._program.mark(one, "spread") for one in call.arguments)
        return is_spread or takes(routine, len(call.arguments))

    def _without_endless(self, choice: Choice, call: CallSite) -> Choice:
        """Returns the choice without a caller that has no branch, which could never end by recursion."""
        caller = self._program.scope_of(call.mark.node).routine
        if caller is None or caller.has_branch or caller not in choice or len(choice) == 1:
            return choice
        # Another class's method may be what ends it, as a leaf's does in a tree.
        if any(one and one.owner is not caller.owner for one in choice):
            return choice
        return choice - {caller}
