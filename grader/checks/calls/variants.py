"""Makes variants of a spec's code, each with another value in place of one of its literals."""

import re
from collections.abc import Collection, Mapping
from decimal import Decimal
from typing import NamedTuple

from grader.languages.literals import MULTILINE_LITERAL
from grader.languages.values import Value

_MOST_VARIED = 16
_TOKEN = re.compile(
    rf"(?P<text>{MULTILINE_LITERAL})|(?P<name>\.?[^\W\d]\w*)"
    r"|(?P<number>\d+(?:\.\d+)?)(?P<suffix>[\w.]*)"
)
_OPPOSITES = {"true": "false", "false": "true", "True": "False", "False": "True"}


class CodeInput(NamedTuple):
    """A literal, or a generated number, in a piece of code."""

    start: int
    end: int
    others: tuple[str, ...]
    """What could stand in its place, with the same type."""
    mark: Decimal | str
    """What a value holds if it has kept this."""


def inputs_of(code: str, numbers: Collection[str] = ()) -> list[CodeInput]:
    """Returns the inputs in the code. `numbers` names the generated variables that hold a number."""
    inputs = []
    for found in _TOKEN.finditer(code):
        if text := found["text"]:
            other = text[0] + ("y" if text[1:-1] == "x" else "x") + text[0]
            inputs.append(CodeInput(*found.span(), (other,), text[1:-1]))
        elif found["number"] and not found["suffix"].strip("fFlLuUdD"):
            whole, point, decimals = found["number"].partition(".")
            wholes = dict.fromkeys([int(whole) + 1, int(int(whole) != 1)])
            others = tuple(f"{one}{point}{decimals}" for one in wholes)
            inputs.append(CodeInput(*found.span("number"), others, Decimal(found["number"])))
        elif (name := found["name"]) in _OPPOSITES:
            inputs.append(CodeInput(*found.span(), (_OPPOSITES[name],), Decimal(name[0] in "tT")))
        elif name in numbers:
            inputs.append(CodeInput(*found.span(), (f"({name} + 1)", f"({name} - 1)"), f"\0{name}"))
    return inputs


def worth_varying(inputs: list[CodeInput]) -> list[CodeInput]:
    """Returns all the inputs; or of a long list, those at its ends."""
    half = _MOST_VARIED // 2
    return inputs if len(inputs) <= _MOST_VARIED else inputs[:half] + inputs[-half:]


def changed(code: str, changes: Mapping[CodeInput, str]) -> str:
    for one, text in sorted(changes.items(), key=lambda change: -change[0].start):
        code = code[: one.start] + text + code[one.end :]
    return code


def holds_all(value: Value, inputs: list[CodeInput]) -> bool:
    """Returns whether each input is a part of the value, as often as it is written."""
    held: dict[Decimal | str, int] = {}
    for part in value.walk():
        if part.kind in ("whole", "real", "single", "truth", "text", "character"):
            is_text = part.kind in ("text", "character")
            mark = part.text if is_text else Decimal(part.text).copy_abs()
            held[mark] = held.get(mark, 0) + 1
    for one in inputs:
        held[one.mark] = held.get(one.mark, 0) - 1
    return min(held.values(), default=0) >= 0
