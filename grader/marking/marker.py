"""One marker's own file, and the record by which their changes are undone."""

import contextlib
import fcntl
from collections.abc import Iterator, Mapping

import msgspec
import yaml
from msgspec.structs import replace

from grader.errors import InputError
from grader.files import write_whole
from grader.intake.mark_files import MARKS
from grader.marking.graded_class import GradedClass
from grader.results.findings import Record
from grader.results.overrides import FORMAT, MarkFile

_MAX_STEPS = 200
_DUMPER = getattr(yaml, "CSafeDumper", yaml.SafeDumper)
_SECTIONS = ("comments", "groups", "students", "meanings")


class Step(Record, frozen=True):
    """A change: those entries of the file that it touched, as they were and as it left them."""

    student: str
    label: str
    before: MarkFile
    after: MarkFile


class _History(Record, frozen=True):
    format: int
    steps: tuple[Step, ...]


class Marker:
    def __init__(self, graded: GradedClass, name: str) -> None:
        self.graded, self.name, self.source = graded, name, f"{MARKS}/{name}.yaml"
        self._history = graded.out / ".grader/undo" / f"{name}.json"

    @property
    def file(self) -> MarkFile:
        return self.graded.overrides.files.get(self.source) or MarkFile(format=FORMAT)

    @contextlib.contextmanager
    def writing(self) -> Iterator[None]:
        """The same marker may have the folder open twice, so the file is read again under a lock."""
        try:
            self._history.parent.mkdir(parents=True, exist_ok=True)
            lock = self._history.with_suffix(".lock").open("a")
        except OSError as error:
            raise InputError(f"{self.graded.out}: cannot be written to: {error.strerror}") from None
        with lock:
            fcntl.lockf(lock, fcntl.LOCK_EX)
            self.graded.refresh()
            yield

    def save(self, changed: MarkFile, student: str, label: str) -> None:
        if changed != self.file:
            step = Step(
                student, label, _differing(self.file, changed), _differing(changed, self.file)
            )
            # First, so that no crash leaves a change that cannot be undone.
            self._write_history((*self._steps()[-_MAX_STEPS:], step))
            self._write(changed)

    def undo(self) -> Step:
        steps = self._steps()
        while steps and _holds(self.file, steps[-1].before, steps[-1].after):
            steps.pop()  # A crash came between the record and the change.
        if not steps:
            raise InputError("There is nothing to undo.")
        last = steps.pop()
        if is_current := _holds(self.file, last.after, last.before):
            self._write(_restored(self.file, last))
        self._write_history(tuple(steps))
        if not is_current:
            raise InputError(
                f"That cannot be undone, since {self.source} has been edited since: {last.label}."
            )
        return last

    def _write(self, file: MarkFile) -> None:
        plain = msgspec.json.decode(msgspec.json.encode(file))
        ordered = {
            "format": FORMAT,
            **{s: dict(sorted(plain[s].items())) for s in _SECTIONS if s in plain},
        }
        text = yaml.dump(
            ordered,
            Dumper=_DUMPER,
            allow_unicode=True,
            sort_keys=False,
            default_flow_style=None,
            width=1 << 20,
        )
        write_whole(self.graded.out / self.source, text, is_durable=True)
        self.graded.wrote(self.graded.out / self.source, file)
        self.graded.refresh()

    def _steps(self) -> list[Step]:
        with contextlib.suppress(OSError, ValueError):
            history = msgspec.json.decode(self._history.read_bytes(), type=_History)
            return list(history.steps) if history.format == FORMAT else []
        return []

    def _write_history(self, steps: tuple[Step, ...]) -> None:
        write_whole(self._history, msgspec.json.encode(_History(FORMAT, steps)), is_durable=True)


def _sections(file: MarkFile) -> dict[str, Mapping[str, object]]:
    return {name: getattr(file, name) for name in _SECTIONS}


def _differing(file: MarkFile, other: MarkFile) -> MarkFile:
    theirs = _sections(other)
    return replace(
        file,
        **{
            s: {k: v for k, v in own.items() if theirs[s].get(k) != v}
            for s, own in _sections(file).items()
        },
    )


def _holds(file: MarkFile, state: MarkFile, other: MarkFile) -> bool:
    """Whether the entries that a step touched are as in `state`."""
    now, wanted, others = map(_sections, (file, state, other))
    return all(
        now[s].get(key) == wanted[s].get(key) for s in _SECTIONS for key in (*wanted[s], *others[s])
    )


def _restored(file: MarkFile, step: Step) -> MarkFile:
    before, after = _sections(step.before), _sections(step.after)
    kept = {
        s: {k: v for k, v in own.items() if k not in after[s]} for s, own in _sections(file).items()
    }
    return replace(file, **{s: {**kept[s], **before[s]} for s in _SECTIONS})
