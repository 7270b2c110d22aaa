"""Results that never arrive: one that is None, is dropped, or is not returned."""

from collections.abc import Iterator

from tree_sitter import Node

from grader.explain.causes.evidence import Evidence, Found
from grader.explain.causes.moment import Moment
from grader.explain.causes.shapes import (
    arguments,
    called,
    function_named,
    names_in,
    operands,
    quoted,
    receiver,
    root_of,
    sides,
    user_of,
)
from grader.languages.source import Source
from grader.source.tree import (
    ASSIGNMENTS,
    BINARY,
    CALLS,
    FUNCTIONS,
    around,
    bare,
    children,
    text_of,
    walk,
)
from grader.text import count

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
            if subject is None:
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
    if is_needed or (is_recursive and _is_result_relevant(run, run.frame_of(at))):
        yield Found(
            at, f"Here {quoted(call)} returns {result.text}, but nothing keeps or returns that."
        )


def _changes_anything(run: Evidence, at: Moment) -> bool:
    following = run.dependencies.end(at.step) + 1
    if following == len(run.steps):
        return True
    return run.steps[at.step].printed != run.steps[following].printed or bool(run.changed_by(at))


def _is_result_relevant(run: Evidence, frame: int) -> bool:
    """Says whether what a call returned, or failed to, is relevant to the wrong output."""
    dependencies = run.dependencies
    while (caller := dependencies.callers.get(frame)) is not None:
        above = dependencies.frame(caller)
        if caller in run.relevant or above.function != dependencies.call(frame).function:
            return caller in run.relevant
        frame = above.number
    return bool(run.failed.game.call) and run.failed.wrong.expected is None


def method_not_called(run: Evidence) -> Iterator[Found]:
    for _, node in run.nodes({"attribute"}):
        owner, name = children(node)[0], text_of(children(node)[-1])
        if name in _IN_PLACE and user_of(node).type == "expression_statement":
            for at in run.earlier_moments(node):
                if (value := at.value(owner)) and run.later_use(at, root_of(owner)):
                    yield Found(
                        at, f"{quoted(node)} does nothing, so {quoted(owner)} stays {value.text}."
                    )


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
        if _is_result_relevant(run, frame.number) and (
            caller is None or _needs_result(run.at(caller), frame.function)
        ):
            gives = "a leftover value" if source.syntax.declares_types else "None"
            text = f"`{source.name_of(function)}` gets to its end with no `return`"
            yield Found(at, f"{_words_for_the_last_step(run, at)} {text}, so it gives {gives}.")


def _words_for_the_last_step(run: Evidence, at: Moment) -> str:
    if at.statement.site.is_round:
        rounds = len(run.dependencies.rounds(at.step)) - 1
        return f"This loop ends after {count(rounds, 'round')}. Then"
    return "This test is false. Then" if at.outcome is False else "After this line,"


def _owes_result(source: Source, function: Node) -> bool:
    if source.syntax.declares_types:
        return source.syntax.result_type(source, function) not in ("void", "")
    own = [one for one in walk(function) if around(one, FUNCTIONS) == function]
    has_result = any(one.type == "return_statement" and children(one) for one in own)
    return has_result and not any(one.type == "yield" for one in own)


def _needs_result(caller: Moment, function: str) -> bool:
    """Says whether a statement uses a call's result. In Python, None is a fair answer to a test."""
    is_typed = caller.source.syntax.declares_types
    if not is_typed and (caller.statement.is_test or "None" in caller.source.text):
        return False
    calls = (one for one in walk(caller.statement.node) if called(one) == function)
    return any(user_of(one).type != "expression_statement" for one in calls)
