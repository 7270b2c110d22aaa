"""Output as words, numbers and symbols, with the spacing and punctuation that lie between them."""

import functools
import itertools
import re
from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple, cast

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
_LETTER_OR_DIGIT = re.compile(r"[^\W_]")


class Token(NamedTuple):
    """A word, a number or a symbol, such as a single letter. A line of symbols is one drawing."""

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
        if self.kind == "word":
            return self.text.casefold()
        return "0" if self.kind == "number" else self.text

    def as_answer(self, is_answer: bool) -> "Token":
        """Returns the token with `is_answer` set."""
        return self if is_answer == self.is_answer else Token(*self[:-1], is_answer)


def tokenise(text: str) -> list[list[Token]]:
    """Returns the tokens of each line. A line that is blank has none."""
    lines, is_open = [], False
    for number, line in enumerate(text.split("\n")):
        marked: list[bool] = []
        if is_open or OPEN in line:
            for character in line:
                if character in (OPEN, CLOSE):
                    is_open = character == OPEN
                else:
                    marked.append(is_open)
        lines.append(list(_tokenise_line(unmarked(line), number, tuple(marked))))
    return lines


@functools.lru_cache(maxsize=1 << 12)
def _tokenise_line(line: str, number: int, marked: tuple[bool, ...]) -> tuple[Token, ...]:
    """Returns a line's tokens. `marked` says of each character whether the author marked it."""
    if not line.strip():
        return ()
    if not _LETTER_OR_DIGIT.search(line):
        return (Token(line.rstrip(), "drawing", number, "", "", any(marked)),)
    found = [one for one in _TOKEN.finditer(line) if one.lastgroup != "gap"]
    ends, starts = [0, *(one.end() for one in found)], [*(one.start() for one in found), len(line)]
    tokens = []
    for at, one in enumerate(found):
        before, after = line[ends[at] : starts[at]], line[one.end() : starts[at + 1]]
        token = Token(one[0], cast(Kind, one.lastgroup), number, before, after)
        if marked:
            in_gap = enumerate(marked[one.end() : starts[at + 1]], 1)
            kept = max((length for length, is_marked in in_gap if is_marked), default=0)
            token = token._replace(
                is_marked=any(marked[one.start() : one.end() + kept]),
                marked_after=after[:kept].rstrip(),
            )
        tokens.append(token)
    return tuple(tokens)


def shape(tokens: Iterable[Token]) -> tuple[str, ...]:
    """Returns a line without its gaps, and with 0 for each number."""
    return tuple(["0" if token.kind == "number" else token.text for token in tokens])


def texts(tokens: Iterable[Token]) -> tuple[str, ...]:
    return tuple([token.text for token in tokens])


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
    return tuple([token.key for token in tokens])


def words(tokens: Iterable[Token]) -> frozenset[str]:
    return frozenset(token.key for token in tokens if token.kind == "word")
