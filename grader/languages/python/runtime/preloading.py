"""Readies installed packages for a program, before its time starts and before any fork."""

import contextlib
import mimetypes
import os
import sys
from collections.abc import Iterator
from typing import Any

from .running import FOLDER


def prepare_for_packages() -> None:
    """Spares packages what the sandbox would refuse them."""
    mimetypes.knownfiles = []  # The system's lists, which openpyxl has it read.
    _make_font_cache_usable()


def preload(names: list[str]) -> None:
    with _silenced():
        for name in names:
            # The program's own import fails in the same way, at a line that can be shown.
            with contextlib.suppress(Exception):
                __import__(name)
    if matplotlib := sys.modules.get("matplotlib"):
        _do_without_display(matplotlib)


@contextlib.contextmanager
def _silenced() -> Iterator[None]:
    """Drops what packages print as they load, which is no output of the program's."""
    nothing, screen, errors = os.open(os.devnull, os.O_WRONLY), os.dup(1), os.dup(2)
    os.dup2(nothing, 1)
    os.dup2(nothing, 2)
    yield
    sys.stdout.flush()
    sys.stderr.flush()
    os.dup2(screen, 1)
    os.dup2(errors, 2)
    for descriptor in (nothing, screen, errors):
        os.close(descriptor)


def _make_font_cache_usable() -> None:
    """Copies the cache if another user owns it, since matplotlib ignores one that it cannot write."""
    folder = os.environ.get("MPLCONFIGDIR")
    if folder and not os.access(folder, os.W_OK):
        import shutil

        copy = f"{FOLDER}.matplotlib"
        os.environ["MPLCONFIGDIR"] = shutil.copytree(folder, copy, dirs_exist_ok=True)


def _do_without_display(matplotlib: Any) -> None:
    """Lets a program ask for a window or a font of its own computer, with no error and no output."""
    import logging
    import warnings

    matplotlib.use = lambda backend, *, force=True: None
    warnings.filterwarnings("ignore", ".*(non-interactive|non-GUI backend)")
    logging.getLogger("matplotlib").setLevel(logging.ERROR)
