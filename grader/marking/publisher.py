"""Keeps the reports, `grades.csv` and the uploads in step with the marks, behind the marker's back."""

import contextlib
import threading
from collections.abc import Iterator

from grader.batch.course import open_gradebook, write_all
from grader.batch.output import OutputFolder
from grader.batch.remembered import kept_roster
from grader.errors import Error
from grader.marking.graded_class import GradedClass
from grader.results.stored import results_file

_LOOK_SECONDS = 2


class Publisher:
    """Writes the reports in the background. `lock` guards the class."""

    def __init__(self, graded: GradedClass, lock: threading.Lock) -> None:
        self._graded, self._lock = graded, lock
        self._wake, self._is_ending, self._edition = threading.Event(), False, 0
        self.problem = ""
        self.remarks: list[str] = []
        """What there is to say of the upload."""

    @property
    def is_current(self) -> bool:
        return self._edition == self._graded.edition

    def wake(self) -> None:
        self._wake.set()

    @contextlib.contextmanager
    def running(self) -> Iterator[None]:
        thread = threading.Thread(target=self._run, daemon=True)
        thread.start()
        try:
            yield
        finally:
            self._is_ending = True
            self.wake()
            thread.join()
            self._publish()

    def _run(self) -> None:
        while not self._is_ending:
            self._publish()
            self._wake.wait(_LOOK_SECONDS)  # Other markers' files change without a word to us.
            self._wake.clear()

    def _publish(self) -> None:
        try:
            with self._lock:
                self._graded.refresh()
            if not self.is_current:
                self._write()
            self.problem = ""
        except (Error, OSError) as error:
            self.problem = str(error)

    def _write(self) -> None:
        graded, remarks = self._graded, list[str]()
        with OutputFolder(graded.out) as folder:
            with self._lock:
                graded.refresh()  # A regrade may have ended just now.
                results, grading, edition = graded.results(), graded.grading, graded.edition
            roster, column = (
                open_gradebook(kept_roster(graded.out), None),
                results.run and results.run.column,
            )
            with self._lock:
                folder.write_results(results)
                graded.wrote(results_file(graded.out), grading)
            write_all(folder, results, roster, column or None, None, remarks.append)
        self._edition, self.remarks = edition, remarks
