"""What the marking page shows for one student."""

import string
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from msgspec.structs import replace

from grader.marking.anonymous import without_names
from grader.marking.graded_class import question_stamp, stamp
from grader.marking.marker import Marker
from grader.marking.split import piece_of
from grader.report import html
from grader.report.wording import status_of
from grader.results.marks import scores_on, standing_on
from grader.results.overrides import DRAFT, LATE, GivenComment, Override, SavedComment
from grader.results.stored import Points, StudentResult

TEMPLATES = Path(__file__).parent / "templates"
_KEYS = "1234567890" + string.ascii_uppercase


class Row(NamedTuple):
    """An item, or a part of one."""

    name: str
    title: str
    status: str
    result: Points | None
    most: Points
    score: str
    """As it was set by hand, before the points of any comment."""
    reason: str
    others: list[str]
    is_manual: bool = False
    is_part: bool = False


class Waiver(NamedTuple):
    name: str
    title: str
    is_waived: bool
    is_own: bool
    reason: str


class View:
    def __init__(self, marker: Marker, hides_names: bool, shows_all: bool) -> None:
        self.marker, self.graded, self.hides_names = marker, marker.graded, hides_names
        markers, everyone = self.graded.markers, list(enumerate(self.graded.students))
        self.has_share = marker.name in markers.values()
        self.shows_all = shows_all or not self.has_share
        # Work that came in after the split is everyone's, so that none goes unmarked.
        self.share = [
            at
            for at, one in everyone
            if self.shows_all or markers.get(one.id, marker.name) == marker.name
        ]
        self.share = self.share or [at for at, _ in everyone]

    def unmarked(self) -> list[int]:
        return [at for at in self.share if self.graded.students[at].needs_marking]

    def go(self, at: int | None, where: str) -> int:
        """Round and round the marker's share."""
        if at is None:
            return (self.unmarked() or self.share)[0]
        students = self.graded.students
        choices = {
            "next": self.share,
            "previous": self.share[::-1],
            "unmarked": [
                one for one in self.unmarked() if piece_of(students[one]) != piece_of(students[at])
            ],
        }.get(where, [])
        onward = (one for one in choices if (one < at if where == "previous" else one > at))
        return next(onward, choices[0] if choices else at)

    def label(self, at: int) -> str:
        student = self.graded.students[at]
        return f"Student {at + 1}" if self.hides_names else student.name or student.id

    def seen(self, student: StudentResult) -> str:
        """Changes when anything does that a marker's next change could depend on."""
        return stamp(student.work, student.items, student.comments, self._entries(student))

    def render(self, at: int) -> str:
        real, students = self.graded.students[at], self.graded.students
        members = [one for one in students if piece_of(one) == piece_of(real)]
        student = without_names(real, members) if self.hides_names else real
        own = self._entries(real).get(self.marker.source, Override())
        pieces, left = (
            {piece_of(students[one]) for one in some} for some in (self.share, self.unmarked())
        )
        mistakes = self.graded.grading.mistakes.items()
        return (
            html.environment(TEMPLATES)
            .get_template("marked.html")
            .render(
                view=self,
                results=self.graded.grading.results,
                student=student,
                key=stamp(real.id),
                seen=self.seen(real),
                label=self.label(at),
                members=members,
                pieces=len(pieces),
                left=len(left),
                own=own,
                is_own=lambda one: (
                    GivenComment(id=one.id, file=one.file, line=one.line) in own.comments
                ),
                rows=list(self._rows(real, own)),
                waivers=list(self._waivers(real, own)),
                listings=list(self._listings(student)),
                saved=self._saved(),
                questions=[
                    (one, question_stamp(one))
                    for one in self.graded.questions().values()
                    if any(other.id == real.id for other in one.students)
                ],
                mistakes=[
                    (key, one)
                    for key, one in mistakes
                    if any(s.id == real.id for s in one.students)
                ],
            )
        )

    def _entries(self, student: StudentResult) -> dict[str, Override]:
        return self.graded.overrides.entries(student.id, student.origin.group)

    def _listings(self, student: StudentResult) -> Iterator[tuple[str, str, list[html.SourceLine]]]:
        for number, one in enumerate(student.sources, 1):
            shown = (
                f"File {number}{PurePosixPath(one.name).suffix}" if self.hides_names else one.name
            )
            yield one.name, shown, html.source_lines(replace(student, outdated=()), one)

    def _rows(self, student: StudentResult, own: Override) -> Iterator[Row]:
        entries = self._entries(student)

        def given(name: str) -> tuple[str, str, list[str]]:
            holding = standing_on(entries, name)
            mine = scores_on({self.marker.source: own}, name)
            scores = {f"{one.score:g}" for one in holding.values()}
            others = [
                f"{label}{': ' * bool(one.comment)}{one.comment}"
                for label, one in holding.items()
                if label not in mine
            ]
            is_replaced = bool(mine) and not mine.keys() & holding.keys()
            return (
                scores.pop() if len(scores) == 1 else "",
                "" if is_replaced else own.on(name).comment,
                others,
            )

        for item in sorted(student.items, key=lambda one: not one.is_manual):
            if item.max_score or item.status == "error" or item.is_manual:
                yield Row(
                    item.id,
                    item.title,
                    status_of(item),
                    item.score,
                    item.max_score,
                    *given(item.id),
                    item.is_manual,
                )
            for part in item.parts:
                name = f"{item.id}/{part.id}"
                yield Row(
                    name,
                    part.title,
                    part.status,
                    part.score,
                    part.max_score,
                    *given(name),
                    is_part=True,
                )

    def _waivers(self, student: StudentResult, own: Override) -> Iterator[Waiver]:
        found = [
            (i.id, f"Waive the gate: {i.title}", i.is_waived)
            for i in student.items
            if i.closes_gate or i.is_waived
        ]
        if (late := student.lateness) and (late.percent or late.waived_percent):
            found.append(
                (
                    LATE,
                    f"Waive the late penalty of {late.percent or late.waived_percent:g}%",
                    late.is_waived,
                )
            )
        if student.origin.is_draft:
            found.append((DRAFT, "Accept the draft", not student.is_draft))
        for name, title, is_waived in found:
            yield Waiver(name, title, is_waived, name in own.waive, own.on(name).comment)

    def _saved(self) -> dict[str, tuple[str, SavedComment]]:
        """Each with its key on the keyboard. The marker's own come first, so their keys stay."""

        def order(key: str) -> tuple[bool, str, int, str]:
            author = key.rpartition("-")[0]
            return author != self.marker.name, author, len(key), key

        comments, keys = self.graded.overrides.comments, iter(_KEYS)
        found = {key: next(iter(comments[key].values())) for key in sorted(comments, key=order)}
        return {key: ("" if one.once else next(keys, ""), one) for key, one in found.items()}
