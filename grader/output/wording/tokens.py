"""Output as words, numbers and symbols, with the spacing and punctuation that lie between them."""

import itertools
import re
from collections.abc import Callable, Iterable, Sequence
from typing import Literal, NamedTuple

from grader.spec.script import CLOSE, OPEN, unmarked

Kind = Literal["word", "number", "symbol", "drawing"]

_TOKEN = re.compile(
    r"""
    (?P<gap> \s | (?:(?<=[\w)])|(?<=\w["']))(?:!+|\.\.\.|[.,:;?])(?![.?!]) | (?<=\w\ ):(?=\ )
           | (?<=\w)["'](?!\w) | (?<!\w)["'](?=\w) )
  | (?P<number> (?:(?<![\w)])-)? (?:\d+(?:\.\d+)?|\.\d+) (?:[eE][-+]?\d{1,4}\b)? )
  | (?P<word> [^\W\d_]{2,}(?:['\u2019][^\W\d_]+)* | [^\W\d_]['\u2019][^\W\d_]+ )
  | (?P<symbol> . )
    """,
    re.X,
)
_KINDS: tuple[Kind, ...] = ("number", "word", "symbol")
_MAX_CELLS = 250_000


class Token(NamedTuple):
    """A single letter is a symbol, as a grade or a mark is. A line of symbols is one drawing."""

    text: str
    kind: Kind
    line: int
    before: str
    after: str
    """The gaps on either side, within the line."""
    is_marked: bool = False
    marked_after: str = ""
    """As much of the gap after it as the author marked."""
    is_answer: bool = False

    @property
    def value(self) -> str:
        """Its text, with 20.5 and 20.50 as one."""
        if self.kind == "number" and "." in self.text:
            return self.text.rstrip("0").rstrip(".")
        return self.text

    @property
    def key(self) -> str:
        """The same for a word in any letter case, and for all numbers."""
        return {"word": self.text.casefold(), "number": "0"}.get(self.kind, self.text)


def tokenise(text: str) -> list[list[Token]]:
    """Line by line. A line that is blank has no tokens."""
    lines, is_open = [], False
    for number, line in enumerate(text.split("\n")):
        marked: list[bool] = []
        for character in line if is_open or OPEN in line else ():
            is_open = character == OPEN or (is_open and character != CLOSE)
            marked += [] if character in (OPEN, CLOSE) else [is_open]
        lines.append(_line(unmarked(line), number, marked))
    return lines


def _line(line: str, number: int, marked: Sequence[bool]) -> list[Token]:
    if not re.search(r"[^\W_]", line):
        return (
            [Token(line.rstrip(), "drawing", number, "", "", any(marked))] if line.strip() else []
        )
    found = [one for one in _TOKEN.finditer(line) if one["gap"] is None]
    ends, starts = [0, *(one.end() for one in found)], [*(one.start() for one in found), len(line)]
    tokens = []
    for at, one in enumerate(found):
        before, after = line[ends[at] : starts[at]], line[one.end() : starts[at + 1]]
        kept = max(
            (n for n, is_in in enumerate(marked[one.end() : starts[at + 1]], 1) if is_in), default=0
        )
        is_marked = any(marked[one.start() : one.end() + kept])
        kind = next(kind for kind in _KINDS if one[kind])
        tokens.append(Token(one[0], kind, number, before, after, is_marked, after[:kept].rstrip()))
    return tokens


def shape(tokens: Iterable[Token]) -> tuple[str, ...]:
    """A line but for its numbers and gaps."""
    return tuple("0" if token.kind == "number" else token.text for token in tokens)


def texts(tokens: Iterable[Token]) -> tuple[str, ...]:
    return tuple(token.text for token in tokens)


def written(tokens: Sequence[Token]) -> str:
    return tokens[0].before + "".join(token.text + token.after for token in tokens)


def is_sign(tokens: Sequence[Token], at: int) -> bool:
    """Says whether a token is a sign: as in -$5 or the grade B-, and not as in -> 5, a - b or 2+3."""
    token, before = tokens[at], tokens[at - 1 : at]
    if token.text not in "+-\N{MINUS SIGN}" or (keys(before) == ("0",) and not token.before):
        return False
    follows_letter = bool(before) and before[0].kind == "symbol" and before[0].text.isalpha()
    is_last = at + 1 == len(tokens) or bool(token.after) or tokens[at + 1].line != token.line
    if follows_letter and not token.before and before[0].line == token.line and is_last:
        return True
    joined = itertools.takewhile(lambda one: not one.before, tokens[at + 1 : at + 3])
    return any(one.kind == "number" and one.line == token.line for one in joined)


def ends_prompt(token: Token) -> bool:
    return token.text in (">", "?") or "?" in token.after


def keys(tokens: Iterable[Token]) -> tuple[str, ...]:
    return tuple(token.key for token in tokens)


def words(tokens: Iterable[Token]) -> frozenset[str]:
    return frozenset(token.key for token in tokens if token.kind == "word")


def align(rows: int, columns: int, worth: Callable[[int, int], int]) -> dict[int, int] | None:
    """The pairs, in order, that are worth most together; None if there are too many to try."""
    if rows * columns > _MAX_CELLS:
        return None
    best = [[0] * (columns + 1) for _ in range(rows + 1)]
    for row in reversed(range(rows)):
        here, below = best[row], best[row + 1]
        for column in reversed(range(columns)):
            here[column] = max(
                below[column], here[column + 1], below[column + 1] + worth(row, column)
            )
    pairs, row, column = {}, 0, 0
    while row < rows and column < columns:
        if (gain := worth(row, column)) and best[row][column] == best[row + 1][column + 1] + gain:
            pairs[row] = column
            row, column = row + 1, column + 1
        elif best[row][column] == best[row + 1][column]:
            row += 1
        else:
            column += 1
    return pairs
