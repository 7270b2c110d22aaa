"""Values that are worked out and never arrive: dropped, overwritten, or stored in the wrong variable."""

from collections.abc import Iterator

from tree_sitter import Node

from grader.explain.causes.evidence import Evidence, Found
from grader.explain.causes.moment import Moment
from grader.explain.causes.shapes import (
    DECLARATORS,
    PLACES,
    arguments,
    called,
    function_named,
    is_target,
    names_in,
    operands,
    parameters,
    quoted,
    receiver,
    root_of,
    sides,
    sign_of,
    user_of,
    uses,
)
from grader.languages.source import Source, SourceVariable
from grader.source.tree import (
    ASSIGNMENTS,
    BINARY,
    BLOCKS,
    CALLS,
    FUNCTIONS,
    LOOPS,
    above,
    around,
    bare,
    children,
    line_of,
    text_of,
    walk,
)

_IN_PLACE = ("sort", "reverse", "append", "extend", "insert", "remove", "clear", "add", "update")
_NEW_TEXT = (
    *("upper", "lower", "strip", "lstrip", "rstrip", "replace", "title", "capitalize", "split"),
    *("toUpperCase", "toLowerCase", "trim", "substring", "concat"),
)
_NEW_VALUE = ("sorted", "reversed", "round", "abs", "fabs", "toupper", "tolower", "sqrt", "pow")


def in_place_result(run: Evidence) -> Iterator[Found]:
    for _, call in run.nodes(CALLS):
        owner, user = receiver(call), user_of(call)
        is_used = user.type in (*ASSIGNMENTS, "return_statement", "argument_list", "attribute")
        if not (owner and is_used and called(call) in _IN_PLACE):
            continue
        for at in run.moments(call):
            value = at.value(owner)
            if value and value.text.startswith(("[", "{", "set(")):
                text = f"{quoted(call)} changes {quoted(owner)} itself, and gives None"
                store = sides(user)
                yield Found(
                    at, f"{text}. So {quoted(store[0])} becomes None." if store else f"{text}."
                )


def result_dropped(run: Evidence) -> Iterator[Found]:
    for source, statement in run.nodes({"expression_statement"}):
        if len(parts := children(statement)) != 1:
            continue
        node = bare(parts[0])
        is_own = function_named(source, called(node)) is not None
        is_sum = node.type in BINARY and operands(node, "+", "-", "*", "/", "%", "==")
        if not (is_own or is_sum or called(node) in (*_NEW_TEXT, *_NEW_VALUE)):
            continue
        for at in run.earlier_moments(node):
            if is_own:
                yield from _own_result_dropped(run, at, node)
                continue
            subject = receiver(node) if called(node) in _NEW_TEXT else node
            if subject is None or any(one.type in CALLS for one in walk(node) if one != node):
                continue
            if subject != node and not ((held := at.value(subject)) and held.text[0] in "'\""):
                continue
            name = root_of(arguments(node)[0] if subject == node and arguments(node) else subject)
            if not _changes_anything(run, at) and run.later_use(at, name):
                text = f"{quoted(node)} works out a value, but nothing keeps it"
                yield Found(at, f"{text}. `{name}` stays as it was.")


def _own_result_dropped(run: Evidence, at: Moment, call: Node) -> Iterator[Found]:
    result, function = at.value(call), at.statement.function
    if result is None or result.text == "None" or _changes_anything(run, at):
        return
    is_recursive = function is not None and at.source.name_of(function) == called(call)
    is_needed = any(run.later_use(at, name) for one in arguments(call) for name in names_in(one))
    if is_needed or (is_recursive and _bears_on_result(run, run.frame_of(at))):
        yield Found(
            at, f"Here {quoted(call)} returns {result.text}, but nothing keeps or returns that."
        )


def _changes_anything(run: Evidence, at: Moment) -> bool:
    before, following = run.steps[at.step], run.dependencies.end(at.step) + 1
    if following == len(run.steps):
        return True
    after = run.steps[following]
    return before.printed != after.printed or any(
        value != new.variables.get(name, value)
        for old, new in zip(before.stack, after.stack, strict=False)
        for name, value in old.variables.items()
    )


def _bears_on_result(run: Evidence, frame: int) -> bool:
    """Whether what a call returned, or failed to, bears on the wrong output."""
    caller = run.dependencies.callers.get(frame)
    if caller is None:
        return bool(run.run.game.game.call) and run.run.wrong.expected is None
    return caller in run.bearing


