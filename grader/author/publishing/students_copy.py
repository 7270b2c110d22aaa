"""The copy of a spec that students get, with nothing hidden in it."""

import dataclasses

from grader.author.publishing.copy_proof import prove_copy, refuse_withheld
from grader.author.recording import reference_build
from grader.batch.code_copy import rehearse
from grader.batch.portable import portable
from grader.checks.table import checks_for
from grader.judge.check import with_keys
from grader.spec.assignment import Assignment
from grader.spec.model import Recorded


def students_copy(assignment: Assignment, recorded: Recorded) -> dict[str, bytes]:
    """Returns the files of the copy. `recorded` stands in for the reference, which stays behind.

    The spec is written afresh from its parsed form, since a comment could give a hidden test away.
    """
    spec = assignment.spec
    copy = dataclasses.replace(assignment, recorded_calls=())
    decided: set[str | None] = set()
    for check in checks_for(assignment):
        copy = check.publish(copy, recorded, lambda: reference_build(assignment))
        if check.runs_spec_code:
            decided.update(check.decides())
    decided.update(test.item for test in copy.spec.tests)
    items = dict.fromkeys(test.item for test in (*spec.tests, *recorded.games))
    withheld = [item for item in items if item and item not in decided]
    # Without its hidden calls and suites, a library would look like a whole program.
    is_library = spec.is_library or (copy.spec.needs_main and not spec.needs_main)
    copy = with_keys(
        copy, reference=None, withheld=(*spec.withheld, *withheld), is_library=is_library
    )
    errors = rehearse(assignment)
    refuse_withheld(assignment, copy.spec)
    files = portable(copy)
    prove_copy(assignment, files, errors)
    return files
