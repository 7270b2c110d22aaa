"""Operations that did something else with these values than a beginner may think."""

import itertools
import re
from collections.abc import Iterator

from grader.explain.history.evaluation import ORDERS, Seen
from grader.explain.history.slicing import Fact
from grader.explain.suspects.inquiry import Inquiry, Sign

_BY_ORDER = ("max", "min", "sorted", "sort")
_WHOLE = re.compile(r"-?[0-9]{1,18}")


def surprise_signs(inquiry: Inquiry) -> Iterator[Sign]:
    run = inquiry.failed.dependencies
    if run is None or inquiry.outline.is_typed:
        return
    for fact in (one for one in inquiry.facts if one.kind not in ("loop", "round")):
        moments = [fact]
        if (test := run.branch_of(fact.step)) is not None:
            moments.append(Fact("test", test))
        for moment in moments:
            for text in filter(None, map(_surprise, run.seen(moment.step).walk())):
                yield Sign("surprise", inquiry.statement_of(moment), fact=moment, text=text)
    # A sort that moves nothing is no step of the history.
    used = {name for one in inquiry.facts for name in run.statement(one.step).work.names()}
    for one in inquiry.statements:
        if one.work.word == "sort" and one.changes & used and (steps := run.runs[one.number]):
            seen = run.seen(steps[-1])
            if not seen.call and (text := _digits_as_text(seen)):
                yield Sign("surprise", one, text=text, is_enough=True)


def _surprise(seen: Seen) -> str:
    word, given = seen.expression.word, [one.plain for one in seen.parts]
    if seen.call or not given:
        return ""
    if seen.kind == "binary" and word in ORDERS and _are_records(given):
        return "Tuples and lists are compared by their first items, unless those are equal."
    has_key = any(one.kind == "keyword" and one.expression.word == "key" for one in seen.parts)
    if seen.kind in ("call", "method") and word in _BY_ORDER and not has_key:
        if text := _digits_as_text(seen):
            return text
        if isinstance(given[0], dict) and len(given[0]) > 1:
            return f"`{word}` compares the keys of a dict, and not its values."
        if isinstance(given[0], list | tuple) and _are_records(list(given[0])):
            return f"With no `key`, `{word}` compares tuples and lists by their first items."
    is_lookup = seen.kind == "method" and word in ("remove", "index") and len(given) == 2
    if is_lookup and isinstance(given[0], list) and given[0].count(given[1]) > 1:
        return f"`{word}` always takes the first {given[1]!r} in the list."
    return ""


def _digits_as_text(seen: Seen) -> str:
    """Names two texts of digits that a sort, `max` or `min` orders otherwise than their numbers."""
    items = seen.parts[0].plain if seen.parts else None
    if not isinstance(items, list) or any(one.expression.word == "key" for one in seen.parts):
        return ""
    if not all(isinstance(one, str) and _WHOLE.fullmatch(one) for one in items):
        return ""
    word = seen.expression.word
    if word in ("max", "min") and items:
        pick = max if word == "max" else min
        items = [pick(items), pick(items, key=int)]
    for first, second in itertools.pairwise(sorted(items)):
        if int(first) > int(second):
            return (
                f"These items are texts, so `{word}` compares them letter by letter: "
                f"{first!r} comes before {second!r}."
            )
    return ""


def _are_records(values: list[object]) -> bool:
    """Says whether there are several, each with words first and a number later."""
    return len(values) > 1 and all(
        isinstance(one, list | tuple)
        and len(one) > 1
        and isinstance(one[0], str)
        and any(isinstance(part, int | float) for part in one)
        for one in values
    )
