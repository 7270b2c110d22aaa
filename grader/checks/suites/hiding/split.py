"""The files of the public suites, without the hidden tests and without what only those use.

Public tests are run on these files, and the students' copy holds them, so neither has anything to
give away. The text alone decides: no program is at hand to load the tests with.
"""

import re
from collections.abc import Collection, Sequence
from pathlib import PurePosixPath

from grader.checks.suites.hiding.reach import (
    files_with_tests,
    is_data,
    needless_files,
    without_hidden_files,
)
from grader.checks.suites.hiding.splitter import (
    OWN_FILE_ADVICE,
    Inseparable,
    RunnerFiles,
    Splitter,
    SuiteFiles,
)
from grader.checks.suites.hiding.suite_split import SuiteSplit
from grader.checks.suites.runner import ListedTest
from grader.languages import LANGUAGES
from grader.languages.language import Language
from grader.spec.assignment import Assignment
from grader.spec.project_paths import is_named_as_test

MARKING_RUNNER = "pytest"
"""The runner whose tests can call themselves hidden, with gradescope-utils' `@visibility`."""
_TEST_MACRO = re.compile(rb"(?m)^[ \t]*(?:\w+_)?(?:TEST|SCENARIO)\w*\(")


def split_suites(assignment: Assignment, marked: Collection[ListedTest] = ()) -> SuiteSplit:
    """Works out what is left of each public suite's files without the hidden tests.

    `marked` are the tests of public suites that their own files call hidden.
    """
    spec, gone = assignment.spec, without_hidden_files(assignment)
    split = SuiteSplit(
        dict(gone), for_all={*assignment.workspace_files} - needless_files(assignment)
    )
    suites = [one for one in spec.suites if not one.own_tests]
    if not (marked or any(one.hidden for one in suites)):
        return split
    explicit = [*(name for one in suites for name in one.files), *spec.build.provided]
    split.uncertain += [name for name in gone if name not in explicit and is_data(name)]
    # One file may be listed by two paths, or lie in two folders.
    names: dict[tuple[str, bytes], str] = {}
    usual = {
        name: names.setdefault((PurePosixPath(name).name, assignment.files[name]), name)
        for name in (*explicit, *assignment.workspace_files)
    }
    listed = [
        SuiteFiles(one, {usual[name] for name in files_with_tests(one, assignment)})
        for one in suites
    ]
    provided = {usual[name] for name in spec.build.provided}
    in_common = {usual[name] for name in assignment.workspace_files if name not in gone}
    for language in (one for one in LANGUAGES.values() if one.test_runner):
        own = [one for one in listed if one.suite.runner == language.test_runner]
        public, hidden = (_files_of(own, is_hidden) for is_hidden in (False, True))
        # A test that hides itself may be in any file, and needs what the others do.
        own_marked = marked if language.test_runner == MARKING_RUNNER else ()
        if own_marked:
            hidden |= public
        support = in_common - public - hidden if public and hidden else set()
        for_tests = {name for name in support if _is_for_tests(name, language, assignment)}
        files = RunnerFiles(public | support, hidden | for_tests, provided)
        try:
            if files.public & files.hidden:
                Splitter(assignment, language, own, files, own_marked, split).split()
        except Inseparable as reason:
            split.refused |= dict.fromkeys(sorted(files.public & files.hidden), str(reason))
        others = _files_of([one for one in listed if one not in own], False) | provided
        for name in sorted(others & hidden):
            if language.count_tests(name, assignment.files[name]) and (
                name not in public or name in split.changed
            ):
                why = f'{name}: a public command or "build.provided" needs it whole; {OWN_FILE_ADVICE}'
                split.refused[name] = why
    split.refused |= _unread_refusals(listed, assignment, gone)
    for name, first in usual.items():
        if first in split.changed and name not in gone and first not in gone:
            split.changed[name] = split.changed[first]
        if first in split.refused:
            split.refused[name] = split.refused[first]
    return split


def _files_of(listed: Sequence[SuiteFiles], is_hidden: bool) -> set[str]:
    return {name for suite, files in listed if suite.hidden == is_hidden for name in files}


def _is_for_tests(name: str, language: Language, assignment: Assignment) -> bool:
    """Says whether a workspace's file that no suite lists is data, or the tests' own helper."""
    path = assignment.spec.project_path(name)
    is_helper = name.endswith(language.suffixes) and is_named_as_test(path)
    return is_data(name) or (is_helper and not language.count_tests(name, assignment.files[name]))


def _unread_refusals(
    listed: Sequence[SuiteFiles], assignment: Assignment, gone: Collection[str]
) -> dict[str, str]:
    """Returns why files are refused for the hidden suites whose tests no reader can cut out."""
    public, refused = _files_of(listed, False), {}
    readable = {one.test_runner for one in LANGUAGES.values()}
    run_whole = _files_of([one for one in listed if not one.suite.select], False)
    for suite, files in (one for one in listed if one.suite.hidden):
        if suite.runner in readable:
            continue
        words = suite.command if isinstance(suite.command, str) else " ".join(suite.command)
        own = (files - public) | {name for name in gone if PurePosixPath(name).name in words}
        with_tests = {name for name in files if _TEST_MACRO.search(assignment.files[name])}
        mixed = with_tests & public - (run_whole if own & with_tests else set())
        for name in sorted(mixed if own else files or assignment.workspace_files):
            refused[name] = (
                f'the hidden command of "{suite.item}" has only files that public suites reach too, '
                "and what a command takes from a file cannot be seen; give it a file of its own, "
                'and list that under its "files"'
            )
            if files:
                refused[name] = f"{name}: {refused[name]}"
    return refused
