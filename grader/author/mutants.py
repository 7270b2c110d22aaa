"""Copies of a program with one small fault planted in each."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from tree_sitter import Node

from grader.languages.language import Language
from grader.source.tree import STRINGS, walk

_SWAPS = {
    "==": ["!="], "!=": ["=="], "<": ["<=", ">"], "<=": ["<"], ">": [">=", "<"], ">=": [">"],
    "+": ["-"], "-": ["+"], "*": ["+"], "/": ["%"], "//": ["%"], "%": ["/"], "++": ["--"], "--": ["++"],
    "+=": ["-="], "-=": ["+="], "/=": ["%="], "&&": ["||"], "||": ["&&"], "and": ["or"], "or": ["and"],
}  # fmt: skip
_CODE = re.compile(r"\b\d+\b(?!\.)|\b(?:and|or)\b|<<|>>|->|[-+*/%<>=!&|]{1,2}")
_LITERALS = {*STRINGS, "char_literal", "character_literal", "raw_string_literal"}
# All of a directive but for the start of a macro's definition, which is often a constant.
_DIRECTIVE = re.compile(r"(?m)^[ \t]*#(define[^/\n]*)?.*")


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
        zip(lines, _code_only(source, language).split("\n"), strict=True)
    ):
        for changed in dict.fromkeys(_changes(line, code, language)):
            yield Mutant(
                number + 1,
                line,
                changed,
                "\n".join([*lines[:number], changed, *lines[number + 1 :]]),
            )


def _code_only(source: str, language: Language) -> str:
    """Returns the same text, with comments blanked and strings filled with underscores."""
    if language.grammar is None:
        return source
    data, code = source.encode(), list(source)

    def span_of(node: Node) -> slice:
        return slice(len(data[: node.start_byte].decode()), len(data[: node.end_byte].decode()))

    for node in walk(language.grammar.parse(data)):
        if node.type.endswith("comment") or _is_docstring(node):
            code[span_of(node)] = re.sub(".", " ", source[span_of(node)])
        elif node.type in _LITERALS:
            code[span_of(node)] = re.sub(".", "_", source[span_of(node)])
        elif node.type == "interpolation" and (inner := node.child_by_field_name("expression")):
            code[span_of(inner)] = source[span_of(inner)]  # It is code within a string.
    return _DIRECTIVE.sub(_definition_only, "".join(code))


def _is_docstring(node: Node) -> bool:
    return node.type == "string" and getattr(node.parent, "type", "") == "expression_statement"


def _definition_only(directive: re.Match[str]) -> str:
    return (" " * (directive[0].index("#") + 1) + (directive[1] or "")).ljust(len(directive[0]))


def _changes(line: str, code: str, language: Language) -> Iterator[str]:
    for found in _CODE.finditer(code):
        numbers = [str(int(found[0]) + step) for step in (1, -1)] if found[0].isdigit() else []
        for new in numbers or _SWAPS.get(found[0], []):
            yield line[: found.start()] + new + line[found.end() :]
    if re.fullmatch(language.skimmer.statement, code.strip()):
        yield line[: len(line) - len(line.lstrip())] + language.skimmer.empty_statement
