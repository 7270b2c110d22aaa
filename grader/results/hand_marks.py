"""Derives each marker's mark for an item from what they did.

A marker's mark is the score that they typed, or else what their comments add up to; with neither, they
have none. A mark stands unless another was made in sight of it and replaces it. An item has a score only if
all the marks that stand agree.
"""

import functools
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from grader.results.overrides import GivenComment, Override, Overrides, SavedComment
from grader.results.stored import ItemResult, StudentResult
from grader.results.total import tidy


class HandMark(NamedTuple):
    file: str
    label: str
    """The name by which another mark replaces it."""
    score: float
    is_typed: bool
    comments: frozenset[str] = frozenset()
    """The ids of the comments whose points are in the score."""
    works: tuple[frozenset[str], ...] = ()
    """For its score, or for each of its comments, the stamps of the work that it was given to."""
    replaces: tuple[str, ...] = ()
    round: int = 0

    def is_for(self, work: str) -> bool:
        """Says whether all of it was given to this work, as far as the file tells."""
        return all(stamps & {"", work} for stamps in self.works)

    def __str__(self) -> str:
        return f"{self.file} gives {self.score:g}"


class _Given(NamedTuple):
    """A comment with points, as one file gives it."""

    file: str
    given: GivenComment
    saved: SavedComment


class HandMarks:
    """All that people have given one student, whose result has no marks of theirs in it."""

    def __init__(self, student: StudentResult, overrides: Overrides) -> None:
        self._overrides = overrides
        self._items = {item.id: item for item in student.items}
        self.entries: Mapping[str, Override] = overrides.entries(student.id, student.origin.group)
        self.worth = worth_of(student)
        self.given = functools.cache(self._find_given)

    def standing(self, name: str) -> list[HandMark]:
        """Returns the marks for an item or a part that no other has replaced."""
        return _standing(self.given(name))

    def agreed(self, name: str) -> HandMark | None:
        """Returns the mark that counts: None if there is none, or if those that stand conflict."""
        marks = sorted(self.standing(name), key=lambda one: not one.is_typed)
        if len({one.score for one in marks}) == 1 and marks[0].score <= self.worth[name]:
            return marks[0]
        return None

    def is_in_conflict(self, name: str) -> bool:
        return bool(self.standing(name)) and self.agreed(name) is None

    def by_parts(self, name: str) -> Iterator[HandMark]:
        """Yields each standing mark for a part of an item, as a mark for the whole of it."""
        item = self._items.get(name)
        if item is None:
            return
        for part in item.parts:
            for mark in self.standing(f"{name}/{part.id}"):
                label, score = f"{mark.label} to {part.id}", self._sum_of_parts(item)
                yield HandMark(mark.file, label, score, False, works=mark.works)

    def saved(self, comment_id: str) -> SavedComment | None:
        return next(iter(self._overrides.comments.get(comment_id, {}).values()), None)

    def _find_given(self, name: str) -> list[HandMark]:
        typed = list(self._typed(name))
        if (item := self._items.get(name)) is None:
            return typed
        comments = list(self._comments_on(item))
        scorers = {one.file for one in _standing(typed)}
        marks = [self._with_added(one, item, comments, scorers) for one in typed]
        for file in (file for file, entry in self.entries.items() if name not in entry.scores):
            own = [one for one in comments if one.file == file and one.given.kind == "own"]
            shared = [one for one in comments if one.given.kind != "own"]
            if not own:
                continue
            # A deduction that was given to many at once may be the one that this marker began with.
            begun = (one for one in comments[: comments.index(own[0]) + 1] if one.file == file)
            if (start := self._start(item, min(one.saved.points for one in begun))) is not None:
                label = f"{file} gives {', '.join(sorted({one.given.id for one in own}))}"
                marks.append(_summed(file, label, start, item, [*own, *shared]))
        start = None if marks or item.is_manual else self._start(item, 0)
        if comments and start is not None:
            # These were given to many students at once, or to go on top of whatever the score is.
            marks.append(_summed(comments[0].file, "", start, item, comments))
        return [*marks, *self._overruled_parts(item)]

    def _typed(self, name: str) -> Iterator[HandMark]:
        for file, entry in self.entries.items():
            if (one := entry.on(name)).score is not None:
                label, works = f"{file} gives {one.score:g}", (frozenset({one.work or entry.work}),)
                yield HandMark(
                    file, label, one.score, True, frozenset(), works, one.replaces, one.round
                )

    def _with_added(
        self, mark: HandMark, item: ItemResult, comments: Iterable[_Given], scorers: set[str]
    ) -> HandMark:
        """Returns a typed mark with the points of the comments that go on top of it."""
        added = [
            one
            for one in comments
            if one.given.kind == "added" and (one.file == mark.file or one.file not in scorers)
        ]
        is_total = self.entries[mark.file].on(item.id).is_total
        if is_total or not added or mark.score > item.max_score:
            return mark
        summed = _summed(mark.file, mark.label, mark.score, item, added)
        return mark._replace(score=summed.score, comments=summed.comments)

    def _comments_on(self, item: ItemResult) -> Iterator[_Given]:
        for file, entry in self.entries.items():
            for given in entry.dated_comments:
                saved = self.saved(given.id)
                if saved and saved.item == item.id and saved.points:
                    yield _Given(file, given, saved)

    def _start(self, item: ItemResult, first_points: float) -> float | None:
        """Returns the score from which comments count, or None if the grader has none to give."""
        if item.is_manual:
            return item.max_score if first_points < 0 else 0
        if item.score is None or item.is_undecided:
            return None
        return self._sum_of_parts(item) if item.parts else item.score

    def _sum_of_parts(self, item: ItemResult) -> float:
        marks = ((self.agreed(f"{item.id}/{part.id}"), part) for part in item.parts)
        return sum(mark.score if mark else part.score or 0 for mark, part in marks)

    def _overruled_parts(self, item: ItemResult) -> list[HandMark]:
        """Returns the marks for parts that another marker's total would hide."""
        totals = {file for file, entry in self.entries.items() if entry.on(item.id).is_total}
        return [one for one in self.by_parts(item.id) if totals and one.file not in totals]


def worth_of(student: StudentResult) -> dict[str, float]:
    """Returns all that can be given a score, by the name that a mark uses."""
    parts = {f"{i.id}/{part.id}": part.max_score for i in student.items for part in i.parts}
    return {item.id: item.max_score for item in student.items} | parts


def _standing(marks: list[HandMark]) -> list[HandMark]:
    return [
        one
        for one in marks
        if not any(one.label in other.replaces and other.round > one.round for other in marks)
    ]


def _summed(
    file: str, label: str, start: float, item: ItemResult, counted: Sequence[_Given]
) -> HandMark:
    """Returns the mark that comments add up to. Each counts once, on however many lines it stands."""
    points = {one.given.id: one.saved.points for one in counted}
    # A test that scores itself may have put the start outside the item's range.
    least, most = min(start, 0), max(start, item.max_score)
    score = tidy(min(max(start + sum(points.values()), least), most))
    works = (frozenset(o.given.work for o in counted if o.given.id == key) for key in points)
    return HandMark(file, label, score, False, frozenset(points), tuple(works))
