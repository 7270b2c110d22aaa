"""A spec with several programs, and the spec of each one alone.

Each program is graded by a spec of its own, so nothing else need know that there are several.
"""

from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import Any

from msgspec.structs import replace

from grader.spec.document import Problems
from grader.spec.model import Item, Spec
from grader.spec.tests import Suite

PROJECT = ""
"""Stands for the whole hand-in, which suites judge unless their item names a program."""
_KINDS = ("games", "generate", "calls")


def with_programs_named(spec: Spec) -> Spec:
    """Gives each test its item's `program`, and each item the one that all its tests name."""
    named = {item.id: item.program for item in spec.rubric}
    tests: dict[str, Any] = {
        key: tuple(
            replace(one, program=one.program or named.get(_item_of(one)))
            for one in getattr(spec, key)
        )
        for key in _KINDS
    }
    spec = replace(spec, **tests)

    def program_of(item: Item) -> str | None:
        own = {getattr(one, "program", None) for one in spec.tests if _item_of(one) == item.id}
        return item.program or (own.pop() if len(own) == 1 else None)

    return replace(spec, rubric=tuple(replace(i, program=program_of(i)) for i in spec.rubric))


def _item_of(test: Any) -> str:
    return str(test.item).partition("/")[0]


def parts_of(spec: Spec) -> tuple[str, ...]:
    """Returns the spec's programs, and then `PROJECT` if a suite judges that."""
    has_project = any(_program_of(suite, spec) == PROJECT for suite in spec.suites)
    return (*spec.programs, PROJECT) if has_project else spec.programs


def _program_of(test: Any, spec: Spec) -> str:
    if isinstance(test, Suite):
        return next(one.program for one in spec.rubric if one.id == _item_of(test)) or PROJECT
    return str(test.program)


def spec_of(program: str, spec: Spec) -> Spec:
    """Returns the spec with only the tests and items that concern one of its parts."""
    tests: dict[str, Any] = {
        key: tuple(one for one in getattr(spec, key) if _program_of(one, spec) == program)
        for key in (*_KINDS, "suites")
    }
    own = replace(spec, file=PurePosixPath(program).name or None, **tests)
    rubric = tuple(filter(None, (_share_of(item, program, own, spec) for item in spec.rubric)))
    checks = {check for item in rubric for check in item.checks}
    withheld = tuple(one for one in spec.withheld if one in checks)
    return replace(own, rubric=rubric, withheld=withheld, is_library=not own.tests)


def _share_of(item: Item, program: str, own: Spec, whole: Spec) -> Item | None:
    """Returns the item with the parts that one program decides, if it decides any."""
    if item.program is not None:
        return item if item.program == program else None
    if item.check == "play" and {*whole.played_checks, *whole.withheld} & {item.id, *item.checks}:
        parts = tuple(p for p in item.parts if f"{item.id}/{p.id}" in own.played_checks)
        return replace(item, parts=parts) if parts or item.id in own.played_checks else None
    can_end = any(one.ends for one in own.games) or any(one.frees for one in own.calls)
    applies = {
        "wording": own.has_wording,
        "memory": bool(own.games or own.generate or own.calls),
        "leaks": can_end or bool(own.generate),
        "manual": any(map(whole.is_for_looking, own.games)),
    }
    return item if program != PROJECT and applies.get(item.check, True) else None


def program_problems(spec: Spec) -> Problems:
    if not (programs := replace(spec, file=None).programs):
        return
    for key in ("file", "model", "referee", "secret"):
        if getattr(spec, key) is not None:
            yield (key,), f'"{key}" is for a spec with one program; remove it, or each "program"'
    named = {item.id: item.program for item in spec.rubric}
    for key in _KINDS:
        for at, test in enumerate(getattr(spec, key)):
            if test.program is None:
                yield (
                    (key, at),
                    f'name the program that this tests, such as "program: {programs[0]}"',
                )
            elif named.get(_item_of(test)) not in (None, test.program):
                yield (key, at), f'its item is for "{named[_item_of(test)]}", another program'
    for at, item in enumerate(spec.rubric):
        rules = item.rules
        asks = rules and (
            rules.require_functions or rules.require_variables or rules.require_constructs
        )
        if asks and item.program is None and len(programs) > 1:
            yield ("rubric", at), 'name the "program" that must have what these rules require'
    for place, program in places_of_programs(spec):
        path = PurePosixPath(program)
        if (
            path.is_absolute()
            or ".." in path.parts
            or path.as_posix() != program
            or "\\" in program
        ):
            yield place, f'"{program}" should be a name or a path in a hand-in, such as lab/ex1.py'


def places_of_programs(spec: Spec) -> Iterator[tuple[tuple[str, int], str]]:
    """Yields each program once, with the first test or item that names it."""
    seen = set()
    for key in (*_KINDS, "rubric"):
        for at, one in enumerate(getattr(spec, key)):
            if one.program is not None and one.program not in seen:
                seen.add(one.program)
                yield (key, at), one.program
