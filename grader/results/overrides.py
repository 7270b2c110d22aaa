"""The instructor's last word on single students. The grader only ever reads this file."""

from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path

from grader.errors import InputError
from grader.spec.document import Document
from grader.spec.model import Spec
from grader.spec.node import Node, Points
from grader.spec.times import TIME_ADVICE, parse_due
from grader.text import closest, suggest

FORMAT = 1
LATE = "late"


class ItemOverride(Node, frozen=True, kw_only=True):
    score: Points | None = None
    comment: str = ""


class Override(Node, frozen=True, kw_only=True):
    comment: str = ""
    items: dict[str, ItemOverride | Points] = {}
    waive: tuple[str, ...] = ()
    due: str | None = None
    program: str | None = None

    def on(self, item_id: str) -> ItemOverride:
        given = self.items.get(item_id, ItemOverride())
        return given if isinstance(given, ItemOverride) else ItemOverride(score=given)


class _File(Node, frozen=True, kw_only=True):
    format: int
    students: dict[str, Override] = {}


@dataclass(frozen=True)
class Overrides:
    students: dict[str, Override] = field(default_factory=dict)
    document: Document | None = None

    def of(self, student: str) -> Override:
        return self.students.get(student, Override())

    def check_students(self, known: Collection[str]) -> None:
        """A mistyped id must not quietly leave a student without their extension."""
        if self.document is None:
            return
        for student in self.students.keys() - set(known):
            near = closest(student, known)
            hint = "; use the id in grades.csv" if near is None else f'; try "{near}"'
            self.document.complain(("students", student), f'there is no student "{student}"{hint}')
        self.document.raise_problems()


def load_overrides(path: Path, spec: Spec) -> Overrides:
    document = Document(path, InputError)
    students = document.read(_File, FORMAT).students
    worth = {item.id: item.worth for item in spec.rubric}
    waivable = [*(item.id for item in spec.rubric if item.gate), LATE]
    for student, override in students.items():
        place = "students", student
        for name in override.items:
            if name not in worth:
                document.complain(
                    (*place, "items", name), f'no item "{name}"{suggest(name, worth)}'
                )
            elif (override.on(name).score or 0) > worth[name]:
                document.complain(
                    (*place, "items", name), f'"{name}" is worth at most {worth[name]:g}'
                )
        for name in set(override.waive) - set(waivable):
            document.complain(
                (*place, "waive"), f'"{name}" cannot be waived{suggest(name, waivable)}'
            )
        if override.due is not None and parse_due(override.due) is None:
            document.complain((*place, "due"), f'"due" is "{override.due}"; {TIME_ADVICE}')
        if override.due is not None and spec.deadline is None:
            document.complain((*place, "due"), "the spec has no deadline to extend")
    document.raise_problems()
    return Overrides(students, document)
