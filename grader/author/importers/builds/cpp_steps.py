"""Turns a command that runs CTest or a test program into a suite with the same tests."""

import re
import shlex
from collections.abc import Callable, Sequence
from fnmatch import fnmatchcase

from grader.author.importers.builds.cpp_project import CppProject
from grader.author.importers.builds.selecting import select_for
from grader.author.importers.shell import Words, option_values, path_from, tool_of
from grader.checks.suites.layout import CourseFiles
from grader.checks.suites.runner import ListedTest
from grader.checks.suites.runners.cpp.ctest import CTest
from grader.spec.tests import Suite

Filter = Callable[[ListedTest], bool]

_RENAMING_OPTIONS = ("TEST_PREFIX", "TEST_SUFFIX", "TEST_SPEC", "TEST_FILTER")
_ONLY_FOR_SHOW = re.compile(
    r"--(?:gtest_(?:color|brief|print_time|output)|use-colour|colour-mode|reporter|durations"
    r"|no-colors|no-intro|no-version)=.*|-s|--success|-V+|--(?:extra-)?verbose|-j\d*"
    r"|--output-on-failure|--progress|--no-tests=error"
)


def cpp_suite(words: Words, folder: str, project: CppProject) -> Suite | None:
    """Returns the suite for a command that runs in a folder; None if no runner means the same."""
    arguments = [word for word in words[1:] if not _ONLY_FOR_SHOW.fullmatch(word)]
    if tool_of(words) == "ctest":
        return _ctest_suite(arguments, folder, project)
    program = project.test_program(words[0])
    keeps = _FILTERS[program.runner](arguments) if program else None
    if program is None or keeps is None:
        return None
    select = _select(program.tests, keeps)
    if select is None:
        return None
    command = shlex.quote(words[0])
    if folder != ".":
        command = f"cd {shlex.quote(folder)} && {command}"
    return Suite(
        item="", runner=program.runner, command=command, select=select, files=program.files
    )


def ctest_tests(project: CppProject) -> list[ListedTest] | None:
    """Returns the tests that CTest will have; None if only a build can show them."""
    if project.cmake is None:
        return None
    course = CourseFiles(project.files, ())
    tests = {case.test.id: case.test for case in CTest().written_tests(course)}
    added = [call.arguments for call in project.cmake.named("add_test")]
    if any(tests.keys().isdisjoint(arguments[:2]) for arguments in added):
        return None
    for call in project.cmake.calls:
        if call.name.endswith(("_discover_tests", "gtest_add_tests")):
            program = project.test_program("".join(call.arguments[:1]))
            is_renamed = any(one in _RENAMING_OPTIONS for one in call.arguments)
            if program is None or is_renamed:
                return None
    discovered = [c.arguments[0] for c in project.cmake.calls if c.name.endswith("_discover_tests")]
    programs = filter(None, map(project.test_program, discovered))
    built = {test.name.replace("DISABLED_", "") for one in programs for test in one.tests}
    named = built | {word for arguments in added for word in arguments[:2]}
    return list(tests.values()) if tests and tests.keys() <= named else None


def _ctest_suite(arguments: Words, folder: str, project: CppProject) -> Suite | None:
    folders, arguments = option_values(arguments, "--test-dir")
    wanted, arguments = option_values(arguments, "-R", "--tests-regex")
    unwanted, arguments = option_values(arguments, "-E", "--exclude-regex")
    _, arguments = option_values(arguments, "-C", "--build-config")
    tests = ctest_tests(project)
    if arguments or tests is None:
        return None

    def keeps(test: ListedTest) -> bool:
        is_wanted = all(re.search(one, test.name) for one in wanted[-1:])
        return is_wanted and not any(re.search(one, test.name) for one in unwanted[-1:])

    has_parameters = any(
        re.search(r"TEST_P\b|TYPED_TEST|TEMPLATE", t) for t in project.code.values()
    )
    try:
        select = None if has_parameters and (wanted or unwanted) else _select(tests, keeps)
    except re.error:
        return None
    if select is None:
        return None
    build = path_from(folder, "".join(folders[-1:]))
    command = () if build == "build" else f"ctest --test-dir {shlex.quote(build)}"
    return Suite(item="", runner="ctest", command=command, select=select)


def _select(tests: Sequence[ListedTest], keeps: Filter) -> tuple[str, ...] | None:
    """Returns a `select` for the kept tests; None if there are none, which tools take differently."""
    wanted = [test for test in tests if keeps(test)]
    if not any(not test.is_disabled for test in wanted):
        return None
    if wanted == [test for test in tests if not test.is_optional]:
        return ()
    return select_for(wanted, tests, lambda test: [*test.aliases, test.name])


def _googletest_filter(arguments: Words) -> Filter | None:
    filters, others = option_values(arguments, "--gtest_filter")
    wanted, _, unwanted = (filters or ["*"])[-1].partition("-")
    if others or "/" in wanted + unwanted:  # It may pick some of a test's parameters.
        return None
    return lambda test: (
        _fits(test.name, (wanted or "*").split(":")) and not _fits(test.name, unwanted.split(":"))
    )


def _catch2_filter(arguments: Words) -> Filter | None:
    """Returns the filter that one argument gives. Catch2's versions differ in what several mean."""
    if not arguments:
        return lambda test: not test.is_optional
    if len(arguments) > 1 or re.search(r'^-|[~\\"]|exclude:', arguments[0]):
        return None

    def fits(test: ListedTest, part: str) -> bool:
        tags, name = re.findall(r"\[.*?\]", part), re.sub(r"\[.*?\]", "", part).strip()
        has_name = not name or _fits(test.name.lower(), [name])
        return has_name and all(tag in test.aliases for tag in tags)

    return lambda test: any(fits(test, part) for part in arguments[0].lower().split(",") if part)


def _doctest_filter(arguments: Words) -> Filter | None:
    cases, arguments = option_values(arguments, "-tc", "--test-case")
    suites, arguments = option_values(arguments, "-ts", "--test-suite")
    if arguments or "\\" in "".join([*cases, *suites]):
        return None

    def keeps(test: ListedTest) -> bool:
        suite, _, name = test.id.lower().rpartition("\t")
        asked = [*((name, one) for one in cases[-1:]), *((suite, one) for one in suites[-1:])]
        return all(_fits(text, patterns.lower().split(",")) for text, patterns in asked)

    return keeps


def _fits(name: str, patterns: Sequence[str]) -> bool:
    return any(fnmatchcase(name, one.replace("[", "[[]")) for one in patterns)


_FILTERS = {
    "googletest": _googletest_filter,
    "catch2": _catch2_filter,
    "doctest-cpp": _doctest_filter,
}
