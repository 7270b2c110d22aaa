"""What the check for suites asks of a tool's runner, and what it gives one to work with.

A runner first lists the tests, once for a class and from the course's side alone. The check picks
from that list, and has the runner run those tests on each student's project. A listed test that
comes back with no result earns nothing.
"""

import abc
import contextlib
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from typing import NamedTuple

from grader.checks.suites.layout import CourseFiles, Project
from grader.judge.check import ClassContext, Needs
from grader.languages.build import Build
from grader.results.findings import Cause, Comparison, Excerpt
from grader.spec.assignment import Assignment
from grader.spec.document import Place, Problems
from grader.spec.tests import Suite


class ListedTest(NamedTuple):
    id: str
    """Tells it from the suite's other tests."""
    name: str
    """What the report calls it."""
    aliases: Collection[str] = ()
    """What else `select` may call it: its class, its file, a tag."""
    weight: float = 1
    """Its share of an item, against the other tests' weights."""
    is_hidden: bool = False
    is_disabled: bool = False
    """The course has marked it to be skipped, whatever a student hands in."""
    is_optional: bool = False
    """It counts only where `select` names it, as a test with Catch2's tag `[.]` does."""
    error: str = ""
    """Why it cannot run with any program. That stops only the suites that select it."""

    def matches(self, pattern: str) -> bool:
        """Says whether an entry of `select` takes it. One in square brackets is a tag."""
        is_tag = pattern.startswith("[") and pattern.endswith("]")
        names = (self.id, self.name, *self.aliases)
        return any(name == pattern or (not is_tag and fnmatchcase(name, pattern)) for name in names)


def selected_by(suite: Suite, tests: Iterable[ListedTest]) -> list[ListedTest]:
    return [test for test in tests if not suite.select or any(map(test.matches, suite.select))]


class SourceLine(NamedTuple):
    """A line of a file in the workspace."""

    path: str
    line: int


class TestResult(NamedTuple):
    id: str
    problem: str = ""
    """Why it failed; empty if it passed. The first line says it in short."""
    score: float | None = None
    """What it earns in place of its weight or 0, if it scores itself. It may lie beyond either."""
    undecided: str = ""
    """Why only the instructor can say what it earns, if that is so."""
    could_not_run: bool = False
    """The problem came before the test, as in a build. Tests with one such problem are told as one."""
    place: SourceLine | None = None
    """In the student's own files."""
    test_start: SourceLine | None = None
    test_end: SourceLine | None = None
    """The test's first line, and that at which it failed."""
    comparison: Comparison | None = None
    cause: Cause | None = None
    drawn: str = ""
    """Its pictures as JSON, in a run that keeps them."""
    excerpt: Excerpt | None = None
    """The test's lines, where they are no lines of a file."""
    may_be_skipped_for_all: bool = False
    """It was skipped, and the run does not show whether for the program or for this machine."""


SKIPPED = TestResult("", "It was skipped, so it earns nothing.", may_be_skipped_for_all=True)
PASSED = TestResult("")


class CutTests(NamedTuple):
    """The hidden tests that a tool keeps among the public ones, where a program can read them."""

    files: Mapping[str, bytes] = {}
    """What is left of each file that has any."""
    tests: Collection[str] = ()
    """The ids of those that cannot run on what is left."""
    messages: Collection[str] = ()
    """The problems that are in the course's words alone, and so may be shown from any run."""


class Grading(contextlib.ExitStack):
    """What the runs for one program share, such as a workspace that is already built."""

    def __init__(self, shared: ClassContext, build: Build, keeps_pictures: bool = False) -> None:
        """`build` is the program's own. It may have failed to compile, or not have been tried."""
        super().__init__()
        self.shared, self.build, self.keeps_pictures = shared, build, keeps_pictures
        self.kept: dict[object, object] = {}
        """For runners, under keys of their own."""


@dataclass(frozen=True)
class SuiteRun:
    """One run of a tool on one project."""

    suite: Suite
    """For its settings. Suites that differ only in what they select are run together."""
    course: CourseFiles
    project: Project
    tests: Sequence[ListedTest] | None
    """Those to run. None means all that the tool finds, as with the students' own tests."""
    is_private: bool
    """Hidden tests are in reach, so nothing that it leaves may be in reach of a public run."""
    grading: Grading


class SuiteRunner(abc.ABC):
    """Lists and runs the tests of one tool."""

    runs_setup = True
    """The workspace's `setup` runs before its tests."""

    def problems(self, suite: Suite, assignment: Assignment, place: Place) -> Problems:
        """Yields the mistakes in a suite that show without running anything."""
        yield from ()

    def needs(self, suite: Suite, assignment: Assignment) -> Needs:
        """Returns the tools and system packages that a suite needs."""
        return Needs()

    def public_files(self, suite: Suite, assignment: Assignment) -> Mapping[str, bytes]:
        """Returns the students' form of those of a suite's files from which it cuts secrets itself."""
        return {}

    def public_suite(self, suite: Suite, assignment: Assignment) -> Suite:
        """Returns a suite without the tests of which `public_files` leaves nothing, or as hidden.

        If anything was cut from its tests, it `has_hidden_parts`.
        """
        return suite

    def cut_tests(self, suite: Suite, assignment: Assignment) -> CutTests:
        """Returns what a run must lack if its words are to be shown. Raises `SpecError`."""
        return CutTests()

    def takes(self, language_runner: str) -> bool:
        """Says whether it can test a program in a language that has this `test_runner`."""
        return True

    @abc.abstractmethod
    def list_tests(
        self, suite: Suite, course: CourseFiles, shared: ClassContext
    ) -> Sequence[ListedTest]:
        """Returns every test that the suite could select, in the tool's order.

        Raises `SpecError` or `GraderError` if the course's files or this machine are at fault.
        """

    @abc.abstractmethod
    def run(self, run: SuiteRun) -> Sequence[TestResult]:
        """Runs tests. Raises `GraderError` for what is not the student's doing."""
