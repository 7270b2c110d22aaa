"""The output folder. One run holds it at a time, and only files that we wrote are ever replaced."""

import contextlib
import fcntl
import hashlib
import time
from pathlib import Path

import msgspec
from msgspec.structs import replace

from grader.batch.cache import engine_digest
from grader.batch.pool import run_all
from grader.batch.remembered import remember
from grader.errors import GraderError, InputError
from grader.files import PARTIAL_SUFFIX, SIGNATURE, check_replaceable, read_head, write_whole
from grader.report.feedback_archive import render_feedback
from grader.report.grades_csv import render_grades
from grader.report.html import render_class_page, render_student_page
from grader.results.stored import Results, StudentResult, encode_results

_FEEDBACK = "feedback-upload.zip"
_LOCK_TRIES = 30
_UPLOADS = "*-upload.*"
_LINKED = (_UPLOADS, "similarity/index.html")


class OutputFolder(contextlib.ExitStack):
    def __init__(self, path: Path) -> None:
        super().__init__()
        self.path = path
        self._own = path / ".grader"
        self._stored: Results | None = None

    def __enter__(self) -> "OutputFolder":
        for name in ("results.json", "index.html"):
            check_replaceable(self.path / name)
        self._check_unsigned("grades.csv")
        try:
            self._own.mkdir(parents=True, exist_ok=True)
            lock = self.enter_context((self._own / "lock").open("a"))
        except OSError as error:
            raise InputError(f"{self.path}: cannot be written to: {error.strerror}") from None
        # A marking page holds it for a moment after each change.
        for _ in range(_LOCK_TRIES):
            with contextlib.suppress(BlockingIOError, PermissionError):
                # Unlike flock, this lock is not inherited by workers, and dies with its process.
                fcntl.lockf(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
                return self
            time.sleep(0.1)
        self.close()
        raise InputError(f"{self.path}: another grader is writing here; wait for it")

    def write(self, results: Results, jobs: int | None) -> None:
        """Writes the results and the reports.

        `results.json` goes first, since everything else can be rendered from it again.
        """
        pages = [self.path / student.report for student in results.students]
        for page in pages:
            if page.parent != self.path / "students":
                raise InputError(f"{self.path}: the report {page} is outside students/")
            check_replaceable(page)
        self.write_results(results)
        remember(self.path, results)
        self.write_unsigned("grades.csv", render_grades(results))
        self._write_pages(results, jobs)
        self._remove_stale(set(pages))
        if feedback := render_feedback(results, lambda one: (self.path / one.report).read_bytes()):
            self.write_unsigned(_FEEDBACK, feedback)

    def write_results(self, results: Results) -> None:
        if results is self._stored:
            return
        stored, encoded = self.path / "results.json", encode_results(results)
        if not (stored.is_file() and stored.read_bytes() == encoded):
            self._remove_uploads()
            write_whole(stored, encoded)
        self._stored = results

    def write_index(self, results: Results) -> None:
        """Writes the class page. It goes last, since it links to whatever else the folder holds."""
        found = (path for pattern in _LINKED for path in sorted(self.path.glob(pattern)))
        links = [path.relative_to(self.path).as_posix() for path in found]
        write_whole(self.path / "index.html", render_class_page(results, links))

    def write_unsigned(self, name: str, content: bytes) -> None:
        """Writes a file that has no room for our signature.

        A list of checksums stands in for it.
        """
        self._check_unsigned(name)
        write_whole(self._own / "written", "\n".join([*self._written()[-999:], _checksum(content)]))
        write_whole(self.path / name, content)

    def _remove_uploads(self) -> None:
        """Removes our earlier uploads, one of which could be uploaded in place of the new grades."""
        for path in self.path.glob(_UPLOADS):
            if path.is_file() and _checksum(path.read_bytes()) in self._written():
                path.unlink()

    def _written(self) -> list[str]:
        listed = self._own / "written"
        return listed.read_text().split() if listed.is_file() else []

    def _check_unsigned(self, name: str) -> None:
        path = self.path / name
        if path.exists() and not (
            path.is_file() and _checksum(path.read_bytes()) in self._written()
        ):
            raise InputError(f"{path}: this was edited, or grader did not write it; move it first")

    def _write_pages(self, results: Results, jobs: int | None) -> None:
        shared = msgspec.json.encode(
            (
                engine_digest(),
                replace(results, students=(), absent=(), unassigned=(), unused_marks=(), run=None),
            )
        )

        def stamp(student: StudentResult) -> str:
            return _checksum(shared + msgspec.json.encode(student))[:24]

        def write(student: StudentResult) -> None:
            write_whole(
                self.path / student.report, render_student_page(results, student, stamp(student))
            )

        def lost(student: StudentResult) -> None:
            raise GraderError(f"{student.report} could not be rendered")

        stale = [
            s for s in results.students if stamp(s).encode() not in read_head(self.path / s.report)
        ]
        # One is rendered here in any case, so that the workers inherit compiled templates.
        rendered_here = stale[:1] if jobs else stale
        for student in rendered_here:
            write(student)
        if jobs and stale[1:]:
            list(run_all(write, stale[1:], jobs, lost))

    def _remove_stale(self, current: set[Path]) -> None:
        for page in self.path.glob("students/*.html"):
            if page not in current and SIGNATURE.encode() in read_head(page):
                page.unlink()
        for folder in (self.path, self.path / "students", self._own):
            for partial in folder.glob(f".*{PARTIAL_SUFFIX}"):
                partial.unlink()


def _checksum(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
