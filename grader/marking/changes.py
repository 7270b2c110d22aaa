"""The changes that the marking page can ask for, and what each does to the marker's file."""

import re
from collections.abc import Iterable

from msgspec import Struct
from msgspec.structs import replace

from grader.errors import InputError
from grader.marking.draft import Draft
from grader.marking.graded_class import question_stamp
from grader.marking.split import piece_of
from grader.results.hand_marks import HandMark
from grader.results.overrides import (
    DRAFT,
    LATE,
    GivenComment,
    ItemOverride,
    MarkedMeaning,
    SavedComment,
)
from grader.spec.meanings import fingerprint
from grader.text import count, shorten, visible

MAX_TEXT = 5000


class StaleError(InputError):
    """The page that asked for a change did not show things as they now are."""


class MarkingChange(Struct, frozen=True, tag_field="do", tag=str.lower):
    """One request of the marking page.

    Its `apply` returns a few words for what it did, or raises `InputError` with words for the
    marker.
    """


class Score(MarkingChange, frozen=True):
    item: str
    score: str
    """Empty to take the marker's own score back."""
    reason: str

    def apply(self, draft: Draft) -> str:
        if (most := draft.grading.worth.get(self.item)) is None:
            raise InputError(f'There is no item "{self.item}".')
        if self.score.strip().startswith(("+", "-", "\u2212")):
            raise InputError(f"Type the score itself, from 0 to {most:g}, with no sign.")
        score = _number(self.score)
        reason = _text(draft.restored(self.reason, draft.shown.on(self.item).comment))
        if score is not None and score > most:
            raise InputError(f'"{self.item}" takes a score from 0 to {most:g}.')
        draft.item = self.item.partition("/")[0]
        draft.keep_apart(self.item)
        if score is None:
            had_score = self.item in draft.own.scores
            draft.put_item(self.item, ItemOverride(comment=reason))
            return f"{self.item}: {'score taken back' if had_score else 'the remark'}"
        self._check(draft, reason)
        source = draft.marker.source
        seen = [*draft.marks.given(self.item), *draft.marks.by_parts(self.item)]
        others = [one for one in seen if one.file != source and one.label]
        mark = ItemOverride(
            score=score,
            comment=reason,
            replaces=tuple(dict.fromkeys(one.label for one in others)),
            round=_after(others),
            is_total=self.item == draft.item,
            work=draft.stamp,
        )
        draft.put_item(self.item, mark)
        return f"{self.item}: {score:g}"

    def _check(self, draft: Draft, reason: str) -> None:
        """Raises if the score needs a reason, or would have no effect."""
        item = next(one for one in draft.student.items if one.id == draft.item)
        if not (reason or item.is_manual or item.is_undecided):
            raise InputError(
                "Give a reason for changing the grader's score. The student will see it."
            )
        if self.item != item.id and any(one.is_typed for one in draft.marks.standing(item.id)):
            raise InputError(f'"{item.id}" has a score as a whole. Change that, or take it back.')


class Waive(MarkingChange, frozen=True):
    item: str
    is_waived: bool
    reason: str

    def apply(self, draft: Draft) -> str:
        if self.item not in (LATE, DRAFT, *(one.id for one in draft.student.items if one.gate)):
            raise InputError(f'"{self.item}" cannot be waived.')
        reason = _text(draft.restored(self.reason, draft.shown.on(self.item).comment))
        draft.keep_apart(self.item)
        if self.is_waived and not reason:
            raise InputError("Give a reason for the waiver.")
        if self.is_waived:
            draft.put(replace(draft.own, waive=tuple(dict.fromkeys((*draft.own.waive, self.item)))))
        else:
            draft.take_waiver(self.item)
        if (mark := draft.own.on(self.item)).score is None or not mark.comment:
            draft.put_item(self.item, replace(mark, comment=reason if self.is_waived else ""))
        return f"{self.item}: {'waived' if self.is_waived else 'no longer waived'}"


class Overall(MarkingChange, frozen=True):
    text: str

    def apply(self, draft: Draft) -> str:
        text = _text(draft.restored(self.text, draft.shown.comment))
        draft.put(replace(draft.own, comment=text))
        return "the overall comment"


class Write(MarkingChange, frozen=True):
    """A new comment, which this student gets; or with `id`, new words for everyone who has that."""

    text: str
    item: str
    points: str
    is_kept: bool
    id: str = ""
    stamp: str = ""
    file: int = 0
    line: int = 0

    def apply(self, draft: Draft) -> str:
        stored = draft.saved(self.id).text if self.id else ""
        text, points = _text(draft.restored(self.text, stored)), _number(self.points) or 0
        most = next((one.max_score for one in draft.student.items if one.id == self.item), 0)
        if not text:
            raise InputError("Write the comment first.")
        if abs(points) > most:
            raise InputError(
                f'"{self.item}" is worth {most:g}.'
                if most
                else "Choose the item that its points count on."
            )
        new = SavedComment(
            text=text, item=self.item if points else "", points=points, once=not self.is_kept
        )
        if not self.id:
            key = _new_key(draft)
            draft.file.comments[key] = new
            draft.give(key, self.file, self.line)
            return f'the comment "{shorten(text, 40)}"'
        if draft.saved(self.id).stamp != self.stamp:
            raise InputError(
                "This comment was changed elsewhere. Copy your text, and open it again."
            )
        copies = [
            one.comments[self.id]
            for one in draft.overrides.files.values()
            if self.id in one.comments
        ]
        if any(one.id == self.id for one in draft.student.comments):
            draft.item = new.item
        students = draft.marker.graded.students
        covers = tuple(one.id for one in students if any(c.id == self.id for c in one.comments))
        draft.file.comments[self.id] = replace(
            new, replaces=_stamps_seen(copies), round=_after(copies), covers=covers
        )
        return f"the comment, for {count(len(covers), 'student')}"


