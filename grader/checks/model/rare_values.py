"""Finds the values of a blank that the model's own games were too few to show.

A blank is read by the values that it is known to hold. One that has held "straight" would take
"straight flush" for that word and some extra text.
"""

import ast
import inspect
import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from grader.checks.model.list_blanks import blank_for
from grader.checks.model.message import Blank, Message
from grader.checks.model.model import Model
from grader.checks.model.records import DueMessage

RareValue = tuple[str, str, Any]
"""A message, one of its blanks, and a sample for that blank."""

_PHRASE = re.compile(r"[\w'-]+(?: [\w'-]+){1,5}")
_LEAST_KNOWN_WORDS = 2


def unreadable_values(
    lines: Iterable[DueMessage],
    messages: Mapping[str, Message],
    blanks: Mapping[tuple[str, str], Blank],
) -> frozenset[RareValue]:
    """Returns the values that are due, but that their blanks read whole only once they know them."""
    found = set[RareValue]()
    for line in lines:
        for name, due in line.due.items():
            if type(due) is int:
                continue  # Most values are, and a blank reads any whole number.
            blank, how = blanks[line.name, name], messages[line.name].formats[name]
            for sample in _new_samples(due, blank):
                if _reads(blank, sample, how):
                    continue
                if _reads(blank_for({*blank.samples, sample}, how), sample, how):
                    found.add((line.name, name, sample))
    return frozenset(found)


def _new_samples(due: Any, blank: Blank) -> list[Any]:
    if (type(due) is tuple) != blank.is_list:
        return []
    if blank.is_list:
        samples: list[Any] = [(one,) for one in due if isinstance(one, str | float)]
    else:
        samples = [due] if isinstance(due, str | float) else []
    return [one for one in samples if one not in blank.samples]


def _reads(blank: Blank, sample: Any, how: str) -> bool:
    text = str(sample[0]) if type(sample) is tuple else format(sample, how).strip()
    found = re.match(blank.pattern, text)
    if found is None or found[0] != text:
        return False
    return type(sample) is not tuple or blank.value(text) == sample


def texts_by_definition(model: Model) -> list[set[str]]:
    """Returns the texts that each function, and each constant, of the model's file spells out."""
    module = ast.parse(Path(inspect.getfile(type(model))).read_bytes())
    return [_texts_in(node) for node in _definitions(module.body)]


def _texts_in(node: ast.stmt) -> set[str]:
    constants = (one.value for one in ast.walk(node) if isinstance(one, ast.Constant))
    return {one for one in constants if isinstance(one, str)}


def _definitions(body: Iterable[ast.stmt]) -> Iterator[ast.stmt]:
    for node in body:
        if isinstance(node, ast.ClassDef):
            yield from _definitions(node.body)
        else:
            yield node


def phrases_beside(samples: Collection[Any], definitions: Iterable[set[str]]) -> set[str]:
    """Returns the phrases that are spelt out beside some of a blank's words, as in a table of prizes.

    A program may print one where it is not due, and must then be quoted whole.
    """
    words = {one for one in samples if isinstance(one, str) and re.search(r"[^\W\d]{3}", one)}
    beside = (texts for texts in definitions if len(texts & words) >= _LEAST_KNOWN_WORDS)
    return {text for texts in beside for text in texts if _PHRASE.fullmatch(text)}
