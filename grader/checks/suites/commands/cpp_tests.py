"""Finds the tests of GoogleTest, Catch2 and doctest in the course's sources, with no build."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from grader.checks.suites.commands.lines import C_SUFFIXES
from grader.checks.suites.layout import CourseFiles
from grader.checks.suites.runner import SourceLine
from grader.languages.literals import C_STYLE_COMMENTS, CHARACTER, STRING
from grader.text import decode, to_utf8

_TOKEN = re.compile(
    rf'R"(\w*)\(.*?\)\1"|{STRING}|(?<!\w){CHARACTER}|(?P<comment>{C_STYLE_COMMENTS})', re.S
)
_DEFINE = re.compile(r"(?m)^[ \t]*#[ \t]*define\b(?:.*\\\n)*.*")
_IF_ZERO = re.compile(r"(?m)^[ \t]*#[ \t]*if[ \t]+0\b")
_CONDITIONAL = re.compile(r"(?m)^[ \t]*#[ \t]*(if|el|endif)")
_FRAMEWORK = re.compile(rb"define (?:CATCH_VERSION_MAJOR|DOCTEST_VERSION_MAJOR|GTEST_\w+_H_)")
_FRAMEWORK_PATH = re.compile(r"(?i)(?:^|/)(?:google(?:test|mock)/(?:src|test|samples)|catch2)/")
_BRACKETS = {"(": 1, "{": 1, ")": -1, "}": -1}


class MacroUse(NamedTuple):
    """A macro that declares a test or a group of tests."""

    macro: str
    arguments: Sequence[str]
    body: str
    start: SourceLine
    span: range
    """Its place in the file's text, with its body."""


def is_framework(path: str, data: bytes) -> bool:
    """Says whether a file belongs to a copy of a test framework that the course keeps."""
    return bool(_FRAMEWORK.search(data) or _FRAMEWORK_PATH.search(path))


def test_sources(course: CourseFiles) -> dict[str, bytes]:
    """Returns the course's C and C++ files that may hold a suite's tests."""
    listed = [path for path in course.listed if path.endswith(C_SUFFIXES)]
    paths = listed or sorted(path for path in course.files if path.endswith(C_SUFFIXES))
    return {one: course.files[one] for one in paths if not is_framework(one, course.files[one])}


def macro_uses(course: CourseFiles, macros: str) -> Iterator[MacroUse]:
    """Yields each use of the macros that a pattern names, outside comments and `#if 0`."""
    for path, data in test_sources(course).items():
        text = _live_text(decode(to_utf8(data)).replace("\r\n", "\n"))
        code = _TOKEN.sub(lambda found: "_" * len(found[0]), text)
        for found in re.finditer(rf"\b({macros})\s*(?=\()", code):
            arguments, close = _bracketed(text, code, found.end())
            opening = re.compile(r"\s*(?=\{)").match(code, close)
            end = _bracketed(text, code, opening.end())[1] if opening else close
            start = SourceLine(path, text.count("\n", 0, found.start()) + 1)
            yield MacroUse(found[1], arguments, text[close:end], start, range(found.start(), end))


def string_in(argument: str) -> str:
    """Returns the text of the string literals with which an argument starts."""
    start = re.match(rf"(?:\s*{STRING})*", argument)
    text = "".join(one[1:-1] for one in re.findall(STRING, start[0] if start else ""))
    return re.sub(r"\\(.)", lambda found: {"n": "\n", "t": "\t"}.get(found[1], found[1]), text)


def starts_by_skipping(use: MacroUse) -> bool:
    return bool(re.match(r"\s*\{\s*(?:GTEST_SKIP|(?:CATCH_)?SKIP)\s*\(", use.body))


def _blank(text: str) -> str:
    return re.sub(r"[^\n]", " ", text)


def _live_text(text: str) -> str:
    text = _TOKEN.sub(lambda found: _blank(found[0]) if found["comment"] else found[0], text)
    text = _DEFINE.sub(lambda found: _blank(found[0]), text)
    while dead := _IF_ZERO.search(text):
        depth, end = 0, len(text)
        for found in _CONDITIONAL.finditer(text, dead.end()):
            if depth == 0 and found[1] != "if":
                end = found.start()
                break
            depth += {"if": 1, "endif": -1}.get(found[1], 0)
        text = text[: dead.start()] + _blank(text[dead.start() : end]) + text[end:]
    return text


def _bracketed(text: str, code: str, start: int) -> tuple[list[str], int]:
    """Returns what commas part within a bracket, and the place after its end."""
    parts, depth, last = [], 0, start + 1
    for at in range(start, len(code)):
        depth += _BRACKETS.get(code[at], 0)
        if depth == 0 or (depth == 1 and code[at] == ","):
            parts.append(text[last:at].strip())
            last = at + 1
        if depth == 0:
            break
    return parts, last
