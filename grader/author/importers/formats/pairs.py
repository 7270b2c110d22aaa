"""Imports pairs of input and output files, whose paths differ only in saying which they are."""

import re
from collections import defaultdict
from pathlib import PurePosixPath

from grader.author.importers.course import Course
from grader.author.importers.draft import Draft
from grader.author.importers.hand_in import is_source
from grader.languages import LANGUAGES
from grader.spec.project_paths import is_built
from grader.spec.tests import ScriptedGame
from grader.text import count, listing

_INPUTS = ("in", "input", "inputs", "stdin", "inp")
_OUTPUTS = (
    "out",
    "output",
    "outputs",
    "ans",
    "answer",
    "answers",
    "expected",
    "exp",
    "stdout",
    "sol",
    "ok",
)
_WORDS = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+|[^\W\d_]+")
_PRIVATE = {"hidden", "private", "secret"}

Sides = dict[tuple[str, ...], tuple[list[str], list[str]]]


def find(course: Course) -> list[str]:
    sides = _sides(course).values()
    has_output = any(outputs for _, outputs in sides)
    return [
        path for inputs, _ in sides for path in inputs if has_output or path.lower().endswith(".in")
    ]


def read(course: Course) -> Draft:
    draft = Draft(keys={"languages": tuple(LANGUAGES)})
    sides = _sides(course)
    # A course's top folder is no part of a test's name, where all of them are in it.
    tops = {path.partition("/")[0] for inputs, _ in sides.values() for path in inputs}
    is_in_tests = tops <= {"tests", "test", "testcases", "cases", "data"}
    for key, (inputs, outputs) in sides.items():
        _check_is_a_pair(course, inputs, outputs)
        given, due = PurePosixPath(inputs[0]), PurePosixPath(outputs[0])
        is_plain = given.suffix.lower() == ".in" and given.parent == due.parent
        words = given.with_suffix("").parts if is_plain else key
        if is_in_tests:
            words = words[1:]
        separator = "/" if is_plain else "-"
        name = separator.join(words) or "test"
        kept = [
            draft.carry(path if path.startswith("tests/") else f"tests/{path}", course.files[path])
            for path in (inputs[0], outputs[0])
        ]
        is_hidden = not _PRIVATE.isdisjoint(key)
        game = ScriptedGame(name=name, input_file=kept[0], output_file=kept[1], hidden=is_hidden)
        draft.add(name, 1, game, title="")
    if hidden := sum(game.hidden for game in draft.games):
        draft.carried_over.append(
            f"Hidden from students, as their names say: {count(hidden, 'test')}."
        )
    paired = {str(PurePosixPath(path).with_suffix("")) for path in find(course)}
    taken = {path for inputs, outputs in sides.values() for path in (*inputs, *outputs)}
    beside = (path for path in course.files if path not in taken and not is_source(path))
    if more := [path for path in beside if str(PurePosixPath(path).with_suffix("")) in paired]:
        draft.not_carried_over.append(
            f"{count(len(more), 'file')} named after a test, such as {more[0]}, went unused. "
            "A game can have arguments, files and an exit_status."
        )
    return draft


def _sides(course: Course) -> Sides:
    """Returns the inputs and the outputs that go together, by the other words of their paths."""
    sides: Sides = defaultdict(lambda: ([], []))
    for path in course.files:
        is_other = any(part.startswith((".", "__")) for part in path.split("/"))
        is_a_program = is_built("", course.files[path])
        if is_other or is_source(path) or is_a_program:
            continue
        words = [word.lower() for word in _WORDS.findall(path)]
        # The last such word decides, so that `input/3.out` is an output.
        if roles := [word for word in words if word in _INPUTS + _OUTPUTS]:
            key = tuple(word for word in words if word not in (*_INPUTS, *_OUTPUTS, "txt"))
            inputs, outputs = sides[key]
            (outputs if roles[-1] in _OUTPUTS else inputs).append(path)
    return sides


def _check_is_a_pair(course: Course, inputs: list[str], outputs: list[str]) -> None:
    if not inputs:
        cause = "there is no input for it, with a name that differs only in saying so"
        raise course.error(outputs[0], cause)
    if len(inputs) > 1 or len(outputs) > 1:
        rivals = listing([PurePosixPath(one).name for one in (*inputs[1:], *outputs)])
        cause = f"it could go with {rivals}; keep just one output for each input"
        raise course.error(inputs[0], cause)
    if not outputs:
        raise course.error(inputs[0], "there is no output for it")
