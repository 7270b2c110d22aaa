"""When programs may run with no sandbox, and what the user is told about this machine."""

from collections.abc import Sequence
from pathlib import Path

from grader.errors import InputError
from grader.run.workshop import Workshop, open_workshop
from grader.spec.load import Assignment


def own_workshop(assignment: Assignment, sandbox: bool, private: Sequence[Path] = ()) -> Workshop:
    """For one's own code, which may run with no sandbox where there is none."""
    return open_workshop(assignment.spec, sandbox, [assignment.path.parent, *private])


def class_workshop(assignment: Assignment, sandbox: bool, private: Sequence[Path]) -> Workshop:
    workshop = own_workshop(assignment, sandbox, private)
    if sandbox and workshop.readable is None:
        raise InputError(
            f"There is no sandbox on this machine ({workshop.sandbox_problem}), so students' "
            "programs could read and change your files. To grade anyway, add --no-sandbox."
        )
    return workshop


def machine_warnings(assignment: Assignment, workshop: Workshop) -> list[str]:
    """What the instructor should know before grading starts."""
    warnings = []
    if assignment.spec.item_checking("memory") and not (
        workshop.toolchain.has_sanitizers or assignment.spec.language in ("python", "other")
    ):
        warnings.append(
            "The compiler's sanitizers are not installed, so only crashes count as memory errors. "
            "No student loses points for it."
        )
    if workshop.readable is None:
        warnings.append(f"Programs run with no sandbox: {workshop.sandbox_problem}.")
    if not workshop.exact_waiting:
        warnings.append(
            "Waiting for input is guessed from silence here, so heavy load can upset it."
        )
    return warnings
