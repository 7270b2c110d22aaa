"""Makes `python`, `python3` and `pytest` in a test or a shell line the Python that runs students' programs."""

import os
import shlex
import sys
from collections.abc import Sequence
from pathlib import Path

from grader.languages.python.build import ENVIRONMENT
from grader.run.machine import Access
from grader.run.workspace import Workspace

_SET_BY_WORKSPACE = ("PATH", "HOME", "TMPDIR", "TERM")


def python_scripts(
    folder: str, first_lines: str = "", first_words: Sequence[str] = ()
) -> dict[str, bytes]:
    """Returns a script for each of those commands, by its path in a folder for the `PATH`."""
    python = shlex.join([*first_words, os.path.realpath(sys.executable), "-s", "-B"])
    commands = {"python": python, "python3": python, "pytest": f"{python} -m pytest"}
    return {
        f"{folder}/{name}": f'#!/bin/sh\n{first_lines}exec {command} "$@"\n'.encode()
        for name, command in commands.items()
    }


def with_python_wrapper(workspace: Workspace, access: Access, pythons: Access) -> Access:
    """Returns `access` with those commands first on the path. `pythons` gives the spec's packages."""
    settings = {**pythons.environment, **ENVIRONMENT}
    packages = shlex.quote(settings.pop("PYTHONPATH", ""))
    words = [f"{name}={value}" for name, value in settings.items() if name not in _SET_BY_WORKSPACE]
    # A line may set PYTHONPATH too.
    path = f'export PYTHONPATH="${{PYTHONPATH:+$PYTHONPATH:}}"{packages}\n'
    folder = workspace.home / ".python-wrapper"
    for name, script in python_scripts(str(folder), path, ["env", *words]).items():
        workspace.write(Path(name), script)
    environment = {**access.environment, "PATH": f"{folder}:{access.environment['PATH']}"}
    return Access((*access.readable, *pythons.readable), environment)
