"""Starts one of the Python runtime's own runners in a folder with a project's files."""

import json
import secrets
from collections.abc import Callable, Iterable, Mapping, Sequence

from grader.checks.suites.runner import ListedTest, SuiteRun, SuiteRunner
from grader.checks.suites.runners.python_process import (
    PLAN,
    folder_with,
    interpreter_of,
    python_process,
    without_clashes,
)
from grader.checks.suites.runners.turns import Progress, run_in_turns
from grader.languages import language_for
from grader.languages.python import numerical
from grader.run.executable import Executable
from grader.spec.assignment import Assignment
from grader.spec.document import Place, Problems
from grader.spec.tests import Suite


class PythonRunner(SuiteRunner):
    """Takes its tests from the text of the files that a suite lists, and needs no outside tool."""

    runs_setup = False

    def problems(self, suite: Suite, assignment: Assignment, place: Place) -> Problems:
        for key in ("command", "report", "setup", "own_tests"):
            if getattr(suite, key):
                yield (*place, key), f'"runner: {suite.runner}" takes no "{key}"'
        if not suite.files:
            yield place, f'"runner: {suite.runner}" needs your own copy under "files"'

    def takes(self, language_runner: str) -> bool:
        return language_runner == "pytest"


def run_in_python(
    run: SuiteRun,
    runner: str,
    files: Iterable[Mapping[str, bytes]],
    turns: Sequence[ListedTest],
    plan: Callable[[Progress], Mapping[str, object]],
    seconds: float,
    code: Iterable[bytes] = (),
) -> Progress:
    """Runs the turns, each within `seconds`.

    `files` are the course's and the student's. `plan` gives what `runner`, a module of the runtime,
    has still to do. The packages that `code` imports are loaded before any turn's time starts.
    """
    shared, key = run.grading.shared, secrets.token_hex(16)
    language = language_for("test.py", shared.assignment.spec)
    installed = interpreter_of(shared).numerical_modules
    laid = without_clashes(*files)
    sources = {name: language.clean(data) for name, data in laid.items() if name.endswith(".py")}
    preload = numerical.modules_to_preload([*code, *sources.values()], installed)
    with folder_with(laid | sources, shared) as folder:

        def start(progress: Progress) -> Executable:
            settings = {"runner": runner, "key": key, "preload": preload, **plan(progress)}
            (folder / PLAN).write_text(json.dumps(settings))
            arguments = [f"--turns={PLAN}", str(settings["module"] or "program.py")]
            return python_process(shared, arguments, folder, laid, seconds)

        return run_in_turns(start, turns, key)
