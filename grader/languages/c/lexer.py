"""A quick lexer for the listings in reports."""

from pygments.lexer import RegexLexer
from pygments.token import Token

from grader.languages.literals import CHARACTER, STRING

_C_KEYWORDS = (
    "auto|bool|break|case|char|const|continue|default|do|double|else|enum|extern|float|for|goto|if|"
    "inline|int|long|register|return|short|signed|sizeof|static|struct|switch|typedef|union|"
    "unsigned|void|volatile|while"
)


class QuickC(RegexLexer):
    """Highlights C. Pygments' own lexer takes several times as long as all the rest of a page."""

    tokens = {
        "root": [
            (r"""[^\w"'/#<]+""", Token.Text),
            (rf"(?:{_C_KEYWORDS})\b|#[ \t]*\w+", Token.Keyword),
            (r"\d[\w.]*", Token.Number),
            (r"\w+\b(?![ \t]*\()", Token.Text),
            (r"\w+", Token.Name.Function),
            (r"//.*|/\*[\s\S]*?(?:\*/|\Z)", Token.Comment),
            # Each ? makes the closing quote optional, since the program may not compile.
            (rf"{STRING}?|{CHARACTER}?|<[\w/]+\.h>", Token.String),
            (r".", Token.Text),
        ]
    }
