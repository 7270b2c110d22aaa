"""What a run of pytest is asked to do, and how it answers. See checks/suites/runners/turns.py."""

import dataclasses
import hashlib
import json
import os
from typing import Any

import pytest

from .calls import MARK
from .running import FOLDER

Fields = dict[str, Any]

_WAITS = b"\0\x1b_gw\0"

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


class Channel:
    """The line to the grader. It is taken out of the way of whatever the tests read and print."""

    def __init__(self, key: str) -> None:
        self._signer = hashlib.blake2b(key=key.encode())
        self._keyboard, self._screen = os.dup(0), os.dup(1)
        nothing = os.open(os.devnull, os.O_RDWR)
        os.dup2(nothing, 0)
        os.dup2(nothing, 1)
        os.close(nothing)
        # A test may mock any of these.
        self._read, self._write, self._encode = os.read, os.write, json.JSONEncoder().encode

    def tell(self, *event: object) -> None:
        text, signer = self._encode(event), self._signer.copy()
        signer.update(text.encode())
        self._send(f'{MARK}["{signer.hexdigest()}",{text}]\n'.encode())

    def start_turn(self, *event: object) -> None:
        """Tells an event, and waits until the limits have been set anew."""
        self.tell(*event)
        self._send(_WAITS)
        self._read(self._keyboard, 1024)

    def _send(self, data: bytes) -> None:
        while data:
            data = data[self._write(self._screen, data) :]
