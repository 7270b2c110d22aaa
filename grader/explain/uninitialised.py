"""Finds variables that are read before they are set.

Such a variable can spoil any game, and so outranks a referee's guess at a cause.
"""

import re
from collections.abc import Mapping, Sequence

from grader.explain.failed_run import FailedRun
from grader.explain.probed import Subject
from grader.languages.source import Edit, SourceVariable
from grader.results.findings import Cause, Place
from grader.run.transcript import Transcript
from grader.source.tree import around, line_of, text_of, walk
from grader.text import listing

_MAX_VARIABLES = 60


def zeroing_edits(subject: Subject) -> dict[Edit, SourceVariable]:
    """Returns the edit that sets each variable with no starting value to 0."""
    unset = [(s, one) for s in subject.sources for one in s.variables if one.is_unset]
    return {
        edit: one
        for source, one in unset[:_MAX_VARIABLES]
        for edit in list(subject.syntax.starting_values(source, one))[:1]
    }


def first_sizes_an_array(variable: SourceVariable) -> bool:
    """Says whether its first use is as the size of an array. No starting value is then right."""
    later = (one for one in walk(variable.scope) if one.start_byte >= variable.node.end_byte)
    uses = (one for one in later if one.type == "identifier" and text_of(one) == variable.name)
    first = next(uses, None)
    return first is not None and around(first, {"array_declarator"}) is not None


def _described(variable: SourceVariable, line: int) -> str:
    if variable.type.endswith("[]"):
        return f"a place of {variable.name} (line {line})"
    return f"{variable.name} (line {line})"


def _at_declaration(variable: SourceVariable) -> str:
    if variable.type.endswith("[]"):
        # It may need no starting value: the index that stores or reads may be the mistake.
        return (
            f"Each place of {variable.name} holds a leftover value until something is stored in it."
        )
    if first_sizes_an_array(variable):
        return (
            "An array's size is fixed where it is declared. So declare the array only after "
            f"{variable.name} has its value."
        )
    return f"{variable.name} gets no starting value here."


def unset_variables(
    failed: FailedRun, variables: Mapping[Edit, SourceVariable]
) -> tuple[Cause, Sequence[Place]] | None:
    """Returns a cause and places for the variables that change the wrong turn by starting at 0."""
    subject, program, wrong = failed.subject, failed.program, failed.wrong
    if not program.edits:
        return None

    def seen(played: Transcript) -> object:
        """Returns what is compared of two runs; None if this one tells nothing."""
        if played.ending.is_runaway or not played.outputs:
            return None
        text = b"".join(played.outputs[wrong.turn : wrong.turn + 1])
        ending = played.ending if wrong.turn >= len(played.outputs) - 1 else None
        return re.sub(rb"-?\d+", b"", text) if failed.is_wording else (text, ending, played.files)

    jobs = [(failed.game, edits) for edits in ((), *((number,) for number in program.edits))]
    # Most of these would spin as long as the game did.
    steps = subject.syntax.max_steps // (100 if failed.played.ending.is_runaway else 1)
    usual, *others = map(seen, program.play(jobs, steps))
    culprits = [
        edit
        for edit, other in zip(program.edits.values(), others, strict=True)
        if other not in (usual, None)
    ]
    if not culprits:
        return None
    names = listing([_described(variables[one], line_of(one.node)) for one in culprits], "or")
    if names.startswith("a place"):
        names = names[0].upper() + names[1:]
    cause = Cause(
        "uninitialised",
        f"{names} is used before it is given a value. It may happen to be 0 on your computer, but it "
        "can hold anything.",
    )
    return cause, [
        subject.place(one.source, line_of(one.node), _at_declaration(variables[one]), "unset")
        for one in culprits
    ]
