"""Which of a workspace's files each suite takes its tests from, and which are hidden as a whole."""

import functools
import re
from collections.abc import Iterable, Mapping
from pathlib import PurePosixPath

from grader.checks.suites.commands.lines import C_SUFFIXES
from grader.languages import LANGUAGES, language_of
from grader.spec.assignment import Assignment
from grader.spec.project_paths import is_build_file, steers_a_tool
from grader.spec.tests import Suite

NATIVE_SUFFIXES = "|".join(one.removeprefix(".") for one in (*C_SUFFIXES, ".o"))
_GAP = r"""(?:[}*?\])"']|%\d*[sd]?|\$\w+)"""
"""What ends the varying part of a name: a field, a wildcard, a variable or the start of a string."""
_FOR_PEOPLE = ("readme", "license", "requirements", ".")


def files_with_tests(suite: Suite, assignment: Assignment) -> set[str]:
    """Returns the files that a suite lists; or else those in which pytest or JUnit would look."""
    if suite.files:
        return set(suite.files)
    found = {
        name
        for language in LANGUAGES.values()
        if language.test_runner == suite.runner
        for name in assignment.workspace_files
        if language.count_tests(name, assignment.files[name])
    }
    listed = {name for one in _suites(assignment, is_hidden=True) for name in one.files}
    return found if suite.hidden else found - listed


def hidden_files(assignment: Assignment) -> set[str]:
    """Returns the workspace's files that only hidden suites list, and the data that only they name."""
    public, hidden = (
        {name for one in _suites(assignment, wanted) for name in files_with_tests(one, assignment)}
        for wanted in (False, True)
    )
    public |= {*assignment.spec.build.provided, *assignment.spec.build.jars}
    own = (hidden - public).intersection(assignment.workspace_files)
    if not _suites(assignment, is_hidden=True):
        return own
    others = [name for name in assignment.workspace_files if name not in own]
    shown = text_of([*others, *assignment.reference_files], assignment, is_hidden=False)
    secret = text_of(own, assignment, is_hidden=True)
    data = (name for name in others if name not in public and is_data(name))
    code = text_of([one for one in others if not is_data(one)], assignment, is_hidden=False)
    return own | {
        name
        for name in data
        if has_name(secret, name)
        or (may_open(secret, name, assignment) and not may_open(code, name, assignment))
        if not has_name(shown, name)
    }


def is_for_people(name: str) -> bool:
    return PurePosixPath(name).name.lower().startswith(_FOR_PEOPLE)


def may_open(text: bytes, name: str, assignment: Assignment) -> bool:
    """Says whether a text may put a file's name together, or go through the folder that has it."""
    path = PurePosixPath(assignment.spec.project_path(name))
    if is_for_people(name):
        return False
    patterns = [rf"{_GAP}[\w-]*{re.escape(path.suffix)}(?![\w(.])"] if path.suffix else []
    if start := re.match(r"[A-Za-z_-]{2,}", path.name):
        patterns.append(rf"""["'/]{start[0]}(?:[{{*$%]|["']\s*\+)""")
    for folder in path.parts[:-1]:
        patterns.append(rf"""(?<![\w.-]){re.escape(folder)}(?:/?["']|/[\w-]*[{{*$%])""")
    return any(_has(text, one) for one in patterns)


@functools.lru_cache(maxsize=256)
def _has(text: bytes, pattern: str) -> bool:
    """Says whether a text has a pattern. The files of one folder or ending share theirs."""
    return bool(re.search(pattern.encode(errors="replace"), text))


def without_hidden_files(assignment: Assignment) -> Mapping[str, bytes | None]:
    """Returns what takes each hidden file's place: nothing, or an empty source if a build names it."""
    hidden = hidden_files(assignment)
    others = [name for name in assignment.workspace_files if name not in hidden]
    shown = text_of(others, assignment, is_hidden=False) if hidden else b""
    return {name: stand_in(name, shown) for name in sorted(hidden)}


def stand_in(name: str, shown: bytes) -> bytes | None:
    """Returns what takes a file's place, given the text of those that stay."""
    return b"" if is_native(name) and has_name(shown, name, NATIVE_SUFFIXES) else None


def is_native(name: str) -> bool:
    return name.endswith(C_SUFFIXES)


def needless_files(assignment: Assignment) -> set[str]:
    """Returns the hidden files that no public test can miss: pytest's or JUnit's, that none names."""
    hidden = hidden_files(assignment)
    others = [name for name in assignment.workspace_files if name not in hidden]
    shown = text_of(others, assignment, is_hidden=False) if hidden else b""
    return {
        name
        for name in hidden
        if any(one.count_tests(name, assignment.files[name]) for one in LANGUAGES.values())
        if PurePosixPath(name).stem.encode(errors="replace") not in shown
    }


def is_code(name: str) -> bool:
    return language_of(name) is not None or is_native(name)


def is_data(name: str) -> bool:
    return not (is_code(name) or is_build_file(name) or steers_a_tool(name))


def _suites(assignment: Assignment, is_hidden: bool) -> list[Suite]:
    return [one for one in assignment.spec.suites if one.hidden == is_hidden and not one.own_tests]


def text_of(names: Iterable[str], assignment: Assignment, is_hidden: bool) -> bytes:
    """Returns these files' text, with the commands of the hidden suites or of the public ones."""
    commands: list[object] = [(one.command, one.setup) for one in _suites(assignment, is_hidden)]
    if not is_hidden:
        commands.append(assignment.spec.setup)
    return b"\n".join([repr(commands).encode(), *(assignment.files[name] for name in names)])


def has_name(text: bytes, name: str, suffixes: str = "") -> bool:
    """Says whether a text has a file's name; with `suffixes`, under any of those."""
    path = PurePosixPath(name)
    word = rf"{re.escape(path.stem)}\.(?:{suffixes})" if suffixes else re.escape(path.name)
    pattern = rf"(?<![\w.-]){word}(?!\w)".encode(errors="replace")
    return path.stem.encode(errors="replace") in text and bool(re.search(pattern, text))
