"""Bytes from anywhere, turned into text that is safe to show."""

import itertools
import operator
import os
import re
import unicodedata
from collections.abc import Iterable, Sequence

_SAVED_AS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
_SHORT_ESCAPES = {"\t": "\\t", "\r": "\\r", "\n": "\\n", "\0": "\\0", "\x1b": "\\e"}
_NOT_PLAIN = re.compile(r"[^ -~]")
COLOUR_CODES = re.compile(r"\x1b\[[0-9;?]*[ -/]*[@-~]|\x1bc")


def decode(data: bytes) -> str:
    """Decodes UTF-8, and writes any other byte as an escape such as `\\xe9`."""
    return data.decode("utf-8", "backslashreplace")


def decode_name(name: str | os.PathLike[str]) -> str:
    """Returns a file name as storable text, in one form whichever system wrote its accents."""
    return unicodedata.normalize("NFC", decode(os.fsencode(name)))


def encoding_of(data: bytes) -> str:
    """Returns the codec of a saved file.

    `cp1252` stands for every legacy code page. Binary data has no codec, and is read as UTF-8.
    """
    # chardet takes 0.15 s to load, a quarter of a whole check, and most files are plain ASCII.
    if data.isascii() and b"\0" not in data:
        return "utf-8"
    import chardet

    # DOS tools end a text file with Ctrl-Z, which makes a short one look binary.
    found = chardet.detect(
        data.rstrip(b"\x1a"), max_bytes=len(data), include_encodings=_SAVED_AS, compat_names=False
    )
    return found["encoding"] or "utf-8"


def to_utf8(data: bytes) -> bytes:
    """Returns a saved file without its byte order mark and with LF line ends.

    Bytes of a legacy code page are kept.
    """
    if (encoding := encoding_of(data)).startswith(("utf-16", "utf-32")):
        data = data.decode(encoding, "replace").encode()
    return data.removeprefix("\ufeff".encode()).replace(b"\r\n", b"\n").replace(b"\r", b"\n")


def is_invisible(character: str) -> bool:
    return character != " " and unicodedata.category(character)[0] in "CZ"


def escape(character: str) -> str:
    code = ord(character)
    return _SHORT_ESCAPES.get(character) or (f"\\x{code:02x}" if code < 128 else f"\\u{code:04x}")


def visible(text: str, keep: str = "") -> str:
    """Spells out the control and invisible characters in `text`, except those in `keep`."""

    def spell(found: re.Match[str]) -> str:
        return escape(found[0]) if found[0] not in keep and is_invisible(found[0]) else found[0]

    return _NOT_PLAIN.sub(spell, text)


def shorten(text: str, width: int) -> str:
    return text if len(text) <= width else text[: width - 1] + "…"


def shared_length(one: Iterable[object], other: Iterable[object]) -> int:
    """Returns the length of the start that two sequences have in common."""
    return sum(1 for _ in itertools.takewhile(bool, map(operator.eq, one, other)))


def listing(words: Sequence[str], joiner: str = "and") -> str:
    """Joins words as in a sentence: `a`, `a and b`, `a, b and c`."""
    return f" {joiner} ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def some_of(words: Sequence[str], most: int = 6) -> str:
    """Returns a listing of the first words, which says how many more there are."""
    more = [f"{len(words) - most} more"] if len(words) > most else []
    return listing([*words[:most], *more])


def count(number: int, noun: str) -> str:
    return f"1 {noun}" if number == 1 else f"{number:,} {noun}s"


def closest(word: str, choices: Iterable[str]) -> str | None:
    """Returns the choice that `word` is most likely a misspelling of, if any is near."""
    import difflib

    return next(iter(difflib.get_close_matches(word.lower(), list(choices), n=1)), None)


def suggest(word: str, choices: Iterable[str]) -> str:
    """Returns the end of an error message, which offers the likeliest choice or else all."""
    options = list(choices)
    if (close := closest(word, options)) is not None:
        return f'; try "{close}"'
    return f"; choose from {listing(options, 'or')}" if options else ""


def fold_id(key: str) -> str:
    """Returns an id in the form in which ids are compared.

    Spreadsheets drop its leading zeros, and may add a decimal point.
    """
    key = unicodedata.normalize("NFKC", key).casefold()
    return re.sub(r"^0*(\d+?)(?:[.,]0+)?$", r"\1", key)


def words_in(text: str) -> set[str]:
    """Returns the runs of letters in a text, in lower case."""
    return set(re.findall(r"[^\W\d_]+", text.casefold()))
