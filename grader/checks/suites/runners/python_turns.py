"""Starts one of the Python runtime's own runners in a folder with a project's files."""

import json
import secrets
import tempfile
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path

from msgspec.structs import replace

from grader.checks.suites.runner import ListedTest, SuiteRun, SuiteRunner
from grader.checks.suites.runners.pytest_layout import without_clashes
from grader.checks.suites.runners.turns import Progress, run_in_turns
from grader.languages import language_for
from grader.languages.python import numerical
from grader.languages.python.build import Interpreter
from grader.run.executable import Executable
from grader.spec.assignment import Assignment
from grader.spec.document import Place, Problems
from grader.spec.tests import Suite

_PLAN = ".grader-plan.json"
_MIN_WALL_SECONDS = 10
_MIN_PROCESSES = 64
_MIN_FILE_KB = 32 << 10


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
    spec, language = shared.assignment.spec, language_for("test.py", shared.assignment.spec)
    tools = language.tools(shared.machine, spec)
    assert isinstance(tools, Interpreter)
    laid = without_clashes(*files)
    sources = {name: language.clean(data) for name, data in laid.items() if name.endswith(".py")}
    preload = numerical.modules_to_preload([*code, *sources.values()], tools.numerical_modules)
    limits = replace(
        spec.limits,
        cpu_seconds=seconds,
        wall_seconds=max(spec.limits.wall_seconds, seconds, _MIN_WALL_SECONDS),
        processes=max(spec.limits.processes, _MIN_PROCESSES),
        file_kb=max(spec.limits.file_kb, _MIN_FILE_KB),
    )
    with tempfile.TemporaryDirectory(dir=shared.scratch, ignore_cleanup_errors=True) as home:
        Path(home).chmod(0o711)
        folder = Path(home, "project")
        folder.mkdir()
        for name, data in (laid | sources).items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(data)

        def start(progress: Progress) -> Executable:
            settings = {"runner": runner, "key": key, "preload": preload, **plan(progress)}
            (folder / _PLAN).write_text(json.dumps(settings))
            return Executable(
                shared.machine,
                limits,
                tools.access,
                [*tools.command, f"--turns={_PLAN}", str(settings["module"] or "program.py")],
                folder,
                {name: name for name in (*laid, _PLAN)},
                environment={"PYTHONHASHSEED": "0", "PYTHONUTF8": "1"},
                workspace_temporary=".tmp",
                notices="all",
                tells_every_wait=True,
                start_seconds=0.1 + (numerical.START_SECONDS if tools.numerical_modules else 0),
                runtime_memory_mb=numerical.MEMORY_MB if tools.numerical_modules else 0,
            )

        return run_in_turns(start, turns, key)
