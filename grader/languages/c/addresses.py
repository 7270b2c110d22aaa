"""Finds the source line of an address in a build's code, with addr2line."""

import re
import shutil
from collections.abc import Sequence
from pathlib import Path

from grader.errors import GraderError
from grader.languages.c.compiler_build import CompilerBuild
from grader.source.facts import Where
from grader.text import decode

_ADDRESSES_AT_ONCE = 400
_PLACE = re.compile(r"(.*):(\d+|\?)( \(.*\))?$")


def places_of(build: CompilerBuild, output: str, addresses: Sequence[str]) -> list[Where]:
    """Returns each address's line in the executable `output`, and its file's name with no folder."""
    tool = shutil.which("addr2line")
    if tool is None:
        raise GraderError("addr2line is not installed; it comes with binutils")
    places = []
    for start in range(0, len(addresses), _ADDRESSES_AT_ONCE):
        batch = addresses[start : start + _ADDRESSES_AT_ONCE]
        log = build.run_tool([tool, "-s", "-e", output, *batch]).result().log
        for line in decode(log).splitlines():
            if not line.startswith(tool) and (found := _PLACE.match(line)):
                places.append(Where(found[1], int(found[2].strip("?") or 0)))
    return places


def own_place(build: CompilerBuild, place: Where) -> Where | None:
    """Returns the place with its file's whole name, or None if it is not in the student's source."""
    own = {Path(name).name: name for name in build.own_files if (build.folder / name).exists()}
    return Where(own[place.file], place.line) if place.line and place.file in own else None
