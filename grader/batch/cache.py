"""Findings, kept under a key made of everything that could change them.

Each is stored as soon as it is known, so an interrupted run goes on where it stopped.
"""

import contextlib
import functools
import hashlib
import itertools
import os
import sys
import time
from collections.abc import Iterable
from pathlib import Path

import msgspec
from msgspec.structs import replace

from grader._version import __version__
from grader.checks.spec_code.inputs import fingerprint, inputs_of
from grader.checks.table import checks_for
from grader.errors import GraderError, InputError
from grader.files import write_whole
from grader.languages import language_for
from grader.results.findings import Examination
from grader.run.machine import Machine, find_command, outside_paths, user_limits
from grader.run.prebuilt import cache_folder, engine_stamp
from grader.spec.assignment import BUNDLED, PACKAGE, Assignment
from grader.spec.model import Spec
from grader.submission import Origin, Submission

KEEP_DAYS = 30
_DAY_SECONDS = 86_400
_LOCAL_HEADERS = "/usr/local/include"
_MAX_OUTSIDE_FILES = 100_000


@functools.cache
def engine_digest() -> str:
    """Returns a digest of the grader's own code.

    The version alone would miss a change between two releases.
    """
    digest = hashlib.sha256(__version__.encode())
    for folder, subfolders, names in os.walk(PACKAGE):
        skipped = (BUNDLED, Path(folder, "__pycache__"))
        subfolders[:] = sorted(one for one in subfolders if Path(folder, one) not in skipped)
        for name in sorted(names):
            if (path := Path(folder, name)).is_file():
                digest.update(path.read_bytes())
    return digest.hexdigest()


def _without_points(spec: Spec) -> Spec:
    """Returns the spec without what only scoring and reports read.

    Leaving a key out of this list is always safe.
    """
    rubric = (
        replace(
            item,
            title="",
            # Whether a crash can be charged to the memory item depends on its being worth anything.
            points=float(item.check == "memory" and item.points > 0),
            gate=False,
            extra=False,
            parts=tuple(replace(part, title="", points=0) for part in item.parts),
        )
        for item in spec.rubric
    )
    return replace(
        spec,
        title="",
        style=None,
        deadline=None,
        meanings={},
        attempt="latest",
        group_work=None,
        rubric=tuple(rubric),
    )


def private_folder(name: str) -> Path:
    """Returns a folder of the cache that may hold hidden tests, and so is closed to other users."""
    folder = cache_folder() / name
    with contextlib.suppress(OSError):
        folder.mkdir(mode=0o700, exist_ok=True)
    return folder


def _outside_digest(roots: Iterable[str | None]) -> str:
    """Returns a digest of the sizes and times of these files, and of those in these folders."""
    digest = hashlib.sha256()
    for root in map(Path, filter(None, roots)):
        for path in sorted([root, *itertools.islice(root.rglob("*"), _MAX_OUTSIDE_FILES)]):
            with contextlib.suppress(OSError):
                stamp = path.stat()
                if path.is_file():
                    digest.update(repr((path, stamp.st_size, stamp.st_ctime_ns)).encode())
    return digest.hexdigest()


class _CachedExamination(msgspec.Struct, frozen=True):
    examination: Examination
    read: dict[str, str]
    """What the spec's code had read. It is known only afterwards, so it cannot be in the key."""
    commands: str
    """A digest of the tools that the checks run. Only the checks know those, and they load slowly."""


class EntryPaths:
    """Says where a submission's findings are kept, if they are."""

    def __init__(
        self, assignment: Assignment, machine: Machine, seed: int, hints: bool = True
    ) -> None:
        self._folder = private_folder("findings")
        self._assignment, self._machine = assignment, machine
        references = assignment.spec.programs or [str(assignment.spec.reference)]
        conditions = (
            engine_stamp(),
            _without_points(assignment.spec),
            assignment.code_digest,
            {name: hashlib.sha256(data).hexdigest() for name, data in assignment.files.items()},
            assignment.recorded,
            assignment.recorded_calls,
            sys.version,
            str(seed),
            hints,
            machine.has_sandbox,
            [self._stamp(one) for one in references if assignment.has_reference],
            machine.exact_waiting,
            _outside_digest([*outside_paths(assignment.spec), _LOCAL_HEADERS]),
            user_limits(),
        )
        self._conditions = msgspec.json.encode(conditions)

    def _stamp(self, program: str) -> str:
        spec = self._assignment.spec
        try:
            return language_for(program, spec).tools(self._machine, spec).stamp
        except GraderError:
            return ""

    def path_of(self, submission: Submission) -> Path:
        work = replace(
            submission, id="", name="", ignored=(), origin=Origin(), review_flag="", path=""
        )
        stamps = [self._stamp(name) for name in work.mains]
        key = hashlib.sha256(self._conditions + msgspec.json.encode((work, stamps))).hexdigest()
        return self._folder / f"{key}.json"


class Cache:
    def __init__(
        self, assignment: Assignment, machine: Machine, seed: int, hints: bool = True
    ) -> None:
        self._path = EntryPaths(assignment, machine, seed, hints).path_of
        rubric = assignment.spec.rubric
        self._checks = {check for item in rubric if item.check != "manual" for check in item.checks}
        self._inputs = inputs_of(assignment.code_digest)
        self._fingerprint = functools.cache(fingerprint)
        needed = (name for check in checks_for(assignment) for name in check.needs().commands)
        self._commands = _outside_digest(map(find_command, needed))

    def get(self, submission: Submission) -> Examination | None:
        try:
            entry = msgspec.json.decode(
                self._path(submission).read_bytes(), type=_CachedExamination
            )
        except (OSError, ValueError, RecursionError):
            return None
        if entry.commands != self._commands:
            return None
        is_fresh = entry.read.keys() >= self._inputs.read.keys() and all(
            self._fingerprint(path) == found for path, found in entry.read.items()
        )
        kept = entry.examination
        return kept if is_fresh and kept.findings.keys() == self._checks else None

    def put(self, submission: Submission, examination: Examination) -> None:
        """Stores findings, unless they hold an error.

        That may be the machine's, so it is tried afresh. A full cache disk loses only time.
        """
        if all(finding.status != "error" for finding in examination.findings.values()):
            with contextlib.suppress(InputError):
                entry = _CachedExamination(examination, self._inputs.read, self._commands)
                write_whole(self._path(submission), msgspec.json.encode(entry))

    def prune(self) -> None:
        marker = cache_folder() / "pruned"
        with contextlib.suppress(OSError):
            if marker.exists() and time.time() - marker.stat().st_mtime < _DAY_SECONDS:
                return
            marker.touch()
            for path in [*private_folder("findings").iterdir(), *private_folder("specs").iterdir()]:
                if time.time() - path.stat().st_mtime > KEEP_DAYS * _DAY_SECONDS:
                    path.unlink()
