"""Edits that add, remove or move a statement."""

from collections.abc import Iterator, Sequence

from tree_sitter import Node

from grader.languages.source import ANY, NUMERIC, Change, Edit, Source, kind_of_type, replacing
from grader.source.tree import (
    ASSIGNMENTS,
    BLOCKS,
    DECLARATIONS,
    FUNCTIONS,
    JUMPS,
    LOOPS,
    SIMPLE,
    STATEMENTS,
    above,
    around,
    children,
    walk,
)

_MAX_RESULTS = 14


def statement_edits(source: Source, statement: Node) -> Iterator[Edit]:
    found = (
        _of_simple(source, statement)
        if statement.type in SIMPLE
        else _of_compound(source, statement)
    )
    for kind, weight, *changes in found:
        if all(changes) and (kind != "place" or _can_move(source, statement, changes[-1])):
            yield Edit(source, kind, statement, tuple(filter(None, changes)), weight)


def _can_move(source: Source, statement: Node, to: Change | None) -> bool:
    """Says whether a statement's variables are in scope where it would go.

    Each edit that does not compile costs all the others a second build.
    """
    used = (
        filter(None, map(source.variable, walk(statement))) if source.syntax.declares_types else ()
    )
    return to is not None and all(
        max(one.node.end_byte, one.scope.start_byte + 1) <= to.start < one.scope.end_byte
        or one.scope.type == "class_body"
        for one in used
    )


Proposal = tuple[str, float, Change | None] | tuple[str, float, Change | None, Change | None]


def _of_simple(source: Source, statement: Node) -> Iterator[Proposal]:
    syntax, code = source.syntax, source.of(statement)
    if not children(statement) and statement.type not in JUMPS:
        return
    gone, function = syntax.removing(source, statement), around(statement, FUNCTIONS)
    yield "extra", 0.35, gone
    outer = [one for one in above(statement) if one.type in STATEMENTS]
    outer = [one for one in outer if around(one, FUNCTIONS) == function]
    is_local = statement.type in ("break_statement", "continue_statement")
    for depth, one in enumerate(outer[:3] if "\n" not in code or syntax.declares_types else ()):
        weight = 0.6 if one.type in LOOPS or not depth else 0.3
        if not (is_local and one.type in LOOPS):
            yield "place", weight, gone, syntax.inserting(source, code, one, after=True)
        if statement.type not in JUMPS:
            yield "place", weight * 0.8, gone, syntax.inserting(source, code, one, after=False)
    for neighbour, after in (_beside(statement, True), True), (_beside(statement, False), False):
        if neighbour is None:
            continue
        if statement.type not in JUMPS and neighbour.type not in JUMPS:
            yield "place", 0.4, gone, syntax.inserting(source, code, neighbour, after)
        if body := _body(neighbour):
            yield (
                "place",
                0.6,
                gone,
                syntax.inserting(source, code, body[0 if after else -1], not after),
            )
    in_loop = any(one.type in LOOPS for one in outer)
    in_case = (
        statement.parent is not None
        and statement.parent.type not in BLOCKS
        and bool(statement.parent.child_by_field_name("value") or "switch" in statement.parent.type)
    )
    is_last = _beside(statement, True) is None
    if (
        statement.type not in JUMPS
        and is_last
        and (in_case or (in_loop and outer[0].type not in LOOPS))
    ):
        yield "break", 0.6, syntax.inserting(source, syntax.statement("break"), statement, True)
    if statement.type in JUMPS and in_loop:
        for word in ("break", "continue"):
            yield "break", 0.4, replacing(statement, syntax.statement(word))
    if function is None:
        return
    if statement.type not in JUMPS and is_last and outer and source.name_of(function) == "main":
        result = "return 0" if syntax.results(source, function) else "return"
        yield "stop", 0.35, syntax.inserting(source, syntax.statement(result), statement, True)
    if statement.type == "return_statement":
        for value in _results(source, function, statement):
            yield "result", 0.42, replacing(statement, syntax.statement(f"return {value}"))
    elif statement.type == "expression_statement" and syntax.results(source, function):
        unused = children(statement)[0]
        if unused.type not in ASSIGNMENTS and source.kind_of(unused) and not syntax.is_print(code):
            yield "return", 0.7, replacing(statement, f"return {code}")


