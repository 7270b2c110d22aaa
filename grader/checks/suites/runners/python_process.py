"""The process in which pytest, doctests or a notebook's cells run: its folder and its limits."""

import contextlib
import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path, PurePosixPath

from msgspec.structs import replace

from grader.judge.check import ClassContext
from grader.languages import language_for
from grader.languages.python import numerical
from grader.languages.python.build import ENVIRONMENT, Interpreter
from grader.run.executable import Executable

PLAN = ".grader-plan.json"
"""The file that tells the runtime what to run."""
TEMPORARY = ".tmp"
_MIN_WALL_SECONDS = 10
"""A test may sleep, or wait for a program that it has started."""
_MIN_PROCESSES = 64
_MIN_FILE_KB = 32 << 10
"""pytest keeps what a test prints in a file."""


def interpreter_of(shared: ClassContext) -> Interpreter:
    spec = shared.assignment.spec
    tools = language_for("test.py", spec).tools(shared.machine, spec)
    assert isinstance(tools, Interpreter)
    return tools


@contextlib.contextmanager
def folder_with(files: Mapping[str, bytes], shared: ClassContext) -> Iterator[Path]:
    """Gives a temporary folder that holds these files."""
    with tempfile.TemporaryDirectory(dir=shared.scratch, ignore_cleanup_errors=True) as home:
        Path(home).chmod(0o711)
        folder = Path(home, "project")
        folder.mkdir()
        for name, data in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(data)
        yield folder


def python_process(
    shared: ClassContext,
    arguments: Sequence[str],
    folder: Path,
    names: Iterable[str],
    seconds: float,
) -> Executable:
    """Returns the runtime, to be started with `PLAN` and these files. Each test has `seconds`."""
    tools, given = interpreter_of(shared), shared.assignment.spec.limits
    limits = replace(
        given,
        cpu_seconds=seconds,
        wall_seconds=max(given.wall_seconds, seconds, _MIN_WALL_SECONDS),
        processes=max(given.processes, _MIN_PROCESSES),
        file_kb=max(given.file_kb, _MIN_FILE_KB),
    )
    return Executable(
        shared.machine,
        limits,
        tools.access,
        [*tools.command, *arguments],
        folder,
        {name: name for name in (*names, PLAN)},
        environment=ENVIRONMENT,
        workspace_temporary=TEMPORARY,
        notices="all",
        tells_every_wait=True,
        start_seconds=0.1 + (numerical.START_SECONDS if tools.numerical_modules else 0),
        runtime_memory_mb=numerical.MEMORY_MB if tools.numerical_modules else 0,
    )


def without_clashes(given: Mapping[str, bytes], own: Mapping[str, bytes]) -> dict[str, bytes]:
    """Returns all the files, but for those whose path is a folder of an earlier one, or the reverse."""
    files, folders = dict[str, bytes](), set[str]()
    for name, data in (*given.items(), *own.items()):
        above = [*map(str, PurePosixPath(name).parents)]
        if name not in files and name not in folders and files.keys().isdisjoint(above):
            files[name] = data
            folders.update(above)
    return files
