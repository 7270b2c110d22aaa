"""What runs on a Dask worker. It sets itself up on its first task, since it can join at any time."""

import contextlib
import sys
import threading
from collections.abc import Mapping
from typing import NamedTuple

import msgspec

from grader._version import __version__
from grader.batch.cache import engine_digest
from grader.batch.machine import class_workshop
from grader.batch.scratch import run_folder
from grader.errors import GraderError
from grader.files import write_new_folder
from grader.intake.submission import Submission
from grader.judge.examine import Examiner
from grader.run.workshop import Workshop
from grader.spec.load import Assignment, load_spec

Identity = dict[str, str]


class Terms(NamedTuple):
    """What one run asks of every worker."""

    run_id: str
    identity: Identity
    seed: int
    sandbox: bool


_runs: dict[str, tuple[Examiner, contextlib.ExitStack]] = {}
_lock = threading.Lock()


def identify(assignment: Assignment, workshop: Workshop) -> Identity:
    """All that must be the same on two machines for them to give the same marks."""
    toolchains = (workshop.toolchain, *dict(workshop.others).values())
    runs_python = assignment.spec.language in ("python", "any")
    return {
        "grader": f"{__version__} ({engine_digest()[:12]})",
        "compiler": "; ".join(one.version for one in toolchains),
        "sanitizers": ", ".join(str(one.has_sanitizers) for one in toolchains),
        "Python": "{}.{}".format(*sys.version_info) if runs_python else "",
        "way of waiting": "exact" if workshop.exact_waiting else "guessed",
    }


def join(files: Mapping[str, bytes], terms: Terms) -> None:
    """Raises if this machine could give other marks."""
    with _lock, contextlib.ExitStack() as stack:
        if terms.run_id in _runs:
            return
        scratch = stack.enter_context(run_folder())
        write_new_folder(scratch / "spec", files)
        assignment = load_spec(scratch / "spec")
        workshop = class_workshop(assignment, terms.sandbox, [])
        for key, value in identify(assignment, workshop).items():
            if value != terms.identity.get(key):
                raise GraderError(f'its {key} is "{value}", not "{terms.identity.get(key)}"')
        examiner = stack.enter_context(Examiner(assignment, workshop, terms.seed, scratch))
        _runs[terms.run_id] = examiner, stack.pop_all()


def examine(files: Mapping[str, bytes], terms: Terms, submission: bytes) -> bytes:
    join(files, terms)
    examiner = _runs[terms.run_id][0]
    return msgspec.json.encode(examiner.examine(msgspec.json.decode(submission, type=Submission)))


def leave(run_id: str) -> None:
    with _lock:
        if run_id in _runs:
            _runs.pop(run_id)[1].close()
