"""Writes the calls by which a copy of the program tells runtime/recording.c what to watch."""

import bisect
import functools
from collections.abc import Iterable, Iterator, Sequence

from tree_sitter import Node

from grader.languages.c.recording.arguments import ALLOCATORS
from grader.languages.c.recording.declared import PLAIN, RECORDS, UNKNOWN, Declared, Type, Types
from grader.languages.c.recording.events import RESULT, THIS, Replay, Variable
from grader.languages.c.recording.shapes import Measurer
from grader.languages.probes import Recorder, Wrapping
from grader.languages.recording import Event
from grader.languages.sites import Site, numbered_sites
from grader.languages.source import Source
from grader.source.tree import FUNCTIONS, LOOPS, above, around, children, condition_of, walk

_TOP_LEVEL = {"translation_unit", "preproc_if", "preproc_ifdef", "preproc_else", "preproc_elif"}
_PARAMETERS = ("parameter_declaration", "optional_parameter_declaration")
_MAX_NESTING = 4
_LAMBDA = "lambda_expression"
_IN_LAMBDA = (
    "{ unsigned grader_outer __attribute__((cleanup(grader_end_lambda))) = grader_begin_lambda(); "
)


def recorder_for(
    sites: Sequence[Site], headers: Sequence[Node], folder: str, is_cpp: bool
) -> Recorder:
    """Returns what makes a copy recordable. `folder` is the one that holds recording.h."""
    variables, functions = list[Variable](), list[str]()
    writer = _CppWriter if is_cpp else _CWriter
    wrappings = {
        source: list(writer(source, sites, headers, variables, functions).wrappings())
        for source in dict.fromkeys(site.source for site in sites)
    }

    def read_events(log: bytes) -> Iterable[Event]:
        return Replay(variables, functions).events(log)

    return Recorder(f'#include "{folder}/recording.h"\n', wrappings, read_events)


def _is_global(node: Node) -> bool:
    return node.type == "declaration" and all(one.type in _TOP_LEVEL for one in above(node))


def _labels_after(declaration: Node, block: Node) -> Iterator[Node]:
    """Yields the colon of each label by which a jump can pass a declaration."""
    for one in children(block):
        is_label = one.type in ("labeled_statement", "case_statement")
        if is_label and one.start_byte >= declaration.end_byte:
            yield from (token for token in one.children if token.type == ":")


