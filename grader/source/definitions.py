"""Goes through each unit once, and notes its scopes and what they define."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import PurePosixPath

from tree_sitter import Node

from grader.source.facts import Storage, Type, Unit
from grader.source.grammar import Grammar, Mark
from grader.source.scopes import Class, Definitions, FileScope, Routine, Scope, Symbol
from grader.source.tree import children, text_of
from grader.source.types import NO_TYPE, last_of, path_of, tag_of, unwrap, with_layers

_INT = Type("int", name="int")


def read_definitions(grammar: Grammar, units: Sequence[Unit]) -> Definitions:
    program = Definitions(grammar)
    for unit in units:
        _UnitReader(program, unit).read()
    _link_classes(program)
    _merge_prototypes(program)
    return program


class _UnitReader:
    def __init__(self, program: Definitions, unit: Unit) -> None:
        self._program, self._grammar, self._types = program, program.grammar, program.types
        self._file = FileScope(program.top, unit=unit, root=self._grammar.parse(unit.text))
        self._defining: set[Node] = set()
        """The names and types in definitions, which are no uses."""

    def read(self) -> None:
        program, file = self._program, self._file
        program.files.append(file)
        program.marks.update(self._grammar.marks(file.root))
        if not self._grammar.declares:
            self._name_module()
        # A stack, not recursion: a long chain of `else if` nests as deeply as it is long.
        stack: list[tuple[Node, Scope]] = [(file.root, file)]
        while stack:
            node, scope = stack.pop()
            marks = program.marks.get(node, {})
            if "ignored" in marks or ("name" in marks and node in self._defining):
                continue
            if marks:
                program.places[node] = (file, scope)
                scope = self._note(marks, scope)
            if "name" not in marks:
                stack += [(child, scope) for child in reversed(node.named_children)]

    def _name_module(self) -> None:
        """Lists the file under each end of its path, since any folder may be the top."""
        parts = PurePosixPath(self._file.where(self._file.root).file).with_suffix("").parts
        parts = parts[:-1] if parts[-1:] == ("__init__",) else parts
        for start in range(len(parts)):
            self._program.modules.setdefault(".".join(parts[start:]), self._file)

    def _note(self, marks: dict[str, Mark], scope: Scope) -> Scope:
        """Notes what a node defines. Returns the scope of the nodes within it."""
        inner = scope
        for kind, mark in marks.items():
            self._defining.update(mark.all("name"), mark.all("type"))
            if kind == "function":
                inner = self._function(mark, scope)
            elif kind == "class":
                inner = self._class(mark, scope)
            elif kind == "block":
                inner = Scope(scope)
            elif kind == "variable":
                self._variable(mark, scope)
            elif kind == "parameter":
                self._declarator(mark)
            elif kind == "alias":
                name, declared, _ = self._declarator(mark)
                self._types.aliases[text_of(name)] = declared
            elif kind == "namespace":
                self._program.namespaces.add(text_of(mark.node))
                self._program.enums.update(map(text_of, mark.all("enum")))
            elif kind == "import":
                self._import(mark)
            elif kind == "outer":
                self._outer_name(mark, scope)
            elif kind == "assignment" and not self._grammar.declares:
                self._bind(mark, scope)
            elif kind == "branch" and (routine := scope.routine):
                routine.has_branch = True
        return inner

    def _home(self, scope: Scope) -> Scope:
        """Returns the scope that holds what is defined in this one."""
        return self._program.top if scope is self._file and self._grammar.declares else scope

    def _declarator(self, mark: Mark) -> tuple[Node | None, Type, Node | None]:
        """Returns a definition's name, its type, and its parameter list."""
        name, layers, parameters = unwrap(mark.part("declarator"))
        name = mark.part("name") or name
        if name is not None:
            self._defining.add(name)
        layers += ("array",) * mark.text("dimensions").count("[")
        declared = with_layers(self._types.read(mark.part("type")), layers)
        return name, declared, mark.part("parameters") or parameters

    def _class(self, mark: Mark, scope: Scope) -> Class:
        # A header's classes come again in each unit that includes it.
        name = tag_of(mark.node)
        found = self._program.classes.setdefault(name, Class(scope, name=name))
        found.base_names += [self._types.read(base).name for base in mark.all("base")]
        return found

    def _function(self, mark: Mark, scope: Scope) -> Routine:
        name_node, declared, parameters = self._declarator(mark)
        qualifier, _, name = path_of(text_of(name_node)).rpartition(".")
        name = mark.settings.get("name", name)
        if mark.has("free"):
            home: Scope = self._program.top
        else:
            scope = self._program.class_named(qualifier) or scope
            home = self._home(scope)
        routine = Routine(scope, name=name, mark=mark, file=self._file, returns=declared)
        if declared.layers[:1] == ("function",):
            routine.returns = _result_of(declared)
        self._program.routines[mark.node] = routine
        if isinstance(home, Class) and (mark.has("constructor") or name == home.name):
            home.constructors.append(routine)
        if name:
            home.functions.setdefault(name, []).append(routine)
        listed = children(parameters) if parameters else []
        for node in [*mark.all("parameter"), *listed]:
            self._parameter(node, routine)
        is_method = isinstance(home, Class) and not mark.has("static")
        if is_method and routine.parameters and not self._grammar.declares:
            routine.receiver = routine.parameters.pop(0)
            routine.receiver.is_listed = False
            routine.required -= 1
        return routine

    def _parameter(self, node: Node, routine: Routine) -> None:
        mark = self._program.mark(node, "parameter")
        if text_of(node) == "...":
            routine.takes_more = True
        if mark is None or text_of(node) == "void":
            return
        name, declared, _ = self._declarator(mark)
        if self._grammar.declares and not self._grammar.has_overloads:
            # Old C lets a parameter have no type, and `f(n)` parses as a type with no name.
            if name is None and mark.has("bare") and mark.text("type") not in self._types.aliases:
                name, declared = mark.part("type"), _INT
            elif not mark.has("type"):
                declared = _INT
        symbol = self._add(text_of(name), declared, "parameter", node, routine)
        symbol.is_listed = routine.name != "main" and routine.has_body
        self._program.declared[node] = symbol
        if mark.has("rest"):
            routine.takes_more = True
        else:
            routine.parameters.append(symbol)
            routine.required += 0 if mark.has("value") else 1

    def _variable(self, mark: Mark, scope: Scope) -> None:
        name_node, declared, parameters = self._declarator(mark)
        name = path_of(text_of(name_node))
        if declared.layers[:1] == ("function",):
            if not self._holds_arguments(parameters, scope):
                self._function(mark, scope if isinstance(scope, Class) else self._file)
                return
            declared = _result_of(declared)
        if not name or "." in name:
            return
        if isinstance(scope, Routine) and name in scope.variables:
            scope.variables[name].type = declared  # Old C gives the types after the parameters.
            return
        storage = self._storage(scope, mark.has("static"))
        symbol = self._add(name, declared, storage, mark.node, self._home(scope))
        symbol.is_constant, symbol.is_extern = mark.has("constant"), mark.has("extern")
        symbol.is_frozen, symbol.is_listed = mark.has("frozen"), not mark.has("unlisted")
        self._program.declared[mark.node] = symbol

    def _holds_arguments(self, parameters: Node | None, scope: Scope) -> bool:
        """Whether these parameters are arguments: `vector<int> v(n);` parses as a function."""
        first = next(iter(children(parameters)), None) if parameters else None
        if first is None or not first.named_children:
            return False
        return any(text_of(first.named_children[0]) in one.variables for one in scope.chain())

    def _storage(self, scope: Scope, is_static: bool) -> Storage:
        if isinstance(scope, Class):
            return "global" if is_static else "member"
        return "global" if scope is self._file else "local"

    def _add(self, name: str, declared: Type, storage: Storage, node: Node, scope: Scope) -> Symbol:
        symbol = Symbol(name, declared, storage, node, scope, self._file.where(node))
        if name not in scope.variables or scope.variables[name].is_extern:
            scope.variables[name] = symbol
        self._program.symbols.append(symbol)
        return symbol

    def _import(self, mark: Mark) -> None:
        path = imported_path(mark).lstrip(".")
        if mark.has("all"):
            self._file.wildcards.append(path)
        elif mark.has("name"):
            self._file.imports[last_of(mark.text("name"))] = path

    def _outer_name(self, mark: Mark, scope: Scope) -> None:
        name = text_of(mark.node)
        scope.outer_names.add(name)
        if mark.has("global") and name not in self._file.variables:
            self._add(name, NO_TYPE, "global", mark.node, self._file)

    def _bind(self, mark: Mark, scope: Scope) -> None:
        """Makes a variable of each name that a statement assigns to."""
        for target in self._names_in(mark.part("target")):
            name = text_of(target)
            homes = (one for one in scope.chain()[1:] if name in one.variables)
            home = next(homes, self._file) if name in scope.outer_names else scope
            if name not in home.variables:
                self._add(name, NO_TYPE, self._storage(home, False), target, home)
            symbol = home.variables[name]
            symbol.assignments.append(mark)
            symbol.is_constant |= mark.has("constant") or name.lstrip("_")[:1].isupper()
            if mark.has("type"):
                symbol.type = self._types.read(mark.part("type"))

    def _names_in(self, target: Node | None) -> Iterator[Node]:
        if target is not None and self._program.mark(target, "name"):
            yield target
        elif target is not None and self._program.mark(target, "tuple"):
            for child in children(target):
                yield from self._names_in(child)


def imported_path(mark: Mark) -> str:
    return ".".join(path_of(text_of(one)) for one in (*mark.all("package"), *mark.all("path")))


def _result_of(function: Type) -> Type:
    """Returns the type that a function of this type returns."""
    return replace(function, layers=function.layers[1:])


def _link_classes(program: Definitions) -> None:
    for one in program.classes.values():
        one.family = [one]
        for member in one.family:
            bases = (program.class_named(name) for name in member.base_names)
            one.family += [base for base in dict.fromkeys(bases) if base and base not in one.family]
        for ancestor in one.family[1:]:
            ancestor.heirs.append(one)


def _merge_prototypes(program: Definitions) -> None:
    """Drops each declaration for its definition, which takes over its default arguments.

    A method without a definition is abstract, and a function without one is the library's.
    """
    for scope in (program.top, *program.classes.values()):
        for routines in scope.functions.values():
            for prototype in [one for one in routines if not one.has_body]:
                types = [one.type for one in prototype.parameters]
                same = [
                    r for r in routines if r.has_body and [p.type for p in r.parameters] == types
                ]
                for definition in same:
                    definition.required = min(definition.required, prototype.required)
                if same or scope is program.top:
                    routines.remove(prototype)
