"""The mistakes in a description of inputs, and the type of the values that it gives."""

import re
from collections.abc import Iterable, Iterator, Mapping
from decimal import Decimal

from grader.spec.document import Place, Problems
from grader.spec.inputs import BLANK, MAX_VALUES, NAMED, NUMBER, alphabet, plain_value
from grader.spec.model import Secret
from grader.spec.tests import Input

MIXED = "mixed"
_MOST_INT = 2**31 - 1
_WIDENING = ("int", "long", "real")


class InputChecker:
    """Checks inputs in the order in which they are drawn, since later ones may name earlier ones."""

    def __init__(self, secret: Secret | None = None) -> None:
        self._secret, self._numbers = secret, dict[str, bool]()

    def problems(self, one: Input | str, place: Place, name: str | None = None) -> Problems:
        if isinstance(one, str):
            yield from self._text_problems(one, place)
        else:
            yield from self._own_problems(one, place)
            for key, index, child in _children(one):
                yield from self.problems(child, (*place, key, index))
        if name := name or (None if isinstance(one, str) else one.name):
            is_single = isinstance(one, str) or not one.repeat
            self._numbers[name] = is_single and type_of(one) in ("int", "long")

    def _text_problems(self, text: str, place: Place) -> Problems:
        for found in BLANK.finditer(text):
            if found[1] in self._numbers:
                if found[2]:
                    yield from self._name_problems(found[0][1:-1], place)
            elif found[1] == "secret" and not (
                self._secret and (self._secret.range or not found[2])
            ):
                yield place, f'{found[0]} needs a "secret"{" with a range" if found[2] else ""}'
        if re.search("[\n\r\x04]", text):
            yield place, "this must be one line of text"

    def _own_problems(self, one: Input, place: Place) -> Problems:
        kinds = (one.range, one.letters, one.list is not None, one.choice, one.sequence, one.line)
        if sum(map(bool, kinds)) != 1:
            yield (
                place,
                'give just one of "range", "letters", "list", "choice", "sequence" and "line"',
            )
        if not (alphabet(one.letters) + one.separator).replace("\t", "").isprintable():
            yield place, "this must be one line of text"
        if one.length and not (one.letters or one.list is not None):
            yield (*place, "length"), '"length" goes with "letters" or "list"; use "repeat" here'
        if one.name and not one.name.isidentifier():
            yield (*place, "name"), "a name is made of letters, digits and underscores"
        for key, given in ("range", one.range), ("repeat", one.repeat), ("length", one.length):
            ends = [given, given] if isinstance(given, str) else [*map(str, given)]
            numbers = [
                Decimal(end) for end in ends if not NAMED.fullmatch(end) and NUMBER.fullmatch(end)
            ]
            names = [end for end in ends if NAMED.fullmatch(end)]
            if ends and not (
                len(ends) == len(numbers) + len(names) == 2 and numbers == sorted(numbers)
            ):
                yield (
                    (*place, key),
                    f'"{key}" should be two numbers, the lesser first, such as [1, 10]',
                )
            elif key == "length" and numbers and numbers[-1] > MAX_VALUES:
                yield (*place, key), f'"length" is {MAX_VALUES:,} at most'
            for end in names:
                yield from self._name_problems(end, (*place, key))

    def _name_problems(self, text: str, place: Place) -> Problems:
        name = re.split(r"\W", text)[0]
        if not self._numbers.get(name):
            yield place, f'no whole number before this one has the name "{name}"'


def type_of(one: Input | str) -> str:
    """Returns `int`, `long`, `real`, `truth`, `text` or `MIXED`, and `[]` after it for each list."""
    if isinstance(one, str):
        value = plain_value(one)
        if type(value) is int:
            return "int" if abs(value) <= _MOST_INT else "long"
        return {float: "real", bool: "truth"}.get(type(value), "text")
    if one.range:
        return _common([type_of(end) for end in one.range if NUMBER.fullmatch(end)] or ["int"])
    if one.letters or one.line:
        return "text"
    common = _common(type_of(child) for _, _, child in _children(one))
    return common if one.choice else f"{common}[]"


def types_of(given: Mapping[str, Input | str]) -> tuple[tuple[str, str], ...]:
    return tuple((name, type_of(one)) for name, one in given.items())


def _common(types: Iterable[str]) -> str:
    if len(distinct := set(types)) == 1:
        return distinct.pop()
    return max(distinct, key=_WIDENING.index) if distinct and distinct <= {*_WIDENING} else MIXED


def _children(one: Input) -> Iterator[tuple[str, int, Input | str]]:
    for key, listed in ("choice", one.choice), ("sequence", one.sequence), ("line", one.line):
        yield from ((key, index, child) for index, child in enumerate(listed))
    if one.list is not None:
        yield "list", 0, one.list
