"""When programs may run with no sandbox, and what the user is told about this machine."""

from collections.abc import Sequence
from pathlib import Path

from grader.errors import InputError
from grader.run.workshop import Workshop, open_workshop, user_limits
from grader.spec.languages import languages_of
from grader.spec.load import Assignment
from grader.text import listing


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
    compiled = [one.title for one in languages_of(assignment.spec) if one.compilers]
    toolchains = {"C": workshop.toolchain, **dict(workshop.others)}
    lacking = [
        title for title in compiled if title in toolchains and not toolchains[title].has_sanitizers
    ]
    if assignment.spec.item_checking("memory") and lacking:
        warnings.append(
            f"The sanitizers are not installed for {listing(lacking)}, or cannot start here. Only "
            "crashes count as memory errors, so an overrun can pass."
        )
    if limits := user_limits():
        flags = listing([f"ulimit {flag}" for flag in limits])
        warnings.append(
            f"This shell has set {flags}, which programs meet on top of the spec's limits."
        )
    if workshop.readable is None:
        warnings.append(f"Programs run with no sandbox: {workshop.sandbox_problem}.")
    if not workshop.exact_waiting:
        warnings.append(
            "Waiting for input is guessed from silence here, so heavy load can upset it."
        )
    return warnings


def spec_warnings(assignment: Assignment) -> list[str]:
    """For whoever grades others with it."""
    if not (assignment.recorded or assignment.spec.generated_in_advance):
        return []
    return [
        "With no reference at hand, only the games that students have are played, so a table of "
        'their answers would pass. Grade with a spec whose "reference" exists.'
    ]
