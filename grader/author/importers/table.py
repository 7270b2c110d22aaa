"""The importers, in order of precedence: those whose format gives points come first."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from grader.author.importers.course import Course
from grader.author.importers.draft import Draft
from grader.author.importers.formats import (
    check50,
    classroom,
    cmake,
    doctests,
    gradescope,
    java_builds,
    make,
    nbgrader,
    pairs,
    unit_tests,
    vpl,
)


class Importer(NamedTuple):
    title: str
    """What the instructor calls this kind of tests."""
    find: Callable[[Course], Sequence[str]]
    """Returns the files that show a course to be of this kind, or none. It raises nothing."""
    read: Callable[[Course], Draft]
    is_at_any_depth: bool = False
    """Its files may lie in any folder, so they do not show where an assignment's top is."""


IMPORTERS: tuple[Importer, ...] = (
    # With points:
    Importer("GitHub Classroom's tests", classroom.find, classroom.read),
    Importer("a Gradescope autograder", gradescope.find, gradescope.read),
    Importer("nbgrader notebooks", nbgrader.find, nbgrader.read),
    Importer("Moodle VPL's cases", vpl.find, vpl.read),
    Importer("check50's checks", check50.find, check50.read),
    # Without points:
    Importer("a CMake project", cmake.find, cmake.read),
    Importer("a Maven project", java_builds.find_maven, java_builds.read_maven),
    Importer("a Gradle project", java_builds.find_gradle, java_builds.read_gradle),
    Importer("a makefile's tests", make.find, make.read),
    Importer("pytest or unittest files", unit_tests.find_pytest, unit_tests.read_pytest, True),
    Importer("JUnit files", unit_tests.find_junit, unit_tests.read_junit, True),
    Importer("doctests", doctests.find, doctests.read),
    Importer("pairs of input and output", pairs.find, pairs.read, True),
)
