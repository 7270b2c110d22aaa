"""Compiles the program that the arguments name, and runs it at a terminal or in bulk."""

import contextlib
import io
import os
import signal
import site
import sys
from typing import Any

from .bulk import serve
from .luck import Luck
from .running import CHANNEL, FOLDER, run


def compiled(source: bytes, name: str) -> Any:
    try:
        return compile(source, name, "exec")
    except (SyntaxError, UnicodeError):
        # An accent in another code page, with no coding line, is no reason to run nothing.
        return compile(source.decode(errors="replace"), name, "exec")


def main() -> None:
    is_check = sys.argv[1] == "--check"
    del sys.argv[: 1 + is_check]
    with io.FileIO(sys.argv[0]) as file:
        source = file.readall()
    try:
        code = compiled(source, sys.argv[0])
    except (SyntaxError, ValueError) as error:
        line, message = getattr(error, "lineno", 1) or 1, getattr(error, "msg", error)
        sys.exit(f"{sys.argv[0]}:{line}: error: {message}")
    if is_check:
        return
    # As if it were run both by its path and as a module of the project.
    folder, _, sys.argv[0] = sys.argv[0].rpartition("/")
    sys.path[:1] = dict.fromkeys([(FOLDER + folder).rstrip("/"), FOLDER[:-1]])
    sys.setrecursionlimit(20_000)  # A game played by recursion may be thousands of moves long.
    site.setquit()
    luck = Luck()
    if os.environ.get("GRADER_BULK"):
        serve(code, luck)
        return
    draws = list(map(int, os.environ.get("GRADER_DRAWS", "").split()))
    is_counted = "GRADER_MOVES" in os.environ
    luck.start(
        int(os.environ.get("GRADER_SEED", 0)),
        draws,
        lambda: is_counted and os.fstat(CHANNEL).st_size,
    )
    status = run(code)
    with contextlib.suppress(OSError, ValueError):
        sys.stdout.flush()
    if status == signal.SIGUSR1:
        signal.raise_signal(signal.SIGUSR1)
    sys.exit(status >> 8)
