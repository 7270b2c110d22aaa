"""What a statement prints: its fixed texts and its values, in order."""

import re
from collections.abc import Iterator, Sequence

from grader.explain.history.evaluation import Seen
from grader.explain.history.outline import Statement
from grader.explain.turn_text import NUMBER

_BLANKS = {
    "%": re.compile(r"%(?:\(\w+\))?[-+ #,\d.]*[hlLz]*[a-mo-zA-Z]"),
    "{": re.compile(r"\{(?::[^{}]*)?\}"),
}
_ESCAPES = re.compile(r"\\[nrt]|%n|\s")
_PADDED_NUMBER = re.compile(r"\s*-?\d+(?:\.\d+)?")
_WORD = re.compile(r"\s*\S+")
_NOT_WORDS = re.compile(r"%[-+ #,\d.]*[hlLz]*\w|\\.|\{[^}]*\}")
_STREAM_WORDS = re.compile(r"(std::)?(cout|endl|fixed|left|right|flush|set\w+\(.*\))|stdout")

Piece = str | Seen


def argument_at(seen: Seen, printed: str, offset: int) -> Seen | None:
    """Returns the value that made one character of what a statement printed; None for fixed text."""
    pieces = [one for one in _pieces(seen) if one]
    at = 0
    for index, piece in enumerate(pieces):
        if isinstance(piece, str):
            if (found := printed.find(piece, at)) < 0:
                return seen
            at = found + len(piece)
            if offset < at:
                return None
        elif offset < (at := _end_of(piece, pieces[index + 1 :], printed, at)):
            return piece
    return pieces[-1] if pieces and isinstance(pieces[-1], Seen) else None


def empty_argument(seen: Seen) -> Seen | None:
    """Returns an empty string that a statement printed, of which no character can be found."""
    values = (one for one in _pieces(seen) if isinstance(one, Seen))
    return next((one for one in values if one.value and one.value.text in ('""', "''")), None)


def texts_of(statement: Statement) -> list[list[str]]:
    """Returns the words of each line of fixed text in a statement."""
    fixed = (one.word for one in statement.work.walk() if one.kind == "text")
    texts = (line for one in fixed for line in one.split("\\n"))
    return [found for text in texts if (found := words_of(_NOT_WORDS.sub(" ", text)))]


def numbers_of(statement: Statement) -> list[str]:
    """Returns the numbers in a statement's fixed text, leaving out those of its formats."""
    fixed = " ".join(one.word for one in statement.work.walk() if one.kind == "text")
    return NUMBER.findall(_NOT_WORDS.sub(" ", fixed))


def words_of(text: str) -> list[str]:
    return re.findall(r"[^\W\d_]+", text.lower())


def _end_of(value: Seen, rest: Sequence[Piece], printed: str, at: int) -> int:
    start = len(printed) - len(printed[at:].lstrip())
    own = value.value.text.strip("'\"") if value.value else ""
    if not rest:
        return len(printed)
    if isinstance(rest[0], str):
        skipped = start + len(own) if printed.startswith(own, start) else start
        return found if (found := printed.find(rest[0], skipped)) >= 0 else len(printed)
    token = _PADDED_NUMBER.match(printed, at) or _WORD.match(printed, at)
    if own and printed.startswith(own, start) and printed[start + len(own) :][:1] != ".":
        return start + len(own)
    return token.end() if token else len(printed)


def _pieces(seen: Seen) -> Iterator[Piece]:
    kind, word, parts = seen.kind, seen.expression.word, seen.parts
    if kind == "text":
        yield from _fixed(word)
    elif kind == "binary" and word == "%" and parts[0].kind == "text":
        given = parts[1].parts if parts[1].expression.word == "," else parts[1:]
        yield from _filled(parts[0], given, "%")
    elif kind == "joined" or (kind == "binary" and (word == "<<" or _is_joining(seen))):
        yield from (one for part in parts for one in _pieces(part))
    elif kind == "method" and word in ("format", "formatted") and parts[0].kind == "text":
        yield from _filled(parts[0], parts[1:], "{" if word == "format" else "%")
    elif (
        kind in ("call", "method")
        and not seen.call
        and re.match(r"f?p(rint|ut)|write|format", word)
    ):
        arguments = parts[1:] if kind == "method" else parts
        given = [one for one in arguments if one.label != "stdout"]
        if word.endswith(("printf", "format")) and given and given[0].kind == "text":
            yield from _filled(given[0], given[1:], "%")
        else:
            yield from (one for part in given if part.kind != "keyword" for one in _pieces(part))
    elif not _STREAM_WORDS.fullmatch(seen.label):
        yield seen


def _is_joining(seen: Seen) -> bool:
    """Says whether it is a `+` that joins texts."""
    is_sum = seen.kind == "binary" and seen.expression.word == "+"
    return is_sum and any(one.kind in ("text", "joined") or _is_joining(one) for one in seen.parts)


def _filled(text: Seen, values: Sequence[Seen], style: str) -> Iterator[Piece]:
    first, *others = _BLANKS[style].split(text.expression.word.replace("%%", "\0"))
    if len(others) != len(values):
        yield from values
        return
    yield from _fixed(first)
    for value, fixed in zip(values, others, strict=True):
        yield value
        yield from _fixed(fixed)


def _fixed(text: str) -> list[str]:
    """Returns a literal's runs of visible characters, with a character for each byte."""
    runs = _ESCAPES.split(text.replace("\0", "%"))
    return [re.sub(r"\\(.)", r"\1", one).encode().decode("latin-1") for one in runs]
