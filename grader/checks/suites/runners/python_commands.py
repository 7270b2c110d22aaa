"""The commands by which a test may start the Python that runs it."""

import os
import shlex
import sys


def python_commands(folder: str) -> dict[str, bytes]:
    """Returns a script for each, by its path in a folder that is to be first on the `PATH`."""
    python = f"#!/bin/sh\nexec {shlex.quote(os.path.realpath(sys.executable))} -s -B"
    scripts = {"python": python, "python3": python, "pytest": f"{python} -m pytest"}
    return {f"{folder}/{name}": f'{one} "$@"\n'.encode() for name, one in scripts.items()}
