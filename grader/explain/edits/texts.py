"""Edits to the text in quotation marks, worked out from what it printed and what was due."""

import re
from collections.abc import Iterator, Sequence

from tree_sitter import Node

from grader.languages.formats import CODE
from grader.languages.source import Edit, Source, replacing
from grader.output.differences import Difference
from grader.source.tree import STRINGS, own_nodes

_ESCAPES = {"\n": "\\n", "\t": "\\t", "\\": "\\\\", '"': '\\"', "'": "\\'"}
_LITERAL = re.compile(r"""(\w*(["']))(.*)\2""", re.S)
_BLANK = re.compile(rf"{CODE.pattern}|\{{[^{{}}]*\}}")


def text_edits(
    source: Source,
    statement: Node,
    span: range,
    printed: str,
    due: str,
    found: Sequence[Difference],
) -> Iterator[Edit]:
    """Yields edits that make a statement's literals print what is due.

    `span` is the part of `printed` that one run of the statement printed.
    """
    literals = [one for one in own_nodes(statement) if one.type in STRINGS]
    own = {_plain(source.of(one)[1:-1]).strip() for one in source.nodes if one.type in STRINGS}
    for takes_left, takes_right in (False, True), (True, True), (True, False), (False, False):
        changes, at, is_slight = [], span.start, True
        for literal in literals:
            if not (parts := _LITERAL.fullmatch(source.of(literal))):
                continue
            pieces, blanks = _pieces(parts[3])
            corrected: list[str] = []
            for piece in pieces:
                start = printed.find(old := _plain(piece), at, span.stop)
                if start < 0 or (not old and corrected and len(corrected) < len(blanks)):
                    corrected.append(piece)
                    continue
                if not old and corrected:
                    start = span.stop  # What follows the last value.
                at = start + len(old)
                new = due[_mapped(start, found, not takes_left) : _mapped(at, found, takes_right)]
                # Putting a number, or another of its messages, here would only hide the mistake.
                is_answer = re.findall(r"\d+", new) != re.findall(r"\d+", old) or (
                    _letters(new) != _letters(old) and new.strip() in own - {""}
                )
                is_slight &= is_answer or _letters(new) == _letters(old) or len(_letters(old)) > 8
                corrected.append(piece if new == old or is_answer else _escaped(new, parts[2]))
            text = "".join(
                piece + blank for piece, blank in zip(corrected, [*blanks, ""], strict=True)
            )
            if text != parts[3]:
                changes.append(replacing(literal, parts[1] + text + parts[2]))
        if changes:
            yield Edit(source, "text", statement, tuple(changes), 1.2 if is_slight else 0.6)


def spacing_edits(source: Source, statement: Node) -> Iterator[Edit]:
    """Yields each way to add or drop a space or a line break at the ends of the printed text.

    Numbers that are run together cannot be told apart in the output, so these are all tried.
    """
    literals = [one for one in own_nodes(statement) if one.type in STRINGS]
    for literal in dict.fromkeys([*literals[:1], *literals[-1:]]):
        if parts := _LITERAL.fullmatch(source.of(literal)):
            bare = re.sub(r"^(?:\\n| )+|(?:\\n| )+$", "", parts[3])
            texts = [parts[3].replace("/n", "\\n"), bare]
            texts += [
                one for gap in (" ", "\\n") for one in (parts[3] + gap, bare + gap, gap + bare)
            ]
            for text in texts:
                change = replacing(literal, parts[1] + text + parts[2])
                yield Edit(source, "text", statement, (change,), 0.9)


def _pieces(literal: str) -> tuple[list[str], list[str]]:
    """Splits a literal into its fixed parts and the blanks between them."""
    blanks = list(_BLANK.finditer(literal))
    starts, ends = [0, *(one.end() for one in blanks)], [*(one.start() for one in blanks), None]
    return [literal[a:b] for a, b in zip(starts, ends, strict=True)], [one[0] for one in blanks]


def _mapped(at: int, found: Sequence[Difference], past_insertion: bool) -> int:
    """Returns where a point of the printed text is in the text that is due."""
    shift = 0
    for one in found:
        if one.printed.stop < at or (one.printed.stop == at and (one.printed or past_insertion)):
            shift = one.due.stop - one.printed.stop
        elif one.printed.start < at:
            return one.due.stop if past_insertion else one.due.start
    return at + shift


def _plain(code: str) -> str:
    back = {escape: character for character, escape in _ESCAPES.items()}
    return re.sub(r"\\.", lambda found: back.get(found[0], found[0]), code)


def _escaped(text: str, quote: str) -> str:
    return "".join(
        _ESCAPES.get(one, one) if one not in "\"'" or one == quote else one for one in text
    )


def _letters(text: str) -> str:
    return re.sub(r"[\W_]", "", text).lower()
