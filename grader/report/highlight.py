"""Source code as lines of HTML, with its tokens in the classes of page.css."""

import functools
import itertools
from collections.abc import Iterator

from markupsafe import Markup, escape
from pygments.lexer import Lexer
from pygments.token import Token

from grader.languages.language import Language

_TOKEN_CLASSES = (
    (Token.Comment.Preproc, "k"),
    (Token.Comment.PreprocFile, "s"),
    (Token.Comment, "c"),
    (Token.Keyword, "k"),
    (Token.String, "s"),
    (Token.Number, "n"),
    (Token.Name.Function, "f"),
)
_RESERVED = (Token.Keyword, Token.Name.Builtin, Token.Operator.Word)
# Pygments' patterns can take minutes over a very long file or line.
_MAX_HIGHLIGHTED = 60_000
_MAX_HIGHLIGHTED_LINE = 1_000


def highlight(text: str, language: Language | None) -> list[Markup]:
    text = text.removesuffix("\n")
    plain = text.split("\n")
    if language is None or _is_too_long(text):
        return list(map(escape, plain))
    lines = [""]
    tokens = ((_token_class(token), value) for token, value in _lexer(language).get_tokens(text))
    for name, run in itertools.groupby(tokens, lambda one: one[0]):
        for index, piece in enumerate(str(escape("".join([one[1] for one in run]))).split("\n")):
            if index:
                lines.append("")
            lines[-1] += f'<span class="{name}">{piece}</span>' if name and piece else piece
    return list(map(Markup, lines[: len(plain)]))


def reserved_spans(text: str, language: Language | None) -> Iterator[tuple[int, int]]:
    """Yields where the language's keywords and built-in names stand."""
    if language is None or _is_too_long(text):
        return
    for start, token, value in _lexer(language).get_tokens_unprocessed(text):
        if any(token[: len(kind)] == kind for kind in _RESERVED):
            yield start, start + len(value)


def _is_too_long(text: str) -> bool:
    return len(text) > _MAX_HIGHLIGHTED or max(map(len, text.split("\n"))) > _MAX_HIGHLIGHTED_LINE


@functools.cache
def _lexer(language: Language) -> Lexer:
    return language.highlighter()


@functools.cache
def _token_class(token: tuple[str, ...]) -> str:
    return next((name for kind, name in _TOKEN_CLASSES if token[: len(kind)] == kind), "")
