"""What a statement is there for. Students get some kinds wrong far more often than others."""

import math
from collections.abc import Iterator

from grader.explain.history.expressions import Expression
from grader.explain.history.outline import Statement
from grader.explain.suspects.inquiry import Inquiry, Sign

_OPERATIONS = ("binary", "unary", "choice", "item", "call", "method")
_CONSTANTS = ("literal", "text")
_MANY_OPERATIONS = 12


def role_signs(inquiry: Inquiry) -> Iterator[Sign]:
    own = {
        one.name_of(function) for one in inquiry.run.subject.sources for function in one.functions
    }
    for statement in inquiry.statements:
        yield Sign(_role(statement, own), statement)
        operations = sum(one.kind in _OPERATIONS for one in statement.work.walk())
        yield Sign("long", statement, min(math.log1p(operations) / math.log1p(_MANY_OPERATIONS), 1))


def _role(statement: Statement, functions: set[str]) -> str:
    work = statement.work
    if statement.site.is_round:
        return "loop"
    if statement.is_test:
        return "relay" if _is_relay(work, functions) else "test"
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
        return "jump" if statement.jump else "declaration"
    else:
        values = [work]
    if all(map(_is_constant, values)):
        return "constant"
    if all(one.kind in ("name", *_CONSTANTS) or _is_own_call(one, functions) for one in values):
        return "copy"
    return "count" if stores and all(map(_is_count, stores)) else "calculation"


def _is_constant(value: Expression) -> bool:
    """Whether it uses no variable, as `-1` and `[]` do not."""
    return all(one.kind in (*_CONSTANTS, "unary", "other") for one in value.walk())


def _is_own_call(value: Expression, functions: set[str]) -> bool:
    """Whether it calls one of the program's functions, and works out no argument."""
    is_own = value.kind in ("call", "method") and value.word in functions
    return is_own and not any(one.kind == "binary" for one in value.walk())


def _is_count(store: Expression) -> bool:
    target, *given = store.parts
    leaves = (one for part in given for one in part.walk() if not one.parts)
    return all(one.code in (target.code, "1") for one in leaves) and "*" not in store.code


def _is_relay(test: Expression, functions: set[str]) -> bool:
    """Whether a test only passes on what a flag or one of the program's functions says."""
    if test.kind == "unary" and test.word == "!":
        return _is_relay(test.parts[0], functions)
    if test.kind == "binary" and test.word in ("==", "!=") and _is_constant(test.parts[1]):
        return _is_relay(test.parts[0], functions)
    return test.kind == "name" or _is_own_call(test, functions)
