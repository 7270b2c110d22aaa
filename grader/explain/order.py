"""Puts a failure's places in order, so that the first one is the line to change or leads to it."""

from collections.abc import Sequence

from msgspec.structs import replace

from grader.explain.causes.table import EFFECTS
from grader.results.findings import EDIT, Failure, Place


def joined(places: Sequence[Place]) -> tuple[Place, ...]:
    """Returns the places, with a crash or an endless loop told together with a cause on its line."""
    causes = {(one.file, one.line): at for at, one in enumerate(places) if one.kind == "cause"}
    kept = dict(enumerate(places))
    for at, place in enumerate(places):
        cause = causes.get((place.file, place.line))
        if cause is not None and place.kind in ("crash", "loop"):
            kept[cause] = replace(kept[cause], text=f"{kept.pop(at).text} {kept[cause].text}")
    told = (
        one for one in kept.values() if one.kind != "result" or (one.file, one.line) not in causes
    )
    return tuple(told)


def with_hints(hints: Sequence[Place], failure: Failure) -> Failure:
    """Returns the failure with the hints first, but after a crash, and after a mistake that is named.

    A cause that only follows from another line comes after a hint of one edit. What a crash or a
    loop shows is kept, and joins a hint on its line.
    """
    is_effect = failure.cause is not None and failure.cause.id in EFFECTS
    has_crashed = failure.line or any(one.kind == "crash" for one in failure.places)
    leading = () if is_effect and len(hints) == 1 and not has_crashed else ("crash", "cause")
    known = [one for one in failure.places if one.kind in leading]
    merged = {(one.file, one.line): one for one in (*known, *hints)}
    for place in (one for one in failure.places if one.kind != "result"):
        key = place.file, place.line
        hint = merged.setdefault(key, place)
        if place.kind in ("crash", "cause", "loop") and hint.kind.startswith(EDIT):
            merged[key] = replace(hint, text=f"{place.text} {hint.text}", step=place.step)
    first, *others = merged.values()
    if first.kind == "crash" or (is_effect and len(hints) == 1):
        first = _leading_on(first, hints)
    return replace(failure, places=(first, *others))


def _leading_on(first: Place, hints: Sequence[Place]) -> Place:
    """Returns the first place, with the line to change if that is another."""
    if first.kind.startswith(EDIT) or not hints or any(one.file != first.file for one in hints):
        return first
    lines = " and ".join(map(str, sorted({one.line for one in hints})))
    change = f"changes on lines {lines}" if " " in lines else f"a change on line {lines}"
    return replace(first, text=f"{first.text} This test passes with {change}.")
