"""A CMake project: the tests that CTest has, or else those of its test programs. A point for each."""

import posixpath
import re
import shlex
from collections import defaultdict
from collections.abc import Sequence

from msgspec.structs import replace

from grader.author.importers.builds.cmake_lists import LISTS, CMakeProject
from grader.author.importers.builds.course_build import draft_for, points_of
from grader.author.importers.builds.cpp_project import CppProject
from grader.author.importers.builds.cpp_steps import ctest_tests
from grader.author.importers.builds.fetched import downloads_in, offline
from grader.author.importers.builds.selecting import select_for
from grader.author.importers.course import Course
from grader.author.importers.draft import Draft
from grader.checks.suites.runner import ListedTest
from grader.spec.tests import Suite

_SHOWS_TESTS = re.compile(r"(?i)add_test\s*\(|_discover_tests|g(?:oogle)?test|catch|doctest")
_TEST_SWITCH = r"(?i)(?:\w+_)?(?:BUILD|ENABLE|WITH)_(?:UNIT_?)?TEST(?:S|ING)?"
_BUILD = "cmake --build build"


def find(course: Course) -> Sequence[str]:
    if LISTS not in course.files:
        return []
    texts = (course.text(path) for path in course.find(f"**/{LISTS}"))
    has_tests = any(map(_SHOWS_TESTS.search, texts)) or course.find("**/catch.hpp", "**/doctest.h")
    return [LISTS] if has_tests else []


def read(course: Course) -> Draft:
    project, cmake = CppProject(course.files), CMakeProject(course.files)
    if call := cmake.unclosed:
        raise course.error(call.path, f'"{call.name}(" is never closed', call.line)
    for download in downloads_in(course.files):
        if download.framework is None:
            why = f"this downloads {download.name}, but builds have no network; use find_package"
            raise course.error(download.call.path, why, download.call.line)
    draft = draft_for(course)
    options = (call.arguments for call in cmake.named("option") if call.arguments)
    off = (one[0] for one in options if one[-1].upper() != "ON")
    switches = [f"-D{name}=ON" for name in off if re.fullmatch(_TEST_SWITCH, name)]
    draft.setup = [offline(shlex.join(["cmake", "-B", "build", *switches]), course.files)]
    is_enabled = cmake.named("enable_testing") or any(
        call.arguments == ["CTest"] for call in cmake.named("include")
    )
    if is_enabled and (tests := ctest_tests(project)):
        _add_ctest(draft, tests, project, cmake)
    else:
        _add_programs(draft, project, cmake, bool(is_enabled))
    if not draft.rubric:
        raise course.error(LISTS, "this has no add_test, and builds no program with tests in it")
    return draft


def _ctest_folder(cmake: CMakeProject) -> str:
    """Returns the folder in which CTest finds the tests, which is where testing is enabled."""
    calls = [
        *cmake.named("enable_testing"),
        *(c for c in cmake.named("include") if c.arguments == ["CTest"]),
    ]
    return posixpath.normpath(f"build/{min((call.folder for call in calls), key=len)}")


def _add_ctest(
    draft: Draft, tests: Sequence[ListedTest], project: CppProject, cmake: CMakeProject
) -> None:
    """Adds an item for each program, so that one that does not compile costs only its own tests."""
    targets = {}
    for call in cmake.calls:
        if call.name == "add_test" and call.arguments:
            name, command = _name_and_command(call.arguments)
            targets[name] = _target_of(command, project)
        elif call.name.endswith("_discover_tests") and call.arguments:
            program = project.test_program(call.arguments[0])
            if program is None:
                continue
            for test in program.tests:
                targets[test.name.replace("DISABLED_", "")] = call.arguments[0]
    groups = defaultdict[str, list[ListedTest]](list)
    for test in tests:
        groups[targets.get(test.name, "")].append(test)
    folder = _ctest_folder(cmake)
    command = () if folder == "build" else f"ctest --test-dir {shlex.quote(folder)}"
    for target, own in groups.items():
        select = (
            select_for(own, tests, lambda one: [*one.aliases, one.name]) if len(groups) > 1 else ()
        )
        suite = Suite(
            item="", runner="ctest", command=command, select=select, setup=_build(target, cmake)
        )
        if points := points_of(own):
            draft.add(target or "tests", points, replace(suite, share=points > 1))


def _add_programs(draft: Draft, project: CppProject, cmake: CMakeProject, has_ctest: bool) -> None:
    """Adds the tests of a project that CTest does not run, or whose names only a build could tell."""
    added = [_name_and_command(one.arguments) for one in cmake.named("add_test") if one.arguments]
    if has_ctest:
        ctest = f"ctest --test-dir {shlex.quote(_ctest_folder(cmake))} --output-on-failure --no-tests=error"
        if any("$" in name for name, _ in added):
            draft.add("tests", 1, Suite(item="", runner="command", setup=(_BUILD,), command=ctest))
            draft.not_carried_over.append(
                "Only a build can tell CTest's tests apart, so they count as one."
            )
            return
        for name, command in dict(added).items():
            line = f"{ctest} -R {shlex.quote(f'^{re.escape(name)}$')}"
            setup = _build(_target_of(command, project), cmake)
            draft.add(name, 1, Suite(item="", runner="command", setup=setup, command=line))
    in_ctest = {_target_of(command, project) for _, command in added if has_ctest}
    for call in cmake.named("add_executable"):
        target = "".join(call.arguments[:1])
        program = project.test_program(target)
        if program and target not in in_ctest and (points := points_of(program.tests)):
            in_ctest.add(target)
            # The project may choose another folder for its programs.
            name = f'$(find "$PWD" -type f -name {shlex.quote(target)} | head -n 1)'
            usual = posixpath.normpath(f"build/{call.folder}")
            is_moved = any("OUTPUT_" in word for one in cmake.calls for word in one.arguments)
            start = f'program={name}; cd {shlex.quote(usual)} && "$program"'
            line = start if is_moved else f"cd {shlex.quote(usual)} && ./{target}"
            suite = Suite(
                item="",
                runner=program.runner,
                files=program.files,
                setup=_build(target, cmake),
                command=line,
                share=points > 1,
            )
            draft.add(target, points, suite)


def _name_and_command(arguments: Sequence[str]) -> tuple[str, Sequence[str]]:
    if arguments[0] == "NAME" and "COMMAND" in arguments:
        return arguments[1], arguments[arguments.index("COMMAND") + 1 :]
    return arguments[0], arguments[1:]


def _target_of(command: Sequence[str], project: CppProject) -> str:
    """Returns the one target that a test runs; empty if it may need others."""
    name = posixpath.basename("".join(command[:1]))
    return name if name in project.programs and "$<" not in "".join(command) else ""


def _build(target: str, cmake: CMakeProject) -> tuple[str]:
    """Returns the step that builds a target. It builds all if a custom target may copy test data."""
    is_whole = not target or any("ALL" in one.arguments for one in cmake.named("add_custom_target"))
    return (_BUILD if is_whole else f"{_BUILD} --target {shlex.quote(target)}",)
