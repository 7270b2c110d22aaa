"""The one command that installs what a spec needs and this machine lacks."""

import re
import shlex
import shutil
import subprocess
from collections.abc import Sequence

from grader.checks.table import checks_for
from grader.languages.pip_packages import missing_packages
from grader.spec.assignment import Assignment


def install_command(assignment: Assignment, system_packages: Sequence[str]) -> str:
    """Returns the command, or nothing if all is there. Nothing of it is run."""
    needed = [name for check in checks_for(assignment) for name in check.needs().system_packages]
    apt = [name for name in dict.fromkeys([*system_packages, *needed]) if _is_missing(name)]
    pip = missing_packages(assignment.spec.build.packages)
    commands = {"sudo apt install": apt, "pip install": pip}
    return " && ".join(f"{start} {shlex.join(names)}" for start, names in commands.items() if names)


def _is_missing(package: str) -> bool:
    if shutil.which(package) or not re.fullmatch(r"[a-z0-9][a-z0-9+.-]+", package):
        return False
    if not (query := shutil.which("dpkg-query")):
        return True
    command = [query, "--show", "--showformat=${db:Status-Status}\n", package]
    answer = subprocess.run(command, capture_output=True, text=True, check=False)
    return "installed" not in answer.stdout.split()
