"""Tests that do not ask what they seem to, and statements that they do not govern."""

import itertools
import math
import re
from collections.abc import Iterator

from tree_sitter import Node

from grader.explain.causes.evidence import Evidence, Found
from grader.explain.causes.moment import Moment
from grader.explain.causes.numbers import REALS, number_type, shown
from grader.explain.causes.shapes import (
    PLACES,
    operands,
    quoted,
    sides,
    sign_of,
    type_of,
    user_of,
)
from grader.explain.history.evaluation import ORDERS, TESTS
from grader.source.tree import (
    ASSIGNMENTS,
    BINARY,
    BLOCKS,
    JUMPS,
    LETTERS,
    NUMBERS,
    STRINGS,
    bare,
    children,
    line_of,
    text_of,
    walk,
)

_CONSTANTS = {*NUMBERS, *LETTERS, *STRINGS, "true", "false"}
_TEXTS = ("char[]", "char*", "String")


def _said(truth: bool | None) -> str:
    return "true" if truth else "false"


def chained_comparison(run: Evidence) -> Iterator[Found]:
    for _, node in run.nodes(BINARY):
        outer = operands(node, *TESTS)
        inner = outer and operands(outer[0], *TESTS)
        # `a < b == c < d` compares two answers on purpose.
        if not (outer and inner) or ("=" in sign_of(node)[0]) != ("=" in sign_of(outer[0])[0]):
            continue
        for at in run.moments(node):
            first, middle, last = at.truth(outer[0]), at.number(inner[1]), at.number(outer[1])
            if first is None or middle is None or last is None:
                continue
            test = TESTS[sign_of(node)]
            if (got := test(first, last)) != (first and test(middle, last)):
                yield Found(
                    at,
                    f"Here {quoted(outer[0])} is {_said(first)}, which counts as {first:d}. The test "
                    f"is then {first:d} {sign_of(node)} {shown(last)}, which is {_said(got)}.",
                )


def assignment_as_test(run: Evidence) -> Iterator[Found]:
    for source, node in run.nodes(ASSIGNMENTS):
        pair, user = sides(node), user_of(node)
        is_tested = user.type in ("if_statement", "while_statement", "condition_clause")
        if not (pair and sign_of(node) == "=" and (is_tested or operands(user, "&&", "||"))):
            continue
        value = pair[1]
        # `a = 1 && b` stores all that follows it.
        while joined := operands(value, "&&", "||"):
            value = joined[0]
        is_plain = value.type in PLACES and number_type(source, value)
        if not (value.type in _CONSTANTS or is_plain) or re.search(r"\+\+|--", text_of(node)):
            continue
        for at in run.moments(node):
            before, after = at.value(pair[0]), at.after(pair[0])
            if not (before and after) or at.outcome is None:
                continue
            if before != after:
                change = f"changes {quoted(pair[0])} from {before.text} to {after.text}"
            elif at.would_differ(node, True):
                change = f"stores {after.text} in {quoted(pair[0])}"
            else:
                continue
            yield Found(at, f"Here {quoted(node)} {change}, and the test is {_said(at.outcome)}.")


def bare_alternative(run: Evidence) -> Iterator[Found]:
    for _, node in run.nodes(BINARY):
        pair = operands(node, "||", "&&")
        if not pair or (alone := bare(pair[1])).type not in {*NUMBERS, *LETTERS, *STRINGS}:
            continue
        tests = (one for one in walk(pair[0]) if operands(one, "==", "!=", "in", "not in"))
        if (test := next(tests, None)) is None or text_of(alone) in ("0", "''", '""'):
            continue
        for at in run.moments(node):
            seen, other = at.seen(children(test)[0]), at.seen(alone)
            if not (seen and seen.value and other) or sign_of(test) not in ("==", "!="):
                continue
            if at.would_differ(alone, TESTS[sign_of(test)](seen.plain, other.plain)):
                yield Found(
                    at,
                    f"Here {quoted(children(test)[0])} is {seen.value.text}, but the test is "
                    f"{_said(at.outcome)}: {quoted(alone)} alone always counts as true.",
                )


def quoted_variable(run: Evidence) -> Iterator[Found]:
    for source, node in run.nodes(BINARY):
        pair = operands(node, *TESTS)
        if pair and all(one.type in _CONSTANTS for one in pair):
            for one in (one for one in pair if text_of(one)[1:-1] in source.visible(node)):
                for at in run.moments(node):
                    text = f"{quoted(node)} does not look at the variable `{text_of(one)[1:-1]}`"
                    yield Found(at, f"{text}, so it comes out the same on every input.")


def strings_compared(run: Evidence) -> Iterator[Found]:
    for source, node in run.nodes(BINARY):
        pair = operands(node, "==", "!=")
        if pair and all(one.type in STRINGS or type_of(source, one) in _TEXTS for one in pair):
            for at in run.moments(node):
                left, right = (_text(at, one) for one in pair)
                is_equal = left == right and left.startswith('"') and "…" not in left
                if is_equal and at.would_differ(node, sign_of(node) == "=="):
                    text = f"Here both sides of {quoted(node)} hold {left}"
                    yield Found(at, f"{text}, yet it is {_said(sign_of(node) == '!=')}.")
    yield from _strings_ordered(run)


def _strings_ordered(run: Evidence) -> Iterator[Found]:
    for source, node in run.nodes(BINARY):
        pair = operands(node, *ORDERS)
        if pair and all(type_of(source, one) == "char[]" for one in pair):
            for at in run.moments(node):
                left, right = (_text(at, one) for one in pair)
                if not all(re.fullmatch(r'"[^…\\]*"', one) for one in (left, right)):
                    continue
                meant = TESTS[sign_of(node)](left[1:-1], right[1:-1])
                if at.would_differ(node, meant):
                    text = f"Here the sides of {quoted(node)} hold {left} and {right}"
                    yield Found(at, f"{text}, yet it is {_said(not meant)}.")


