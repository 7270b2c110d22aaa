"""Compiles the program that the arguments name, and runs it at a terminal or in bulk.

An option before its name asks for something else: `--check` only compiles it, `--find-unfit=SECONDS`
lists the statements that calls must skip, `--calls=INDEXES` answers calls, `--tests=FILE` runs
pytest, and `--turns=FILE` a notebook's cells or doctests.
"""

import contextlib
import functools
import io
import os
import signal
import site
import sys
from collections.abc import Callable
from typing import Any

from .playing.endless import watch_loops
from .playing.randomness import Randomness
from .playing.waiting import watch_input
from .running import CHANNEL, FOLDER, NOTEBOOK, Program, run, run_as_main

STAND_INS = __file__.removesuffix("_grader/main.py") + "packages"
"""Holds the `turtle` that needs no display. Only the program's own modules come before it."""

_SUITES = ("--tests", "--turns")


def compiled(source: bytes, name: str) -> tuple[bytes | str, Any]:
    if source.startswith(NOTEBOOK):
        from .notebooks import compile_script

        return source, compile_script(source, name, "GRADER_ALL_CELLS" in os.environ)
    try:
        return source, compile(source, name, "exec")
    except (SyntaxError, UnicodeError):
        # An accent in another code page, with no coding line, is no reason to run nothing.
        text = source.decode(errors="replace")
        return text, compile(text, name, "exec")


def import_notebooks_whole() -> None:
    """Lets a test import a notebook's script, whichever of its cells fail."""
    from importlib.machinery import SourceFileLoader

    usual: Any = SourceFileLoader.source_to_code

    def source_to_code(loader: Any, data: Any, path: Any, *more: Any, **options: Any) -> Any:
        if not (isinstance(data, bytes) and data.startswith(NOTEBOOK)):
            return usual(loader, data, path, *more, **options)
        from .notebooks import compile_script

        return compile_script(data, path, goes_on=True)

    type.__setattr__(SourceFileLoader, "source_to_code", source_to_code)


def program_for(mode: str, setting: str, path: str, source: bytes) -> Program:
    if mode == "--tests":
        import gc

        gc.disable()  # pytest makes many objects as it starts, and no garbage.
        from .pytest_run.session import suite_runner

        import_notebooks_whole()
        return suite_runner(setting)
    if mode == "--turns":
        from .doctests_and_cells.shared import runner_of

        import_notebooks_whole()
        return runner_of(setting)
    try:
        text, code = compiled(source, path)
    except (SyntaxError, ValueError) as error:
        line, message = getattr(error, "lineno", 1) or 1, getattr(error, "msg", error)
        sys.exit(f"{path}:{line}: error: {message}")
    if mode == "--check":
        sys.exit()
    if not mode:
        return lambda: run_as_main(code)
    from .playing.calls import ProgramAsLibrary

    if mode == "--find-unfit":
        return lambda: print(*ProgramAsLibrary(text, path, []).unfit_statements(float(setting)))
    return ProgramAsLibrary(text, path, [*map(int, setting.split())]).answer


def editor(mode: str, setting: str, path: str, source: bytes) -> Callable[[Any, Any], Program]:
    @functools.lru_cache(1)
    def edited(table: Any, edits: tuple[int, int]) -> Program:
        with contextlib.redirect_stderr(io.StringIO()):  # The compiler may warn.
            try:
                return program_for(mode, setting, path, table.edited(source, edits))
            except SystemExit:
                return lambda: 1 / 0

    return edited


def main() -> None:
    mode, _, setting = (sys.argv.pop(1) if sys.argv[1].startswith("--") else "").partition("=")
    del sys.argv[0]
    with io.FileIO(os.devnull if mode in _SUITES else sys.argv[0]) as file:
        request = mode, setting, sys.argv[0], file.readall()
    salt_sets = None
    if "GRADER_SET_ORDER" in os.environ:
        from .playing import set_order

        set_order.install()
        salt_sets = set_order.start
    program = program_for(*request)
    if "PYTHONPATH" in os.environ:
        from .preloading import prepare_for_packages

        prepare_for_packages()
    # As if it were run both by its path and as a module of the project.
    folder, _, sys.argv[0] = sys.argv[0].rpartition("/")
    sys.path[:1] = dict.fromkeys([(FOLDER + folder).rstrip("/"), FOLDER[:-1]])
    sys.path.insert(sys.path.index(FOLDER[:-1]) + 1, STAND_INS)
    sys.setrecursionlimit(20_000)  # A game played by recursion may be thousands of moves long.
    site.setquit()
    randomness = Randomness(is_for_games=mode not in _SUITES, on_start=salt_sets)
    if modules := os.environ.get("GRADER_PRELOAD"):
        from .preloading import preload

        randomness.start(0, [], lambda: 0)  # Packages read the clock as they are imported.
        preload(modules.split())
    if os.environ.get("GRADER_BULK"):
        from .playing.bulk import serve

        serve(program, randomness, editor(*request))
        return
    if moves := os.environ.get("GRADER_PICTURES"):
        from .drawing.pictures import keeping_pictures

        program = keeping_pictures(program, int(moves))
    if os.environ.get("GRADER_NOTICES"):
        watch_input()
        watch_loops(lambda: signal.raise_signal(signal.SIGPROF))
    draws = list(map(int, os.environ.get("GRADER_DRAWS", "").split()))
    is_counted = "GRADER_MOVES" in os.environ
    randomness.start(
        int(os.environ.get("GRADER_SEED", 0)),
        draws,
        lambda: is_counted and os.fstat(CHANNEL).st_size,
    )
    status = run(program)
    with contextlib.suppress(OSError, ValueError):
        sys.stdout.flush()
    if status == signal.SIGUSR1:
        signal.raise_signal(signal.SIGUSR1)
    sys.exit(status >> 8)
