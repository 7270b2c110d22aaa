"""Edits that add or remove a statement."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from grader.explain.edits.moves import body_of, siblings_of
from grader.languages.source import (
    ANY,
    NUMERIC,
    Change,
    Edit,
    Source,
    SourceVariable,
    kind_of_type,
    replacing,
)
from grader.source.tree import (
    ASSIGNMENTS,
    BLOCKS,
    DECLARATIONS,
    FUNCTIONS,
    JUMPS,
    LOOPS,
    SIMPLE,
    STATEMENTS,
    SUBSCRIPTS,
    above,
    around,
    children,
    condition_of,
    walk,
)

_MAX_RESULTS = 14
_STORES = (*ASSIGNMENTS, "update_expression")
_READS = re.compile(r"scanf|getchar|gets\b|getline|\bcin\b|\binput\(|\.next\w*\(")

Proposal = tuple[str, float, Change | None]
"""An edit's kind, its weight, and its change, which is None where there is no room for it."""


def statement_edits(source: Source, statement: Node) -> Iterator[Edit]:
    yield from _without_its_step(source, statement)
    propose = _of_simple if statement.type in SIMPLE else _of_compound
    for kind, weight, change in propose(source, statement):
        if change:
            yield Edit(source, kind, statement, (change,), weight)


def _without_its_step(source: Source, loop: Node) -> Iterator[Edit]:
    """Yields a `for` loop with no step, if its body changes the counter too."""
    step = loop.child_by_field_name("update")
    if step is None or step.type not in _STORES:
        return
    counter = source.of(children(step)[0])
    if any(counter in _changed_in(source, one) for one in body_of(loop)):
        idle = replacing(step, f"{counter} += 0")
        yield Edit(source, "extra-step", step, (replacing(step, ""),), 0.7, (idle,))


def _changed_in(source: Source, statement: Node) -> set[str]:
    return {source.of(children(one)[0]) for one in walk(statement) if one.type in _STORES}


def _of_simple(source: Source, statement: Node) -> Iterator[Proposal]:
    syntax, code = source.syntax, source.of(statement)
    if not children(statement) and statement.type not in JUMPS:
        return
    gone, function = syntax.removing(source, statement), around(statement, FUNCTIONS)
    if not _READS.search(code):  # Without it, a test would not even get its input.
        yield "extra", 0.35, gone
    outer = [one for one in above(statement) if one.type in STATEMENTS]
    outer = [one for one in outer if around(one, FUNCTIONS) == function]
    in_loop = any(one.type in LOOPS for one in outer)
    in_case = (
        statement.parent is not None
        and statement.parent.type not in BLOCKS
        and bool(statement.parent.child_by_field_name("value") or "switch" in statement.parent.type)
    )
    is_last = _beside(statement, after=True) is None
    if (
        statement.type not in JUMPS
        and is_last
        and (in_case or (in_loop and outer[0].type not in LOOPS))
    ):
        yield "break", 0.6, syntax.inserting(source, syntax.statement("break"), statement, True)
    if statement.type not in JUMPS and is_last and in_loop and outer[0].type not in LOOPS:
        yield from _restarts(source, statement)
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


def _restarts(source: Source, last: Node) -> Iterator[Proposal]:
    """Yields the first value again, at the end of a branch, for what its loop changes elsewhere."""
    loop, syntax = around(last, LOOPS), source.syntax
    assert loop is not None
    changed = {name for one in body_of(loop) for name in _changed_in(source, one)}
    changed -= {name for one in siblings_of(last) for name in _changed_in(source, one)}
    for name, variable in source.visible(last).items():
        if name in changed and variable.node.start_byte < loop.start_byte:
            for value in _starts(source, variable, loop):
                added = syntax.statement(f"{name} = {value}")
                yield "restart", 0.6, syntax.inserting(source, added, last, True)


