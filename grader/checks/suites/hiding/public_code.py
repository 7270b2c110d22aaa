"""Tells which of a workspace's sources the hidden tests use, and whether public text names one."""

import re
from collections.abc import Mapping, Sequence

from grader.checks.suites.hiding.reach import (
    NATIVE_SUFFIXES,
    has_name,
    is_native,
    may_open,
    text_of,
)
from grader.languages.mentions import module_of, naming_parts
from grader.spec.assignment import Assignment

_WHOLE_NAME = re.compile(rb"(?<![\w}*?%$-])[\w-]+\.\w+")
_DEFINITION = re.compile(rb"(?m)^(?!static\b)\w[\w \t*&:<>]*?(\w+)\([^(){};]*\)\s*\{")


def used_by_hidden_tests(
    sources: Sequence[str], assignment: Assignment, left: Mapping[str, bytes]
) -> list[str]:
    """Returns the sources that hidden tests reach. `left` are the files without those tests."""
    hidden = {name for one in assignment.spec.suites if one.hidden for name in one.files}
    hidden |= {name for name, data in assignment.files.items() if left.get(name) != data}
    text = text_of(sorted(hidden), assignment, is_hidden=True)
    public = text_of([], assignment, is_hidden=False)
    worked_out = _WHOLE_NAME.sub(b"file", text)
    # What a public command takes too, as by `*.c`, says nothing of whom a source is for.
    used = [
        one
        for one in sources
        if may_open(worked_out, one, assignment) and not may_open(public, one, assignment)
    ]
    text = b"\n".join([text, *(assignment.files[name] for name in used)])
    while more := [one for one in sources if one not in used and _uses(text, one, assignment)]:
        used += more
        text = b"\n".join(assignment.files[name] for name in more)
    return used


def is_mentioned(text: bytes, name: str, source: bytes) -> bool:
    """Says whether a text has any word by which a source may be meant."""
    return _has_word(text, [module_of(name), *_functions(name, source)])


def _uses(text: bytes, name: str, assignment: Assignment) -> bool:
    if has_name(text, name):
        return True
    if is_native(name):
        functions = _functions(name, assignment.files[name])
        return has_name(text, name, NATIVE_SUFFIXES) or _has_word(text, functions)
    return _has_word(naming_parts(text, name), [module_of(name)])


def _functions(name: str, source: bytes) -> list[bytes]:
    """Returns the functions of C or C++, which can be called with no word of their file."""
    return [one for one in _DEFINITION.findall(source) if one != b"main"] if is_native(name) else []


def _has_word(text: bytes, words: Sequence[bytes]) -> bool:
    return any(re.search(rb"(?<!\w)%b(?!\w)" % re.escape(one), text) for one in words)
