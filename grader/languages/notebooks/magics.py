"""Turns a cell that is written for IPython into plain Python, line for line."""

import ast
import re
import shlex
import warnings
from typing import NamedTuple

_MAX_MAGICS = 200
_WRAPS_PYTHON = ("time", "timeit", "capture", "prun")
_ONLY_SHOWS = re.compile(
    r"%%?(?:matplotlib|config|load_ext|reload_ext|autoreload|precision|pprint|whos?|lsmagic|xmode|html|HTML"
    r"|markdown|latex|pip|conda)\b|!?(?:pip3?|conda) |\?|.*\?$"
)
_MAGIC = re.compile(r"[%!?].*|[\w.]+\?\??|(?:pip3?|conda) install .*")
_ASSIGNED = re.compile(r"([\w.]+ *= *)([%!].*)")
_TIMED = re.compile(r"%(?:time|timeit|prun) +(?:-[nrp] *\d+ +|-[oqtc] +)*(.+)")


class PlainCell(NamedTuple):
    code: str
    """It has as many lines as the cell."""
    error: SyntaxError | None = None
    skipped: str = ""
    """A line that is left out, though it may do more than show something."""
    captured_as: str = ""
    """The variable in which `%%capture` leaves what the cell prints."""


def plain_python(source: str, uses_files: bool = False) -> PlainCell:
    """Returns a cell's code. With `uses_files`, `%%writefile` and `%run` do their work."""
    lines, skipped = _without_first_indent(source.split("\n")), ""
    captured_as = ""
    first = next((at for at, line in enumerate(lines) if line.strip()), 0)
    if lines[first].startswith("%%"):
        name, *words = _words(lines[first][2:]) or [""]
        if name not in _WRAPS_PYTHON:
            return _other_language(lines, first, name, words if uses_files else [])
        lines[first] = f"# {lines[first]}"
        if name == "capture":
            captured_as = next((one for one in words if one.isidentifier()), "_captured")
    # Only a line at which Python stops can be a magic, and none inside a string or brackets.
    for _ in range(_MAX_MAGICS):
        error = syntax_error("\n".join(lines))
        if error is None or not 0 < (error.lineno or 0) <= len(lines):
            break
        at = (error.lineno or 1) - 1
        magic = lines[at].strip()
        if (code := _translated(magic, uses_files)) is None:
            break
        if code.endswith(f"# {magic}") and not _ONLY_SHOWS.match(magic):
            skipped = magic
        lines[at] = lines[at][: -len(lines[at].lstrip())] + code
        while magic.endswith("\\") and at + 1 < len(lines):
            at += 1
            magic, lines[at] = lines[at], f"# {lines[at]}"
    return PlainCell("\n".join(lines), error, skipped, captured_as)


def syntax_error(code: str, flags: int = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT) -> SyntaxError | None:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            compile(code, "<cell>", "exec", flags, dont_inherit=True)
    except SyntaxError as error:
        return error
    except (ValueError, RecursionError, MemoryError):
        return SyntaxError("Python cannot read this cell")
    return None


def _without_first_indent(lines: list[str]) -> list[str]:
    first = next((line for line in lines if line.strip()), "")
    indent = first[: len(first) - len(first.lstrip())]
    return [line.removeprefix(indent) for line in lines]


def _other_language(lines: list[str], first: int, name: str, words: list[str]) -> PlainCell:
    """Returns a cell whose magic says that it is no Python to run."""
    comments = [f"# {line}" for line in lines]
    if name in ("writefile", "file") and words:
        mode, text = "a" if words[0] in ("-a", "--append") else "w", "\n".join(lines[first + 1 :])
        text = text.removesuffix("\n") + "\n"
        comments[first] = f"with open({words[-1]!r}, {mode!r}) as _file: _file.write({text!r})"
        return PlainCell("\n".join(comments))
    return PlainCell("\n".join(comments), None, "" if _ONLY_SHOWS.match(lines[first]) else name)


def _translated(line: str, uses_files: bool) -> str | None:
    """Returns the Python for a line; None if it is no magic."""
    target, magic = found.groups() if (found := _ASSIGNED.fullmatch(line)) else ("", line)
    if timed := _TIMED.fullmatch(magic):
        return f"{target}{timed[1]}"
    if uses_files and (script := re.fullmatch(r"%run +(?:-i +)?(\S+\.py)", line)):
        return f"exec(compile(open({script[1]!r}).read(), {script[1]!r}, 'exec'))"
    if not _MAGIC.fullmatch(magic):
        return None
    return f"{target}[]  # {line}" if target else f"pass  # {line}"


def _words(text: str) -> list[str]:
    try:
        return shlex.split(text)
    except ValueError:
        return text.split()
