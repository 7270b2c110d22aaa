"""`grader gradescope`."""

from argparse import Namespace

from grader.author.publishing.gradescope import gradescope_zip
from grader.batch.machine import spec_warnings
from grader.checks.loading import load_spec
from grader.cli import DONE
from grader.files import check_replaceable, write_whole
from grader.report.terminal import tell


def run(arguments: Namespace) -> int:
    check_replaceable(arguments.file)
    assignment = load_spec(arguments.spec)
    write_whole(arguments.file, gradescope_zip(assignment))
    for warning in spec_warnings(assignment):
        tell(warning)
    print(f"Upload {arguments.file} as the assignment's autograder. It holds the hidden tests.")
    return DONE
