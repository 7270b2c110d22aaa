"""Copies of a program with one small fault planted in each. Tokens make it work in any language."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import pygments.lexers

from grader.languages.language import Language

_SWAPS = {
    "==": ["!="], "!=": ["=="], "<": ["<=", ">"], "<=": ["<"], ">": [">=", "<"], ">=": [">"],
    "+": ["-"], "-": ["+"], "*": ["+"], "/": ["%"], "//": ["%"], "%": ["/"], "++": ["--"], "--": ["++"],
    "+=": ["-="], "-=": ["+="], "/=": ["%="], "&&": ["||"], "||": ["&&"], "and": ["or"], "or": ["and"],
}  # fmt: skip
_CODE = re.compile(r"\b\d+\b(?!\.)|\b(?:and|or)\b|<<|>>|->|[-+*/%<>=!&|]{1,2}")


class Mutant(NamedTuple):
    line: int
    before: str
    after: str
    source: str

    @property
    def name(self) -> str:
        """The name by which a list of equivalent mutants refers to it."""
        return (
            f"drop {self.before.strip()}"
            if self.after.strip() in (";", "pass")
            else self.after.strip()
        )

    def diff(self, name: str) -> str:
        return f"--- {name}\n+++ {name}\n@@ -{self.line} +{self.line} @@\n-{self.before}\n+{self.after}"


def mutants(source: str, language: Language) -> Iterator[Mutant]:
    """Yields each copy of the source with one operator or number changed, or one statement dropped."""
    lines = source.split("\n")
    for number, (line, code) in enumerate(
        zip(lines, _code_only(source, language.lexer).split("\n"), strict=True)
    ):
        for changed in dict.fromkeys(_changes(line, code, language)):
            yield Mutant(
                number + 1,
                line,
                changed,
                "\n".join([*lines[:number], changed, *lines[number + 1 :]]),
            )


def _code_only(source: str, lexer: str) -> str:
    """Returns the same text, with comments blanked and strings filled with underscores."""
    pieces = []
    for _, token, text in pygments.lexers.get_lexer_by_name(lexer).get_tokens_unprocessed(source):
        kind = str(token)
        is_constant = kind.startswith("Token.Comment.Preproc") and text.startswith("define")
        if kind == "Token.Literal.String.Doc":
            text = re.sub(r".", " ", text)
        elif kind.startswith("Token.Literal.String"):
            text = re.sub(r".", "_", text)
        elif kind.startswith("Token.Comment") and not is_constant:
            text = re.sub(r".", " ", text)
        pieces.append(text)
    return "".join(pieces)


def _changes(line: str, code: str, language: Language) -> Iterator[str]:
    for found in _CODE.finditer(code):
        numbers = [str(int(found[0]) + step) for step in (1, -1)] if found[0].isdigit() else []
        for new in numbers or _SWAPS.get(found[0], []):
            yield line[: found.start()] + new + line[found.end() :]
    if re.fullmatch(language.statement, code.strip()):
        yield line[: len(line) - len(line.lstrip())] + language.empty_statement
