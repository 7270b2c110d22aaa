"""What `grader check` prints and writes. It is imported while the program's tests run."""

from argparse import Namespace

from msgspec.structs import replace

from grader.files import write_whole
from grader.report.check_text import print_advice, print_score, print_where_pictures_are
from grader.report.formats import FORMATS
from grader.report.github import announce
from grader.report.terminal import make_console, tell
from grader.results.stored import Results, StudentResult
from grader.spec.assignment import Assignment
from grader.spec.copies import version_of


class CheckOutput:
    def __init__(self, assignment: Assignment, arguments: Namespace) -> None:
        self._assignment, self._arguments = assignment, arguments
        self._console = make_console()
        self._has_shown_score = False

    def show_score(self, student: StudentResult) -> None:
        """Prints the score, once. Hints take a moment, and the score need not wait for them."""
        if not self._has_shown_score:
            self._has_shown_score = True
            spec = self._assignment.spec
            print_score(self._console, spec.title or spec.name, student, self._arguments.item)

    def show_all(self, results: Results) -> None:
        console, arguments, student = self._console, self._arguments, results.students[0]
        if results.run:
            for warning in results.run.warnings:
                tell(warning)
        self.show_score(student)
        print_advice(console, results, student, arguments.item)
        if version := version_of(self._assignment.path):
            console.print(f"\nThis copy of the assignment is version {version}.", style="dim")
        _write_files(arguments, results)
        print_where_pictures_are(console, student, arguments.html)
        announce(results)


def _write_files(arguments: Namespace, results: Results) -> None:
    report = arguments.html.name if arguments.html else ""
    results = replace(results, students=(replace(results.students[0], report=report),))
    for flag, kind in FORMATS.items():
        if path := getattr(arguments, flag):
            write_whole(path, kind.render(results))
