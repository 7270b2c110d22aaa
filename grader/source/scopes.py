"""The things that a program defines, and which of them a name means at some place."""

from __future__ import annotations

from msgspec import Struct, field
from tree_sitter import Node

from grader.source.facts import Storage, Type, Unit, Where
from grader.source.grammar import Grammar, Mark, Marks
from grader.source.types import NO_TYPE, TypeReader, last_of


class Symbol(Struct, eq=False):
    """A variable, a parameter or a field."""

    name: str
    type: Type
    storage: Storage
    node: Node
    scope: Scope
    where: Where
    is_constant: bool = False
    """It is declared, or named, as one."""
    is_frozen: bool = False
    """The compiler lets nothing change what it holds."""
    is_extern: bool = False
    is_listed: bool = True
    """False for what is no variable to a rule: an enumerator, `self`, or a parameter of `main`."""
    assignments: list[Mark] = field(default_factory=list)
    """Where variables are not declared: the statements that bind it."""


class Scope(Struct, eq=False):
    parent: Scope | None
    variables: dict[str, Symbol] = field(default_factory=dict)
    functions: dict[str, list[Routine]] = field(default_factory=dict)
    imports: dict[str, str] = field(default_factory=dict)
    """The full name that each imported name stands for."""
    wildcards: list[str] = field(default_factory=list)
    """The packages of which it imports every name."""
    outer_names: set[str] = field(default_factory=set)
    """Names that it assigns to, but that belong to a scope around it."""

    def chain(self) -> list[Scope]:
        """Returns this scope and those around it, from the inside out."""
        scopes = [self]
        while scopes[-1].parent is not None:
            scopes.append(scopes[-1].parent)
        return scopes

    @property
    def routine(self) -> Routine | None:
        return next((one for one in self.chain() if isinstance(one, Routine)), None)

    @property
    def named_routine(self) -> Routine | None:
        return next((one for one in self.chain() if isinstance(one, Routine) and one.name), None)

    @property
    def owner(self) -> Class | None:
        return next((one for one in self.chain() if isinstance(one, Class)), None)


class FileScope(Scope, eq=False, kw_only=True):
    unit: Unit
    root: Node

    def where(self, node: Node) -> Where:
        return self.unit.origin(node.start_point[0])


class Class(Scope, eq=False, kw_only=True):
    name: str
    base_names: list[str] = field(default_factory=list)
    family: list[Class] = field(default_factory=list)
    """Itself, and then its ancestors among the program's classes."""
    heirs: list[Class] = field(default_factory=list)
    constructors: list[Routine] = field(default_factory=list)

    def methods(self, name: str) -> list[Routine]:
        """Returns the methods of that name which it defines or inherits, the nearest first."""
        return [method for one in self.family for method in one.functions.get(name, ())]

    def variable(self, name: str) -> Symbol | None:
        return next((one.variables[name] for one in self.family if name in one.variables), None)


class Routine(Scope, eq=False, kw_only=True):
    """A function, a method or a lambda."""

    name: str
    mark: Mark
    file: FileScope
    returns: Type = NO_TYPE
    parameters: list[Symbol] = field(default_factory=list)
    receiver: Symbol | None = None
    """The parameter that stands for `this`, in a language that writes one."""
    required: int = 0
    """How many arguments it needs."""
    takes_more: bool = False
    has_branch: bool = False

    @property
    def has_body(self) -> bool:
        return self.mark.has("body")

    @property
    def is_constructor(self) -> bool:
        return isinstance(self.parent, Class) and self in self.parent.constructors


Meaning = Symbol | list[Routine] | Class | FileScope | str
"""A text is the full name of something in the library."""


