"""Tells which of a workspace's files the hidden tests use, and whether public code uses them too.

The two questions err in opposite ways, since a file that is wrongly handed out is a leak. Any word
for a source shows that hidden tests may use it. Only an import, an include or a call shows that
public code does.
"""

import re
from collections.abc import Mapping, Sequence

from grader.checks.suites.hiding.reach import (
    NATIVE_SUFFIXES,
    has_name,
    is_native,
    may_open,
    text_of,
)
from grader.languages import language_of
from grader.languages.mentions import includes_or_calls, module_of, naming_parts
from grader.spec.assignment import Assignment
from grader.spec.project_paths import is_build_file

_WHOLE_NAME = re.compile(rb"(?<![\w}*?%$-])[\w-]+\.\w+")
_DEFINITION = re.compile(rb"(?m)^(?!static\b)\w[\w \t*&:<>]*?(\w+)\([^(){};]*\)\s*\{")


def text_of_hidden_tests(assignment: Assignment, left: Mapping[str, bytes]) -> bytes:
    """Returns the hidden tests' files and commands. `left` are the files without those tests."""
    hidden = {name for one in assignment.spec.suites if one.hidden for name in one.files}
    hidden |= {name for name, data in assignment.files.items() if left.get(name) != data}
    return text_of(sorted(hidden), assignment, is_hidden=True)


def text_of_hidden_builds(assignment: Assignment) -> bytes:
    """Returns the build files, if a hidden suite has a command that may run one of their targets."""
    if not any(one.hidden and (one.command or one.setup) for one in assignment.spec.suites):
        return b""
    builds = filter(is_build_file, assignment.workspace_files)
    return b"\n".join(assignment.files[name] for name in builds)


def used_by_hidden_tests(sources: Sequence[str], text: bytes, assignment: Assignment) -> list[str]:
    """Returns the sources that hidden tests with this text may reach."""
    public = text_of([], assignment, is_hidden=False)
    worked_out = _WHOLE_NAME.sub(b"file", text)
    # What a public command takes too, as by `*.c`, says nothing of whom a source is for.
    used = [
        one
        for one in sources
        if may_open(worked_out, one, assignment) and not may_open(public, one, assignment)
    ]
    text = b"\n".join([text, *(assignment.files[name] for name in used)])
    while more := [one for one in sources if one not in used and _may_use(text, one, assignment)]:
        used += more
        text = b"\n".join(assignment.files[name] for name in more)
    return used


def is_mentioned(text: bytes, name: str, source: bytes) -> bool:
    """Says whether a text has any word by which a source may be meant."""
    return _has_word(text, [module_of(name), *_functions(name, source)])


def uses_source(user: str, text: bytes, name: str, source: bytes) -> bool:
    """Says whether the code of the file `user` imports, includes or calls a source."""
    if not is_mentioned(text, name, source):
        return False
    if is_native(name):
        return is_native(user) and includes_or_calls(text, name, _functions(name, source))
    language = language_of(name)
    if language is None or language is not language_of(user):
        return False
    return language.skimmer.outline(text).mentions(name)


def _may_use(text: bytes, name: str, assignment: Assignment) -> bool:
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
