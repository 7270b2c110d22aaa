"""How one source names another, as far as its text shows."""

import re
from collections.abc import Collection
from pathlib import PurePosixPath

from grader.languages import LANGUAGES, language_of
from grader.languages.literals import LITERAL
from grader.source.tree import CALLS, text_of, walk
from grader.text import decode, to_utf8

_IMPORT_OR_QUOTED = re.compile(rb"""\b(?:from|import)\s+(?:\([^)]*|.*)|["'][\w.]+["']""")


def module_of(path: str) -> bytes:
    """Returns the word by which other sources name a file."""
    file = PurePosixPath(path)
    return (file.parent.name if file.stem == "__init__" else file.stem).encode(errors="replace")


def naming_parts(text: bytes, path: str) -> bytes:
    """Returns the parts of a text that can name a file. Python loads a module only if told to."""
    return b" ".join(_IMPORT_OR_QUOTED.findall(text)) if path.endswith(".py") else text


def includes_or_calls(source: bytes, path: str, functions: Collection[bytes]) -> bool:
    """Says whether C or C++ code includes a file, or calls one of its functions."""
    grammar = LANGUAGES["cpp"].grammar
    assert grammar is not None
    for node in walk(grammar.parse(source)):
        if node.type == "preproc_include":
            included = text_of(node.child_by_field_name("path")).strip('"<>')
            if PurePosixPath(included).name == PurePosixPath(path).name:
                return True
        elif node.type in CALLS:
            called = re.split(r"\.|->|::", text_of(node.child_by_field_name("function")))[-1]
            if called.encode(errors="replace") in functions:
                return True
    return False


def strings_in(path: str, source: bytes) -> bytes:
    """Returns the string literals in a source or a header, outside its comments and docstrings."""
    comments = (language_of(path) or LANGUAGES["cpp"]).skimmer.comments
    found = re.findall(f"(?s){comments}|({LITERAL})", decode(to_utf8(source)))
    return "\n".join(found).encode(errors="replace")
