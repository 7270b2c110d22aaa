"""Works a statement out again from recorded values, to learn which items it read and stored in.

It calculates only what is certain: whole numbers, and in Python any plain value. All else is unknown.
`causes/moment.py` builds on it, and adds the arithmetic that depends on declared types.
"""

import ast
import contextlib
import dataclasses
import functools
import operator
import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from grader.explain.history.expressions import Expression
from grader.explain.history.outline import Outline
from grader.languages.recording import Frame, Value

Cell = tuple[object, ...]
"""Where a value is kept: a shared value's identity or a frame's number and a name; then labels."""

UNKNOWN: Any = object()
_MAX_WHOLE = 2**31
TESTS: dict[str, Callable[[Any, Any], bool]] = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
ORDERS = ("<", "<=", ">", ">=")
_COMPARISONS: dict[str, Callable[[Any, Any], object]] = {
    **TESTS,
    "in": lambda one, whole: one in whole,
    "not in": lambda one, whole: one not in whole,
}
_SUMS = {"+": operator.add, "-": operator.sub, "*": operator.mul}
_LENGTHS = ("len", "size", "length")


class Call(NamedTuple):
    """A call of one of the program's own functions."""

    function: str
    first: int
    """Its first step."""
    returns: int | None
    """Its `return` step."""
    result: Value | None
    given: Sequence[Value | None]
    """The values of its parameters."""


class Path(NamedTuple):
    """The way to a value in a stack."""

    frame: int
    name: str
    labels: tuple[str, ...] = ()

    def value_in(self, stack: Sequence[Frame]) -> Value | None:
        frame = next((one for one in reversed(stack) if one.number == self.frame), None)
        value = frame.variables.get(self.name) if frame else None
        for label in self.labels:
            value = part_of(value, label)
        return value


@dataclasses.dataclass(eq=False)
class Seen:
    """An expression as it was worked out at one step. Parts that were skipped are left out."""

    expression: Expression
    parts: Sequence["Seen"] = ()
    label: str = ""
    """Its code, with numbers for the indexes that are known."""
    value: Value | None = None
    """As recorded. That of an assignment is what it stored."""
    plain: Any = UNKNOWN
    cell: Cell | None = None
    path: Path | None = None
    call: Call | None = None
    is_fresh: bool = False
    """The same statement has just stored it."""

    @property
    def kind(self) -> str:
        return self.expression.kind

    @property
    def truth(self) -> bool | None:
        return None if self.plain is UNKNOWN else bool(self.plain)

    def walk(self) -> Iterator["Seen"]:
        yield self
        for part in self.parts:
            yield from part.walk()


def part_of(value: Value | None, label: str) -> Value | None:
    return next((part for name, part in value.parts if name == label), None) if value else None


def deciding(test: Seen, outcome: bool) -> Seen:
    """Returns the part of a condition that settled it, such as the false half of an `and`."""
    while test.kind == "binary" and test.expression.word == ("||" if outcome else "&&"):
        first = test.parts[0]
        if first.truth is None or test.truth is (not outcome):
            break
        test = first if first.truth is outcome else test.parts[-1]
    return test


def inside(cell: Cell, value: Value | None) -> Cell:
    """Returns the cell under which a value's parts are kept, by whichever name it is reached."""
    return (value.identity,) if value and value.identity else cell


@functools.lru_cache(4096)
def plain_of(text: str, is_typed: bool) -> Any:
    """Returns the value that a text stands for. In a typed language a letter is its number."""
    if text in ("true", "false"):
        return text == "true"
    if is_typed and not re.fullmatch(r"-?(0|[1-9]\d*)|'([ -\[\]-~]|\\[nt0])'", text):
        return UNKNOWN
    # Python would warn of an escape that it does not know.
    if not re.search(r"""…|\\[^nt0'"\\]""", text):
        with contextlib.suppress(ValueError, SyntaxError, TypeError):
            value = ast.literal_eval(text)
            return ord(value) if is_typed and isinstance(value, str) else value
    return UNKNOWN


