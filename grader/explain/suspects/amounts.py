"""Whether a wrong answer has too much or too little: as a number, or in its items."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from grader.explain.failed_run import FailedRun
from grader.explain.history.evaluation import UNKNOWN, plain_of
from grader.explain.turn_text import NUMBER
from grader.run.call_marks import call_event
from grader.text import shared_length

_TOKEN = re.compile(rf"{NUMBER.pattern}|[^\W\d]+|\S")
_CHARACTER = re.compile(r"-?\d|.", re.S)
"""A number's sign is part of its value, and no text that could be left out."""
_BRACES = str.maketrans("{}", "[]")


class Amounts(NamedTuple):
    excess: float = 0
    """Of two numbers, by how much the wrong one is greater."""
    missing: frozenset[str] = frozenset()
    """The items, words or letters that are left out, if all the rest is right."""
    extra: frozenset[str] = frozenset()
    """Those that are added, if all the rest is right."""
    is_cut_short: bool = False
    """It is right as far as it goes."""


def amounts_of(failed: FailedRun) -> Amounts:
    if failed.text and failed.difference:
        due, printed = (one.strip() for one in failed.differing)
        if NUMBER.fullmatch(due) and NUMBER.fullmatch(printed):
            return Amounts(excess=float(printed) - float(due))
        due, printed = failed.text.due.rstrip(), failed.text.printed.rstrip()
        by_word = _of_items(_TOKEN.findall(due), _TOKEN.findall(printed))
        if any(by_word):
            return by_word
        return _of_items(_CHARACTER.findall(due), _CHARACTER.findall(printed))
    right, own = results_of(failed)
    if {type(right), type(own)} <= {int, float}:
        return Amounts(excess=own - right)
    if isinstance(right, dict) and isinstance(own, dict):
        found = _of_items(*(sorted(_leaves(one)) for one in (right, own)))
        keys = {str(key) for key in right | own if right.get(key) != own.get(key)}
        return Amounts(missing=found.missing and found.missing | keys, extra=found.extra)
    if isinstance(right, str) and isinstance(own, str):
        return _of_items(right, own)
    if isinstance(right, list | tuple) and isinstance(own, list | tuple):
        return _of_items(list(_leaves(right)), list(_leaves(own)))
    return Amounts()


def results_of(failed: FailedRun) -> tuple[Any, Any]:
    """Returns the result that a call should give, and the one that it gave. Each may be `UNKNOWN`."""
    run = failed.dependencies
    if not (run and run.recording.is_whole and call_event(failed.played) == "returns"):
        return UNKNOWN, UNKNOWN
    texts = failed.due, result.text if (result := run.steps[-1].returned) else ""
    # Some languages write a list in braces.
    right, own = (
        plain_of(one.translate(_BRACES) if run.outline.is_typed else one, False) for one in texts
    )
    return right, own


def _of_items(due: Sequence[str], own: Sequence[str]) -> Amounts:
    if _is_within(own, due):
        is_cut_short = 0 < shared_length(own, due) == len(own) < len(due)
        return Amounts(missing=frozenset(Counter(due) - Counter(own)), is_cut_short=is_cut_short)
    if _is_within(due, own):
        return Amounts(extra=frozenset(Counter(own) - Counter(due)))
    return Amounts()


def _is_within(some: Sequence[str], whole: Sequence[str]) -> bool:
    """Says whether leaving items out of one sequence can give another."""
    rest = iter(whole)
    return all(one in rest for one in some)


def _leaves(value: object) -> Iterator[str]:
    if isinstance(value, dict):
        yield from _leaves(list(value.items()))
    elif isinstance(value, list | tuple):
        yield from (leaf for one in value for leaf in _leaves(one))
    else:
        yield str(value)
