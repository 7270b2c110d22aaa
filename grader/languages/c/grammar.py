"""How C is read."""

from grader.languages.c.old_c import missing_ints
from grader.languages.c.preprocessed import Preprocessed
from grader.source.facts import Unit
from grader.source.grammar import Grammar, Library

TYPES = {
    **dict.fromkeys(("int8_t", "uint8_t"), "char"),
    **{f"{sign}int{bits}_t": "int" for sign in ("", "u") for bits in (16, 32, 64)},
    **dict.fromkeys(("size_t", "BOOL", "DWORD", "WORD", "UINT"), "int"),
    "_Bool": "bool",
}
GRAMMAR = Grammar("tree_sitter_c", ("c.scm", "old-c.scm"), Library(types=TYPES))


def c_unit(text: Preprocessed) -> Unit:
    """Returns the student's lines, with each `int` that old C leaves out."""
    text.insert((spot, "int ") for spot in missing_ints(text.own_text))
    return text.unit()
