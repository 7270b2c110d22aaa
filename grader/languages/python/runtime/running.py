"""Runs a program's code as its main module.

An uncaught exception is printed, and counts as ending on SIGUSR1, so that it is told apart from a
program that chose its exit status.
"""

import os
import signal
import sys
from collections.abc import Callable
from typing import Any

Program = Callable[[], object]

CHANNEL = 4
NOTEBOOK = b"# %% Notebook "
"""Starts the script of a notebook."""
FOLDER = os.getcwd() + "/"  # noqa: PTH109


class Over(BaseException):
    """Unwinds a game whose record has been sent."""


def is_own_code(filename: str) -> bool:
    """Says whether code that was compiled under this name is the program's, and no library's."""
    name = filename.removeprefix(FOLDER)
    return bool(name) and not name.startswith(("/", "<"))


def run_as_main(code: Any) -> None:
    module = sys.modules["__main__"] = type(sys)("__main__")
    module.__file__ = f"./{code.co_filename}"
    module.__package__ = code.co_filename.rpartition("/")[0].replace("/", ".") or None
    exec(code, vars(module))


def run(program: Program) -> int:
    """Runs the program, and returns its wait status."""
    try:
        program()
    except SystemExit as stop:
        if isinstance(stop.code, int | None):
            return ((stop.code or 0) & 255) << 8
        print(stop.code, file=sys.stderr)
        return 1 << 8
    except Over:
        raise
    except BaseException as error:
        import traceback

        sys.stdout.flush()
        frames = traceback.extract_tb(error.__traceback__)
        own = [one for one in frames if is_own_code(one.filename)][-5:]
        lines = [f'  File "{os.path.basename(f.filename)}", line {f.lineno}\n' for f in own]  # noqa: PTH119
        sys.stderr.write(
            f"Traceback (most recent call last):\n{''.join(lines)}{type(error).__name__}: {error}\n"
        )
        return signal.SIGUSR1
    return 0
