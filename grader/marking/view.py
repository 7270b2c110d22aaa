"""What the marking page shows for one student."""

import string
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from grader.marking.anonymous import NameHider
from grader.marking.graded_class import question_stamp, stamp
from grader.marking.marker import Marker
from grader.marking.split import piece_of
from grader.report import html
from grader.report.wording import points, status_of
from grader.results.marks import hand_marks
from grader.results.overrides import DRAFT, LATE, Override, SavedComment
from grader.results.stored import ItemResult, PartResult, Points, StudentResult

TEMPLATES = Path(__file__).parent / "templates"
_KEYS = "1234567890" + string.ascii_uppercase


class ScoreRow(NamedTuple):
    """An item, or a part of one."""

    name: str
    title: str
    status: str
    result: Points | None
    most: Points
    score: str
    """As this marker typed it, if that still stands."""
    reason: str
    notes: list[str]
    """Where its score comes from, if not from that box."""
    stamp: str
    """Changes with all that a score typed here would replace."""
    is_first: bool = False
    """It is shown at the top, since only a person can give its score."""
    is_part: bool = False


class Waiver(NamedTuple):
    name: str
    title: str
    given_by: str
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
        return [at for at in self.share if not self.graded.students[at].is_final]

    def go(self, at: int | None, where: str) -> int:
        """Returns the student to move to, going round and round the marker's share."""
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
        """Returns a stamp of all that a marker's next change could depend on."""
        entries = [self._entries(one) for one in self._members(student)]
        return stamp(student.work, student.items, student.comments, entries)

    def hider(self, student: StudentResult) -> NameHider | None:
        """Returns what hides names on a student's page, if they are hidden."""
        if not self.hides_names:
            return None
        names = self.graded.grading.names
        return NameHider(student, names.of(self._members(student)), names.everyone)

    def outcome(self, student: StudentResult, item_id: str) -> str:
        """Returns a sentence on where an item now stands, unless it is just what this marker typed."""
        item = next((one for one in student.items if one.id == item_id), None)
        if item is None:
            return ""
        marks = hand_marks(student, self.graded.overrides)
        if marks.is_in_conflict(item_id):
            return f"The marks for {item_id} conflict: type the score that should count."
        if item.awaits_marking or item.awaits_decision:
            return f"{item_id} is unmarked."
        mark = marks.agreed(item_id)
        if not (mark and mark.is_typed):
            return f"{item_id} is now {points(item.score)}."
        if any(one.is_uncounted and one.item == item_id for one in student.comments):
            return (
                f"{item_id} has the typed score {mark.score:g}, so comments' points do not count."
            )
        is_plain = mark.file == self.marker.source and not mark.comments
        return "" if is_plain else f"{item_id} is now {mark.score:g}."

    def render(self, at: int) -> str:
        real, students = self.graded.students[at], self.graded.students
        hider = self.hider(real)
        student = hider.student(real) if hider else real
        own = self._entries(real).get(self.marker.source, Override())
        pieces, left = (
            {piece_of(students[one]) for one in some} for some in (self.share, self.unmarked())
        )
        mistakes, questions = self.graded.grading.mistakes, self.graded.questions()
        return (
            html.environment(TEMPLATES)
            .get_template("marked.html")
            .render(
                view=self,
                results=self.graded.grading.results,
                student=student,
                hide=hider.text if hider else str,
                real_id=real.id,
                key=stamp(real.id),
                seen=self.seen(real),
                label=self.label(at),
                members=self._members(real),
                pieces=len(pieces),
                left=len(left),
                own=own,
                overall_stamp=stamp(real.work, real.comment),
                own_comments={one.place for one in own.comments},
                rows=list(self._rows(real, own)),
                waivers=list(self._waivers(real, own)),
                listings=list(self._listings(student)),
                saved=self._saved(),
                questions=[
                    (one, question_stamp(one))
                    for one in sorted(questions.values(), key=lambda one: one.text.casefold())
                    if any(other.id == real.id for other in one.students)
                ],
                mistakes=[
                    (key, one)
                    for key, one in mistakes.items()
                    if any(other.id == real.id for other in one.students)
                ],
            )
        )

    def _members(self, student: StudentResult) -> list[StudentResult]:
        return [one for one in self.graded.students if piece_of(one) == piece_of(student)]

    def _entries(self, student: StudentResult) -> dict[str, Override]:
        return self.graded.overrides.entries(student.id, student.origin.group)

    def _listings(self, student: StudentResult) -> Iterator[tuple[str, str, list[html.SourceLine]]]:
        for number, one in enumerate(student.sources, 1):
            shown = (
                f"File {number}{PurePosixPath(one.name).suffix}" if self.hides_names else one.name
            )
            yield one.name, shown, html.source_lines(student, one)

    def _rows(self, student: StudentResult, own: Override) -> Iterator[ScoreRow]:
        marks = hand_marks(student, self.graded.overrides)

        def row(
            name: str, scored: ItemResult | PartResult, status: str, is_first: bool
        ) -> ScoreRow:
            standing, score, notes = marks.standing(name), "", []
            for mark in standing:
                remark = marks.entries[mark.file].on(name).comment
                if mark.file != self.marker.source:
                    notes.append(f"{mark}: {remark}" if remark else f"{mark}.")
                elif mark.is_typed:
                    score = f"{mark.score:g}"
                else:
                    notes.append(f"What you gave adds up to {mark.score:g}.")
            reason = own.on(name).comment
            if name in own.scores and not score:
                notes.append(f"That replaced your {own.scores[name]:g}.")
                reason = ""
            if scored.is_overridden and scored.automatic_score is not None:
                notes.append(f"The grader gives {scored.automatic_score:g}.")
            if student.outdated and not all(mark.is_for(student.work) for mark in standing):
                notes.append("This mark was given to earlier work.")
            notes += self._group_notes(student, name)
            return ScoreRow(
                name=name,
                title=scored.title,
                status=status,
                result=scored.score,
                most=scored.max_score,
                score=score,
                reason=reason,
                notes=notes,
                stamp=stamp(student.work, [str(mark) for mark in standing], reason),
                is_first=is_first,
                is_part=isinstance(scored, PartResult),
            )

        for item in student.items:
            is_first = item.is_manual or (item.is_undecided and not item.questions)
            if item.max_score or item.status == "error" or item.is_manual:
                yield row(item.id, item, status_of(item), is_first)
            for part in item.parts:
                yield row(f"{item.id}/{part.id}", part, part.status, is_first)

    def _group_notes(self, student: StudentResult, name: str) -> Iterator[str]:
        """Yields what a marker must know where the members of a group are not marked alike."""
        file, members = self.marker.file, self._members(student)
        if not members[1:]:
            return
        if name in file.students.get(student.id, Override()).items:
            score = file.groups.get(student.origin.group, Override()).on(name).score
            shared = "none" if score is None else f"{score:g}"
            yield f"This row is for this member alone; your score for the group is {shared}. Empty the row to use that."
        for other in (one for one in members if one is not student):
            entries = (file.students.get(other.id) for file in self.graded.overrides.files.values())
            for score in (one.scores[name] for one in entries if one and name in one.scores):
                yield f"{other.name or other.id} has a score of their own, {score:g}."

    def _waivers(self, student: StudentResult, own: Override) -> Iterator[Waiver]:
        found = [
            (item.id, f"Waive the gate: {item.title}", item.waived_by)
            for item in student.items
            if item.closes_gate or item.waived_by
        ]
        if (late := student.lateness) and (percent := late.percent or late.waived_percent):
            found.append((LATE, f"Waive the late penalty of {percent:g}%", late.waived_by))
        if student.origin.is_draft:
            found.append((DRAFT, "Accept the draft", student.accepted_by))
        for name, title, given_by in found:
            yield Waiver(name, title, given_by, name in own.waive, own.on(name).comment)

    def _saved(self) -> dict[str, tuple[str, SavedComment]]:
        """Returns the saved comments, each with its key on the keyboard.

        The marker's own come first, so their keys stay.
        """

        def order(key: str) -> tuple[bool, str, int, str]:
            author = key.rpartition("-")[0]
            return author != self.marker.name, author, len(key), key

        comments, keys = self.graded.overrides.comments, iter(_KEYS)
        found = {key: next(iter(comments[key].values())) for key in sorted(comments, key=order)}
        return {key: ("" if one.once else next(keys, ""), one) for key, one in found.items()}
