"""`grader init`."""

from argparse import Namespace

from grader.author.importers.import_course import import_course
from grader.author.scaffold import scaffold
from grader.author.templates import copy_bundled, model_starter
from grader.checks.loading import load_spec
from grader.cli import DONE
from grader.errors import InputError
from grader.files import check_is_new, write_new_folder
from grader.text import visible


def run(arguments: Namespace) -> int:
    folder, starts = arguments.folder, (arguments.transcript, arguments.tests, arguments.reference)
    name = folder.resolve().name
    if arguments.model and not (arguments.transcript or arguments.tests or arguments.copy):
        write_new_folder(folder, model_starter(name, arguments.reference))
        print(
            f"Wrote a small game into {folder}. Make it yours, then run: grader validate {folder}"
        )
        return DONE
    if arguments.model or any(starts) == bool(arguments.copy):
        raise InputError(
            "Start from --transcript, --tests or --reference; from --model, with or without "
            "--reference; or from --copy alone."
        )
    if arguments.tests and not arguments.transcript:
        check_is_new(folder)
        imported = import_course(name, arguments.tests, arguments.reference)
        write_new_folder(folder, imported.files)
        print(*map(visible, imported.lines), sep="\n")
        print(f"Wrote {folder / 'spec.yaml'}. Read it, then run: grader validate {folder}")
        return DONE
    write_new_folder(
        folder, copy_bundled(arguments.copy, name) if arguments.copy else scaffold(name, *starts)
    )
    spec = load_spec(folder).spec
    kinds = {"games": spec.games, "calls": spec.calls, "suites": spec.suites}
    made = (
        ", ".join(f"{kind}: {len(tests)}" for kind, tests in kinds.items() if tests) or "games: 0"
    )
    print(
        f"Wrote {folder / 'spec.yaml'}; {made}. Set its points, then run: grader validate {folder}"
    )
    return DONE
