"""The mistakes in a spec's `calls`."""

from msgspec.structs import replace

from grader.checks.calls.driver import calls_for
from grader.checks.calls.plan import key_of
from grader.languages import language_for, languages_of
from grader.languages.notation import Notation
from grader.spec.assignment import Assignment
from grader.spec.consistency import file_problems, item_problems
from grader.spec.document import Place, Problems
from grader.spec.input_checks import InputChecker, types_of
from grader.spec.script import parse_script
from grader.spec.tests import ScriptedCall
from grader.text import shorten, suggest


def call_problems(assignment: Assignment) -> Problems:
    spec = assignment.spec
    names = [one.name for one in languages_of(spec)]
    for at, call in enumerate(spec.calls):
        place = ("calls", at)
        if not (call.frees and call.item in spec.checked_by("leaks")):
            yield from item_problems(spec, call.item, (*place, "item"))
            if call.frees and call.expects_nothing and not call.same_output:
                yield place, 'with "frees" alone, its "item" is the one with "check: leaks"'
        yield from file_problems(call.files, (*place, "files"))
        yield from _own_problems(call, place)
        if call.needs_reference:
            yield from _reference_problems(assignment, call, place)
        if call.language is not None and call.language not in names:
            yield (
                (*place, "language"),
                f'no program is in "{call.language}"{suggest(call.language, names)}',
            )
    for language in languages_of(spec):
        if language.notation is None:
            yield ("calls",), f'calls cannot be made in "language: {language.name}"'
            continue
        own = calls_for(language.name, spec.calls)
        for at, call in own.items():
            yield from _code_problems(call, language.notation, language.title, ("calls", at))
        decided = {one.item for one in replace(spec, calls=tuple(own.values())).tests}
        if language.frees_by_itself:
            decided.update(spec.checked_by("leaks"))
        for item in {one.item for one in spec.calls} - decided:
            yield ("calls",), f'no call decides "{item}" for a program in {language.title}'


def _own_problems(call: ScriptedCall, place: Place) -> Problems:
    checker = InputChecker()
    for name, one in call.given.items():
        yield from checker.problems(one, (*place, "given", name), name)
        if not (name.isidentifier() and name.isascii()):
            yield (*place, "given", name), f'"{name}" cannot be the name of a variable'
    if call.raises and call.returns is not None:
        yield place, 'give "returns" or "raises", and not both'
    if call.raises is not None and not all(
        map(str.isidentifier, call.raises.replace("::", ".").split("."))
    ):
        yield (*place, "raises"), '"raises" is the name of an exception, such as ValueError'
    if call.prints is not None and (
        call.same_output or (call.types and parse_script(call.prints).moves)
    ):
        yield (
            (*place, "prints"),
            'this "prints" cannot go with "same_output" or "types"; remove one',
        )
    if not all(line.replace("\t", "").isprintable() for line in call.types):
        yield (*place, "types"), "each of these must be one line of text"


def _code_problems(call: ScriptedCall, notation: Notation, title: str, place: Place) -> Problems:
    kinds, due = dict(types_of(call.given)), call.returns
    if problem := notation.problem(call.setup, call.call, kinds):
        yield place, problem
    if due is not None and notation.parse(due) is None:
        is_code = notation.could_be_code(due, " ".join([call.setup, *kinds]))
        if not is_code or notation.problem("", due, {}):
            yield (
                (*place, "returns"),
                f"this is no value; if it is text, write '\"{shorten(due, 40)}\"'",
            )
    if call.raises and not notation.has_exceptions:
        yield (*place, "raises"), f'{title} has no exceptions; give this call a "language"'


def _reference_problems(assignment: Assignment, call: ScriptedCall, place: Place) -> Problems:
    if assignment.has_reference:
        language = language_for(call.program or str(assignment.spec.reference), assignment.spec)
        if call.language not in (None, language.name):
            yield (
                place,
                f'the reference is in {language.title}, and cannot make this call; add "returns"',
            )
    elif key_of(call) not in (one.call for one in assignment.recorded_calls):
        yield (
            place,
            'this call expects nothing; add "returns", "prints" or "raises", or a "reference" file that exists',
        )