def _of_compound(source: Source, statement: Node) -> Iterator[Proposal]:
    body, syntax, before = _body(statement), source.syntax, _beside(statement, False)
    if body and source.of(body[0]) == ";":
        yield "semicolon", 1, replacing(body[0], " ")
    if before and before.type == statement.type == "if_statement":
        yield "else", 0.6, replacing(statement.children[0], syntax.else_if)
    if statement.type in DECLARATIONS:
        for node, text in syntax.other_declarations(source, statement):
            yield "declaration", 0.4, replacing(node, text)
    if statement.type not in LOOPS or not body:
        return
    changed = {
        source.of(children(one)[0])
        for one in walk(statement)
        if one.type in (*ASSIGNMENTS, "update_expression")
    }
    test = statement.child_by_field_name("condition")
    tested = {source.of(one) for one in walk(test)} if test else set()
    for name, variable in source.visible(statement).items():
        if variable.kind in NUMERIC and name in changed and around(statement, LOOPS):
            for value in ("0", "1"):
                yield (
                    "reset",
                    0.6,
                    syntax.inserting(
                        source, syntax.statement(f"{name} = {value}"), statement, False
                    ),
                )
        if variable.kind in NUMERIC and name in tested and statement.type != "for_statement":
            for step in ("+=", "-="):
                yield (
                    "step",
                    0.6,
                    syntax.inserting(source, syntax.statement(f"{name} {step} 1"), body[-1], True),
                )


def line_break_edits(source: Source, printer: Node) -> Iterator[Edit]:
    """Yields a line break after a statement that prints, and after each loop around it."""
    for one in (printer, *(one for one in above(printer) if one.type in LOOPS)):
        if change := source.syntax.inserting(source, source.syntax.line_break, one, True):
            yield Edit(source, "line-break", one, (change,), 0.6)


def function_edits(source: Source, function: Node) -> Iterator[Edit]:
    """Yields edits that add a `return` at a function's end, or a value or a guard at its start."""
    syntax, body = source.syntax, [one for one in _body(function) if one in source.statements]
    if not body or source.name_of(function) == "main" or not syntax.results(source, function):
        return
    for name in syntax.unset_names(source, function):
        for value in ("0", "1"):
            if change := syntax.inserting(
                source, syntax.statement(f"{name} = {value}"), body[0], False
            ):
                yield Edit(source, "no-start", body[0], (change,), 0.8)
    if body[-1].type not in JUMPS:
        for value in _results(source, function, body[-1]):
            added = syntax.statement(f"return {value}")
            if change := syntax.inserting(source, added, body[-1], True):
                yield Edit(source, "return", body[-1], (change,), 0.7)
    parameters = [one for one in source.variables if one.scope == function and one.is_parameter]
    for condition in (one for parameter in parameters for one in syntax.guards(parameter)):
        for value in syntax.results(source, function):
            guard = syntax.guarded(condition, syntax.statement(f"return {value}"))
            if not value.endswith(")") and (
                change := syntax.inserting(source, guard, body[0], False)
            ):
                yield Edit(source, "guard", body[0], (change,), 0.38)


def _results(source: Source, function: Node, at: Node) -> list[str]:
    """Returns what a function might return at a statement."""
    syntax = source.syntax
    if not (usual := syntax.results(source, function)):
        return []
    kind = kind_of_type(syntax.result_type(source, function)) if syntax.declares_types else ANY
    own = [one.name for one in source.visible(at).values() if one.kind == kind != ""]
    returns = (children(one) for one in walk(function) if one.type == "return_statement")
    named = [source.of(value[0]) for value in returns if value and not syntax.declares_types]
    return list(dict.fromkeys([*usual[:4], *reversed(own), *named, *usual[4:]]))[:_MAX_RESULTS]


def _body(statement: Node) -> Sequence[Node]:
    body = statement.child_by_field_name("body") or statement.child_by_field_name("consequence")
    if body is None:
        return []
    return children(body) if body.type in BLOCKS else [body]


def _beside(statement: Node, after: bool) -> Node | None:
    parent = statement.parent
    if parent is None or parent.type in (*STATEMENTS, "else_clause"):
        return None
    siblings = [one for one in children(parent) if one.type in STATEMENTS]
    at = siblings.index(statement) + (1 if after else -1)
    return siblings[at] if 0 <= at < len(siblings) else None
