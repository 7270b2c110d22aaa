"""One step of a recording, at which the parts of its statement have values."""

import contextlib
import functools
import re
from collections.abc import Mapping

from tree_sitter import Node

from grader.explain.causes import numbers
from grader.explain.causes.shapes import arguments, called, operands, sign_of
from grader.explain.history.dependencies import Dependencies
from grader.explain.history.evaluation import TESTS, UNKNOWN, Seen
from grader.languages.recording import Value
from grader.source.tree import NUMBERS, STATEMENTS, bare, children, condition_of, text_of

_REAL = re.compile(r"-?(\d+\.\d*|\.\d+|\d+(?=e))(e[-+]?\d+)?")


class Moment:
    def __init__(self, dependencies: Dependencies, step: int) -> None:
        self._dependencies, self.step = dependencies, step
        self.statement = dependencies.statement(step)
        self.source = self.statement.site.source
        self.outcome = dependencies.steps[step].outcome

    @functools.cached_property
    def _by_code(self) -> dict[str, Seen | None]:
        """What the statement read. Code that had two values in it has none here."""
        found: dict[str, Seen | None] = {}
        for one in self._dependencies.seen(self.step).walk():
            code = one.expression.code
            if one.kind != "assignment" or one.parts[0].expression.code != code:
                first = found.setdefault(code, one)
                if first and (first.value, first.cell) != (one.value, one.cell):
                    found[code] = None
        return found

    def seen(self, node: Node) -> Seen | None:
        return self._by_code.get(text_of(bare(node)))

    def value(self, node: Node) -> Value | None:
        seen = self.seen(node)
        return seen.value if seen else None

    def after(self, node: Node) -> Value | None:
        """Returns what a variable, an item or a field holds once the statement is over."""
        seen, run = self.seen(node), self._dependencies
        stack = run.recording.stack_after(run.end(self.step))
        return seen.path.value_in(stack) if seen and seen.path else None

    def number(self, node: Node) -> float | None:
        """Returns the number that an expression came to; None unless that is certain."""
        node = bare(node)
        kind, parts = numbers.number_type(self.source, node), children(node)
        if kind and (pair := operands(node, *numbers.ARITHMETIC)):
            result = self.unbounded(sign_of(node), *pair)
        elif kind and node.type == "cast_expression":
            result = self.number(parts[-1])
        elif kind and node.type == "unary_expression":
            result = self.number(parts[0])
            result = -result if result and sign_of(node) == "-" else result
        elif kind and called(node) in numbers.FUNCTIONS and not self.value(node):
            result = self._from_library(node)
        else:
            result = self._recorded(node)
        return numbers.converted(result, kind) if kind and result is not None else result

    def unbounded(self, sign: str, left: Node, right: Node) -> float | None:
        """Returns the result of an operation, even if its type cannot hold that."""
        kind = numbers.common_type(
            *(numbers.number_type(self.source, one) for one in (left, right))
        )
        one, other = self.number(left), self.number(right)
        if not kind or one is None or other is None:
            return None
        return numbers.calculated(sign, one, other, kind)

    def _from_library(self, call: Node) -> float | None:
        given = [self.number(one) for one in arguments(call)]
        with contextlib.suppress(TypeError, ValueError, OverflowError):
            return numbers.FUNCTIONS[called(call)](*given)
        return None

    def _recorded(self, node: Node) -> float | None:
        seen = self.seen(node)
        if seen and isinstance(seen.plain, int | float):
            return seen.plain
        if node.type in NUMBERS:
            text = text_of(node).lower().rstrip("fl")
        else:
            text = seen.value.text.lower() if seen and seen.value else ""
        if re.fullmatch(r"-?[1-9]\d*", text):
            return int(text)
        return float(text) if _REAL.fullmatch(text) else None

    def truth(self, node: Node, supposing: Mapping[Node, bool] | None = None) -> bool | None:
        """Returns what a condition came to, or would have if some of its parts were as supposed."""
        node = bare(node)
        if supposing and node in supposing:
            return supposing[node]
        if pair := operands(node, "&&", "||"):
            both = [self.truth(one, supposing) for one in pair]
            decisive = sign_of(node) == "||"
            if decisive in both:
                return decisive
            return None if None in both else not decisive
        if sign_of(node) in ("!", "not"):
            inner = self.truth(children(node)[0], supposing)
            return None if inner is None else not inner
        if pair := operands(node, *TESTS):
            left, right = map(self.number, pair)
            if left is not None and right is not None:
                return TESTS[sign_of(node)](left, right)
        seen = self.seen(node)
        return bool(seen.plain) if seen and seen.plain is not UNKNOWN else None

    def would_differ(self, node: Node, meant: bool) -> bool:
        """Says whether the statement's test would have gone the other way, had a part been as meant."""
        test = condition_of(self.statement.node)
        if test is None or self.outcome is None:
            return False
        return self.truth(test, {node: meant}) is (not self.outcome)

    def reaches(self, node: Node) -> bool:
        """Says whether a part of the statement was surely worked out."""
        while (parent := node.parent) and parent.type not in STATEMENTS:
            pair = operands(parent, "&&", "||")
            if pair and node == pair[1] and self.truth(pair[0]) is not (sign_of(parent) == "&&"):
                return False
            if parent.type in ("conditional_expression", "ternary_expression"):
                test = parent.child_by_field_name("condition") or children(parent)[1]
                is_first = node == next(one for one in children(parent) if one != test)
                if node != test and self.truth(test) is not is_first:
                    return False
            if parent.type.startswith(("lambda", "sizeof")):
                return False
            node = parent
        return True
