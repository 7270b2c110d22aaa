"""The questions that a class raises: one for each distinct text that students print."""

import json
from collections.abc import Iterable
from typing import NamedTuple

from grader.results.findings import Failure, Question
from grader.results.questions import SPEC
from grader.results.stored import StudentResult
from grader.spec.meanings import is_concealed


class TextUse(NamedTuple):
    """A text in place of one expected text, and the students who print it there."""

    question: Question
    example: Failure
    students: list[StudentResult]
    is_open: bool
    """Some student's score waits for the answer."""


class ClassQuestion(NamedTuple):
    key: str
    text: str
    uses: list[TextUse]

    @property
    def is_open(self) -> bool:
        return any(use.is_open for use in self.uses)

    @property
    def students(self) -> list[StudentResult]:
        return list({one.id: one for use in self.uses for one in use.students}.values())

    @property
    def is_settled_by_spec(self) -> bool:
        return all(SPEC in use.question.answered_by for use in self.uses)

    @property
    def is_presumed(self) -> bool:
        """Says whether elimination settles some use of it, with no answer from anyone."""
        return any(use.question.outcome and not use.question.answer for use in self.uses)

    @property
    def is_readable(self) -> bool:
        """Says whether its text, and what was due, can be shown. A hidden test keeps them back."""
        return not any(map(is_concealed, (self.text, *self.due)))

    @property
    def due(self) -> list[str]:
        return [use.question.due for use in self.uses]

    def spec_line(self, key: str, due: list[str]) -> str:
        """Returns the line under `meanings` that gives an answer."""
        value = due[0] if len(due) == 1 else due
        text, meaning = (json.dumps(one, ensure_ascii=False) for one in (self.text, value))
        return f"{text}: {{{key}: {meaning}}}"


def class_questions(students: Iterable[StudentResult]) -> list[ClassQuestion]:
    """Returns the open questions first, and of those the commonest."""
    seen: dict[str, dict[str, list[tuple[StudentResult, Failure, bool]]]] = {}
    for student in students:
        for item in student.items:
            for failure in item.questions:
                assert failure.question is not None
                text, due = failure.question.key
                is_open = item.awaits_decision and not failure.question.outcome
                seen.setdefault(text, {}).setdefault(due, []).append((student, failure, is_open))
    questions = []
    for key, by_due in seen.items():
        uses = sorted(map(_use, by_due.values()), key=lambda use: use.question.due)
        text = min((use.question.printed for use in uses), key=is_concealed)
        questions.append(ClassQuestion(key, text, uses))
    return sorted(questions, key=lambda one: (not one.is_open, -len(one.students), one.text))


def _use(seen: list[tuple[StudentResult, Failure, bool]]) -> TextUse:
    example = min(seen, key=lambda one: (not one[2], one[1].hidden, one[1].length))[1]
    assert example.question is not None
    students = list({student.id: student for student, _, _ in seen}.values())
    return TextUse(example.question, example, students, any(is_open for _, _, is_open in seen))
