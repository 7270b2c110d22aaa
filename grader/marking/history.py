"""The record of one marker's changes, by which each tab undoes its own."""

import contextlib
from collections.abc import Mapping
from pathlib import Path

import msgspec
from msgspec.structs import replace

from grader.files import write_whole
from grader.marking.file_text import SECTIONS
from grader.results.findings import Record
from grader.results.overrides import FORMAT, MarkFile


class HistoryStep(Record, frozen=True):
    """A change: those entries of the file that it touched, as they were and as it left them."""

    student: str
    label: str
    before: MarkFile
    after: MarkFile
    tab: str = ""

    @property
    def entries(self) -> set[tuple[str, str]]:
        """Returns the sections and keys that it touched."""
        sections = [*_sections(self.before).items(), *_sections(self.after).items()]
        return {(name, key) for name, keys in sections for key in keys}

    def is_done_in(self, file: MarkFile) -> bool:
        """Says whether the entries that it touched are still as it left them."""
        return self._are_as_in(self.after, file)

    def is_undone_in(self, file: MarkFile) -> bool:
        return self._are_as_in(self.before, file)

    def undone(self, file: MarkFile) -> MarkFile:
        """Returns the file with those entries as they were."""
        before, after = _sections(self.before), _sections(self.after)
        sections = {
            name: {key: one for key, one in own.items() if key not in after[name]}
            | {**before[name]}
            for name, own in _sections(file).items()
        }
        return replace(file, **sections)

    def _are_as_in(self, state: MarkFile, file: MarkFile) -> bool:
        wanted, now = _sections(state), _sections(file)
        return all(now[name].get(key) == wanted[name].get(key) for name, key in self.entries)


class _History(Record, frozen=True):
    format: int
    steps: tuple[HistoryStep, ...]


def step_between(old: MarkFile, new: MarkFile, student: str, label: str, tab: str) -> HistoryStep:
    return HistoryStep(student, label, _differing(old, new), _differing(new, old), tab)


def read_steps(path: Path) -> list[HistoryStep]:
    """Returns no steps if the record is missing or damaged, since the marks do not depend on it."""
    with contextlib.suppress(OSError, ValueError):
        history = msgspec.json.decode(path.read_bytes(), type=_History)
        return list(history.steps) if history.format == FORMAT else []
    return []


def write_steps(path: Path, steps: list[HistoryStep]) -> None:
    write_whole(path, msgspec.json.encode(_History(FORMAT, tuple(steps))), is_durable=True)


def _sections(file: MarkFile) -> dict[str, Mapping[str, object]]:
    return {name: getattr(file, name) for name in SECTIONS}


def _differing(file: MarkFile, other: MarkFile) -> MarkFile:
    theirs = _sections(other)
    sections = {
        name: {key: one for key, one in own.items() if theirs[name].get(key) != one}
        for name, own in _sections(file).items()
    }
    return replace(file, **sections)