def no_return(run: Evidence) -> Iterator[Found]:
    dependencies = run.dependencies
    for step, one in enumerate(run.steps):
        if one.kind != "return" or dependencies.statement(step).jump:
            continue
        at, frame = run.at(dependencies.starts[step]), one.stack[-1]
        function, source = at.statement.function, at.source
        if function is None or frame.function == "main" or not _owes_result(source, function):
            continue
        if not source.syntax.declares_types and one.returned is None:  # An error left it.
            continue
        caller = dependencies.callers.get(frame.number)
        if _bears_on_result(run, frame.number) and (
            caller is None or _needs_result(run.at(caller), frame.function)
        ):
            gives = "a leftover value" if source.syntax.declares_types else "None"
            text = f"After this line, `{source.name_of(function)}` gets to its end with no `return`"
            yield Found(at, f"{text}, so it gives {gives}.")


def _owes_result(source: Source, function: Node) -> bool:
    if source.syntax.declares_types:
        return source.syntax.result_type(source, function) not in ("void", "")
    own = [one for one in walk(function) if around(one, FUNCTIONS) == function]
    has_result = any(one.type == "return_statement" and children(one) for one in own)
    return has_result and not any(one.type == "yield" for one in own)


def _needs_result(caller: Moment, function: str) -> bool:
    """Whether a statement uses a call's result. In Python, None is a fair answer to a test."""
    is_typed = caller.source.syntax.declares_types
    if not is_typed and (caller.statement.is_test or "None" in caller.source.text):
        return False
    calls = (one for one in walk(caller.statement.node) if called(one) == function)
    return any(user_of(one).type != "expression_statement" for one in calls)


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
            if at.step in run.bearing or after.step in run.bearing:
                text = (
                    f"This overwrites the {old.text} in {quoted(target)}, so line {line_of(second)}"
                )
                yield Found(
                    at, f"{text} copies {new.text} back. Both then hold {new.text}.", second
                )


def _is_read_after(source: Source, variable: SourceVariable, store: Node) -> bool:
    """Whether the source reads a variable anywhere that can run after a store."""
    loops = [o for o in above(store) if o.type in LOOPS and o.start_byte > variable.node.start_byte]
    start = loops[-1].start_byte if loops else store.end_byte
    return any(one.start_byte >= start and not is_target(one) for one in uses(source, variable))


def parameter_changed(run: Evidence) -> Iterator[Found]:
    for source, store in run.nodes(ASSIGNMENTS):
        target, function = children(store)[0], around(store, FUNCTIONS)
        variable = source.variable(target)
        if not (function and variable and variable.is_parameter):
            continue
        if "&" in text_of(variable.node) or _is_read_after(source, variable, store):
            continue
        for at in run.earlier_moments(store):
            old, new = at.value(target), at.after(target)
            step = run.dependencies.callers.get(run.frame_of(at))
            if (
                not (old and new)
                or old.text == new.text
                or (old.identity and old.identity == new.identity)
            ):
                continue
            if step is None:
                continue
            caller = run.at(step)
            calls = (
                o for o in walk(caller.statement.node) if called(o) == source.name_of(function)
            )
            names = parameters(source, function)
            for call in (one for one in calls if user_of(one).type == "expression_statement"):
                for given, name in zip(arguments(call)[::-1], names[::-1], strict=False):
                    if name == variable and run.later_use(caller, root_of(given)):
                        text = (
                            f"Here `{name.name}` becomes {new.text}, but only inside this function"
                        )
                        yield Found(
                            at,
                            f"{text}. What line {line_of(call)} passed, {quoted(given)}, is not changed.",
                        )


def shadowed(run: Evidence) -> Iterator[Found]:
    for source, store in run.nodes({*DECLARATORS, "assignment"}):
        if (pair := sides(store)) is None or pair[0].type != "identifier":
            continue
        name, start = text_of(pair[0]), store.start_byte
        alike = [
            o
            for o in source.variables
            if o.name == name
            and o.scope.start_byte <= start < o.scope.end_byte
            and (o.node.start_byte <= start or o.scope.type not in BLOCKS or o.scope == source.root)
        ]
        if len(alike) < 2:
            continue
        inner, outer = sorted(alike, key=lambda one: one.scope.end_byte - one.scope.start_byte)[:2]
        is_declared_outside = any(
            o.type in ("global_statement", "nonlocal_statement") for o in walk(inner.scope)
        )
        if (
            inner.scope == outer.scope
            or inner.is_parameter
            or is_declared_outside
            or _is_read_after(source, inner, store)
        ):
            continue
        for at in run.earlier_moments(store):
            later = (
                run.dependencies.statement(one) for one in sorted(run.bearing) if one > at.step
            )
            use = next(
                (
                    o
                    for o in later
                    if any(name in (p.code, p.word) for p in o.work.walk())
                    and not inner.scope.start_byte <= o.node.start_byte < inner.scope.end_byte
                ),
                None,
            )
            if use:
                text = f"This makes a new `{name}`, which nothing reads. Line {use.line} uses the `{name}`"
                yield Found(
                    at, f"{text} of line {line_of(outer.node)}, which this does not change."
                )
