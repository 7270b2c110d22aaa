"""The importers, in order of precedence: those whose format gives points come first."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from grader.author.importers.course import Course
from grader.author.importers.draft import Draft


class Importer(NamedTuple):
    title: str
    """What the instructor calls this kind of tests."""
    find: Callable[[Course], Sequence[str]]
    """Returns the files that show a course to be of this kind, or none. It raises nothing."""
    read: Callable[[Course], Draft]


IMPORTERS: tuple[Importer, ...] = (
    # With points:
    # Classroom
    # Gradescope
    # nbgrader
    # VPL
    # check50
    # Without points:
    # CMake, Maven, Gradle, make
    # pytest, JUnit
    # doctests
    # pairs
)
