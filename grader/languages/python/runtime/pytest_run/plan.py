"""What a run of pytest is asked to do. See checks/suites/runners/turns.py."""

import dataclasses
from collections.abc import Generator
from typing import Any

import pytest

from ..running import FOLDER

Fields = dict[str, Any]
Wrapper = Generator[None, Any, Any]
"""What a hook returns that runs around the others."""

LISTED = pytest.StashKey[Fields]()
"""In an item's stash: fields of its `ListedTest`, which a plugin may set during collection."""
RESULT = pytest.StashKey[Fields]()
"""In an item's stash: fields of its `TestResult`. They are sent after `pytest_runtest_protocol`."""


@dataclasses.dataclass
class Plan:
    course_files: list[str]
    listed: list[str]
    """Those that the suite lists. If none, pytest looks for its tests."""
    config: str
    expected: list[str]
    """Patterns for the files that the spec says are the student's."""
    key: str
    """With which events are signed."""
    is_listing: bool
    has_reference: bool
    run_disabled: bool
    wanted: list[str] | None
    """The ids of the tests to run; None for all."""
    finished: list[str]
    broken: list[str]
    """What an earlier start has dealt with."""
    folders: list[str] = dataclasses.field(default_factory=list)
    """Those that a setup has left. The empty ones come with no file."""
    keeps_pictures: bool = False
    absent: list[str] = dataclasses.field(default_factory=list)
    """The modules that the course's files have asked for in vain, so far."""
    skip_reasons: dict[str, bool] = dataclasses.field(default_factory=dict)
    """For each reason of a decorator that skips, whether all that give it read the program."""

    @property
    def has_stand_ins(self) -> bool:
        return self.is_listing and (bool(self.absent) or not self.has_reference)

    def is_course_file(self, file: str) -> bool:
        return file.removeprefix(FOLDER) in self.course_files

    def is_student_file(self, file: str) -> bool:
        return file.startswith(FOLDER) and not self.is_course_file(file)

    def expects_module(self, name: str) -> bool:
        """Says whether the spec names this module, or its package, as the student's."""
        top = name.partition(".")[0]
        parts = {part for pattern in self.expected for part in pattern.split("/")}
        return top in parts or f"{top}.py" in parts