def _of_compound(source: Source, statement: Node) -> Iterator[Proposal]:
    body, syntax, before = body_of(statement), source.syntax, _beside(statement, after=False)
    if body and source.of(body[0]) == ";":
        yield "semicolon", 1, replacing(body[0], " ")
    if before and before.type == statement.type == "if_statement":
        yield "else", 0.6, replacing(statement.children[0], syntax.else_if)
    has_else = statement.child_by_field_name("alternative") is not None
    is_lone_if = statement.type == "if_statement" and not has_else
    if is_lone_if and not syntax.declares_types:  # A compiled copy would not count its steps.
        yield "repeat", 0.4, replacing(statement.children[0], "while")
    if statement.type == "elif_clause":
        yield "independent", 0.6, replacing(statement.children[0], "if")
    if statement.type in DECLARATIONS:
        for node, text in syntax.other_declarations(source, statement):
            yield "declaration" if node.parent == statement else "size", 0.4, replacing(node, text)
    if statement.type not in LOOPS or not body:
        return
    changed = _changed_in(source, statement)
    test = statement.child_by_field_name("condition")
    tested = {source.of(one) for one in walk(test)} if test else set()
    if (limit := condition_of(statement)) and any(one.type in JUMPS for one in walk(statement)):
        yield "limit", 0.65, replacing(limit, "1 == 1" if syntax.declares_types else "True")

    def setting(name: str, value: str) -> Change | None:
        return syntax.inserting(source, syntax.statement(f"{name} = {value}"), statement, False)

    for name, variable in source.visible(statement).items():
        if name in changed and around(statement, LOOPS):
            for value in _starts(source, variable, statement):
                yield "reset", 0.7, setting(name, value)
        if name in changed and variable.kind in NUMERIC:
            for whole in sorted(_copied_from(source, statement, name)):
                yield "first-item", 0.7, setting(name, f"{whole}[0]")
        if variable.kind in NUMERIC and name in tested and statement.type != "for_statement":
            for step in ("+=", "-="):
                added = syntax.statement(f"{name} {step} 1")
                yield "step", 0.6, syntax.inserting(source, added, body[-1], True)


def _starts(source: Source, variable: SourceVariable, loop: Node) -> list[str]:
    """Returns the values from which a variable may have to start again, its own first one first."""
    node, parent = variable.node, variable.node.parent
    own = node.child_by_field_name("value")
    if parent and parent.type in ASSIGNMENTS:
        own = parent.child_by_field_name("right")
    for one in source.nodes:
        is_first = own is None and one.type in ASSIGNMENTS and one.end_byte < loop.start_byte
        if is_first and source.variable(children(one)[0]) == variable:
            own = one.child_by_field_name("right")
    is_plain = own and re.fullmatch(r"-?[\d.]+|[Tt]rue|[Ff]alse|\[\]|\"\"|''", source.of(own))
    if is_plain:
        return [source.of(own)]
    return ["0", "1"] if variable.kind in NUMERIC else []


def _copied_from(source: Source, loop: Node, name: str) -> set[str]:
    """Returns the arrays of which a loop stores an item in a variable, as a search for the largest does."""
    pairs = (children(one) for one in walk(loop) if one.type in ASSIGNMENTS)
    stored = [pair[-1] for pair in pairs if source.of(pair[0]) == name]
    found = {source.of(children(one)[0]) for one in stored if one.type in SUBSCRIPTS}
    item = loop.child_by_field_name("left")
    if item and source.of(item) in map(source.of, stored):
        found.add(source.of(loop.child_by_field_name("right")))
    return found & source.visible(loop).keys()


def line_break_edits(source: Source, printer: Node) -> Iterator[Edit]:
    """Yields a line break after a statement that prints, and after each loop around it."""
    for one in (printer, *(one for one in above(printer) if one.type in LOOPS)):
        if change := source.syntax.inserting(source, source.syntax.line_break, one, True):
            yield Edit(source, "line-break", one, (change,), 0.6)


def function_edits(source: Source, function: Node) -> Iterator[Edit]:
    """Yields edits that add a `return` at a function's end, or a value or a guard at its start."""
    syntax, body = source.syntax, [one for one in body_of(function) if one in source.statements]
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


def _beside(statement: Node, after: bool) -> Node | None:
    siblings = siblings_of(statement)
    at = siblings.index(statement) + (1 if after else -1)
    return siblings[at] if 0 <= at < len(siblings) else None
