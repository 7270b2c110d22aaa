"""What tells a students' copy: its version, and its place in a starter repository."""

import re
from pathlib import Path

from grader.files import SIGNATURE, read_head
from grader.text import decode, to_utf8

STARTER_HOME = ".grader"
"""Intake enters no folder that starts with a dot, so nothing here is taken for a student's work."""
STARTER_SPEC = f"{STARTER_HOME}/spec"
_HEADING = f"# A students' copy, made by {SIGNATURE}. Version "


def with_version(spec_text: bytes, version: str) -> bytes:
    """Returns a spec's text under a comment with its version, which any release can read past."""
    return f"{_HEADING}{version}\n".encode() + spec_text


def version_of(spec_file: Path) -> str:
    """Returns the version of a students' copy; empty for any other spec."""
    found = re.match(re.escape(_HEADING) + "([0-9a-f]+)", decode(to_utf8(read_head(spec_file))))
    return found[1] if found else ""


def starter_around(path: Path) -> Path | None:
    """Returns the top of the starter repository that holds a path, if one does."""
    path = path.resolve()
    tops = (one for one in (path, *path.parents) if (one / STARTER_SPEC / "spec.yaml").is_file())
    return next(tops, None)
