"""The same examinations on a Dask cluster. Every task carries its spec and its submission."""

import itertools
import sys
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import msgspec

from grader._version import __version__
from grader.batch.cache import engine_digest
from grader.batch.packaging import portable
from grader.batch.scratch import run_folder
from grader.batch.workshops import class_workshop
from grader.errors import GraderError, InputError
from grader.files import write_new_folder
from grader.intake.submission import Submission
from grader.judge.examine import Examiner, failed_examination
from grader.judge.findings import Examination
from grader.run.workshop import Workshop
from grader.spec.load import Assignment, load_spec

_CONNECT_SECONDS = 15
# Keeps the scheduler's memory flat however large the class is.
_MAX_IN_FLIGHT = 4000

Identity = dict[str, str]


def identify(assignment: Assignment, workshop: Workshop) -> Identity:
    """All that must be the same on two machines for them to give the same marks."""
    toolchains = (workshop.toolchain, *dict(workshop.others).values())
    runs_python = assignment.spec.language in ("python", "any")
    return {
        "grader": f"{__version__} ({engine_digest()[:12]})",
        "compiler": "; ".join(one.version for one in toolchains),
        "sanitizers": ", ".join(str(one.has_sanitizers) for one in toolchains),
        "Python": "{}.{}".format(*sys.version_info) * runs_python,
        "way of waiting": "exact" if workshop.exact_waiting else "guessed",
    }


def examine_on_cluster(
    address: str,
    assignment: Assignment,
    workshop: Workshop,
    submissions: Sequence[Submission],
    seed: int,
) -> Iterator[tuple[int, Examination]]:
    try:
        import distributed
    except ImportError:
        raise InputError(
            "--scheduler needs Dask: install the grader with its [cluster] extra."
        ) from None
    dask: Any = distributed
    try:
        client = dask.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"{address}: no Dask scheduler answers: {error}") from None
    with client:
        files = portable(assignment, assignment.spec)
        terms = identify(assignment, workshop), seed, workshop.readable is not None
        _vet_workers(client, files, terms)
        # As a task and not scattered data, so that it is made again if its worker dies.
        shared = client.submit(dict, tuple(files.items()))
        waiting, running, finished = enumerate(submissions), {}, dask.as_completed(loop=client.loop)

        def submit(how_many: int) -> None:
            for index, submission in itertools.islice(waiting, how_many):
                future = client.submit(
                    _work, shared, *terms, msgspec.json.encode(submission), pure=False, retries=2
                )
                running[future] = index
                finished.add(future)

        submit(_MAX_IN_FLIGHT)
        for future in finished:
            try:
                examination = msgspec.json.decode(future.result(), type=Examination)
            except Exception as error:
                examination = failed_examination(
                    assignment.spec, f"the cluster could not grade it: {error}"
                )
            yield running.pop(future), examination
            submit(1)


def _vet_workers(
    client: Any, files: Mapping[str, bytes], terms: tuple[Identity, int, bool]
) -> None:
    try:
        answers = client.run(_work, files, *terms, None, on_error="return")
    except Exception as error:
        raise InputError(f"The workers cannot run the grader: {error}") from None
    if not answers:
        raise InputError("The scheduler has no workers; start some with `dask worker`.")
    refusals = [f"{worker}: refused: {answer}" for worker, answer in answers.items() if answer]
    if refusals:
        raise InputError("\n".join(refusals))


def _work(
    files: Mapping[str, bytes], wanted: Identity, seed: int, sandbox: bool, submission: bytes | None
) -> bytes:
    """Runs on a worker. Each task checks the machine, since a worker can join at any time."""
    with run_folder() as scratch:
        write_new_folder(scratch / "spec", files)
        assignment = load_spec(scratch / "spec")
        workshop = class_workshop(assignment, sandbox, [])
        for key, value in identify(assignment, workshop).items():
            if value != wanted.get(key):
                raise GraderError(f'its {key} is "{value}", not "{wanted.get(key)}"')
        if submission is None:
            return b""
        with Examiner(assignment, workshop, seed, scratch) as examiner:
            return msgspec.json.encode(
                examiner.examine(msgspec.json.decode(submission, type=Submission))
            )
