"""The same examinations on a Dask cluster. Every task carries its spec and its submission."""

import contextlib
import itertools
import uuid
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import msgspec

from grader.batch import cluster_worker
from grader.batch.code_copy import rehearse
from grader.batch.examine import failed_examination
from grader.batch.portable import portable
from grader.errors import InputError
from grader.languages import language_for
from grader.results.findings import Examination
from grader.run.machine import Machine
from grader.spec.assignment import Assignment
from grader.submission import Submission

_CONNECT_SECONDS = 15
# Keeps the scheduler's memory flat however large the class is.
_MAX_IN_FLIGHT = 4000


def examine_on_cluster(
    address: str,
    assignment: Assignment,
    machine: Machine,
    submissions: Sequence[Submission],
    seed: int,
    hints: bool,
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
    rehearse(assignment)
    files = portable(assignment)
    languages = {
        language_for(main, assignment.spec).name for one in submissions for main in one.mains
    }
    identity = cluster_worker.identify(assignment, machine, languages)
    terms = cluster_worker.Terms(
        uuid.uuid4().hex, identity, seed, machine.has_sandbox, languages, hints
    )
    with client, _joined(client, files, terms):
        # As a task and not scattered data, so that it is made again if its worker dies.
        shared = client.submit(dict, tuple(files.items()))
        waiting, running, finished = enumerate(submissions), {}, dask.as_completed(loop=client.loop)

        def submit(how_many: int) -> None:
            for index, submission in itertools.islice(waiting, how_many):
                work = shared, terms, msgspec.json.encode(submission)
                future = client.submit(cluster_worker.examine, *work, pure=False, retries=2)
                running[future] = index
                finished.add(future)

        submit(_MAX_IN_FLIGHT)
        for future in finished:
            try:
                examination = msgspec.json.decode(future.result(), type=Examination)
            except Exception as error:
                reason = f"the cluster could not grade it: {error}"
                examination = failed_examination(assignment.spec, reason)
            yield running.pop(future), examination
            submit(1)


@contextlib.contextmanager
def _joined(client: Any, files: Mapping[str, bytes], terms: cluster_worker.Terms) -> Iterator[None]:
    """Vets every worker before the first task, and has it forget the spec after the last."""
    try:
        answers = client.run(cluster_worker.join, files, terms, on_error="return")
    except Exception as error:
        raise InputError(f"The workers cannot run the grader: {error}") from None
    try:
        if not answers:
            raise InputError("The scheduler has no workers; start some with `dask worker`.")
        if refusals := [f"{worker}: refused: {why}" for worker, why in answers.items() if why]:
            raise InputError("\n".join(refusals))
        yield
    finally:
        with contextlib.suppress(Exception):
            client.run(cluster_worker.leave, terms.run_id, on_error="ignore")
