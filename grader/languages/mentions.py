"""How one source names another, as far as its text shows."""

import re
from pathlib import PurePosixPath

_IMPORT_OR_QUOTED = re.compile(rb"""\b(?:from|import)\s+(?:\([^)]*|.*)|["'][\w.]+["']""")


def module_of(path: str) -> bytes:
    """Returns the word by which other sources name a file."""
    file = PurePosixPath(path)
    return (file.parent.name if file.stem == "__init__" else file.stem).encode(errors="replace")


def naming_parts(text: bytes, path: str) -> bytes:
    """Returns the parts of a text that can name a file. Python loads a module only if told to."""
    return b" ".join(_IMPORT_OR_QUOTED.findall(text)) if path.endswith(".py") else text
