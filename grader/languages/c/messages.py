"""Reads gcc's and clang's messages, and the linker's."""

import re
from collections.abc import Mapping

from msgspec.structs import replace

from grader.languages.c.portability import WINDOWS_CALLS
from grader.languages.hints import read_messages
from grader.languages.literals import C_STYLE_COMMENTS, LITERAL
from grader.results.findings import Diagnostic
from grader.text import closest, decode

_LINKER = re.compile(r"(undefined reference to|multiple definition of) [`'](?:__real_)?([^']+)'")
_NOT_CODE = re.compile(f"{LITERAL}|{C_STYLE_COMMENTS}", re.S)
_UNPLACED = re.compile(r"^(?:cc1\w*: )?(?:fatal )?error: (.*)", re.M)
# Apple's linker, and then LLVM's.
_OTHER_LINKERS = {
    rb'(?m)^ +"?_?([^\n"]+?)"?, referenced from:$': rb"undefined reference to `\1'",
    rb"(?m)^duplicate symbol '_?([^\n']+)' in:$": rb"multiple definition of `\1'",
    rb"error: undefined symbol: (.+)": rb"undefined reference to `\1'",
    rb"error: duplicate symbol: (.+)": rb"multiple definition of `\1'",
}


def in_gnu_words(log: bytes) -> bytes:
    """Returns the log with other linkers' errors worded as GNU's."""
    if b" symbol" in log:
        for pattern, words in _OTHER_LINKERS.items():
            log = re.sub(pattern, words, log)
    return log


def read_compiler_log(log: str, shown_names: Mapping[str, str]) -> list[Diagnostic]:
    """Returns every message but the warnings on Windows calls, which the runtime stands in for."""
    found = []
    for one in read_messages(log, shown_names):
        if "missing terminating" in one.message and " error: " in log:
            found.append(replace(one, level="error"))
        elif not _warns_of_windows_call(one):
            found.append(one)
    unplaced = [f"{problem} '{name}'" for problem, name in _LINKER.findall(log)]
    return found + [Diagnostic("error", message) for message in unplaced + _UNPLACED.findall(log)]


def _warns_of_windows_call(one: Diagnostic) -> bool:
    is_implicit = one.level == "warning" and "implicit" in one.message
    return is_implicit and quoted_name(one) in WINDOWS_CALLS


def placed(message: Diagnostic, sources: Mapping[str, bytes]) -> Diagnostic:
    """Gives a linker's message, which has no line, that of the name's first use in a function."""
    if message.line or not message.message.startswith("undefined reference"):
        return message
    words = re.findall(r"\w+", message.message.partition("'")[2].partition("(")[0])
    if not words:
        return message
    is_main = words[-1] == "main"
    for file, data in sources.items():
        code = _NOT_CODE.sub(lambda found: "\n" * found[0].count("\n"), decode(data))
        wanted = _misspelt_main(code) if is_main else words[-1]
        if not wanted:
            continue
        for use in re.finditer(rf"\b{wanted}\b", code):
            before = code[: use.start()]
            if is_main or before.count("{") > before.count("}"):
                return replace(message, file=file, line=before.count("\n") + 1)
    return message


def _misspelt_main(code: str) -> str | None:
    """Returns the name of the function that was most likely meant to be `main`."""
    names = {one.lower(): one for one in re.findall(r"(\w+)\s*\(", code)}
    return names.get(closest("main", names) or "")


def quoted_name(diagnostic: Diagnostic) -> str:
    found = re.search(r"'(\w+)", diagnostic.message)
    return found[1] if found else ""
