"""Numbers that do not survive: a fraction that is dropped, or a value too large for its type."""

import math
from collections.abc import Iterator

from tree_sitter import Node

from grader.explain.causes.evidence import Evidence, Found
from grader.explain.causes.moment import Moment
from grader.explain.causes.numbers import BITS, REALS, a_type, fits, number_type, plain_type, shown
from grader.explain.causes.shapes import (
    STORES,
    arguments,
    called,
    destination_type,
    function_named,
    operands,
    quoted,
    sides,
    sign_of,
    user_of,
)
from grader.languages.source import Source
from grader.languages.traits import Trait
from grader.source.tree import BINARY, CALLS, NUMBERS, bare, children, text_of, walk


def whole_division(run: Evidence) -> Iterator[Found]:
    for source, node in run.nodes(BINARY):
        pair = operands(node, "/")
        if not pair or number_type(source, node) not in BITS:
            continue
        is_constant = all(bare(one).type in NUMBERS for one in pair)
        # A program that also takes the remainder has lost nothing.
        splits = (operands(one, "%") for one in source.nodes if one.type in BINARY)
        is_split = any(one and text_of(one[1]) == text_of(pair[1]) for one in splits)
        if is_split and not (is_constant or run.is_fraction_due):
            continue
        rival = _quotient_compared_with(node)
        if not (is_constant or rival or _becomes_real(source, node)):
            continue
        for at in run.moments(node):
            top, bottom = map(at.number, pair)
            if top is None or not bottom or not top % bottom:
                continue
            if rival:
                other_top, other_bottom = map(at.number, rival)
                if other_top is None or not other_bottom:
                    continue
                is_equal = top * other_bottom == other_top * bottom
                test = user_of(node)
                if not at.would_differ(test, is_equal == (sign_of(test) == "==")):
                    continue
            values = "" if is_constant else f" is {top} / {bottom}, which"
            kept, exact = int(top / bottom), shown(top / bottom)
            yield Found(at, f"Here {quoted(node)}{values} gives {kept}, not {exact}.")


def _quotient_compared_with(node: Node) -> tuple[Node, Node] | None:
    others = [bare(one) for one in operands(user_of(node), "==", "!=") or () if bare(one) != node]
    return operands(others[0], "/") if others else None


def _becomes_real(source: Source, node: Node) -> bool:
    """Says whether a whole number goes on to be used as one with a fraction."""
    while number_type(source, node) in BITS:
        if plain_type(destination_type(source, node)) in REALS:
            return True
        node = user_of(node)
        if not (operands(node, "+", "-", "*", "/") or node.type == "cast_expression"):
            return node.parent is not None and called(node.parent) == "sqrt"
    return number_type(source, node) in REALS


def fraction_stored(run: Evidence) -> Iterator[Found]:
    # Rounding down is often meant, but not where the answer has a fraction.
    if not run.is_fraction_due:
        return
    for source, node in run.nodes({*STORES, "return_statement", *CALLS}):
        for value in arguments(node) if node.type in CALLS else children(node)[-1:]:
            kind = plain_type(destination_type(source, value))
            if kind not in BITS or number_type(source, value) not in REALS:
                continue
            for at in run.moments(node):
                if (number := at.number(value)) and math.isfinite(number) and number % 1:
                    text = f"Here {quoted(value)} is {shown(number)}, but goes into {a_type(kind)}"
                    yield Found(at, f"{text}, which drops the fraction.")


def whole_abs(run: Evidence) -> Iterator[Found]:
    for source, node in run.nodes(CALLS):
        if called(node) != "abs" or function_named(source, "abs"):
            continue
        for value in (one for one in arguments(node) if number_type(source, one) in REALS):
            for at in run.moments(node):
                if (number := at.number(value)) and math.isfinite(number) and number % 1:
                    exact, kept = shown(abs(number)), abs(int(number))
                    yield Found(at, f"Here {quoted(node)} gives {kept}, not {exact}.")


def overflow(run: Evidence) -> Iterator[Found]:
    # A loop that does not end overflows sooner or later, which is then no cause.
    if run.failed.played.ending.is_runaway or not run.dependencies.recording.is_whole:
        return
    for source, node in run.nodes({*BINARY, *STORES}):
        pair, sign = operands(node, "+", "-", "*") or sides(node), sign_of(node).removesuffix("=")
        if not pair or sign not in ("", "+", "-", "*"):
            continue
        kind = number_type(source, node if node.type in BINARY else pair[0])
        is_wide_char = kind == "char" and Trait.UNCHECKED not in source.syntax.traits
        if kind not in BITS or is_wide_char or (not sign and number_type(source, pair[1]) == kind):
            continue
        for at in run.moments(node):
            exact = at.unbounded(sign, *pair) if sign else at.number(pair[1])
            if exact is None or not math.isfinite(exact) or fits(exact, kind):
                continue
            stored = at.after(pair[0]) if node.type in STORES else None
            if stored and stored.text == str(exact):  # A char may be unsigned.
                continue
            top = (1 << BITS[kind] - 1) - 1
            bound = f"at most {top}" if exact > 0 else f"nothing below {-top - 1}"
            code = quoted(node if sign else pair[1])
            text = f"Here {code} comes to {shown(exact)}, but {a_type(kind)} holds {bound}."
            yield Found(at, f"{text} {quoted(pair[0])} becomes {stored.text}." if stored else text)


def caret_for_power(run: Evidence) -> Iterator[Found]:
    for source, node in run.nodes(BINARY):
        pair = operands(node, "^")
        if not pair or any(operands(one, "&", "|", "<<", ">>") for one in source.nodes):
            continue
        exponent = next((one for one in walk(pair[1]) if not one.named_children), node)
        if text_of(exponent) in ("2", "3") or text_of(pair[0]).endswith("10"):
            for at in run.moments(node):
                left, right = map(at.number, pair)
                if isinstance(left, int) and isinstance(right, int):
                    text = f"is {left} ^ {right}, which gives {left ^ right}"
                    yield Found(at, f"Here {quoted(node)} {text}.")


def zero_by_zero(run: Evidence) -> Iterator[Found]:
    due, _ = run.failed.differing
    is_number_due = any(map(str.isdigit, due))
    for source, node in run.nodes(BINARY):
        if (pair := operands(node, "/")) and number_type(source, node) in REALS:
            for at in run.moments(node):
                is_nan = at.number(pair[0]) == 0 and at.number(pair[1]) == 0
                # Where words are due, the mistake is in the test that should have chosen them.
                if is_nan and (is_number_due or _is_tested(run, at)):
                    yield Found(at, f"Here {quoted(node)} divides 0 by 0.")


def _is_tested(run: Evidence, at: Moment) -> bool:
    uses = (run.later_use(at, name) for name in at.statement.changes)
    return at.statement.is_test or any(one and one.statement.is_test for one in uses)
