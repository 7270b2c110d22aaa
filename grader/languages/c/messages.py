"""Reads gcc's and clang's messages, and the linker's."""

import re
from collections.abc import Mapping

from msgspec.structs import replace

from grader.languages.c.portability import WINDOWS_CALLS
from grader.languages.hints import read_messages
from grader.results.findings import Diagnostic

_LINKER = re.compile(r"(undefined reference to|multiple definition of) [`'](?:__real_)?([^']+)'")
_UNPLACED = re.compile(r"^(?:cc1\w*: )?(?:fatal )?error: (.*)", re.M)


def read_compiler_log(log: str, shown_names: Mapping[str, str]) -> list[Diagnostic]:
    """Every message but the warnings on Windows calls, which the runtime stands in for."""
    found = []
    for one in read_messages(log, shown_names):
        if "missing terminating" in one.message and " error: " in log:
            found.append(replace(one, level="error"))
        elif not (
            one.level == "warning"
            and "implicit" in one.message
            and quoted_name(one) in WINDOWS_CALLS
        ):
            found.append(one)
    unplaced = [f"{problem} '{name}'" for problem, name in _LINKER.findall(log)]
    return found + [Diagnostic("error", message) for message in unplaced + _UNPLACED.findall(log)]


def quoted_name(diagnostic: Diagnostic) -> str:
    found = re.search(r"'(\w+)", diagnostic.message)
    return found[1] if found else ""
