"""One marker's own file: saving a change to it, and undoing one."""

import contextlib
import fcntl
from collections.abc import Iterator

from grader.errors import InputError
from grader.files import read_bytes, write_whole
from grader.marking.file_text import file_text
from grader.marking.graded_class import GradedClass
from grader.marking.history import HistoryStep, read_steps, step_between, write_steps
from grader.results.mark_files import MARKS
from grader.results.overrides import FORMAT, MAX_BYTES, MarkFile
from grader.text import decode, to_utf8

_MAX_STEPS = 200


class Marker:
    def __init__(self, graded: GradedClass, name: str) -> None:
        self.graded, self.name, self.source = graded, name, f"{MARKS}/{name}.yaml"
        self._history = graded.out / ".grader/undo" / f"{name}.json"
        self._closed_tabs = {step.tab for step in read_steps(self._history)}
        """Those of earlier sittings. Their changes can be undone from any tab."""

    @property
    def file(self) -> MarkFile:
        return self.graded.overrides.files.get(self.source) or MarkFile(format=FORMAT)

    @contextlib.contextmanager
    def writing(self) -> Iterator[None]:
        """Reads the file again under a lock, since the same marker may have the folder open twice."""
        try:
            self._history.parent.mkdir(parents=True, exist_ok=True)
            lock = self._history.with_suffix(".lock").open("a")
        except OSError as error:
            raise InputError(f"{self.graded.out}: cannot be written to: {error.strerror}") from None
        with lock:
            fcntl.lockf(lock, fcntl.LOCK_EX)
            self.graded.refresh()
            yield

    def save(self, changed: MarkFile, student: str, label: str, tab: str) -> None:
        if changed != self.file:
            step = step_between(self.file, changed, student, label, tab)
            # First, so that no crash leaves a change that cannot be undone.
            write_steps(self._history, [*read_steps(self._history)[-_MAX_STEPS:], step])
            self._write(changed)

    def undo(self, tab: str) -> HistoryStep:
        """Takes back the last change made in a tab. Raises `InputError` if that would lose another."""
        steps = read_steps(self._history)
        if steps and steps[-1].is_undone_in(self.file):
            steps.pop()  # A crash came between the record and the change.
        own = [at for at, step in enumerate(steps) if step.tab == tab]
        own = own or [at for at, step in enumerate(steps) if step.tab in self._closed_tabs]
        if not own:
            raise InputError("There is nothing to undo in this tab.")
        step = steps.pop(own[-1])
        if any(step.entries & later.entries for later in steps[own[-1] :]):
            raise InputError(f"Not undone, since another tab has changed it since: {step.label}.")
        if not step.is_done_in(self.file):
            write_steps(self._history, steps)
            raise InputError(
                f"Not undone, since {self.source} has been edited since: {step.label}."
            )
        self._refuse_if_in_use(step)
        self._write(step.undone(self.file))
        write_steps(self._history, steps)
        return step

    def _refuse_if_in_use(self, step: HistoryStep) -> None:
        """Raises if a comment that the step brought into the file has since gone to others."""
        file = step.undone(self.file)
        entries = (*file.students.values(), *file.groups.values())
        gone = step.after.comments.keys() - file.comments.keys()
        if any(given.id in gone for entry in entries for given in entry.comments):
            raise InputError("Not undone, since another tab has given that comment. Take it back.")

    def _write(self, file: MarkFile) -> None:
        path = self.graded.out / self.source
        earlier = decode(to_utf8(read_bytes(path, MAX_BYTES))) if path.exists() else ""
        write_whole(path, file_text(file, earlier), is_durable=True)
        self.graded.wrote(path, file)
        self.graded.refresh()
