"""One temporary folder for a whole run, so that what a killed worker leaves behind goes too."""

import contextlib
import os
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

_PREFIX = "grader-run-"


@contextlib.contextmanager
def run_folder() -> Iterator[Path]:
    _remove_abandoned()
    # A fixed width keeps the paths that programs can see the same length on every run.
    prefix = f"{_PREFIX}{os.getpid():07}-"
    with tempfile.TemporaryDirectory(prefix=prefix, ignore_cleanup_errors=True) as folder:
        yield Path(folder)


def _remove_abandoned() -> None:
    """Removes the folders of our own runs that were killed outright."""
    for folder in Path(tempfile.gettempdir()).glob(f"{_PREFIX}{'[0-9]' * 7}-*"):
        with contextlib.suppress(OSError):
            try:
                os.kill(int(folder.name.split("-")[2]), 0)
            except ProcessLookupError:
                if folder.lstat().st_uid == os.getuid():
                    shutil.rmtree(folder)
