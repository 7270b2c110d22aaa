"""Reads a line for the shell, as far as its text shows what it does. Nothing is run.

All works on one list of tokens, which is cut at three sizes: `parts_of` keeps an `if` or a loop whole,
`split_commands` keeps only a pipe or an `||` whole, and `commands_in` gives each program that is started.
"""

import itertools
import posixpath
import re
import shlex
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

Words = Sequence[str]

_TOKEN = re.compile(
    r"""(?P<blank>[ \t]+|\\\n|\#[^\n]*)
    |(?P<operator>&&|\|\||[;|&\n()])
    |(?P<redirection>\d?(?:<<<|<<-?|>>|[<>]&?))
    |(?P<word>(?:'[^']*'|"(?:\\.|[^"\\])*"|`[^`]*`|\$\((?:[^()]|\([^()]*\))*\)|\\.|[^ \t\n;&|()<>])+)""",
    re.VERBOSE | re.DOTALL,
)
_OPENERS = ("if", "for", "while", "until", "case", "{", "(")
_CLOSERS = ("fi", "done", "esac", "}", ")")
_BEFORE_COMMANDS = ("if", "then", "else", "elif", "while", "until", "do", "!", "{")
_QUOTED = re.compile(r"""'[^']*'|\\.|"(?:\\.|[^"\\$`])*\"""", re.DOTALL)
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r", "\\": "\\"}


class _Token(NamedTuple):
    kind: str
    text: str
    start: int
    end: int


class Command(NamedTuple):
    """A program with its arguments, and where it stands in the line."""

    words: list[str]
    start: int
    end: int
    redirections: list[tuple[str, str]]
    is_literal: bool
    """It has no variable, and no other command inside it. A word may still be a pattern."""

    @property
    def tool(self) -> str:
        return tool_of(self.words)


class Part(NamedTuple):
    """What stands between `&&`, `;` or line breaks, outside any `if`, loop or bracket."""

    text: str
    is_needed: bool
    """The line fails if it does: `&&` follows it, or nothing."""


def _tokens(line: str) -> list[_Token]:
    found = (_Token(one.lastgroup or "", one[0], *one.span()) for one in _TOKEN.finditer(line))
    return [one for one in found if one.kind != "blank"]


def _unquoted(word: str) -> str:
    try:
        return "".join(shlex.split(word.replace("\\\n", "")))
    except ValueError:
        return word


def commands_in(line: str) -> list[Command]:
    """Returns every command of a line, also those in an `if`, a loop or a pipe."""
    groups: list[list[_Token]] = [[]]
    for token in _tokens(line):
        if token.kind == "operator":
            groups.append([])
        elif groups[-1] or token.text not in (*_BEFORE_COMMANDS, *_CLOSERS):
            groups[-1].append(token)
    return [_command(group) for group in groups if group]


def _command(tokens: Sequence[_Token]) -> Command:
    words, redirections, rest = [], [], iter(tokens)
    for token in rest:
        if token.kind == "redirection":
            redirections.append((token.text, _unquoted(next(rest, token).text)))
        else:
            words.append(_unquoted(token.text))
    is_literal = not any(re.search(r"""[$`{'"]|^~""", _QUOTED.sub("", one.text)) for one in tokens)
    return Command(words, tokens[0].start, tokens[-1].end, redirections, is_literal)


def parts_of(line: str) -> list[Part]:
    """Returns a line's parts. One with `||` or a here-document is not taken apart."""
    tokens = _tokens(line)
    if any(one.text in ("<<", "<<-") for one in tokens):
        return [Part(line.strip(), True)]
    parts = []
    for listed in _split(tokens, (";", "\n")):
        has_choice = len([*_split(listed, ("||",))]) > 1
        pieces = [listed] if has_choice else [*_split(listed, ("&&",))]
        parts += [Part(line[one[0].start : one[-1].end], one is not pieces[-1]) for one in pieces]
    return [*parts[:-1], parts[-1]._replace(is_needed=True)] if parts else []


def _split(tokens: Sequence[_Token], separators: Sequence[str]) -> Iterator[list[_Token]]:
    depth = 0
    piece: list[_Token] = []
    for token in tokens:
        last = piece[-1] if piece else None
        if token.text == "\n" and last and last.text in ("&&", "||", "|"):
            continue
        if token.text in separators and depth == 0:
            if piece:
                yield piece
            piece = []
            continue
        starts = not last or last.kind == "operator" or last.text in _BEFORE_COMMANDS
        if starts or token.kind == "operator":
            if token.text in _OPENERS:
                depth += 1
            elif token.text in _CLOSERS:
                depth = max(0, depth - 1)
        piece.append(token)
    if piece:
        yield piece


def joined(parts: Sequence[Part]) -> str:
    if not parts:
        return ""
    starts = (one.text + (" && " if one.is_needed else "\n") for one in parts[:-1])
    return "".join(starts) + parts[-1].text


def pipeline(text: str) -> list[Command]:
    """Returns the commands of `a | b`, or the one. Empty if the text is anything more."""
    tokens, commands = _tokens(text), commands_in(text)
    operators = {one.text for one in tokens if one.kind == "operator"}
    if operators - {"|"} or not all(one.is_literal and one.words for one in commands):
        return []
    return commands if commands and commands[0].start == tokens[0].start else []


def plain_words(text: str) -> list[str]:
    """Returns the words of a single command without redirections. Empty for anything else."""
    commands = pipeline(text)
    return commands[0].words if len(commands) == 1 and not commands[0].redirections else []


def printed_by(words: Sequence[str]) -> str | None:
    """Returns what dash's `echo` or `printf` prints; None if that is not plain from its words."""
    tool, *rest = words
    if tool == "echo":
        text = " ".join(rest[1:]) if rest[:1] == ["-n"] else " ".join(rest) + "\n"
    elif tool == "printf" and len(rest) == 1 and not re.search("%|^-", rest[0]):
        text = rest[0]
    else:
        return None
    if set(re.findall(r"(?s)\\(.)", text)) - _ESCAPES.keys():
        return None
    return re.sub(r"\\(.)", lambda found: _ESCAPES[found[1]], text)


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


def _command_spans(line: str) -> Iterator[tuple[int, int]]:
    """Yields the start and end of each text between `&&`, `;` and line ends."""
    groups = itertools.groupby(_tokens(line), lambda token: token.text in ("&&", ";", "\n"))
    for is_separator, group in groups:
        if not is_separator:
            tokens = list(group)
            yield tokens[0].start, tokens[-1].end


def split_commands(line: str) -> list[str]:
    """Returns the texts between `&&`, `;` and line ends, as they are written."""
    return [line[start:end] for start, end in _command_spans(line)]


def with_commands(line: str, change: Callable[[str], str]) -> str:
    """Returns a line with each of those texts changed, and all that lies between them kept."""
    for start, end in reversed(list(_command_spans(line))):
        line = line[:start] + change(line[start:end]) + line[end:]
    return line


def words_of(command: str) -> list[str]:
    """Returns a command's words and operators, without `2>&1`."""
    words: list[str] = []
    for token in _tokens(command):
        words.append(_unquoted(token.text))
        if words[-2:] == ["2>&", "1"]:
            del words[-2:]
    return words


def is_plain(command: str) -> bool:
    """Says whether a command is only words, with no pipe, redirection or variable."""
    return not re.search(r"[|<>$`&(){}]", _QUOTED.sub("", command).replace("2>&1", ""))
