"""`grader init`."""

from argparse import Namespace

from grader.author.scaffold import scaffold
from grader.cli import DONE
from grader.errors import InputError
from grader.files import write_new_folder
from grader.spec.load import load_spec


def run(arguments: Namespace) -> int:
    if not (arguments.transcript or arguments.tests or arguments.reference):
        raise InputError("Give something to start from: --transcript, --tests or --reference.")
    folder = arguments.folder
    write_new_folder(
        folder,
        scaffold(folder.resolve().name, arguments.transcript, arguments.tests, arguments.reference),
    )
    games = len(load_spec(folder).spec.games)
    print(
        f"Wrote {folder / 'spec.yaml'}; games: {games}. Set its points, then run: grader validate {folder}"
    )
    return DONE