class _CWriter:
    """Writes the calls for one file. It adds to the lists that the log's numbers refer to."""

    def __init__(
        self,
        source: Source,
        sites: Sequence[Site],
        headers: Sequence[Node],
        variables: list[Variable],
        functions: list[str],
    ) -> None:
        self._source, self._variables, self._functions = source, variables, functions
        self._types = Types(source.root, headers)
        self._sites = numbered_sites(sites, source)
        self._starts = [site.statement.start_byte for _, site in self._sites]

    def wrappings(self) -> Iterator[Wrapping]:
        source = self._source
        for function in source.functions:
            body = function.child_by_field_name("body")
            if body and body.type == "compound_statement" and source.syntax.runs(source, body):
                yield from self._in_function(function, body)
        for number, site in self._sites:
            if not site.is_round and not around(site.statement, {_LAMBDA}):
                yield from self._in_statement(site.statement, number)
        allocators = ALLOCATORS - {source.name_of(one) for one in source.functions}
        for node in source.nodes:
            if node.type == "call_expression":
                called = node.child_by_field_name("function")
                if called and source.of(called) in allocators:
                    yield Wrapping(called, "grader_")
            elif node.type == _LAMBDA and (body := node.child_by_field_name("body")):
                yield Wrapping(body, _IN_LAMBDA, "}")
            elif _is_global(node) and (calls := self._declaring(node, (0, 0))):
                yield Wrapping(node, "", self._at_start(calls))

    def _at_start(self, calls: str) -> str:
        """Returns code, for the top level of a file, that makes the calls when a game begins."""
        name = f"grader_globals_{len(self._variables)}"
        return (
            f" __attribute__((constructor)) static void {name}(void)"
            f" {{ if (!grader_later({name})) {calls}; }}"
        )

    def _in_function(self, function: Node, body: Node) -> Iterator[Wrapping]:
        self._functions.append(self._source.name_of(function))
        scope, at = self._sites_in(body.start_byte, body.end_byte), body.start_byte
        calls = [f"grader_entering({len(self._functions) - 1})"]
        calls += [self._naming(one, at, scope) for one in self._parameters(function, at)]
        returns = (one for one in walk(body) if one.type == "return_statement")
        own = (one for one in returns if around(one, {*FUNCTIONS, _LAMBDA}) == function)
        values = [value for one in own for value in children(one)]
        opening = f"{', '.join(calls)};"
        if values and (result := self._result(function, at)):
            naming = self._naming(Declared(RESULT, result[1]), at, scope)
            declaration, wrappings = self._returning(result[0], naming, values)
            opening += declaration
            yield from wrappings
        yield Wrapping(body, f"{{ {opening} ", "}")
        yield Wrapping(body.children[-1], "grader_leaving(0);")

    def _returning(
        self, written: str, naming: str, values: Sequence[Node]
    ) -> tuple[str, list[Wrapping]]:
        """Returns what opens a function, and what goes round each value that it returns."""
        after = f"), grader_leaving(1), {RESULT})"
        wrappings = [Wrapping(one, f" ({RESULT} = (", after) for one in values]
        return f" {written} {RESULT}; {naming};", wrappings

    def _result(self, function: Node, at: int) -> tuple[str, Type] | None:
        """Returns the type of a function's result, as it is written and as it is understood."""
        named = function.child_by_field_name("type")
        declarator = function.child_by_field_name("declarator")
        if named is None or named.child_by_field_name("body"):
            return None
        kind, written = self._types.of(named, at), self._source.of(named)
        while declarator and declarator.type == "pointer_declarator":
            kind, written = Type("pointer", kind), f"{written} *"
            declarator = declarator.child_by_field_name("declarator")
        inner = declarator and declarator.child_by_field_name("declarator")
        if kind.form == "void" or inner is None or inner.type == "parenthesized_declarator":
            return None
        is_constant = any(self._source.of(one) == "const" for one in function.children)
        return f"const {written}" if is_constant and "*" in written else written, kind

    def _parameters(self, function: Node, at: int) -> Iterator[Declared]:
        heading = function.child_by_field_name("declarator") or function
        listed = next((one for one in walk(heading) if one.type == "parameter_list"), None)
        given = [one for one in (children(listed) if listed else ()) if one.type in _PARAMETERS]
        # Old C declares them after the brackets.
        given += [one for one in function.children if one.type == "declaration"]
        for declaration in given:
            for _, one in self._types.declared(declaration, at):
                decays = one.type.form == "array" and not one.is_reference
                yield one._replace(type=Type("pointer", one.type.item)) if decays else one

    def _in_statement(self, statement: Node, site: int) -> Iterator[Wrapping]:
        if statement.type == "declaration":
            block = around(statement, {"compound_statement"}) or statement
            scope = self._sites_in(statement.end_byte, block.end_byte)
            if calls := self._declaring(statement, scope):
                for after in (statement, *_labels_after(statement, block)):
                    yield Wrapping(after, "", f" {calls};")
        calls = self._starting_round(statement, site)
        if update := statement.child_by_field_name("update"):
            yield Wrapping(update, f"grader_step({site}), ")
        test, body = condition_of(statement), statement.child_by_field_name("body")
        is_constant = statement.type in LOOPS and self._source.of(test) in ("true", "1")
        if test and not is_constant and all(one.type != "constexpr" for one in statement.children):
            first = f"{calls}, " if calls else ""
            yield Wrapping(test, f"grader_tested(({first}", ") ? 1 : 0)")
        elif calls and body:
            yield Wrapping(body, f"{{ {calls}; ", "}")

    def _starting_round(self, statement: Node, site: int) -> str:
        """Returns the calls that name the variables of a `for` loop's heading."""
        start = statement.child_by_field_name("initializer")
        if statement.type != "for_statement" or start is None or start.type != "declaration":
            return ""
        return self._declaring(start, self._sites_in(statement.start_byte, statement.end_byte))

    def _declaring(self, declaration: Node, scope: tuple[int, int]) -> str:
        """Returns the calls that name a declaration's variables, as one expression."""
        words = {self._source.of(one) for one in declaration.children}
        if "extern" in words or declaration.has_error:
            return ""
        is_automatic = "static" not in words and around(declaration, FUNCTIONS) is not None
        at, calls = declaration.end_byte, []
        for declarator, one in self._declared(declaration, at):
            has_value = declarator.type == "init_declarator"
            if has_value or "[]" not in self._source.of(declarator):
                calls.append(self._naming(one, at, scope, is_automatic and not has_value))
        return ", ".join(calls)

    def _declared(self, declaration: Node, at: int) -> Iterable[tuple[Node, Declared]]:
        return self._types.declared(declaration, at)

    def _naming(
        self, declared: Declared, at: int, scope: tuple[int, int], is_unset: bool = False
    ) -> str:
        """Returns the call that names a variable, which can be named in a span of sites."""
        code = "(*this)" if declared.name == THIS else declared.name
        numbers = list[str]()

        def collect(expression: str) -> int:
            numbers.append(expression)
            return 0

        Measurer(self._types, at, collect).shape(declared.type, code)
        measurer = functools.partial(Measurer, self._types, at)
        self._variables.append(Variable(declared.name, declared.type, measurer, is_unset))
        given = [len(self._variables) - 1, *scope, f"&{code}", len(numbers), *numbers]
        return f"grader_variable({', '.join(map(str, given))})"

    def _sites_in(self, start: int, end: int) -> tuple[int, int]:
        """Returns the numbers of the first and the last site in a span of the text."""
        first, after = (bisect.bisect_left(self._starts, one) for one in (start, end))
        return (self._sites[first][0], self._sites[after - 1][0]) if first < after else (1, 0)


