"""Rids what public and hidden tests have in common of the hidden part, for the students' copy."""

import dataclasses
import re
from collections.abc import Sequence

from msgspec.structs import replace

from grader.batch.machine import own_machine
from grader.batch.scratch import run_folder
from grader.checks.suites.check import files_of, places_of
from grader.checks.suites.hiding.parting import Parting, part_suites
from grader.checks.suites.running import run_suite
from grader.errors import SpecError
from grader.languages import language_for
from grader.languages.prepare import build_reference
from grader.spec.assignment import Assignment
from grader.spec.meanings import Meaning, as_tuple
from grader.spec.tests import ScriptedGame, Suite
from grader.text import decode, listing, to_utf8

_ADVICE = (
    "Put what only hidden tests use in files that no public suite lists, and what programs need "
    'under "build.provided".'
)


def with_public_suite_files(assignment: Assignment) -> Assignment:
    """Raises `SpecError` unless the public suites can do without all that is hidden."""
    parting, spec = part_suites(assignment), assignment.spec
    if parting.refused:
        raise _refusal(assignment, "\n".join(dict.fromkeys(parting.refused.values())))
    _prove_same_results(assignment, parting)
    files = {**assignment.files, **{name: data for name, data in parting.changed.items() if data}}
    suites = list(spec.suites)
    for at, suite in enumerate(suites):
        gone = [name for name in suite.files if parting.changed.get(name, True) in (None, b"")]
        if suite.hidden or not gone:
            continue
        fewer = replace(suite, files=tuple(name for name in suite.files if name not in gone))
        if places_of(fewer).items() <= places_of(suite).items():
            suites[at] = fewer
        else:  # The others would lie elsewhere without them.
            files |= dict.fromkeys(gone, b"")
    return dataclasses.replace(assignment, files=files, spec=replace(spec, suites=tuple(suites)))


def _prove_same_results(assignment: Assignment, parting: Parting) -> None:
    spec = assignment.spec
    suites = [one for one in spec.suites if parting.affects(one) and not one.own_tests]
    runner = assignment.has_reference and language_for(str(spec.reference), spec).test_runner
    if parting.doubts and any(one.runner != runner for one in suites):
        raise _refusal(
            assignment,
            f"{listing(parting.doubts)}: only hidden tests name this, but a public test or a program "
            f'may depend on it. Give the spec a "reference", to try the copy with. Or: {_ADVICE}',
        )
    if tried := [one for one in suites if one.runner == runner]:
        _try_on_the_reference(assignment, parting, tried)


def _try_on_the_reference(
    assignment: Assignment, parting: Parting, suites: Sequence[Suite]
) -> None:
    machine = own_machine(assignment, sandbox=True)
    with run_folder() as scratch, build_reference(assignment, machine, scratch) as build:
        for suite in suites:
            whole, left = (
                {(one.name, not one.problem) for one in run_suite(build, suite, files)}
                for files in (files_of(suite, assignment), files_of(suite, assignment, parting))
            )
            if differing := sorted(whole - left) or sorted(left - whole):
                raise _refusal(
                    assignment,
                    f'In "{suite.item}", {differing[0][0]} goes otherwise for the reference once the '
                    f"hidden tests are gone. {_ADVICE}",
                )


def _refusal(assignment: Assignment, why: str) -> SpecError:
    return SpecError(f"{assignment.path}: the hidden tests cannot be left out safely.\n{why}")


def public_wording(
    assignment: Assignment, games: Sequence[ScriptedGame]
) -> dict[str, tuple[str, ...]]:
    """Returns `other_wording`, without the texts that only hidden games show."""
    listed = assignment.spec.other_wording.items()
    return {text: others for text, others in listed if not _is_hidden(text, assignment, games)}


def public_meanings(assignment: Assignment, games: Sequence[ScriptedGame]) -> dict[str, Meaning]:
    """Returns `meanings`, without the texts that only hidden games show."""

    def public(texts: str | tuple[str, ...]) -> tuple[str, ...]:
        return tuple(one for one in as_tuple(texts) if not _is_hidden(one, assignment, games))

    meanings = {
        text: Meaning(means=public(one.means), does_not_mean=public(one.does_not_mean))
        for text, one in assignment.spec.meanings.items()
    }
    return {text: one for text, one in meanings.items() if one != Meaning()}


def _is_hidden(text: str, assignment: Assignment, games: Sequence[ScriptedGame]) -> bool:
    """Says whether only hidden games show a text. A model's messages are all public."""
    fixed = re.findall(r"[^\W\d]+", re.sub(r"\{[^{}]*\}", " ", text).casefold())

    def shows(game: ScriptedGame) -> bool:
        stored = decode(to_utf8(assignment.files.get(game.output_file or "", b"")))
        whole = "\n".join(
            [game.transcript, game.output or "", stored, *game.expected_texts.values()]
        )
        return re.search(r"\b.*\b".join(fixed), whole.casefold()) is not None

    return not assignment.spec.code and {one.hidden for one in games if shows(one)} == {True}
