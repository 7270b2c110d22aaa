"""What a statement is there for. Students get some kinds wrong far more often than others."""

import functools
import math
from collections.abc import Iterator

from grader.explain.history.expressions import Expression
from grader.explain.history.outline import Outline, Statement, function_name
from grader.explain.suspects.inquiry import Inquiry, Sign

_OPERATIONS = ("binary", "unary", "choice", "item", "call", "method")
_CONSTANTS = ("literal", "text")
_MANY_OPERATIONS = 12


def role_signs(inquiry: Inquiry) -> Iterator[Sign]:
    sources = inquiry.failed.subject.sources
    functions = {one.name_of(function) for one in sources for function in one.functions}
    flags = _flags(inquiry.outline, functions)
    for statement in inquiry.statements:
        role = _role(inquiry.outline, statement, functions, flags)
        # A random draw is as good as input: any value of it may be right.
        is_drawn = any(
            one.word in inquiry.failed.subject.syntax.draws for one in statement.work.walk()
        )
        if is_drawn and role == "calculation":
            yield Sign("input", statement)
            continue
        yield Sign(role, statement)
        test = statement.guard and inquiry.outline[statement.guard.site]
        if role == "constant" and test and not test.site.is_round:
            yield Sign("chosen", statement)
        operations = sum(one.kind in _OPERATIONS for one in statement.work.walk())
        yield Sign("long", statement, min(math.log1p(operations) / math.log1p(_MANY_OPERATIONS), 1))


@functools.lru_cache(1)
def relays_of(inquiry: Inquiry) -> set[int]:
    """Returns the tests that only pass on what was decided elsewhere."""
    return {one.statement.number for one in role_signs(inquiry) if one.name == "relay"}


def _role(outline: Outline, statement: Statement, functions: set[str], flags: set[str]) -> str:
    work = statement.work
    if statement.site.is_round:
        return "plain-loop" if _is_plain_loop(outline[statement.start].work, work) else "loop"
    if statement.is_test:
        return "relay" if _is_relay(work, functions, flags) else "test"
    if statement.jump == "return" and function_name(statement) == "main" and not statement.guard:
        return "idle"
    if statement.reads_input:
        return "input"
    if statement.prints:
        return "print"
    stores = [one for one in work.walk() if one.kind == "assignment"]
    if statement.jump == "return":
        values = [work]
    elif stores:
        values = [one if one.word != "=" else one.parts[-1] for one in stores]
    elif statement.jump or not any(one.kind in ("call", "method") for one in work.walk()):
        return "jump" if statement.jump else "idle"
    else:
        values = [work]
    if all(map(_is_constant, values)):
        return "constant"
    if all(one.kind in ("name", *_CONSTANTS) or _is_own_call(one, functions) for one in values):
        return "copy"
    return "count" if stores and all(map(_is_count, stores)) else "calculation"


def _is_constant(value: Expression) -> bool:
    """Says whether it uses no variable, as `-1` and `[]` do not."""
    return all(one.kind in (*_CONSTANTS, "unary", "other") for one in value.walk())


def _is_own_call(value: Expression, functions: set[str]) -> bool:
    """Says whether it calls one of the program's functions, and works out no argument."""
    if value.kind == "other" and len(value.parts) == 1:  # Its result is unpacked.
        value = value.parts[0]
    is_own = value.kind in ("call", "method") and value.word in functions
    return is_own and not any(one.kind == "binary" for one in value.walk())


def _is_count(store: Expression) -> bool:
    target, *given = store.parts
    leaves = (one for part in given for one in part.walk() if not one.parts)
    return all(one.code in (target.code, "1") for one in leaves) and "*" not in store.code


def _is_plain_loop(start: Expression, test: Expression) -> bool:
    """Says whether a loop takes each item, counts from 0 to below a limit, or has no test."""
    if any(one.kind == "binary" for part in (start, *test.parts) for one in part.walk()):
        return False
    numbers = [one.code for one in start.walk() if one.kind == "literal"]
    if test.kind == "binary":
        return test.word == "<" and numbers == ["0"]
    return (test.kind == "together" or _is_constant(test)) and set(numbers) <= {"0"}


def _flags(outline: Outline, functions: set[str]) -> set[str]:
    """Returns the variables that are only ever given constants, or the answers of functions."""
    plain, others = set[str](), set[str]()
    for one in (one for statement in outline.statements.values() for one in statement.work.walk()):
        if one.kind in ("assignment", "address"):
            value = one.parts[-1]
            is_plain = one.word == "=" and (_is_constant(value) or value.word in functions)
            (plain if is_plain else others).add(one.parts[0].code)
    return plain - others


def _is_relay(test: Expression, functions: set[str], flags: set[str]) -> bool:
    """Says whether a test only passes on what flags or the program's own functions say."""
    if test.kind in ("unary", "binary") and test.word in ("!", "&&", "||"):
        return all(_is_relay(one, functions, flags) for one in test.parts)
    if test.kind == "binary" and test.word in ("==", "!=") and _is_constant(test.parts[1]):
        return _is_relay(test.parts[0], functions, flags)
    return test.code in flags or _is_own_call(test, functions)
