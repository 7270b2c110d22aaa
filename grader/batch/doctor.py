"""Finds out what works on this machine, by running a program that tries each thing."""

import contextlib
import os
import socket
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from grader.batch.examine import compiled_work
from grader.batch.known_marks import wrong_marks
from grader.errors import GraderError
from grader.judge.check import BuiltSubmission
from grader.judge.self_test import check_machine
from grader.languages import LANGUAGES
from grader.languages.build import Build
from grader.languages.debugging import sanitized_for
from grader.languages.language import Language
from grader.run.machine import LAUNCHER_SOURCES, Machine
from grader.run.program import Program
from grader.run.runner import Runner
from grader.run.transcript import Ending, Game
from grader.run.usage import slowness
from grader.spec.assignment import Assignment
from grader.spec.model import FORMAT, Item, Limits, Spec
from grader.submission import SourceFile, Submission

PROBE_SPEC = Spec(
    format=FORMAT,
    name="probe",
    rubric=(Item(id="memory", check="memory"),),
    limits=Limits(memory_mb=32, processes=4),
)
_PROBE = LAUNCHER_SOURCES / "probe.c"
_VARIABLE = "GRADER_DOCTOR"


class Checkup(NamedTuple):
    subject: str
    is_good: bool
    detail: str = ""


def try_everything(machine: Machine) -> Iterator[Checkup]:
    with contextlib.ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        languages = [_language(language, machine, folder) for language in LANGUAGES.values()]
        yield from languages
        if not machine.has_c_compiler:  # The rest is tried with a program in C.
            yield from (_known_marks(languages), _sandbox(machine))
            return
        work = _compiled(_PROBE.name, _PROBE.read_bytes(), machine, folder, stack)
        if not (work.build and work.is_built):
            raise GraderError("the compiler cannot build a test program")
        yield _sanitizers(work.build)
        program = stack.enter_context(Runner(work.build.executable))
        waits = program.play(Game()).ending is Ending.WAITING
        others = "known from /proc" if machine.exact_waiting else "guessed from silence"
        yield Checkup("Waiting for input", waits, f"exact; with `language: other`, {others}")
        if slowness() > 1:
            yield Checkup(
                "Speed", True, f"this machine is slow, so CPU limits are {slowness()} times as long"
            )
        yield from (_known_marks(languages), _sandbox(machine))
        yield from _protections(program, folder)


def _known_marks(languages: list[Checkup]) -> Checkup:
    tried, wrong = wrong_marks([one.subject for one in languages if one.is_good])
    return Checkup("The known marks", not wrong, "; ".join(wrong) or f"{tried} programs got theirs")


def _sandbox(machine: Machine) -> Checkup:
    detail = machine.sandbox_problem or "Landlock and seccomp"
    return Checkup("Sandbox", machine.has_sandbox, detail)


def _compiled(
    name: str, source: bytes, machine: Machine, folder: Path, closing: contextlib.ExitStack
) -> BuiltSubmission:
    submission = Submission(name, (SourceFile(name, source),), (name,))
    return compiled_work(
        Assignment(PROBE_SPEC, folder, "", "", {}), machine, folder, closing, submission
    )


def _language(language: Language, machine: Machine, folder: Path) -> Checkup:
    """Finds out whether a program in a language can be built and run in the sandbox."""
    try:
        check_machine(Assignment(PROBE_SPEC, folder, "", "", {}), machine, language, b"", folder)
        return Checkup(language.title, True, language.tools(machine, PROBE_SPEC).version)
    except GraderError as error:
        return Checkup(language.title, False, str(error))


def _sanitizers(build: Build) -> Checkup:
    if (sanitized := sanitized_for(build)) is None or sanitized.executable is None:
        return Checkup(
            "Sanitizers",
            False,
            "not installed (libasan and libubsan, or libclang-rt), or unable to start",
        )
    with Runner(sanitized.executable) as program:
        caught = b"out of bounds" in program.play(Game(("index 4",))).sanitizer_report
    return Checkup(
        "Sanitizers", caught, "an index out of bounds was " + ("caught" if caught else "missed")
    )


def _protections(program: Program, folder: Path) -> Iterator[Checkup]:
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
            yield Checkup(subject, program.play(Game((order,))).outputs[-1] == b"refused\n")
    del os.environ[_VARIABLE]
    yield Checkup("Limit on memory", program.play(Game(("fill 64",))).ending is Ending.MEMORY_LIMIT)
    yield Checkup(
        "Limit on processes", program.play(Game(("fork 8",))).ending is Ending.PROCESS_LIMIT
    )
