"""Divides a line for the shell into its commands, where it is no more than a row of them."""

import posixpath
import re
import shlex
from collections.abc import Callable, Sequence

from grader.errors import InputError

Words = Sequence[str]

_PIECE = re.compile(r"""(?:'[^']*'|"(?:\\.|[^"\\])*"|\\.|>&|&>|[^;&\n'"\\]|(?<!&)&(?!&))+""", re.S)
_QUOTED = re.compile(r"""'[^']*'|"(?:\\.|[^"\\$`])*"|\\.""")


class NotCarriedOver(InputError):
    """A step has a meaning that no suite has. The text is the reason."""


def commands_in(line: str) -> list[str]:
    """Returns what `&&`, `;` and line ends part."""
    pieces = (one.strip() for one in _PIECE.findall(line.replace("\\\n", " ")))
    return [one for one in pieces if one and not one.startswith("#")]


def with_commands(line: str, change: Callable[[str], str]) -> str:
    """Returns a line with each of its commands changed, and all that parts them kept."""
    return _PIECE.sub(lambda found: change(found[0]), line)


def words_of(command: str) -> list[str]:
    """Returns a command's words, without `2>&1`."""
    try:
        return [one for one in shlex.split(command, comments=False) if one != "2>&1"]
    except ValueError:
        return command.split()


def is_plain(command: str) -> bool:
    """Says whether a command is only words, with no pipe, redirection or variable."""
    return not re.search(r"[|<>$`&(){}]", _QUOTED.sub("", command).replace("2>&1", ""))


def tool_of(words: Words) -> str:
    return posixpath.basename(words[0]) if words else ""


def path_from(folder: str, path: str) -> str:
    return posixpath.normpath(posixpath.join(folder, path))


def option_values(words: Words, *names: str) -> tuple[list[str], list[str]]:
    """Returns the values of an option, as `NAME=VALUE` or `NAME VALUE`, and the other words."""
    values, others, rest = [], [], iter(words)
    for word in rest:
        name, equals, value = word.partition("=")
        if name in names:
            values.append(value if equals else next(rest, ""))
        else:
            others.append(word)
    return values, others
