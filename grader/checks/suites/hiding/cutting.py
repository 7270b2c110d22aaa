"""Writes a suite's file again without some of its pieces."""

import re
from collections.abc import Collection, Iterator

from grader.languages.suite_pieces import Piece, SuiteFile

_GAP = b"\0"
"""Marks where text was, until the lines that it leaves empty are gone too."""


def cut(file: SuiteFile, kept: Collection[Piece], tests: Collection[Piece]) -> bytes:
    """Returns the file's text with only the kept pieces.

    A comment could be about anything, so one stays only within or just above what stays whole.
    """
    changes = list(_changes(file.piece, file.text, kept))
    whole = [
        one
        for one in file.piece.walk()
        if one.spans and one in kept and all(part in kept for part in one.walk())
    ]
    safe = [one.spans[0] for one in whole if not one.filler and not one.children]
    safe += [_with_comments_above(one.spans[0], file) for one in whole if one in tests]
    changes += [
        (comment, _GAP)
        for comment in file.comments
        if not any(comment.start in span for span in (*safe, *(span for span, _ in changes)))
    ]
    text = file.text
    for span, new in sorted(changes, key=lambda one: -one[0].start):
        text = text[: span.start] + new + text[span.stop :]
    return _without_gaps(text)


def _changes(piece: Piece, text: bytes, kept: Collection[Piece]) -> Iterator[tuple[range, bytes]]:
    """Yields each span that must change, with the text that takes its place."""
    left = [one for one in piece.children if one in kept]
    gone = [one for one in piece.children if one not in kept]
    if gone and gone[0].is_listed:
        for at in range(len(gone[0].spans)):
            whole = range(piece.children[0].spans[at].start, piece.children[-1].spans[at].stop)
            indent = re.match(rb"[ \t]*", text[text.rfind(b"\n", 0, whole.start) + 1 :])
            is_tall = indent and b"\n" in _of(whole, text) and not gone[0].is_import
            comma = b",\n" + indent[0] if indent and is_tall else b", "
            yield whole, comma.join(_of(one.spans[at], text) for one in left)
        return
    for one in gone:
        needs_filler = one is gone[0] and not left
        if needs_filler and piece.filler:
            yield one.spans[0], piece.filler
        else:
            yield one.spans[0], _GAP
    for one in left:
        yield from _changes(one, text, kept)


def _with_comments_above(span: range, file: SuiteFile) -> range:
    """Returns the span with the comments on the lines just before it that are indented as it is."""
    start, text = span.start, file.text
    indent = text[text.rfind(b"\n", 0, start) + 1 : start]
    for comment in sorted(file.comments, key=lambda one: -one.start):
        is_aligned = text.endswith(b"\n" + indent, 0, comment.start)
        if is_aligned and text[comment.stop : start].removeprefix(b"\r") == b"\n" + indent:
            start = comment.start
    return range(start, span.stop)


def _without_gaps(text: bytes) -> bytes:
    lines, after_gap = list[bytes](), False
    for line in text.split(b"\n"):
        rest = line.replace(_GAP, b"").rstrip() if _GAP in line else line
        if rest.strip():
            after_gap = False
        elif _GAP in line:
            # Of the blank lines on its two sides, those before it stay.
            after_gap = after_gap or not lines or not lines[-1].strip()
            continue
        elif after_gap:
            continue
        lines.append(rest)
    return b"\n".join(lines).rstrip() + b"\n" if lines else b""


def _of(span: range, text: bytes) -> bytes:
    return text[span.start : span.stop]
