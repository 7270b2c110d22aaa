"""Works out which part of the typed text each read of a run took.

Reads are not recorded, so they are followed from the source. If one is not understood, nothing is told.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from tree_sitter import Node

from grader.explain.causes.moment import Moment
from grader.explain.causes.numbers import BITS, REALS, plain_type
from grader.explain.causes.shapes import arguments, called, operands, root_of, type_of
from grader.explain.history.dependencies import Dependencies
from grader.explain.history.outline import Statement
from grader.languages.formats import CODE
from grader.run.transcript import END_OF_INPUT, Transcript
from grader.source.tree import above, own_nodes, text_of
from grader.text import decode

_WHOLE, _REAL = r"\s*[-+]?\d+", r"\s*[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"
_WORD, _LETTER, _LINE = r"\s*\S+", r"[\s\S]", r"[^\n]*\n|[^\n]+"
_OF_CODES = {"%d": _WHOLE, "%u": _WHOLE, "%f": _REAL, "%g": _REAL, "%s": _WORD, "%c": _LETTER}
_OF_CALLS = {
    **dict.fromkeys(("nextInt", "nextLong"), _WHOLE),
    **dict.fromkeys(("nextDouble", "nextFloat"), _REAL),
    **dict.fromkeys(("input", "nextLine", "readLine", "gets"), _LINE),
    "getchar": _LETTER,
}
_STREAMS = re.compile(r"\b(stdin|cin|fopen|open|ifstream|ungetc|File\w*|next|read)\b")
_REPEATING = re.compile("comprehension|generator|lambda")


class Read(NamedTuple):
    """What one run of a statement took."""

    step: int
    start: int
    end: int
    has_failed: bool
    """It did not get all that it asked for."""


class TypedInput(NamedTuple):
    text: str
    reads: list[Read]

    @property
    def unread(self) -> str:
        return self.text[self.reads[-1].end :].strip()

    def taken_by(self, read: Read) -> str:
        return self.text[read.start : read.end].strip()

    def rest_of_line(self, read: Read) -> str:
        """Returns what follows a read on the line that it stopped in."""
        has_ended = self.text[read.start : read.end].endswith("\n")
        return "" if has_ended else self.text[read.end :].partition("\n")[0].strip()


class _NotUnderstoodError(Exception):
    """A statement reads in a way that cannot be followed."""


def typed_input(run: Dependencies, played: Transcript) -> TypedInput | None:
    """Returns the reads of a whole run, up to the first that fails. None if there are none to tell."""
    game = played.game
    if game.call or not run.recording.is_whole:
        return None
    lines = "".join(f"{one}\n" for one in played.moves if one != END_OF_INPUT)
    text = lines if game.piped is None else decode(game.piped)
    reads, end = list[Read](), 0
    try:
        asked = {site: _asked(run.outline[site]) for site, runs in run.runs.items() if runs}
    except _NotUnderstoodError:
        return None
    for step in sorted((s for site in asked if asked[site] for s in run.runs[site]), key=run.end):
        at, start = Moment(run, step), end
        for node, pattern in asked[at.statement.number]:
            if not at.reaches(node):
                return None
            if (found := re.compile(pattern).match(text, end)) is None:
                return TypedInput(text, [*reads, Read(step, start, end, has_failed=True)])
            end = found.end()
        reads.append(Read(step, start, end, has_failed=False))
    return TypedInput(text, reads) if reads else None


def _asked(statement: Statement) -> list[tuple[Node, str]]:
    """Returns a pattern for each thing that a site reads, in order, with the code that asks for it."""
    found, is_loop = [], statement.node.child_by_field_name("body") is not None
    condition = statement.node.child_by_field_name("condition")
    for node in sorted(own_nodes(statement.node), key=lambda one: one.end_byte):
        patterns = list(_patterns(statement, node))
        if patterns and any(_REPEATING.search(one.type) for one in above(node)):
            raise _NotUnderstoodError
        if patterns and is_loop and condition not in (node, *above(node)):
            raise _NotUnderstoodError
        found += [(node, one) for one in patterns]
    if not found and any(
        _STREAMS.fullmatch(called(one) or text_of(one)) for one in _sources(statement)
    ):
        raise _NotUnderstoodError
    return [] if is_loop and not statement.site.is_round else found


def _sources(statement: Statement) -> Iterator[Node]:
    """Yields a statement's calls and streams. A variable may well be called `next`."""
    for one in own_nodes(statement.node):
        if called(one) or text_of(one) in ("stdin", "cin", "ifstream"):
            yield one


def _patterns(statement: Statement, node: Node) -> Iterator[str]:
    name, given, source = called(node), arguments(node), statement.site.source
    if name == "scanf":
        yield from _patterns_of_format(given[0] if given else node)
    elif name == "fgets" and len(given) == 3 and text_of(given[2]) == "stdin":
        yield rf"[^\n]{{0,{_room(statement, given[1]) - 2}}}[\s\S]"
    elif name == "getline" and len(given) == 2 and text_of(given[0]).endswith("cin"):
        yield _LINE
    elif name in _OF_CALLS and not any(source.name_of(one) == name for one in source.functions):
        yield _OF_CALLS[name]
    elif (pair := operands(node, ">>")) and root_of(node) == "cin":
        declared = type_of(source, pair[1])
        kind = plain_type(declared)
        if kind == "char":
            yield r"\s*\S"
        elif kind in BITS or kind in REALS:
            yield _REAL if kind in REALS else _WHOLE
        elif declared.endswith(("string", "char[]")):
            yield _WORD
        else:
            raise _NotUnderstoodError


def _patterns_of_format(literal: Node) -> Iterator[str]:
    if literal.type != "string_literal":
        raise _NotUnderstoodError
    text = re.sub(r"\\[nt]", " ", text_of(literal)[1:-1])
    for piece in re.findall(r"%[^\s%,]*|\s+|.", text):
        code = CODE.fullmatch(piece)
        if code and f"%{code[5]}" in _OF_CODES and not any(code.group(1, 2, 3)):
            yield _OF_CODES[f"%{code[5]}"]
        elif piece.startswith(("%", "\\")):
            raise _NotUnderstoodError
        else:
            yield r"\s*" if piece.isspace() else re.escape(piece)


def _room(statement: Statement, size: Node) -> int:
    """Returns the size that `fgets` is given: a number, a macro, or `sizeof` an array."""
    source, text = statement.site.source, text_of(size)
    if variable := source.visible(size).get(text.removeprefix("sizeof").strip(" ()")):
        declared = re.search(r"\[(\w+)\]", text_of(variable.node))
        text = declared[1] if declared and not variable.is_parameter else ""
    macro = re.search(rf"#\s*define\s+{re.escape(text)}\s+(\d+)\s*$", source.text, re.MULTILINE)
    text = macro[1] if macro else text
    if not text.isdecimal() or not 1 < int(text) < 10**7:
        raise _NotUnderstoodError
    return int(text)
