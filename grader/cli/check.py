"""`grader check`. It starts the compiler first, and loads the rest of the grader meanwhile."""

import contextlib
import sys
from argparse import Namespace

from grader.batch.head_start import HeadStart
from grader.batch.stored_document import StoredDocument
from grader.cli.own_spec import read_own_assignment
from grader.cli.settings import settings_from
from grader.spec.assignment import BUNDLED_PREFIX, bundled_names, find_spec


def run(arguments: Namespace) -> int:
    name = arguments.spec
    # A platform runs this in the student's own folder, where a namesake could be planted.
    if (arguments.classroom50 or arguments.gradescope) and name.lower() in bundled_names():
        name = BUNDLED_PREFIX + name
    document = StoredDocument(find_spec(name))
    assignment, start = read_own_assignment(document), None
    sys.setswitchinterval(0.0005)  # Or the compiler's thread waits 5 ms at each of its steps.
    with contextlib.suppress(Exception):  # The spec is not vetted yet, and its faults come first.
        if not arguments.watch:
            start = HeadStart(assignment, arguments.path, settings_from(arguments))
    with start or contextlib.nullcontext():
        from grader.checks.loading import vetted
        from grader.cli import checking

        return checking.run(vetted(assignment, document), arguments, start)
