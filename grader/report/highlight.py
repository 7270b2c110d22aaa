"""Source code as lines of HTML, with its tokens in the classes of page.css."""

import functools
import itertools

import pygments.lexers
from markupsafe import Markup, escape
from pygments.lexer import Lexer, RegexLexer
from pygments.token import Token

_TOKEN_CLASSES = (
    (Token.Comment.Preproc, "k"),
    (Token.Comment.PreprocFile, "s"),
    (Token.Comment, "c"),
    (Token.Keyword, "k"),
    (Token.String, "s"),
    (Token.Number, "n"),
    (Token.Name.Function, "f"),
)
_C_KEYWORDS = (
    "auto|bool|break|case|char|const|continue|default|do|double|else|enum|extern|float|for|goto|if|"
    "inline|int|long|register|return|short|signed|sizeof|static|struct|switch|typedef|union|"
    "unsigned|void|volatile|while"
)
# Pygments' patterns can take minutes over a very long file or line.
_MAX_HIGHLIGHTED = 60_000
_MAX_HIGHLIGHTED_LINE = 1_000


class _QuickC(RegexLexer):
    """Pygments' own lexer for C takes several times as long as all the rest of a page."""

    tokens = {
        "root": [
            (r"""[^\w"'/#<]+""", Token.Text),
            (rf"(?:{_C_KEYWORDS})\b|#[ \t]*\w+", Token.Keyword),
            (r"\d[\w.]*", Token.Number),
            (r"\w+\b(?![ \t]*\()", Token.Text),
            (r"\w+", Token.Name.Function),
            (r"//.*|/\*[\s\S]*?(?:\*/|\Z)", Token.Comment),
            (r""""(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])*'?|<[\w/]+\.h>""", Token.String),
            (r".", Token.Text),
        ]
    }


def highlight(text: str, language: str) -> list[Markup]:
    text = text.removesuffix("\n")
    plain = text.split("\n")
    if len(text) > _MAX_HIGHLIGHTED or max(map(len, plain)) > _MAX_HIGHLIGHTED_LINE:
        return list(map(escape, plain))
    lines = [""]
    tokens = ((_token_class(token), value) for token, value in _lexer(language).get_tokens(text))
    for name, run in itertools.groupby(tokens, lambda one: one[0]):
        for index, piece in enumerate(str(escape("".join([one[1] for one in run]))).split("\n")):
            if index:
                lines.append("")
            lines[-1] += f'<span class="{name}">{piece}</span>' if name and piece else piece
    return list(map(Markup, lines[: len(plain)]))


@functools.cache
def _lexer(language: str) -> Lexer:
    if language == "c":
        return _QuickC(stripnl=False)
    return pygments.lexers.get_lexer_by_name(language, stripnl=False)


@functools.cache
def _token_class(token: tuple[str, ...]) -> str:
    return next((name for kind, name in _TOKEN_CLASSES if token[: len(kind)] == kind), "")
