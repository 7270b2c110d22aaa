"""Writes out `defaults` and each test's own `points`, so that nothing else need know of them."""

from collections import defaultdict
from typing import Any

from msgspec.structs import asdict, replace

from grader.spec.document import Document
from grader.spec.model import Item, Part, Spec
from grader.spec.tests import Defaults, Suite

_KINDS = {"games": "game", "generate": "generated", "calls": "call"}


def written_out(spec: Spec, document: Document) -> Spec:
    """Returns the spec with its shorthand written out. Mistakes are reported to the document."""
    tests = {
        key: [
            _with_defaults(one, spec, document, key, at)
            for at, one in enumerate(getattr(spec, key))
        ]
        for key in _KINDS
    }
    parts = defaultdict[str, list[Part]](list)
    for key, listed in tests.items():
        for at, test in enumerate(listed):
            if test.points is None:
                continue
            if not any(item.id == test.item and not item.parts for item in spec.rubric):
                document.complain(
                    (key, at, "points"), 'with "points", name an "item" that has no parts'
                )
                continue
            name = f"{_KINDS[key]}-{at + 1}"
            parts[test.item].append(Part(id=name, title=_title(test), points=test.points))
            listed[at] = replace(test, item=f"{test.item}/{name}", points=None)
    tests["suites"] = [
        one
        for at, suite in enumerate(spec.suites)
        for one in _suite_for_each_part(suite, spec, document, at, parts)
    ]
    for key, listed in tests.items():
        for at in (at for at, test in enumerate(listed) if test.item in parts):
            document.complain(
                (key, at), f'other tests of "{listed[at].item}" have "points"; give this one some'
            )
    rubric = tuple(_with_parts(item, parts.get(item.id)) for item in spec.rubric)
    return replace(
        spec, rubric=rubric, defaults=Defaults(), **{k: tuple(v) for k, v in tests.items()}
    )


def _with_defaults(test: Any, spec: Spec, document: Document, key: str, at: int) -> Any:
    unfit = {"exit_status": not getattr(test, "ends", True), "points": not test.item}
    changes = {
        name: value
        for name, value in asdict(spec.defaults).items()
        if document.has(("defaults", name)) and hasattr(test, name)
        if not (document.has((key, at, name)) or unfit.get(name))
    }
    return replace(test, **changes)


def _suite_for_each_part(
    suite: Suite, spec: Spec, document: Document, at: int, parts: dict[str, list[Part]]
) -> list[Suite]:
    """Returns a suite for each name under `points`, and adds a part for each to `parts`."""
    if not suite.points:
        return [suite]
    place = ("suites", at, "points")
    if suite.select or suite.own_tests:
        document.complain(place, '"points" names its tests, so it takes no "select" or "own_tests"')
    if not any(item.id == suite.item and not item.parts for item in spec.rubric):
        document.complain(place, 'with "points", name an "item" that has no parts')
    suites = []
    for name, points in suite.points.items():
        part = f"test-{len(parts[suite.item]) + 1}"
        title = "A hidden test" if suite.hidden else name
        parts[suite.item].append(Part(id=part, title=title, points=points))
        suites.append(replace(suite, item=f"{suite.item}/{part}", select=(name,), points={}))
    return suites


def _title(test: Any) -> str:
    if test.hidden:
        return "A hidden test"
    return str(getattr(test, "name", "") or getattr(test, "call", "Generated games"))


def _with_parts(item: Item, parts: list[Part] | None) -> Item:
    return replace(item, parts=tuple(parts)) if parts else item
