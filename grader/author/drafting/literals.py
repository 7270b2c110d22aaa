"""What a reference's source shows of its texts, its moves and its luck."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from tree_sitter import Node

from grader.languages.language import Language
from grader.source.facts import Facts
from grader.source.tree import STRINGS, text_of, walk

_QUOTED = {*STRINGS, "char_literal", "character_literal"}
_COLLECTIONS = {"list", "tuple", "set", "pair", "initializer_list", "array_initializer"}
_NEVER_PRINTED = {"expression_statement", "preproc_include"}
_QUOTES = re.compile(r"""(?s)\w*("{3}|'{3}|"|')(.*)\1""")
_PERCENT_FIELD = re.compile(r"%[-+0#]*\d*(?:\.\d+)?[lhz]*[diufgsc]()")
_BRACED_FIELD = re.compile(r"\{([^{}]*)\}")
_RANDOM = re.compile(r"\b(?:rand|random|\w*Random|shuffle)\b|_distribution$|mt19937")
_BREAK = re.compile(r"\\[nrt]|%n|\n")


class Phrase(NamedTuple):
    """Words that the source may print, with no value or line break among them."""

    text: str
    expressions: tuple[str, ...] = ()
    """The code of the values that may be printed after it."""


class Literals(NamedTuple):
    phrases: tuple[Phrase, ...]
    words: tuple[str, ...]
    """Strings of one word, and the members of lists: these are values or moves."""
    numbers: tuple[str, ...]


def draws_at_random(facts: Facts) -> bool:
    """Says whether the source uses its library's random numbers."""
    return any(_RANDOM.search(path) for use in facts.library_uses for path in use.paths)


def read_literals(source: bytes, language: Language) -> Literals:
    if language.grammar is None:
        return Literals((), (), ())
    phrases: list[Phrase] = []
    words, numbers = [], []
    for node in walk(language.grammar.parse(source)):
        if node.type in _QUOTED and node.parent and node.parent.type not in _NEVER_PRINTED:
            quoted = _QUOTES.fullmatch(text_of(node))
            text = re.sub(r"""\\(["'\\])""", r"\1", quoted[2]) if quoted else ""
            if text_of(node.parent).startswith(f"{text_of(node)}.split"):
                words += text.split()
            elif node.parent.type in _COLLECTIONS or re.fullmatch(r"\w+|\S", text):
                words.append(text)
            else:
                phrases += _phrases(text, node)
        elif not node.children and re.fullmatch(r"\d{1,4}", text_of(node).strip()):
            numbers.append(text_of(node).strip())
    return Literals(
        tuple(dict.fromkeys(phrases)),
        tuple(dict.fromkeys(words)),
        tuple(dict.fromkeys(numbers)),
    )


def _phrases(text: str, node: Node) -> Iterator[Phrase]:
    """Yields the parts of a string between its line breaks and the places for values."""
    following = _printed_after(node)
    is_braced = any(one.type == "interpolation" for one in node.children) or (
        node.parent is not None and node.parent.type == "attribute"
    )
    parts = (_BRACED_FIELD if is_braced else _PERCENT_FIELD).split(text)
    values = [inside.partition(":")[0] if inside else next(following, "") for inside in parts[1::2]]
    values += following
    for index, piece in enumerate(parts[::2]):
        *lines, end = (line.strip() for line in _BREAK.split(piece))
        found = [*map(Phrase, lines), Phrase(end, tuple(values[index:]))]
        yield from (one for one in found if re.search(r"[^\W\d_]", one.text))


def _printed_after(node: Node) -> Iterator[str]:
    """Yields the later arguments of a string's call, or the next operand of its `+` or `<<`."""
    after = node.next_named_sibling
    if after is None and node.parent and node.parent.type.startswith("binary_"):
        after = node.parent.next_named_sibling
    while after:
        yield text_of(after)
        after = after.next_named_sibling