class Give(MarkingChange, frozen=True):
    id: str
    stamp: str
    file: int = 0
    line: int = 0

    def apply(self, draft: Draft) -> str:
        _refuse_if_edited(draft, self.id, self.stamp)
        draft.give(self.id, self.file, self.line)
        return f'gave "{shorten(draft.saved(self.id).text, 40)}"'


class Take(MarkingChange, frozen=True):
    position: int
    """Among the student's comments."""

    def apply(self, draft: Draft) -> str:
        for one in draft.student.comments[self.position :][:1]:
            draft.take_comment(one)
        return "took a comment back"


class Spread(MarkingChange, frozen=True):
    """Gives a comment to all who made one mistake.

    It marks no manual item, since nobody has seen their work.
    """

    id: str
    stamp: str
    mistake: str

    def apply(self, draft: Draft) -> str:
        _refuse_if_edited(draft, self.id, self.stamp)
        if (mistake := draft.grading.mistakes.get(self.mistake)) is None:
            raise InputError(
                "The class was graded again, and that group has changed. Choose it again."
            )
        draft.file.comments.setdefault(self.id, draft.saved(self.id))
        for student in mistake.students:
            entry = draft.entry(piece_of(student))
            if not any(one.id == self.id for one in entry.comments):
                work = "" if entry.work in ("", student.work) else student.work
                given = GivenComment(
                    id=self.id, kind="spread", work=work, worth=draft.saved(self.id).worth
                )
                draft.put(replace(entry, comments=(*entry.comments, given)), student)
        return f"gave a comment to {count(len(mistake.students), 'student')}"


class Keep(MarkingChange, frozen=True):
    def apply(self, draft: Draft) -> str:
        marks = draft.marks
        holds = [f"{name}: {one.label}" for name in marks.worth for one in marks.standing(name)]
        draft.put(replace(draft.own, checked=draft.student.work, holds=tuple(holds or ["none"])))
        return "kept the marks for the new work"


class Mean(MarkingChange, frozen=True):
    """Answers a question on a text, for everyone who prints it."""

    question: str
    means: tuple[int, ...]
    """Which of the texts due it stands for, by their places on the page."""
    seen: str

    def apply(self, draft: Draft) -> str:
        question = draft.marker.graded.questions().get(self.question)
        if question is None or self.seen != question_stamp(question):
            raise StaleError("Not saved: this question was answered elsewhere, as is now shown.")
        files = draft.overrides.files.values()
        copies = [
            meaning
            for file in files
            for text, meaning in file.meanings.items()
            if fingerprint(text) == question.key
        ]
        for text in [one for one in draft.file.meanings if fingerprint(one) == question.key]:
            del draft.file.meanings[text]
        same = tuple(due for at, due in enumerate(question.due) if at in self.means)
        draft.file.meanings[question.text] = MarkedMeaning(
            means=same,
            does_not_mean=tuple(due for due in question.due if due not in same),
            replaces=_stamps_seen(copies),
            round=_after(copies),
        )
        students = count(len(question.students), "student")
        return f'what "{shorten(question.text, 40)}" means, for {students}'


AnyChange = Score | Waive | Overall | Write | Give | Take | Spread | Keep | Mean


def _refuse_if_edited(draft: Draft, key: str, stamp: str) -> None:
    if draft.saved(key).stamp != stamp:
        raise StaleError("Not saved: that comment was edited elsewhere. It is shown as it is now.")


def _stamps_seen(copies: Iterable[SavedComment | MarkedMeaning]) -> tuple[str, ...]:
    """Returns the stamps of these copies, and of those that they replaced."""
    return tuple(dict.fromkeys(stamp for one in copies for stamp in (*one.replaces, one.stamp)))


def _after(marks: Iterable[HandMark | SavedComment | MarkedMeaning]) -> int:
    return max((one.round + 1 for one in marks), default=0)


def _new_key(draft: Draft) -> str:
    own = (
        re.fullmatch(rf"{re.escape(draft.marker.name)}-(\d+)", key)
        for key in draft.overrides.comments
    )
    return f"{draft.marker.name}-{max((int(one[1]) for one in own if one), default=0) + 1}"


def _number(text: str) -> float | None:
    plain = text.strip().replace(",", ".").replace("\u2212", "-")
    if plain and not re.fullmatch(r"[-+]?(?:\d{1,6}\.?\d{0,4}|\.\d{1,4})", plain, re.A):
        raise InputError(f'"{shorten(text, 20)}" is not a number, such as 2.5.')
    return float(plain) if plain else None


def _text(text: str) -> str:
    if len(text) > MAX_TEXT:
        raise InputError(f"That is over {MAX_TEXT:,} characters long.")
    return visible(text.replace("\r\n", "\n").strip(), keep="\n\t")
