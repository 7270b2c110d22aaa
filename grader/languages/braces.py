"""What the syntaxes of the languages with braces and declared types have in common."""

from collections.abc import Iterator, Sequence

from tree_sitter import Node

from grader.languages.source import (
    LETTER,
    REAL,
    TRUTH,
    WHOLE,
    Change,
    Source,
    SourceVariable,
    replacing,
)
from grader.languages.syntax import Syntax
from grader.source.tree import (
    DECLARATIONS,
    FUNCTIONS,
    SIMPLE,
    SUBSCRIPTS,
    around,
    is_in_sequence,
    walk,
)

_PARAMETERS = {"parameter_declaration", "formal_parameter"}
_DECLARING = {
    *DECLARATIONS,
    *_PARAMETERS,
    "field_declaration",
    "enhanced_for_statement",
    "for_range_loop",
}
_LAYERS = {"array_declarator": "[]", "pointer_declarator": "*", "function_declarator": "()"}


class BraceSyntax(Syntax):
    def runs(self, source: Source, statement: Node) -> bool:
        """Whether it is a statement of a function that was parsed whole, and no part of another."""
        parent = statement.parent
        if parent is None or around(statement, FUNCTIONS) not in source.functions:
            return False
        if statement.type in (*DECLARATIONS, "switch_expression"):
            return is_in_sequence(statement)
        return parent.type not in ("switch_rule", "init_statement")

    def variables(self, source: Source) -> Iterator[SourceVariable]:
        for node in source.nodes:
            if node.type in _DECLARING and (scope := _scope_of(node)):
                yield from _declared_by(source, node, scope)

    def measure(self, variable: SourceVariable) -> tuple[str, str] | None:
        if variable.kind == TRUTH:
            return TRUTH, f"{variable.name} ? 1 : 0"
        return (variable.kind, variable.name) if variable.kind in (WHOLE, REAL, LETTER) else None

    def guards(self, variable: SourceVariable) -> Sequence[str]:
        tests = ("== 0", "< 0", "<= 1") if variable.kind in (WHOLE, REAL) else ()
        return [f"{variable.name} {test}" for test in tests]

    def results(self, source: Source, function: Node) -> Sequence[str]:
        kind = self.result_type(source, function)
        if kind in ("void", ""):
            return ()
        return ("true", "false") if "bool" in kind else ("0", "1", "-1")

    def statement(self, code: str) -> str:
        return f"{code};"

    def guarded(self, condition: str, statement: str) -> str:
        return f"if ({condition}) {statement}"

    def removing(self, source: Source, statement: Node) -> Change:
        return replacing(statement, ";")

    def inserting(self, source: Source, code: str, beside: Node, after: bool) -> Change | None:
        if is_in_sequence(beside):
            at = beside.end_byte if after else beside.start_byte
            return Change(at, at, f" {code}" if after else f"{code} ")
        both = (source.of(beside), code) if after else (code, source.of(beside))
        return replacing(beside, "{{ {} {} }}".format(*both)) if beside.type in SIMPLE else None

    def other_declarations(self, source: Source, statement: Node) -> Iterator[tuple[Node, str]]:
        declared = statement.child_by_field_name("type")
        if declared and source.of(declared) == "int":
            own = {one.name for one in source.variables if one.node.parent == statement}
            needs_whole = {
                source.of(name)
                for node in source.nodes
                if node.type in (*SUBSCRIPTS, "array_declarator", "switch_statement")
                or source.of(source.operator(node)) in ("%", "%=", "<<", ">>", "^", "&")
                for name in walk(node)
            }
            yield declared, "long"
            if own.isdisjoint(needs_whole):
                yield declared, "double"
        for node in walk(statement):
            size = None
            if node.type == "array_declarator":
                size = node.child_by_field_name("size")
            elif node.type == "dimensions_expr":
                size = node.named_child(0)
            if size:
                yield size, f"2 * ({source.of(size)}) + 100"


def _scope_of(declaration: Node) -> Node | None:
    if declaration.type in _PARAMETERS:
        return around(declaration, FUNCTIONS)
    is_loop = "for" in declaration.type.split("_")
    return declaration if is_loop else declaration.parent


def _declared_by(source: Source, node: Node, scope: Node) -> Iterator[SourceVariable]:
    is_parameter = node.type in _PARAMETERS
    base = " ".join(source.of(node.child_by_field_name("type")).split())
    words = {source.of(one) for one in node.children if not one.type.endswith("declarator")}
    is_local = node.type in DECLARATIONS and around(node, FUNCTIONS) is not None
    may_be_unset = is_local and words.isdisjoint(("static", "extern", "final"))
    for declarator in node.children_by_field_name("declarator") or [node]:
        name, layers = _unwrapped(declarator)
        if name is None or "()" in layers:
            continue
        if is_parameter:  # An array is passed as a pointer.
            layers = layers.replace("[]", "*", 1)
        is_unset = may_be_unset and declarator.child_by_field_name("value") is None
        yield SourceVariable(
            source.of(name), base + layers, declarator, scope, is_unset, is_parameter
        )


def _unwrapped(declarator: Node) -> tuple[Node | None, str]:
    """Returns a declarator's name, and the layers around it."""
    node: Node | None = declarator
    layers = ""
    while node and node.type not in ("identifier", "field_identifier"):
        if node.type in _LAYERS:
            layers = _LAYERS[node.type] + layers
        elif node.child_by_field_name("dimensions"):
            layers = "[]" + layers
        inner = node.child_by_field_name("declarator") or node.child_by_field_name("name")
        node = inner or (node.named_child(0) if node.type == "reference_declarator" else None)
    return node, layers
