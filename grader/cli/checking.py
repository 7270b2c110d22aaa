"""The rest of `grader check`, once the compiler is at work."""

import contextlib
import functools
import importlib
import io
import os
import sys
import time
from argparse import Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

from grader.batch.grading import finish_check
from grader.batch.head_start import HeadStart
from grader.cli.settings import settings_from
from grader.cli.shared import check_item_name, exit_code
from grader.errors import InputError
from grader.files import check_replaceable
from grader.languages import languages_of
from grader.report.formats import FORMATS
from grader.spec.assignment import BUNDLED_PREFIX, Assignment, bundled_names

if TYPE_CHECKING:
    from grader.cli.check_output import CheckOutput

_LOOK_SECONDS = 0.25
_USUAL_SWITCH_SECONDS, _LONG_SWITCH_SECONDS = 0.005, 0.05


def run(assignment: Assignment, arguments: Namespace, start: HeadStart | None) -> int:
    if arguments.spec.lower() in bundled_names() and not assignment.is_bundled:
        from grader.report.terminal import tell

        name = arguments.spec
        tell(f"This uses the spec in ./{name}. For the grader's own, write {BUNDLED_PREFIX}{name}.")
    if isinstance(sys.stdout, io.TextIOWrapper):  # A spec's own code may print.
        sys.stdout.reconfigure(errors="replace")
    check_item_name(assignment.spec, arguments.item)
    for path in filter(None, (getattr(arguments, flag) for flag in FORMATS)):
        check_replaceable(path)
    if arguments.gradescope and arguments.gradescope.is_file():
        # Only the lack of this file tells Gradescope that the grader failed.
        arguments.gradescope.unlink()
    return (
        _watch(assignment, arguments) if arguments.watch else _check(assignment, arguments, start)
    )


def _check(assignment: Assignment, arguments: Namespace, start: HeadStart | None = None) -> int:
    @functools.cache
    def output() -> "CheckOutput":
        from grader.cli.check_output import CheckOutput

        return CheckOutput(assignment, arguments)

    settings = settings_from(arguments)
    with start or HeadStart(assignment, arguments.path, settings) as started:
        started.while_waiting(_load_output)
        results = finish_check(assignment, started, settings, lambda one: output().show_score(one))
    student = results.students[0]
    # A platform that asked for a file needs one even so.
    if student.problem and not (
        arguments.watch or any(getattr(arguments, flag) for flag in FORMATS)
    ):
        raise InputError(f"{arguments.path}: {student.problem}")
    student = replace(student, path=str(_folder(arguments.path) / student.path))
    results = replace(results, students=(student,), spec_argument=arguments.spec, is_own_check=True)
    output().show_all(results)
    chosen = [item.status == "pass" for item in student.items if item.id == arguments.item]
    return exit_code(results, arguments.min_score, all(chosen) if chosen else student.passed)


def _load_output() -> None:
    """Imports what prints the results, while the main thread waits for the compiler or the program."""
    sys.setswitchinterval(_LONG_SWITCH_SECONDS)  # So the main thread is not stopped while it works.
    with contextlib.suppress(Exception):  # It is met again, and told, by the main thread.
        importlib.import_module("grader.cli.check_output")
    sys.setswitchinterval(_USUAL_SWITCH_SECONDS)


def _folder(path: Path) -> Path:
    return path if path.is_dir() else path.parent


def _watch(assignment: Assignment, arguments: Namespace) -> int:
    from grader.report.terminal import make_console

    console = make_console()
    endings = tuple(
        e for one in languages_of(assignment.spec) for e in one.suffixes + one.helper_suffixes
    )
    code, checked = 0, None
    with contextlib.suppress(KeyboardInterrupt):
        while True:
            # Looked at before the check, so that a save made during it is not missed.
            saved = _versions(_folder(arguments.path), endings)
            if checked is None or (saved != checked and arguments.path.exists()):
                console.clear()
                code, checked = _check(assignment, arguments), saved
                console.print("\nWatching for changes. Ctrl-C stops.", style="dim")
            time.sleep(_LOOK_SECONDS)
    return code


def _versions(folder: Path, endings: tuple[str, ...]) -> dict[str, int]:
    """Returns when each source was last changed.

    Polling this also sees an editor on Windows save into WSL.
    """
    versions = {}
    for parent, folders, names in os.walk(folder):
        folders[:] = [one for one in folders if not one.startswith(".")]
        if "pyvenv.cfg" in names:
            folders.clear()
        for path in (Path(parent, name) for name in names if name.lower().endswith(endings)):
            with contextlib.suppress(OSError):
                versions[str(path)] = path.stat().st_mtime_ns
    return versions
