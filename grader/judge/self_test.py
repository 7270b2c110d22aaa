"""Tells this machine's faults from a student's, by trying a program that is known to be right."""

import dataclasses
import re
from pathlib import Path

from msgspec.structs import replace

from grader.errors import GraderError, without_quotes
from grader.languages.language import Language
from grader.languages.prepare import prepare_build, reference_submission
from grader.run.machine import Machine
from grader.run.runner import Runner
from grader.run.transcript import Ending, Game
from grader.spec.assignment import Assignment
from grader.spec.model import Limits
from grader.submission import SourceFile, Submission
from grader.text import decode, shorten

_REFUSED = re.compile(rb".*(?:Permission denied|Operation not permitted|error while loading).*")


def check_machine(
    assignment: Assignment, machine: Machine, language: Language, output: bytes, scratch: Path
) -> None:
    """Raises `GraderError` if a right program fails here too. `output` is the student's."""
    if language.sample:
        name = f"Sample{language.suffixes[0]}"
        known = Submission("sample", (SourceFile(name, language.sample),), (name,))
        assignment = _for_sample(assignment)
    elif assignment.has_reference:
        known = reference_submission(assignment)
    elif refusal := _REFUSED.search(output):
        with without_quotes(any(one.hidden for one in assignment.spec.tests)):
            raise GraderError(
                'the language\'s tools were stopped; list their folders under "build.readable": '
                + shorten(decode(refusal[0]), 200)
            )
    else:
        return
    with prepare_build(assignment, machine, known, scratch) as build:
        if not (compiled := build.compile()).succeeded:
            raise _cannot("built", compiled.log, compiled.ending)
        with Runner(build.executable) as program:
            game = program.play(Game())
        if language.sample:
            has_run = game.outputs == (b"ok\n",)
        else:
            has_run = not _REFUSED.search(game.outputs[0])
        if not has_run:
            raise _cannot("run", game.outputs[0], game.ending)


def _for_sample(assignment: Assignment) -> Assignment:
    """Returns the assignment without its calls, suites and provided files.

    Those may need the student's functions, which the sample lacks.
    """
    spec = assignment.spec
    flags = tuple(flag for flag in spec.build.flags if not (spec.build.provided and "main" in flag))
    headers = tuple(name for name in spec.build.provided if Path(name).name in " ".join(flags))
    limits = replace(spec.limits, compile_seconds=Limits().compile_seconds)
    build = replace(spec.build, flags=flags, provided=headers)
    spec = replace(spec, build=build, limits=limits, calls=(), suites=(), is_library=False)
    return dataclasses.replace(assignment, spec=spec)


def _cannot(verb: str, log: bytes, ending: Ending) -> GraderError:
    lines = decode(log).strip().splitlines() or [ending.value]
    first = next((line for line in lines if re.search("error|undefined|cannot", line)), lines[0])
    return GraderError(
        f"even a right program cannot be {verb} on this machine: {shorten(first, 200)}"
    )
