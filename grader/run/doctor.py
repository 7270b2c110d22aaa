"""Finds out what works on this machine, by running a program that tries each thing."""

import contextlib
import os
import socket
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from grader.errors import GraderError
from grader.run.build import Build, Sources
from grader.run.native_build import NativeBuild
from grader.run.program import Program
from grader.run.runner import Runner
from grader.run.toolchain import NATIVE
from grader.run.transcript import Ending, Game
from grader.run.workshop import Workshop
from grader.spec.model import FORMAT, Item, Limits, Spec

PROBE_SPEC = Spec(
    format=FORMAT,
    name="probe",
    rubric=(Item(id="memory", check="memory"),),
    limits=Limits(memory_mb=32, processes=4),
)
_VARIABLE = "GRADER_DOCTOR"


class Trial(NamedTuple):
    subject: str
    is_good: bool
    detail: str = ""


def try_everything(workshop: Workshop) -> Iterator[Trial]:
    with contextlib.ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        source = {"probe.c": (NATIVE / "probe.c").read_bytes()}
        build = stack.enter_context(
            NativeBuild(workshop, PROBE_SPEC, Sources(source, ["probe.c"]), folder)
        )
        if not (compiled := build.compile()).succeeded:
            raise GraderError(f"the compiler cannot build a test program: {compiled.log[:500]!r}")
        yield Trial("Compiler", True, workshop.toolchain.version)
        yield _sanitizers(build)
        program = stack.enter_context(Runner(build))
        waits = program.play(Game()).ending is Ending.WAITING
        how = "exact, from /proc" if workshop.exact_waiting else "guessed from silence"
        yield Trial("Waiting for input", waits and workshop.exact_waiting, how)
        yield Trial(
            "Sandbox",
            workshop.readable is not None,
            workshop.sandbox_problem or "Landlock and seccomp",
        )
        yield from _protections(program, folder)


def _sanitizers(build: Build) -> Trial:
    if (executable := build.sanitized()) is None:
        return Trial(
            "Sanitizers",
            False,
            "not installed (libasan and libubsan, or libclang-rt), or unable to start",
        )
    with Runner(build, executable, sanitized=True) as program:
        caught = b"out of bounds" in program.play(Game(("index 4",))).sanitizer_report
    return Trial(
        "Sanitizers", caught, "an index out of bounds was " + ("caught" if caught else "missed")
    )


def _protections(program: Program, folder: Path) -> Iterator[Trial]:
    (folder / "private").touch()
    os.environ[_VARIABLE] = "1"
    with socket.create_server(("127.0.0.1", 0)) as listener:
        attempts = {
            "Cannot read your files": f"read {folder / 'private'}",
            "Cannot change your files": f"write {folder / 'private'}",
            "Cannot see your environment": f"getenv {_VARIABLE}",
            "Cannot use the network": f"connect {listener.getsockname()[1]}",
            "Cannot signal other processes": f"signal {os.getpid()}",
            "Cannot leave a process behind": "escape now",
        }
        for subject, order in attempts.items():
            yield Trial(subject, program.play(Game((order,))).outputs[-1] == b"refused\n")
    del os.environ[_VARIABLE]
    yield Trial("Limit on memory", program.play(Game(("fill 64",))).ending is Ending.MEMORY_LIMIT)
    yield Trial(
        "Limit on processes", program.play(Game(("fork 8",))).ending is Ending.PROCESS_LIMIT
    )