class Definitions:
    """All that a program's files define, and the place of each marked node."""

    def __init__(self, grammar: Grammar) -> None:
        self.grammar, self.library = grammar, grammar.library
        self.types = TypeReader(grammar.library)
        self.top = Scope(None)
        self.marks: Marks = {}
        self.places: dict[Node, tuple[FileScope, Scope]] = {}
        """Of each marked node, in the order of the source."""
        self.files: list[FileScope] = []
        self.modules: dict[str, FileScope] = {}
        self.namespaces: set[str] = set()
        self.enums: set[str] = set()
        self.classes: dict[str, Class] = {}
        self.routines: dict[Node, Routine] = {}
        self.symbols: list[Symbol] = []
        self.declared: dict[Node, Symbol] = {}

    def mark(self, node: Node | None, kind: str) -> Mark | None:
        return self.marks.get(node, {}).get(kind) if node else None

    def marked(self, kind: str) -> list[Mark]:
        return [self.marks[node][kind] for node in self.places if kind in self.marks[node]]

    def assigned(self) -> set[Node | None]:
        """Returns the expressions that are assigned to."""
        return {mark.part("target") for mark in self.marked("assignment")}

    def scope_of(self, node: Node) -> Scope:
        return self.places[node][1]

    def where(self, node: Node) -> Where:
        return self.places[node][0].where(node)

    def class_named(self, path: str) -> Class | None:
        """Returns the program's class of that name; None for the library's, as `java.util.Stack`."""
        first = path.partition(".")[0]
        is_own = first in self.classes or first in self.namespaces or first in self.modules
        return self.classes.get(last_of(path)) if is_own else None

    def find(
        self, path: str, at: Node, is_called: bool = False, is_method: bool = False
    ) -> Meaning:
        """Returns what a name means at a node. `is_method` is for a name that no variable can hide."""
        file, start = self.places[at]
        first, _, rest = path.partition(".")
        if rest:
            return self.at_path(f"{file.imports.get(first, first)}.{rest}")
        for scope in start.chain():
            if isinstance(scope, Class) and not (self.grammar.declares or scope is start):
                continue
            found = self.within(scope, path, is_method)
            if isinstance(found, Symbol) and self._is_called_before_set(found, at):
                return scope.functions.get(path) or path
            # In `max = max(a, b)`, the variable is not there yet; nor is a script's later function.
            is_early = is_called and isinstance(found, Symbol) and _comes_later(found, at, start)
            if isinstance(found, list) and start is scope is file:
                is_early = at.end_byte < found[0].mark.node.start_byte
            if found is not None and not is_early:
                return found
        if path in self.classes and self.grammar.declares:
            return self.classes[path]
        for package in file.wildcards:
            if not isinstance(found := self.at_path(f"{package}.{path}"), str):
                return found
        return path

    def _is_called_before_set(self, variable: Symbol, at: Node) -> bool:
        """Whether a function calls the name that a script later gives to a result.

        After `factorial = factorial(5)` or `sum = total(xs)`, the name could not be called.
        """
        scope, name = variable.scope, variable.name
        if (
            self.grammar.declares
            or not isinstance(scope, FileScope)
            or not self.scope_of(at).routine
        ):
            return False
        around = self.mark(at.parent, "call")
        is_called = self.mark(at, "call") or (around and around.part("callee") == at)
        values = [mark.part("value") for mark in variable.assignments]
        kinds = ("name", "member", "function")
        may_be_alias = any(self.mark(value, kind) for value in values for kind in kinds)
        hides_one = name in scope.functions or name in self.library.functions
        return bool(is_called) and hides_one and not may_be_alias

    def within(self, scope: Scope, name: str, is_method: bool = False) -> Meaning | None:
        """Returns what a name means among a scope's own names, and those that it inherits."""
        if isinstance(scope, Class):
            variable, functions = scope.variable(name), scope.methods(name)
        else:
            variable, functions = scope.variables.get(name), scope.functions.get(name, [])
        if functions and (is_method or variable is None):
            return functions
        if variable and not is_method:
            return variable
        if name in self.classes and self.classes[name].parent is scope:
            return self.classes[name]
        if name in scope.imports:
            return self.at_path(scope.imports[name])
        return None

    def at_path(self, path: str) -> Meaning:
        """Returns what a full name means: `helpers.sort` may be the program's own, and `std.sort` is not."""
        owner, _, name = path.rpartition(".")
        if path in self.modules:
            return self.modules[path]
        scope: Scope | None = self.modules.get(owner) or self.class_named(owner)
        if scope is None and (not owner or owner in self.namespaces):
            scope = self.top
        if scope is None:
            return self.class_named(path) or path
        if name in scope.imports:
            return scope.imports[name]
        return self.within(scope, name) or self.class_named(path) or path.lstrip(".")


def _comes_later(variable: Symbol, at: Node, scope: Scope) -> bool:
    if variable.scope.routine is not scope.routine or isinstance(variable.scope, Class):
        return False
    first = variable.assignments[0].node if variable.assignments else variable.node
    return variable.storage != "parameter" and at.start_byte < first.end_byte
