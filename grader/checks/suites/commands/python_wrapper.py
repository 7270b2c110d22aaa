"""Makes `python`, `python3` and `pytest` in a shell line the Python that runs students' programs."""

import os
import shlex
import sys

from grader.run.machine import Access
from grader.run.workspace import Workspace

_AS_IN_GAMES = {"PYTHONHASHSEED": "0", "PYTHONUTF8": "1"}
_THE_WORKSPACES = ("PATH", "HOME", "TMPDIR", "TERM")


def with_python_wrapper(workspace: Workspace, access: Access, pythons: Access) -> Access:
    """Returns `access` with those commands first on the path. `pythons` gives the spec's packages."""
    settings = {**pythons.environment, **_AS_IN_GAMES}
    packages = shlex.quote(settings.pop("PYTHONPATH", ""))
    words = [f"{name}={value}" for name, value in settings.items() if name not in _THE_WORKSPACES]
    # A line may set PYTHONPATH too.
    path = f'export PYTHONPATH="${{PYTHONPATH:+$PYTHONPATH:}}"{packages}'
    python = shlex.join(["env", *words, os.path.realpath(sys.executable), "-s", "-B"])
    folder = workspace.home / ".python-wrapper"
    for name, more in ("python", ""), ("python3", ""), ("pytest", " -m pytest"):
        workspace.write(folder / name, f'#!/bin/sh\n{path}\nexec {python}{more} "$@"\n'.encode())
    environment = {**access.environment, "PATH": f"{folder}:{access.environment['PATH']}"}
    return Access((*access.readable, *pythons.readable), environment)
