"""People's marks, for a whole class's results."""

from collections.abc import Iterator, Mapping

from msgspec.structs import replace

from grader.results.hand_marks import worth_of
from grader.results.marks import with_marks
from grader.results.overrides import (
    DRAFT,
    FORMAT,
    LATE,
    ItemOverride,
    MarkFile,
    Override,
    Overrides,
    is_sheet,
)
from grader.results.stored import Results, StudentResult
from grader.text import fold_id, listing

_MAX_NAMED = 12


def with_class_marks(results: Results, overrides: Overrides) -> Results:
    students = tuple(with_marks(student, overrides) for student in results.students)
    return replace(results, students=students, unused_marks=tuple(unused_marks(results, overrides)))


def unused_marks(results: Results, overrides: Overrides) -> Iterator[str]:
    names = {LATE, DRAFT, "", *(name for one in results.students[:1] for name in worth_of(one))}
    ids = [one.id for one in results.students] + [one.id for one in results.absent]
    groups = {one.origin.group for one in results.students}
    for name, file in overrides.files.items():
        spelt = fold_id if is_sheet(name) else str
        known = {*map(spelt, ids)}
        entries = (*file.students.values(), *file.groups.values())
        used = {key for one in entries for key in (*one.items, *one.waive)}
        unknown = {
            "students": [key for key in file.students if spelt(key) not in known],
            "groups": [key for key in file.groups if key not in groups],
            "items": sorted((used | {one.item for one in file.comments.values()}) - names),
        }
        for kind, keys in ((kind, keys) for kind, keys in unknown.items() if keys):
            shown = [f'"{key}"' for key in keys[:_MAX_NAMED]]
            if len(keys) > _MAX_NAMED:
                shown.append("more")
            yield f"{name} has marks for {kind} that are not in this grading: {listing(shown)}."


def given_in(results: Results) -> Mapping[str, MarkFile]:
    """Returns the overrides of a grading. Older results hold only their effect."""
    if results.run and results.run.given is not None:
        return results.run.given
    entries = {one.id: entry for one in results.students if (entry := _entry_behind(one))}
    return {"overrides.yaml": MarkFile(format=FORMAT, students=entries)} if entries else {}


def stamped(
    files: Mapping[str, MarkFile], now: Results, earlier: Results | None
) -> dict[str, MarkFile]:
    """Returns the files with each typed score stamped with the work that it first met.

    Nobody types such a stamp.
    """
    before = given_in(earlier).values() if earlier else ()
    works = {
        "students": {one.id: one.work for one in now.students},
        "groups": {one.origin.group: one.work for one in now.students},
    }

    def with_work(section: str, key: str, entry: Override) -> Override:
        if entry.work or not entry.scores:
            return entry
        old = (getattr(file, section).get(key) for file in before)
        first = next((one.work for one in old if one and one.scores == entry.scores), "")
        return replace(entry, work=first or works[section].get(key, ""))

    return {
        name: replace(
            file,
            **{s: {k: with_work(s, k, one) for k, one in getattr(file, s).items()} for s in works},
        )
        for name, file in files.items()
    }


def _entry_behind(student: StudentResult) -> Override | None:
    late = [LATE] if student.lateness and student.lateness.is_waived else []
    entry = Override(
        comment=student.comment,
        items={
            one.id: ItemOverride(
                score=one.score if one.is_overridden else None, comment=one.comment
            )
            for one in student.items
            if one.is_overridden or one.comment
        },
        waive=(*(one.id for one in student.items if one.is_waived), *late),
    )
    return None if entry == Override() else replace(entry, work=student.work)
