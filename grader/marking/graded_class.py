"""An output folder with everyone's marks merged in, kept in step with the disk."""

import functools
import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import msgspec
from msgspec.structs import replace

from grader.batch.remembered import kept_roster
from grader.errors import InputError
from grader.intake.roster import read_roster
from grader.marking.anonymous import ClassNames
from grader.marking.split import SPLIT, read_split
from grader.report.class_mistakes import ClassMistake, class_mistakes
from grader.report.questions import ClassQuestion, class_questions
from grader.results.class_marks import given_in, unused_marks
from grader.results.hand_marks import worth_of
from grader.results.mark_files import marker_paths, read_marks
from grader.results.marks import with_marks, without_marks
from grader.results.overrides import MarkFile, Overrides
from grader.results.stored import Results, StudentResult, read_results, results_file

T = TypeVar("T")


def stamp(*values: object) -> str:
    return hashlib.sha256(msgspec.json.encode(values)).hexdigest()[:16]


def question_stamp(question: ClassQuestion) -> str:
    """Returns a stamp that changes with the texts due and with their answers."""
    return stamp([(use.question.due, use.question.answer) for use in question.uses])


class Grading:
    """What the grader itself found."""

    def __init__(self, results: Results, file: Path) -> None:
        if not (results.students and results.run) or results.is_own_check:
            raise InputError(
                f"{file}: these are not a class's results; give the folder that `grader grade` wrote"
            )
        self._out = file.parent
        self.given = dict(given_in(results))
        students = tuple(map(without_marks, results.students))
        self.results = replace(
            results, students=students, run=replace(results.run, given=self.given)
        )
        self.worth = worth_of(students[0])
        # An address must not give away whose work it is.
        self.positions = {stamp(one.id): at for at, one in enumerate(students)}

    @functools.cached_property
    def names(self) -> ClassNames:
        path = kept_roster(self._out)
        return ClassNames(self.results, read_roster(path) if path else None)

    @functools.cached_property
    def mistakes(self) -> dict[str, ClassMistake]:
        """Returns the mistakes that several students made."""
        found = (one for one in class_mistakes(self.results.students) if one.students[1:])
        return {stamp(one.item, one.text, [s.id for s in one.students]): one for one in found}


class GradedClass:
    def __init__(self, out: Path) -> None:
        self.out = out
        self._files: dict[Path, tuple[object, Any]] = {}
        self._merged: dict[str, tuple[object, StudentResult]] = {}
        self._questions: tuple[int, dict[str, ClassQuestion]] = 0, {}
        self._sources: object = None
        self.edition = 0
        """Goes up with each change."""
        self.refresh()

    def refresh(self) -> None:
        """Reads again whatever changed on disk.

        If a file cannot be read, it raises `InputError` and stays as it was.
        """
        file = results_file(self.out)
        grading = self._read(file, lambda: Grading(read_results(file), file))
        files = {
            name: self._read(path, functools.partial(read_marks, path, grading.worth))
            for name, path in marker_paths(self.out).items()
        }
        self.markers = self._read(self.out / SPLIT, lambda: read_split(self.out))
        if self._sources != (grading, files):
            self._sources, self.grading = (grading, files), grading
            self.overrides = Overrides({**grading.given, **files})
            self.students = [self._marked(one) for one in grading.results.students]
            self.edition += 1

    def questions(self) -> dict[str, ClassQuestion]:
        """Returns the class's questions by their keys, as they now stand."""
        if self._questions[0] != self.edition:
            self._questions = self.edition, {one.key: one for one in class_questions(self.students)}
        return self._questions[1]

    def results(self) -> Results:
        unused = tuple(unused_marks(self.grading.results, self.overrides))
        return replace(self.grading.results, students=tuple(self.students), unused_marks=unused)

    def wrote(self, path: Path, content: MarkFile | Grading) -> None:
        """Remembers what was just written, to save reading it again."""
        self._files[path] = _version(path), content

    def _read(self, path: Path, read: Callable[[], T]) -> T:
        version = _version(path)
        if path not in self._files or self._files[path][0] != version:
            self._files[path] = version, read()
        content: T = self._files[path][1]
        return content

    def _marked(self, student: StudentResult) -> StudentResult:
        entries = self.overrides.entries(student.id, student.origin.group)
        comments = [
            self.overrides.comments.get(c.id) for one in entries.values() for c in one.comments
        ]
        basis = (self.grading, entries, comments, self.overrides.meanings)
        if self._merged.get(student.id, (None,))[0] != basis:
            self._merged[student.id] = basis, with_marks(student, self.overrides)
        return self._merged[student.id][1]


def _version(path: Path) -> object:
    try:
        found = path.stat()
    except OSError:
        return None
    return found.st_ino, found.st_size, found.st_mtime_ns, found.st_ctime_ns
