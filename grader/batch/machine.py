"""When programs may run with no sandbox, and what the user is told about this machine."""

import contextlib
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from grader.errors import GraderError, InputError
from grader.languages import LANGUAGES, language_for
from grader.languages.language import Tools
from grader.run.machine import Machine, open_machine, user_limits
from grader.spec.assignment import Assignment
from grader.submission import Submission
from grader.text import listing


def own_machine(assignment: Assignment, sandbox: bool, private: Sequence[Path] = ()) -> Machine:
    """Opens the machine for one's own code, which may run with no sandbox where there is none."""
    return open_machine(assignment.spec, sandbox, [assignment.path.parent, *private])


def class_machine(assignment: Assignment, sandbox: bool, private: Sequence[Path]) -> Machine:
    machine = own_machine(assignment, sandbox, private)
    if sandbox and not machine.has_sandbox:
        raise InputError(
            f"There is no sandbox on this machine ({machine.sandbox_problem}), so students' "
            "programs could read and change your files. To grade anyway, add --no-sandbox."
        )
    return machine


def refuse_without_compiler(
    assignment: Assignment, machine: Machine, submission: Submission
) -> None:
    """Raises `InputError` if the machine has no C compiler, nor the tools of this program."""
    if submission.programs and not machine.has_c_compiler:
        try:
            language_for(submission.programs[0], assignment.spec).tools(machine, assignment.spec)
        except GraderError as error:
            raise InputError(str(error)) from None


def tools_for(
    assignment: Assignment, machine: Machine, submissions: Iterable[Submission]
) -> dict[str, Tools | None]:
    """Returns the tools of these submissions' languages by title, with None for missing ones."""
    spec, found = assignment.spec, dict[str, Tools | None]()
    for language in (language_for(main, spec) for one in submissions for main in one.mains):
        found[language.title] = None
        with contextlib.suppress(GraderError):
            found[language.title] = language.tools(machine, spec)
    return dict(sorted(found.items()))


def machine_warnings(machine: Machine, tools: Mapping[str, Tools | None]) -> list[str]:
    """Returns what the instructor should know of this machine before grading starts."""
    warnings = []
    if lacking := [title for title, one in tools.items() if one and one.lacks_sanitizers]:
        warnings.append(
            f"The sanitizers are not installed for {listing(lacking)}, or cannot start here. Where "
            "a program does not crash, a memory item that is worth points is left for you to mark."
        )
    if limits := user_limits():
        flags = listing([f"ulimit {flag}" for flag in limits])
        warnings.append(
            f"This shell has set {flags}, which programs meet on top of the spec's limits."
        )
    if not machine.has_sandbox:
        warnings.append(f"Programs run with no sandbox: {machine.sandbox_problem}.")
    if not machine.exact_waiting and tools.keys() - {one.title for one in LANGUAGES.values()}:
        warnings.append(
            "Waiting for input is guessed from silence here, so heavy load can upset it."
        )
    return warnings


def spec_warnings(assignment: Assignment) -> list[str]:
    """Returns what whoever grades others with a spec should know.

    An installed spec is not asked for its reference, which nobody can give it.
    """
    from grader.checks.suites.hiding.split import split_suites

    warnings = []
    if not assignment.is_bundled and (
        assignment.recorded or assignment.recorded_calls or assignment.spec.generated_in_advance
    ):
        warnings.append(
            "With no reference at hand, only the games that students have are played, so a table of "
            'their answers would pass. Grade with a spec whose "reference" exists.'
        )
    if split_suites(assignment).refused:
        warnings.append(
            "Some public tests cannot be parted from hidden ones, so their messages are not shown. "
            "`grader publish` says why, and what to do."
        )
    return warnings