def _text(at: Moment, node: Node) -> str:
    value = at.value(node)
    return value.text if value else text_of(node)


def reals_compared(run: Evidence) -> Iterator[Found]:
    for source, node in run.nodes(BINARY):
        pair = operands(node, "==", "!=")
        if pair and any(number_type(source, one) in REALS for one in pair):
            for at in run.moments(node):
                left, right = map(at.number, pair)
                if left is None or right is None or left == right:
                    continue
                is_close = math.isclose(left, right, rel_tol=5e-7)
                if is_close and at.would_differ(node, sign_of(node) == "=="):
                    values = f"{left!r} and {right!r}"
                    yield Found(at, f"Here the two sides of {quoted(node)} are {values}.")


def empty_body(run: Evidence) -> Iterator[Found]:
    for _, node in run.nodes({"if_statement", "for_statement", "while_statement"}):
        body = node.child_by_field_name("consequence") or node.child_by_field_name("body")
        last = node
        while last.parent and last.parent.type in ("else_clause", "if_statement"):
            last = last.parent
        beside = children(last.parent) if last.parent else []
        following = next((one for one in beside if one.start_byte >= node.end_byte), None)
        if not (body and following) or text_of(body) != ";" or line_of(body) > line_of(node):
            continue
        is_if = node.type == "if_statement"
        is_set_in = following.start_point[1] > last.start_point[1]
        if not (is_if or is_set_in or following.type in BLOCKS):
            continue
        for at in run.earlier_moments(node):
            after = run.next_step(at)
            if at.outcome is False and after and _is_relevant_within(run, after, following):
                line = after.statement.line
                text = f"Here the test is false, but line {line} runs all the same."
                yield Found(
                    at, text if is_if else f"Line {line} runs only after this loop is over."
                )
        if (
            not is_if
            and run.failed.played.ending.is_runaway
            and run.at(run.last_step).statement.node == node
        ):
            yield Found(run.at(run.last_step), "This loop repeats nothing but its `;`.")


def _is_relevant_within(run: Evidence, first: Moment, node: Node) -> bool:
    """Says whether the run of a statement that starts at a step is relevant to the wrong output."""
    at: Moment | None = first
    while at and node.start_byte <= at.statement.node.start_byte < node.end_byte:
        if at.step in run.relevant:
            return True
        at = run.next_step(at)
    return False


def missing_break(run: Evidence) -> Iterator[Found]:
    for source, switch in run.nodes({"switch_statement", "switch_expression"}):
        body = switch.child_by_field_name("body")
        cases = [one for one in children(body) if _last_statement(one)] if body else []
        is_open = [_is_open(one) for one in cases]
        if re.search("(?i)fall", source.of(switch)):
            continue
        for case, following, falls in zip(cases, cases[1:], is_open, strict=False):
            # Cases that all run on may be meant to add up, unless the next one undoes this one.
            if not falls or (all(is_open[:-1]) and not _undoes(case, following)):
                continue
            for _, last in run.nodes({"expression_statement"}):
                if last != _last_statement(case):
                    continue
                for at in run.earlier_moments(last):
                    if (after := run.next_step(at)) and _is_relevant_within(run, after, following):
                        text = f"After this line it runs on into line {after.statement.line}"
                        yield Found(at, f"{text}, which belongs to the next case.")


def _last_statement(case: Node) -> Node | None:
    last = children(case)[-1] if children(case) else None
    if last and last.type in BLOCKS:
        return _last_statement(last)
    return last if last and last.type.endswith("statement") else None


def _is_open(case: Node) -> bool:
    last = _last_statement(case)
    return last is not None and last.type not in JUMPS


def _undoes(case: Node, following: Node) -> bool:
    def targets(node: Node) -> set[str]:
        stores = (one for one in walk(node) if one.type in ASSIGNMENTS and sign_of(one) == "=")
        return {text_of(children(one)[0]) for one in stores}

    return bool(targets(case) & targets(following))


def same_either_way(run: Evidence) -> Iterator[Found]:
    for _, node in run.nodes(BINARY):
        joiner = sign_of(node)
        if not operands(node, "||", "&&") or operands(user_of(node), joiner):
            continue
        sign = "!=" if joiner == "||" else "=="
        tests = [
            (one, pair)
            for one in _joined(node, joiner)
            if (pair := operands(one, sign)) and pair[0].type in PLACES and _is_plain(pair[1])
        ]
        for (first, one), (second, other) in itertools.combinations(tests, 2):
            is_one_place = text_of(one[0]) == text_of(other[0]) and "++" not in text_of(one[0])
            if not is_one_place or text_of(one[1]) == text_of(other[1]):
                continue
            for at in run.moments(node):
                holds = "One of them is true" if sign == "!=" else "They are never both true"
                yield Found(
                    at,
                    f"Look at {quoted(first)} and {quoted(second)}. {holds}, whatever "
                    f"{quoted(one[0])} is.",
                    first,
                )


def _joined(node: Node, joiner: str) -> list[Node]:
    pair = operands(bare(node), joiner)
    return [part for one in pair for part in _joined(one, joiner)] if pair else [bare(node)]


def _is_plain(node: Node) -> bool:
    return node.type in {*NUMBERS, *LETTERS, "string"} and "{" not in text_of(node)
