"""Has pytest list the same files only once in a run of the tests, whichever worker or fork asks.

Many tests grade one program after another against one course, and the listing is half of that work.
"""

import hashlib
import pickle
from unittest import mock

from grader.batch.cache import private_folder
from grader.checks.suites.plan import settings_of
from grader.checks.suites.runners.pytest import runner
from grader.checks.suites.runners.pytest.process import run_pytest
from grader.files import write_whole
from grader.languages import language_for


def _run_or_recall(suite, layout, shared, tests):
    if not layout.settings.get("is_listing"):
        return run_pytest(suite, layout, shared, tests)
    spec, machine = shared.assignment.spec, shared.machine
    conditions = (
        (settings_of(suite), layout),
        (spec.language, spec.languages, spec.limits, spec.build),
        (machine.has_sandbox, machine.exact_waiting, machine.user),
        language_for("test.py", spec).tools(machine, spec).stamp,
    )
    path = private_folder("listings") / hashlib.sha256(repr(conditions).encode()).hexdigest()
    if not path.exists():
        write_whole(path, pickle.dumps(run_pytest(suite, layout, shared, tests)))
    return pickle.loads(path.read_bytes())


sharing = mock.patch.object(runner, "run_pytest", _run_or_recall)
