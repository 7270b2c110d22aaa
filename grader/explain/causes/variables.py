"""Values that are stored in the wrong variable, or over one that is still needed."""

from collections.abc import Iterator

from tree_sitter import Node

from grader.explain.causes.evidence import Evidence, Found
from grader.explain.causes.moment import Moment
from grader.explain.causes.shapes import (
    PLACES,
    arguments,
    called,
    function_named,
    is_target,
    parameters,
    quoted,
    root_of,
    sides,
    sign_of,
    user_of,
    uses,
)
from grader.languages.source import Source, SourceVariable
from grader.source.tree import (
    ASSIGNMENTS,
    BLOCKS,
    DECLARATORS,
    LOOPS,
    above,
    children,
    items_of,
    line_of,
    text_of,
    walk,
)

_SHARING = ("global_statement", "nonlocal_statement")


def swap_overwrites(run: Evidence) -> Iterator[Found]:
    stores = {user_of(node): node for _, node in run.nodes(ASSIGNMENTS) if sign_of(node) == "="}
    for statement, store in stores.items():
        second = stores.get(statement.next_named_sibling or statement)
        if second is None or second == store:
            continue
        one, other = (["".join(text_of(n).split()) for n in children(o)] for o in (store, second))
        target, value = children(store)[0], children(store)[-1]
        if one != other[::-1] or value.type not in (*PLACES, "pointer_expression"):
            continue
        for at in run.earlier_moments(store):
            old, new, after = at.value(target), at.value(value), run.next_step(at)
            if not (old and new and after) or old == new:
                continue
            if at.step in run.relevant or after.step in run.relevant:
                text = f"Line {line_of(store)} has overwritten the {old.text} in {quoted(target)}"
                yield Found(after, f"{text}, so this copies {new.text} back. Both then hold it.")


def _is_read_after(source: Source, variable: SourceVariable, store: Node) -> bool:
    """Says whether the source reads a variable anywhere that can run after a store."""
    loops = [o for o in above(store) if o.type in LOOPS and o.start_byte > variable.node.start_byte]
    start = loops[-1].start_byte if loops else store.end_byte
    return any(one.start_byte >= start and not is_target(one) for one in uses(source, variable))


def _struct_of(target: Node) -> Node:
    """Returns `a` for `a.b.c`. C and C++ copy a whole struct into a parameter or a loop's variable."""
    while target.type == "field_expression" and sign_of(target) == ".":
        target = children(target)[0]
    return target


def parameter_changed(run: Evidence) -> Iterator[Found]:
    for source, store in run.nodes(ASSIGNMENTS):
        target = children(store)[0]
        variable = source.variable(_struct_of(target))
        if not (variable and variable.is_parameter) or "&" in text_of(variable.node):
            continue
        if _is_read_after(source, variable, store):
            continue
        for at in run.earlier_moments(store):
            old, new = at.value(target), at.after(target)
            caller = run.dependencies.callers.get(run.frame_of(at))
            if not (old and new) or old.text == new.text or caller is None:
                continue
            is_changed_in_place = old.identity and old.identity == new.identity
            given = _argument_for(run.at(caller), variable)
            if given and not is_changed_in_place and run.later_use(run.at(caller), root_of(given)):
                yield Found(
                    at,
                    f"Here {quoted(target)} becomes {new.text}, but only inside this function. "
                    f"What line {line_of(given)} passed, {quoted(given)}, is not changed.",
                )


def _argument_for(caller: Moment, parameter: SourceVariable) -> Node | None:
    """Returns what a statement that is just a call passes for a parameter."""
    source, statement = caller.source, caller.statement.node
    call = children(statement)[0] if statement.type == "expression_statement" else statement
    if function_named(source, called(call)) != parameter.scope:
        return None
    # From the end, since a method's object is no argument.
    pairs = zip(arguments(call)[::-1], parameters(source, parameter.scope)[::-1], strict=False)
    return next((given for given, one in pairs if one == parameter), None)


def shadowed(run: Evidence) -> Iterator[Found]:
    for source, store in run.nodes({*DECLARATORS, "assignment"}):
        pair = sides(store)
        alike = _variables_named(source, pair[0]) if pair else []
        if len(alike) < 2 or alike[0].is_parameter or alike[0].scope == alike[1].scope:
            continue
        inner, outer = alike[:2]
        is_shared = any(one.type in _SHARING for one in walk(inner.scope))
        if is_shared or _is_read_after(source, inner, store):
            continue
        for at in run.earlier_moments(store):
            for later in (
                run.at(step).statement for step in sorted(run.relevant) if step > at.step
            ):
                is_named = any(inner.name in (one.code, one.word) for one in later.work.walk())
                if is_named and _variables_named(source, later.node, inner.name)[:1] == [outer]:
                    yield Found(
                        at,
                        f"This makes a new `{inner.name}`, which nothing reads. Line {later.line} "
                        f"uses the one of line {line_of(outer.node)}, which this does not change.",
                    )


def _variables_named(source: Source, node: Node, name: str = "") -> list[SourceVariable]:
    """Returns the variables of a name whose scopes hold a node, the innermost first."""
    found = [
        one
        for one in source.variables
        if one.name == (name or text_of(node))
        and one.scope.start_byte <= node.start_byte < one.scope.end_byte
        and (one.node.start_byte <= node.start_byte or one.scope.type not in BLOCKS - {"module"})
    ]
    return sorted(found, key=lambda one: one.scope.end_byte - one.scope.start_byte)


def item_is_copy(run: Evidence) -> Iterator[Found]:
    for _, store in run.nodes({*ASSIGNMENTS, "update_expression"}):
        target = children(store)[0]
        name = text_of(_struct_of(target))
        loop = next((one for one in above(store) if _item_of(one) == name), None)
        if loop is None or (body := loop.child_by_field_name("body")) is None:
            continue
        inner = [
            one for one in above(store) if one.type in LOOPS and one.start_byte > loop.start_byte
        ]
        start = inner[-1].start_byte if inner else store.end_byte
        later = (one for one in walk(body) if one.start_byte >= start and text_of(one) == name)
        if any(inner or not _is_on_another_branch(store, one) for one in later):
            continue
        items = items_of(loop)
        for at in run.earlier_moments(store):
            old, new = at.value(target), at.after(target)
            if not (items and old and run.later_use(at, root_of(items))) or called(items):
                continue
            is_in_place = old.identity and sign_of(store) != "="
            if not is_in_place and (new is None or new.text != old.text):
                yield Found(
                    at,
                    f"This changes {quoted(target)}, but `{name}` is the loop's own variable. "
                    f"The item in {quoted(items)} stays as it was.",
                )


def _is_on_another_branch(first: Node, later: Node) -> bool:
    """Says whether a node is in the `else` of an `if` that holds an earlier one."""
    shared = {*above(first)}
    for node in (later, *above(later)):
        if node.parent in shared and node.parent:
            is_otherwise = node in node.parent.children_by_field_name("alternative")
            return is_otherwise and node.parent.child_by_field_name("condition") not in shared
    return False


def _item_of(loop: Node) -> str:
    """Returns the variable to which a loop gives each item in turn. A reference keeps its `&`."""
    if loop.type not in LOOPS:
        return ""
    names = (loop.child_by_field_name(one) for one in ("left", "declarator", "name"))
    return text_of(next(filter(None, names), None))
