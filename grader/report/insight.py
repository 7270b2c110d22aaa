"""What the class as a whole shows: the spread of scores, common mistakes, and loose ends."""

import statistics
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from grader.report.class_mistakes import ClassMistake, class_mistakes
from grader.report.questions import class_questions
from grader.report.remarks import by_return_name, shares_a_report
from grader.report.wording import is_open
from grader.results.stored import Results, StudentResult
from grader.text import listing

_BANDS = 10
_TO_MARK = "To mark"
_URGENT = ("Grader error", "Ambiguous", "Conflict")
_NEARLY_EVERYONE = 0.8
_ENOUGH_TO_TELL = 5


class PassRate(NamedTuple):
    id: str
    title: str
    passed: int
    failed: int
    total: int


class ReviewFlag(NamedTuple):
    kind: str
    text: str
    students: list[StudentResult]


class ClassInsight:
    def __init__(self, results: Results) -> None:
        self._results, self._students = results, results.students
        self.scores = [student.score for student in self._students if student.score is not None]
        self.median = statistics.median(self.scores) if self.scores else None
        self.mean = round(statistics.fmean(self.scores), 1) if self.scores else None
        self.pass_rates = [
            PassRate(
                same[0].id,
                same[0].title,
                sum(item.status == "pass" for item in same),
                sum(item.status == "fail" for item in same),
                len(same),
            )
            for same in zip(*(student.items for student in self._students), strict=True)
            if not all(item.is_manual for item in same)
        ]
        self.provisional = sum(one.score is not None and not one.is_final for one in self._students)
        self.review_flags = list(self._review_flags())
        self.questions = class_questions(self._students)
        self.open_questions = [one for one in self.questions if one.is_open]
        # Everyone waits for a manual item, so that would hide those who have a problem.
        problems = (one for one in self.review_flags if one.kind != _TO_MARK)
        self.to_look_at = {student.id for one in problems for student in one.students}
        self.to_look_at |= {student.id for one in self.open_questions for student in one.students}

    def distribution(self) -> list[int]:
        """Counts the students in each tenth of the maximum.

        Full marks and over get a band of their own.
        """
        bands = [0] * (_BANDS + 1)
        for score in self.scores:
            top = self._students[0].max_score
            bands[min(int(_BANDS * score / top + 1e-9), _BANDS) if top else _BANDS] += 1
        return bands

    def mistakes(self) -> list[ClassMistake]:
        return class_mistakes(self._students)

    def notes(self) -> list[ReviewFlag]:
        noted: dict[str, list[StudentResult]] = defaultdict(list)
        for student in self._students:
            for note in student.notes:
                if note.for_instructor:
                    noted[note.text].append(student)
        return [ReviewFlag("Note", text, students) for text, students in noted.items()]

    def _review_flags(self) -> Iterator[ReviewFlag]:
        grouped: dict[tuple[str, str], list[StudentResult]] = defaultdict(list)
        for student in self._students:
            for key in dict.fromkeys(_review_flags_of(student)):
                grouped[key].append(student)
        flags = (ReviewFlag(kind, text, students) for (kind, text), students in grouped.items())
        yield from sorted(flags, key=lambda flag: flag.kind not in _URGENT)
        for rate in self.pass_rates:
            if rate.total >= _ENOUGH_TO_TELL and rate.failed >= rate.total * _NEARLY_EVERYONE:
                text = f'{rate.failed} of {rate.total} failed "{rate.id}". Is the spec right?'
                yield ReviewFlag("Nearly everyone", text, [])
        yield from (ReviewFlag("Unused marks", text, []) for text in self._results.unused_marks)
        yield from self._group_review_flags()
        if absent := self._results.absent:
            names = listing([person.name or person.id for person in absent])
            yield ReviewFlag("Did not submit", f"{names}.", [])
        if self._results.run:
            for warning in self._results.run.warnings:
                yield ReviewFlag("This grading", warning, [])

    def _group_review_flags(self) -> Iterator[ReviewFlag]:
        readers = by_return_name(self._students)
        ready = (some for some in readers.values() if all(one.is_final for one in some))
        if apart := [one for some in ready if not shares_a_report(some) for one in some]:
            text = "The LMS gives a group one file, but these members' marks differ. Send their reports in another way."
            yield ReviewFlag("Feedback", text, apart)


def _review_flags_of(student: StudentResult) -> Iterator[tuple[str, str]]:
    if student.problem:
        yield "Ambiguous" if student.score is None else "No program", student.problem
    yield from (("Conflict", text) for text in student.conflicts)
    if student.is_draft:
        yield "Draft", "Never handed in, by the LMS. There is no score unless you accept the draft."
    if student.outdated:
        yield (
            "Replaced",
            f"The work has changed since it was marked in {listing(student.outdated)}. Mark it again, or confirm the marks in `grader mark`.",
        )
    if student.is_outscored:
        yield "Attempt", "With your answers, another attempt may be the best. Grade again."
    if student.cancelled_marks:
        yield "Gate", "A gate cancels marks that a person gave. Waive it if they should count."
    if student.concern:
        yield "Check", student.concern
    yield from (("Check", text) for text in student.doubts)
    if (late := student.lateness) and late.submitted is None and not late.is_waived:
        flagged = "The LMS marks these late, but the" if student.origin.marked_late else "The"
        yield "Time unknown", f"{flagged} time of hand-in is not known, so no penalty was applied."
    if student.late_percent == 100:
        has_other = any("attempt" in one.reason for one in student.ignored)
        hint = " An earlier attempt exists." if has_other else ""
        yield "Late", f"Scored 0 for lateness.{hint}"
    for item in student.items:
        if item.awaits_marking:
            yield _TO_MARK, f'"{item.title}" needs a score: see `grader mark`.'
        elif item.awaits_decision and not any(is_open(item, one) for one in item.failures):
            yield "Cannot tell", f"{item.detail} Give the score in `grader mark`."
        elif item.status == "error":
            yield "Grader error", item.detail
        elif item.closes_gate and item.status == "fail" and not student.problem:
            yield "Gate", f'Scored 0 for failing "{item.title}".'
