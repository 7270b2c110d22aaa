"""What runs on a Dask worker. It sets itself up on its first task, since it can join at any time."""

import contextlib
import threading
from collections.abc import Collection, Mapping
from typing import NamedTuple

import msgspec

from grader._version import __version__
from grader.batch.cache import engine_digest
from grader.batch.examine import Examiner
from grader.batch.machine import class_machine
from grader.batch.programs import ProgramsExaminer, examiner_for
from grader.batch.scratch import run_folder
from grader.checks.loading import load_spec
from grader.errors import GraderError
from grader.files import write_new_folder
from grader.languages import languages_of
from grader.run.machine import Machine
from grader.spec.assignment import Assignment
from grader.submission import Submission

Identity = dict[str, str]


class Terms(NamedTuple):
    """What one run asks of every worker."""

    run_id: str
    identity: Identity
    seed: int
    sandbox: bool
    languages: Collection[str]
    hints: bool = True


_runs: dict[str, tuple[Examiner | ProgramsExaminer, contextlib.ExitStack]] = {}
_lock = threading.Lock()


def identify(assignment: Assignment, machine: Machine, names: Collection[str]) -> Identity:
    """Returns all that must be the same on two machines for these languages to get the same marks."""
    identity = {
        "grader": f"{__version__} ({engine_digest()[:12]})",
        "way of waiting": "exact" if machine.exact_waiting else "guessed",
    }
    for language in (one for one in languages_of(assignment.spec) if one.name in names):
        try:
            tools = language.tools(machine, assignment.spec)
            found = tools.version + (", with no sanitizers" if tools.lacks_sanitizers else "")
        except GraderError:
            found = "missing"
        identity[f"compiler for {language.title}"] = found
    return identity


def join(files: Mapping[str, bytes], terms: Terms) -> None:
    """Sets this worker up for a run. Raises if this machine could give other marks."""
    with _lock, contextlib.ExitStack() as stack:
        if terms.run_id in _runs:
            return
        scratch = stack.enter_context(run_folder())
        write_new_folder(scratch / "spec", files)
        assignment = load_spec(scratch / "spec")
        machine = class_machine(assignment, terms.sandbox, [])
        for key, value in identify(assignment, machine, terms.languages).items():
            if value != terms.identity.get(key):
                raise GraderError(f'its {key} is "{value}", not "{terms.identity.get(key)}"')
        examiner = examiner_for(assignment, machine, terms.seed, scratch, terms.hints)
        stack.push(examiner)
        _runs[terms.run_id] = examiner, stack.pop_all()


def examine(files: Mapping[str, bytes], terms: Terms, submission: bytes) -> bytes:
    join(files, terms)
    examiner = _runs[terms.run_id][0]
    return msgspec.json.encode(examiner.examine(msgspec.json.decode(submission, type=Submission)))


def leave(run_id: str) -> None:
    with _lock:
        if run_id in _runs:
            _runs.pop(run_id)[1].close()
