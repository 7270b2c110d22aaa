"""From a program's text to its facts: the one way in for the rest of the grader."""

from collections.abc import Iterator, Sequence

from tree_sitter import Node

from grader.source.definitions import read_definitions
from grader.source.facts import Facts, Function, Spot, Subscript, Unit, Where
from grader.source.flow import Flow
from grader.source.grammar import Grammar
from grader.source.library_uses import includes, library_uses
from grader.source.recursion import recursive_calls
from grader.source.scopes import Definitions, Routine
from grader.source.tree import text_of
from grader.source.types import last_of, path_of
from grader.source.variables import declared_variable, variables_of


def read_facts(grammar: Grammar, units: Sequence[Unit]) -> Facts:
    program = read_definitions(grammar, units)
    flow = Flow(program)
    flow.run()
    return Facts(
        functions=list(_functions(flow)),
        variables=list(variables_of(flow)),
        library_uses=library_uses(flow),
        recursive_calls=recursive_calls(flow),
        subscripts=list(_subscripts(program)),
        includes=list(includes(program)),
        constructs=list(_constructs(program)),
        unread=list(_unread(program)),
    )


def _constructs(program: Definitions) -> Iterator[tuple[str, Where]]:
    for mark in program.marked("construct"):
        if not mark.has("named") or program.class_named(last_of(path_of(mark.text("named")))):
            yield mark.settings["construct"], program.where(mark.node)


def _functions(flow: Flow) -> Iterator[Function]:
    program = flow.program
    for routine in program.routines.values():
        if routine.name and routine.has_body:
            yield _function(routine, routine.name)
    for symbol in program.symbols:
        lambdas = [v for v in flow.values.of(symbol) if isinstance(v, Routine) and not v.name]
        if lambdas and symbol.storage != "parameter":
            yield _function(min(lambdas, key=lambda one: one.mark.node.start_byte), symbol.name)


def _function(routine: Routine, name: str) -> Function:
    body = routine.mark.all("body")[0]
    inside_brace = Spot(body.start_point[0], body.start_point[1] + 1)
    parameters = tuple(map(declared_variable, routine.parameters))
    where = routine.file.where(routine.mark.node)
    return Function(name, routine.returns, parameters, where, inside_brace)


def _subscripts(program: Definitions) -> Iterator[Subscript]:
    marks = {mark.node: mark for mark in program.marked("item") if not mark.has("pointer")}
    rows = {mark.part("of") for mark in marks.values()}
    written = program.assigned()
    for node in (one for one in marks if one not in rows):
        array, depth = node, 0
        while array in marks:
            depth += len(set(marks[array].all("key"))) or 1
            array = marks[array].all("of")[0]
        columns = range(node.start_point[1], node.end_point[1])
        yield Subscript(
            text_of(array), text_of(node), program.where(node), node in written, columns, depth
        )


def _unread(program: Definitions) -> Iterator[tuple[str, Where]]:
    for file in program.files:
        waiting: list[Node] = [file.root]
        while waiting:
            node = waiting.pop()
            if node.is_error:
                yield from (
                    (text_of(one), file.where(one)) for one in node.children if not one.child_count
                )
            waiting += [child for child in node.children if child.has_error]
