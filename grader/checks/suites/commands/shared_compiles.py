"""Compiles the course's own sources once for a class.

A build only asks for an object, through `compiler_wrapper.py`. Before the next build starts, the
object is made in a workspace that holds the course's files alone, and is put in a store that builds
can only read. So no student's file or process has a part in what another's build uses.
"""

import dataclasses
import fcntl
import os
import re
import shlex
import shutil
import sys
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from grader.checks.suites.commands import compiler_wrapper
from grader.checks.suites.commands.compiler_wrapper import ROOT, SEPARATOR, Compile, key_of
from grader.checks.suites.commands.cpp_tests import is_framework
from grader.checks.suites.commands.lines import C_SUFFIXES
from grader.judge.check import ClassContext
from grader.run.machine import Access
from grader.run.workspace import Workspace

_COMPILERS = ("cc", "gcc", "clang", "c++", "g++", "clang++")
_MAX_REQUESTS = 200
_MAX_REQUEST_BYTES = 1 << 16


class SharedCompiles:
    """The store for one set of the course's files. Hidden tests' objects thus have their own."""

    def __init__(self, shared: ClassContext, files: Mapping[str, bytes], seconds: float) -> None:
        self._shared, self._files, self._seconds = shared, files, seconds
        self._sources = sorted(name for name in files if name.endswith(C_SUFFIXES))
        listed = sorted((name, key_of(data)) for name, data in files.items())
        self._home = shared.scratch / f"compiles-{key_of(repr(listed).encode())[:16]}"
        self._store, self._requests = self._home / "store", self._home / "requests"
        # Such a source may look for its data by its own path, which is another in each workspace.
        self._uses_own_path = any(
            re.search(rb"__FILE__|source_location", files[name])
            and not is_framework(name, files[name])
            for name in self._sources
        )

    def catch_up(self, access: Access) -> None:
        """Makes the objects that earlier builds have asked for, or waits while another worker does."""
        self._requests.mkdir(parents=True, exist_ok=True)
        with (self._home / "lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not self._store.exists():
                self._store.mkdir()
                (self._store / "sources").write_bytes(os.fsencode(SEPARATOR.join(self._sources)))
                shutil.copy(compiler_wrapper.__file__, self._store / "wrapper.py")
            for path in sorted(self._requests.glob("*.request")):
                request = path.read_bytes()
                if not (self._store / key_of(request)).exists():
                    self._compile(request, access)
                path.unlink()

    def wrap(self, workspace: Workspace, access: Access, flags: Sequence[str]) -> Access:
        """Returns the access under which a workspace's compilers use the store, and these flags."""
        folder = Path(workspace.enter_context(tempfile.TemporaryDirectory(dir=self._home)))
        folder.chmod(0o755)
        python = str(Path(sys.executable).resolve())
        start = [python, "-IS", str(self._store / "wrapper.py"), str(self._store)]
        for name, compiler in _compilers(access).items():
            words = shlex.join(
                [*start, str(workspace.folder), str(_notes(workspace)), compiler, *flags]
            )
            (folder / name).write_text(f'#!/bin/sh\nexec {words} "$@"\n')
            (folder / name).chmod(0o755)
        more = self._shared.machine.access([python], [folder, self._store]).readable
        return dataclasses.replace(
            access,
            readable=tuple(dict.fromkeys((*access.readable, *more))),
            environment={**access.environment, "PATH": f"{folder}:{access.environment['PATH']}"},
        )

    def take_requests(self, workspace: Workspace) -> None:
        """Keeps what a workspace's builds have asked for."""
        for path in sorted(_notes(workspace).glob("*.request"))[:_MAX_REQUESTS]:
            request = workspace.read(path, _MAX_REQUEST_BYTES) or b""
            if not (self._store / key_of(request)).exists():
                with tempfile.NamedTemporaryFile(dir=self._requests, delete=False) as file:
                    file.write(request)
                Path(file.name).rename(self._requests / f"{key_of(request)}.request")

    def could_spare(self, workspace: Workspace) -> bool:
        """Says whether the store now has an object that a workspace had to compile for itself."""
        asked = _notes(workspace).glob("*.request")
        return any(
            (self._store / path.name.partition(".")[0] / "digest").exists() for path in asked
        )

    def _compile(self, request: bytes, access: Access) -> None:
        """Stores a request's object. The entry stays empty if the course's files cannot make it."""
        shared, entry = self._shared, self._store / key_of(request)
        entry.mkdir()
        limits = shared.assignment.spec.limits
        with Workspace(shared.machine, limits, shared.scratch, self._files) as clean:
            top = clean.folder
            folder, *words = os.fsdecode(request).replace(ROOT, str(top)).split(SEPARATOR)
            place = Path(os.path.normpath(folder))
            if not (place.is_relative_to(top) and self._is_plain(words, place, top, access)):
                return
            script = 'mkdir -p "$1" && cd "$1" && shift && "$@" -E -o "$0.text" && "$@" -c -o "$0"'
            name = str(clean.temporary / "object.o")
            arguments = ["/bin/sh", "-c", script, name, str(place), *words]
            result = clean.run(arguments, access, self._seconds)
            text, made = clean.read(f"{name}.text"), clean.read(name)
        if not (result.succeeded and text and made):
            return
        if self._uses_own_path and os.fsencode(top) in re.sub(rb"(?m)^# .*", b"", text):
            return
        (entry / "object.o").write_bytes(made)
        (entry / "log").write_bytes(result.log.replace(os.fsencode(f"{top}/"), b""))
        (entry / "new").write_text(compiler_wrapper.digest_of(text, str(top), self._sources))
        (entry / "new").rename(entry / "digest")

    def _is_plain(self, words: list[str], place: Path, top: Path, access: Access) -> bool:
        """Says whether a request, which a student's process could write, only compiles a source."""
        if len(words) < 2 or words[0] not in _compilers(access).values():
            return False
        job = Compile(words[1:])
        is_course_source = os.path.relpath(place / words[-1], top) in self._sources
        return is_course_source and job.is_understood and [*job.flags, *job.sources] == words[1:]


def notes_in(workspace: Workspace) -> set[Path]:
    """Returns what the wrapper has left: each ends in `.request`, `.running` or `.failed`."""
    return set(_notes(workspace).glob("*"))


def _notes(workspace: Workspace) -> Path:
    return workspace.home / ".compiles"


def _compilers(access: Access) -> dict[str, str]:
    found = {name: shutil.which(name, path=access.environment["PATH"]) for name in _COMPILERS}
    return {name: path for name, path in found.items() if path}
