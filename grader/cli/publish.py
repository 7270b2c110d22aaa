"""`grader publish`."""

from argparse import Namespace

from grader.batch.packaging import students_copy
from grader.cli import DONE
from grader.files import write_new_folder
from grader.spec.load import load_spec


def run(arguments: Namespace) -> int:
    files = students_copy(load_spec(arguments.spec))
    write_new_folder(arguments.folder, files)
    print(f"Hand out {arguments.folder}: {', '.join(files)}")
    return DONE
