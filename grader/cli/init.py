"""`grader init`."""

from argparse import Namespace

from grader.author.importers.import_course import import_course
from grader.author.scaffold import scaffold
from grader.author.templates import copy_bundled, model_starter
from grader.checks.loading import load_spec
from grader.cli import DONE
from grader.errors import InputError
from grader.files import check_is_new, write_new_folder
from grader.spec.document import Document
from grader.spec.model import FORMAT, Spec
from grader.text import visible


def run(arguments: Namespace) -> int:
    folder, starts = arguments.folder, (arguments.transcript, arguments.tests, arguments.reference)
    name = folder.resolve().name
    if arguments.model and not (any(starts) or arguments.copy):
        write_new_folder(folder, model_starter(name))
        print(
            f"Wrote a small game into {folder}. Make it yours, then run: grader validate {folder}"
        )
        return DONE
    has_tests = arguments.transcript or arguments.tests or arguments.copy
    if (arguments.model and has_tests) or any(starts) == bool(arguments.copy):
        raise InputError(
            "Start from --transcript, --tests or --reference; from --model, with or without "
            "--reference; or from --copy alone."
        )
    check_is_new(folder)
    if arguments.tests and not arguments.transcript:
        imported = import_course(name, arguments.tests, arguments.reference)
        write_new_folder(folder, imported.files)
        print(*map(visible, imported.lines), sep="\n")
        print(f"Wrote {folder / 'spec.yaml'}. Read it, then run: grader validate {folder}")
        return DONE
    if arguments.copy:
        write_new_folder(folder, copy_bundled(arguments.copy, name))
    else:
        new = scaffold(name, *starts, wants_model=arguments.model)
        write_new_folder(folder, new.files)
        if new.has_luck:
            print("The reference depends on luck, so it needs a model: its rules, in Python.")
        if tasks := Document(folder / "spec.yaml").read(Spec, FORMAT).to_do:
            print(f"Wrote a draft, {folder / 'spec.yaml'}, which grades nobody yet. To do:")
            print(*(f"- {task}" for task in tasks), sep="\n")
            print(f'Then see that "to_do" is gone from it, and run: grader validate {folder}')
            return DONE
    spec = load_spec(folder).spec
    kinds = {"games": spec.games, "calls": spec.calls, "suites": spec.suites}
    made = (
        ", ".join(f"{kind}: {len(tests)}" for kind, tests in kinds.items() if tests) or "games: 0"
    )
    print(
        f"Wrote {folder / 'spec.yaml'}; {made}. Set its points, then run: grader validate {folder}"
    )
    return DONE
