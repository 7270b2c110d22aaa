"""What generated games and generated calls both take from the reference.

Each is made in two sets. The public set is the same for every seed, and goes into the students' copy.
The private set follows from the reference's text, which students lack, so no table of answers passes.
"""

import hashlib

from grader.judge.check import ClassContext
from grader.languages.build import Build
from grader.languages.prepare import build_reference
from grader.spec.assignment import Assignment
from grader.text import to_utf8

PUBLIC_SEED = "0"


def private_seed(assignment: Assignment, seed: int) -> str:
    """Returns the seed of the private set. With no reference, there is only the public set."""
    source = to_utf8(assignment.files.get(str(assignment.spec.reference), b""))
    return f"{seed} {hashlib.sha256(source).hexdigest()}" if source else PUBLIC_SEED


def built_reference(shared: ClassContext) -> Build:
    """Builds the reference, and keeps it for the whole class. Ask for it through `shared.once`."""
    build = build_reference(shared.assignment, shared.machine, shared.scratch)
    return shared.closing.enter_context(build)
