"""Mistakes that no single key shows, in the parts of a spec that belong to no check."""

import re
from collections.abc import Iterable, Sequence

from grader.spec.document import Place, Problems
from grader.spec.model import Spec
from grader.spec.programs import program_problems
from grader.spec.times import TIME_ADVICE, parse_due, parse_zone
from grader.text import suggest

MAX_HARNESS_NAMES = 32


def consistency_problems(spec: Spec) -> Problems:
    yield from _rubric(spec)
    yield from program_problems(spec)
    yield from _deadline(spec)
    yield from _packages(spec)
    if spec.code and spec.compare.any_order:
        yield ("compare", "any_order"), "a model or a referee sets its own order; remove this"
    if (
        len(spec.harness.functions + spec.harness.setup + spec.harness.variables)
        > MAX_HARNESS_NAMES
    ):
        yield ("harness",), f"a harness takes at most {MAX_HARNESS_NAMES} names"


def _rubric(spec: Spec) -> Problems:
    yield from _repeats([item.id for item in spec.rubric], ("rubric",))
    listed = sum(item.worth for item in spec.rubric if not item.extra)
    if listed < spec.max_score - 0.01 and not any(item.gate for item in spec.rubric):
        yield (
            ("out_of",),
            f"an empty hand-in would score {spec.max_score - listed:g}; "
            'add an item with "check: compiles" and "gate: true"',
        )
    for index, item in enumerate(spec.rubric):
        place: Place = ("rubric", index)
        yield from _repeats([part.id for part in item.parts], (*place, "parts"))
        if item.parts and item.points and item.points != item.worth:
            yield (
                place,
                f'the parts of "{item.id}" add up to {item.worth:g}; remove its own "points"',
            )
        rivals = [one.program for one in spec.rubric[:index] if one.check == item.check]
        is_second = bool(rivals) and (item.program is None or {None, item.program} & {*rivals})
        if item.check not in ("play", "manual") and is_second:
            yield place, f'only one item can have "check: {item.check}"'
        if item.parts and item.check != "play":
            yield place, f'"{item.id}" can have parts only if games or the referee decide it'


def _deadline(spec: Spec) -> Problems:
    if (deadline := spec.deadline) is None:
        return
    for key, text in ("due", deadline.due), ("cutoff", deadline.cutoff):
        if text is not None and parse_due(text) is None:
            yield ("deadline", key), f'"{key}" is "{text}"; {TIME_ADVICE}'
    for key, text in ("zone", deadline.zone), ("lms_zone", deadline.lms_zone):
        if text is not None and parse_zone(text) is None:
            yield ("deadline", key), f'no time zone "{text}"; write one like Europe/Paris or +01:00'
    if not (deadline.penalty_percent_per_day or deadline.cutoff):
        yield (
            ("deadline",),
            'lateness would cost nothing; add "penalty_percent_per_day" or "cutoff"',
        )
    times = [parse_due(text or "") for text in (deadline.due, deadline.cutoff)]
    if times[0] and times[1] and times[1].replace(tzinfo=None) < times[0].replace(tzinfo=None):
        yield ("deadline", "cutoff"), 'the cut-off comes before "due"'


def _packages(spec: Spec) -> Problems:
    for index, text in enumerate(spec.build.packages):
        from packaging.requirements import InvalidRequirement, Requirement

        try:
            Requirement(text)
        except InvalidRequirement:
            yield (
                ("build", "packages", index),
                f'"{text}" is not a package; write one name, such as pandas or pandas>=2',
            )


def _repeats(ids: Sequence[str], place: Place) -> Problems:
    for index, name in enumerate(ids):
        if name in ids[:index]:
            yield (*place, index, "id"), f'the id "{name}" is used twice; rename one'


def file_problems(files: Iterable[str], place: Place) -> Problems:
    for name in (name for name in files if not re.fullmatch(r"\w[\w .-]*", name)):
        yield (*place, name), f'"{name}" should be a plain file name, with no folder'


def item_problems(spec: Spec, item: str | None, place: Place) -> Problems:
    """Yields what is wrong with a key that names the item, or the part, that games decide."""
    checks = [check for one in spec.rubric if one.check == "play" for check in one.checks]
    if item is not None and item not in checks:
        yield place, f'no played item "{item}"{suggest(item, checks)}'