class _CppWriter(_CWriter):
    def _at_start(self, calls: str) -> str:
        # C++ makes its globals once the game has begun.
        return f" static int grader_globals_{len(self._variables)} = ({calls}, 0);"

    def _parameters(self, function: Node, at: int) -> Iterator[Declared]:
        owner = around(function, {*RECORDS, *FUNCTIONS})
        scope, _, name = self._source.name_of(function).rpartition("::")
        if owner is None and scope:
            owner = self._types.named(scope.partition("<")[0], at).definition
        body = owner and owner.type in RECORDS and owner.child_by_field_name("body")
        if owner and body and not self._is_static(function, name, body):
            yield Declared(THIS, Type("struct", definition=owner))
        yield from super()._parameters(function, at)

    def _is_static(self, function: Node, name: str, class_body: Node) -> bool:
        """Whether a function of a class has no `this`."""
        namesakes = (one for one in children(class_body) if self._source.name_of(one) == name)
        words = (self._source.of(word) for one in (function, *namesakes) for word in one.children)
        return "static" in words or around(function, {"friend_declaration"}) is not None

    def _result(self, function: Node, at: int) -> tuple[str, Type] | None:
        """Leaves out what the program could notice being copied once more."""
        result = super()._result(function, at)
        return result if result and self._is_data(result[1], at) else None

    def _is_data(self, kind: Type, at: int, depth: int = 0) -> bool:
        """Whether copying it runs none of the program's code."""
        if kind.form in ("plain", "pointer"):
            return True
        nodes = walk(kind.definition) if kind.definition else ()
        is_class = any(one.type in ("function_declarator", "base_class_clause") for one in nodes)
        if is_class or kind is UNKNOWN or depth > _MAX_NESTING:
            return False
        parts = [kind.item] if kind.item else [one.type for one in self._types.fields(kind, at)]
        return all(self._is_data(one, at, depth + 1) for one in parts)

    def _returning(
        self, written: str, naming: str, values: Sequence[Node]
    ) -> tuple[str, list[Wrapping]]:
        passing = (
            f" auto grader_return = []({written} {RESULT}) -> {written}"
            f" {{ {naming}; grader_leaving(1); return {RESULT}; }};"
        )
        return passing, [Wrapping(one, " grader_return(", ")") for one in values]

    def _starting_round(self, statement: Node, site: int) -> str:
        if statement.type != "for_range_loop":
            return super()._starting_round(statement, site)
        # Each round has a new variable, which the loop's own step makes.
        _, last = self._sites_in(statement.start_byte, statement.end_byte)
        at = statement.start_byte
        calls = (
            self._naming(one, at, (site + 1, last)) for _, one in self._declared(statement, at)
        )
        return ", ".join([f"grader_step({site})", *calls])

    def _declared(self, declaration: Node, at: int) -> Iterator[tuple[Node, Declared]]:
        is_auto = self._source.of(declaration.child_by_field_name("type")) == "auto"
        for declarator, one in self._types.declared(declaration, at):
            yield declarator, one._replace(type=self._inferred(declaration)) if is_auto else one
        for declarator in declaration.children_by_field_name("declarator"):
            for node in walk(declarator.child_by_field_name("declarator") or declarator):
                if node.type == "structured_binding_declarator":
                    names = map(self._source.of, children(node))
                    yield from ((declarator, Declared(name, PLAIN)) for name in names)

    def _inferred(self, declaration: Node) -> Type:
        """Returns the type of an `auto` that goes through a variable's items."""
        through = declaration.child_by_field_name("right")
        variable = through and self._source.variable(through)
        if variable and variable.node.parent:
            for _, one in self._types.declared(variable.node.parent, declaration.start_byte):
                item = one.type.item
                if one.name == variable.name and item and item.form != "array":
                    return item
        return UNKNOWN
