"""`grader publish`."""

from argparse import Namespace

from grader.author.recording import recording
from grader.author.students_copy import students_copy
from grader.checks.loading import load_spec
from grader.cli import DONE
from grader.files import write_new_folder


def run(arguments: Namespace) -> int:
    assignment = load_spec(arguments.spec)
    files = students_copy(assignment, recording(assignment))
    write_new_folder(arguments.folder, files)
    print(f"Hand out {arguments.folder}: {', '.join(files)}")
    if arguments.folder.resolve().name != (name := assignment.spec.name):
        print(f'The commands in reports call it "{name}", so give the folder that name.')
    return DONE