class Evaluation:
    """One run of a statement. `stacks` are at its start, after its last call, and at its end."""

    def __init__(
        self, outline: Outline, stacks: Sequence[Sequence[Frame]], calls: Sequence[Call]
    ) -> None:
        self._outline, self._is_typed = outline, outline.is_typed
        self._before, self._resumed, self._after = stacks
        self._calls, self._stored = list(calls), set[Cell]()

    def of(self, expression: Expression) -> Seen:
        seen = Seen(expression, label=expression.code)
        kind = expression.kind
        if kind == "name":
            self._name(seen)
        elif kind in ("literal", "text"):
            seen.plain = plain_of(expression.code, self._is_typed)
        elif kind == "choice" or (kind == "binary" and expression.word in ("&&", "||")):
            self._branching(seen)
        elif kind == "together":
            stored = set(self._stored)
            for part in expression.parts:
                self._stored = set(stored)
                seen.parts = [*seen.parts, self.of(part)]
        else:
            seen.parts = [self.of(one) for one in expression.parts]
            self._finish(seen)
        return seen

    def _finish(self, seen: Seen) -> None:
        kind, word, parts = seen.kind, seen.expression.word, seen.parts
        if kind == "item":
            self._item(seen, *parts)
        elif kind == "field":
            self._field(seen, parts[0])
        elif kind in ("assignment", "address"):
            self._store(seen, parts[0])
        elif kind in ("call", "method"):
            self._call(seen)
        elif kind == "unary" and word == "!" and parts[0].truth is not None:
            seen.plain = not parts[0].truth
        elif kind == "unary" and word == "-" and isinstance(parts[0].plain, int):
            seen.plain = -parts[0].plain
        elif kind == "binary":
            seen.plain = self._calculated(word, parts[0].plain, parts[1].plain)

    def _name(self, seen: Seen) -> None:
        name, own, shared = seen.expression.code, self._before[-1], self._before[0]
        this = own.variables.get("this")
        if name not in own.variables and part_of(this, f".{name}"):
            cell = (*inside(((own.number, "this"),), this), f".{name}")
            self._found(seen, Path(own.number, "this", (f".{name}",)), cell)
            return
        frame = own if name in own.variables else shared
        if name not in frame.variables:
            name = next((one for one in shared.variables if one.endswith(f".{name}")), name)
        if name not in frame.variables:
            seen.plain = plain_of(self._outline.constants.get(name, "?"), self._is_typed)
            # The statement may be the first to set it.
            is_new_global = name in self._after[0].variables
            is_new = is_new_global or Path(own.number, name).value_in(self._after)
            if not (is_new or name in self._outline.storing):
                return
            frame = shared if is_new_global else own
        self._found(seen, Path(frame.number, name), (self._outline.home_of(frame, name),))

    def _found(self, seen: Seen, path: Path, cell: Cell) -> None:
        seen.path, seen.cell, seen.is_fresh = path, cell, cell in self._stored
        value = path.value_in(self._after if seen.is_fresh else self._before)
        # A call has changed it, and we cannot tell whether it was read before that or after.
        if self._resumed is not self._before and not (seen.is_fresh or (value and value.parts)):
            value = value if value == path.value_in(self._resumed) else None
        self._set(seen, value)

    def _set(self, seen: Seen, value: Value | None) -> None:
        seen.value = value
        seen.plain = plain_of(value.text, self._is_typed) if value else UNKNOWN

    def _part(self, seen: Seen, whole: Seen, label: str) -> None:
        if whole.path and whole.cell:
            path = whole.path._replace(labels=(*whole.path.labels, label))
            self._found(seen, path, (*inside(whole.cell, whole.value), label))
        else:
            self._set(seen, part_of(whole.value, label))

    def _item(self, seen: Seen, whole: Seen, index: Seen) -> None:
        key, value = index.plain, whole.value
        if key is UNKNOWN:
            return
        if seen.kind == "item" and not seen.expression.word:
            # The value of `i++` is the one after it.
            shown = index.value.text if index.value and index.kind != "assignment" else repr(key)
            seen.label = f"{whole.label}[{shown}]"
        text = value.text if value and not value.parts else ""
        letters = plain_of(text, False) if text[:1] in ("'", '"') else UNKNOWN
        if isinstance(letters, str) and (letters.isascii() or not self._is_typed):
            lowest = 0 if self._is_typed else -len(letters)
            if isinstance(key, int) and lowest <= key < len(letters):
                self._set(seen, Value(repr(letters[key])))
            return
        if isinstance(key, int) and key < 0 and isinstance(whole.plain, list | tuple):
            key += len(whole.plain)
        self._part(seen, whole, f"[{key!r}]")

    def _field(self, seen: Seen, whole: Seen) -> None:
        name, shared = seen.expression.word, self._before[0]
        if whole.cell is None and seen.label in shared.variables:
            self._found(seen, Path(0, seen.label), ((0, seen.label),))
        elif name == "length" and not part_of(whole.value, ".length"):
            self._length(seen, whole)
        else:
            sign = "->" if seen.label.removesuffix(name).rstrip().endswith("->") else "."
            if whole.kind in ("name", "item", "field") and not whole.label.startswith("*"):
                seen.label = f"{whole.label}{sign}{name}"
            if sign == "->" and part_of(whole.value, "[0]"):
                pointer, whole = whole, Seen(whole.expression)
                self._part(whole, pointer, "[0]")
            self._part(seen, whole, f".{name}")

    def _length(self, seen: Seen, whole: Seen) -> None:
        if (value := whole.value) is None or "…" in value.text:
            return
        if value.text[:1] in ("[", "{", "("):
            self._set(seen, Value(str(len(value.parts))))
        elif isinstance(letters := plain_of(value.text, False), str) and letters.isascii():
            self._set(seen, Value(str(len(letters))))

    def _store(self, seen: Seen, target: Seen) -> None:
        if target.cell is None or target.path is None:
            return
        self._stored.add(target.cell)
        if seen.kind == "assignment":
            seen.label = target.label
            self._set(seen, target.path.value_in(self._after))
            if seen.expression.code.endswith(("++", "--")) and len(seen.parts) == 1:
                seen.plain = target.plain

    def _call(self, seen: Seen) -> None:
        name, parts = seen.expression.word, seen.parts
        calls = [one for one in self._calls if one.function == name]
        if len(calls) > 1:
            # C may work out the arguments of a call in any order.
            given = parts[1:] if seen.kind == "method" else parts
            calls = [one for one in calls if self._may_be_given(one, given)]
        if calls and all(one.result == calls[0].result for one in calls):
            seen.call = calls[0]
            self._calls.remove(calls[0])
            self._set(seen, calls[0].result)
        elif not calls and name in _LENGTHS and len(parts) == 1:
            self._length(seen, parts[0])
        elif not calls and name in ("charAt", "get", "at") and len(parts) == 2 and self._is_typed:
            self._item(seen, *parts)

    def _may_be_given(self, call: Call, arguments: Sequence[Seen]) -> bool:
        for argument, value in zip(reversed(arguments), reversed(call.given), strict=False):
            plain = plain_of(value.text, self._is_typed) if value else UNKNOWN
            if plain is not UNKNOWN and argument.plain not in (UNKNOWN, plain):
                return False
        return True

    def _branching(self, seen: Seen) -> None:
        first, others = self.of(seen.expression.parts[0]), seen.expression.parts[1:]
        decisive = seen.expression.word == "||"
        if seen.kind == "choice" and first.truth is not None:
            others = others[:1] if first.truth else others[1:]
        elif first.truth is decisive:
            others = ()
        seen.parts = [first, *map(self.of, others)]
        last = seen.parts[-1]
        if first.truth is not None:
            is_truth = self._is_typed and seen.kind != "choice" and last.truth is not None
            seen.plain = last.truth if is_truth else last.plain

    def _calculated(self, sign: str, left: Any, right: Any) -> Any:
        if left is UNKNOWN or right is UNKNOWN:
            return UNKNOWN
        if sign in _COMPARISONS:
            with contextlib.suppress(TypeError):
                return _COMPARISONS[sign](left, right)
        if not (isinstance(left, int) and isinstance(right, int)):
            return UNKNOWN
        result = UNKNOWN
        if sign in _SUMS:
            result = _SUMS[sign](left, right)
        elif right > 0 and (left >= 0 or not self._is_typed):
            quotient = "/" if self._is_typed else "//"
            result = {quotient: left // right, "%": left % right}.get(sign, UNKNOWN)
        return result if result is UNKNOWN or abs(result) < _MAX_WHOLE else UNKNOWN
