"""Turns the regular expressions of other tools into Python's, with the same meaning."""

import re
import warnings

_JAVASCRIPT_PIECE = re.compile(
    r"\\(?:k<\w+>|u[0-9a-fA-F]{4}|x[0-9a-fA-F]{2}|c[A-Za-z]|.)|\[(?:\\.|[^\]\\])*\]"
    r"|\(\?(?:<\w+>|<[=!]|[:=!])?|(?:[*+?]|\{\d+(?:,\d*)?\})\+|\{,|.",
    re.S,
)
_JAVASCRIPT = {"$": r"\Z", "[^]": r"[\s\S]", "[]": "(?!)", "{,": r"\{,"}
_ASCII_ONLY = re.compile(r"(?<!\\)(?:\\\\)*\\[bBwW]")
_POSIX_PIECE = re.compile(r"\\.|\[\^?\]?(?:\[:\w+:\]|[^\]])*\]|[*+?]+|.", re.S)
_POSIX_ESCAPES = {"<": r"\b(?=\w)", ">": r"\b(?<=\w)", "`": r"\A", "'": r"\Z"}
_POSIX_CLASSES = {
    "alpha": "a-zA-Z", "digit": "0-9", "alnum": "a-zA-Z0-9", "upper": "A-Z", "lower": "a-z",
    "space": r"\s", "blank": r" \t", "punct": r"!-/:-@\[-`{-~", "print": " -~", "graph": "!-~",
    "cntrl": r"\x00-\x1f\x7f", "xdigit": "0-9a-fA-F",
}  # fmt: skip


def from_javascript(source: str) -> str:
    """Translates what `new RegExp(source)` reads. Raises ValueError with the reason."""
    pieces = [_from_javascript(piece) for piece in _JAVASCRIPT_PIECE.findall(source)]
    return _checked("a" if _ASCII_ONLY.search(source) else "", pieces)


def _from_javascript(piece: str) -> str:
    if piece in _JAVASCRIPT:
        return _JAVASCRIPT[piece]
    if piece == "(?" or (len(piece) > 1 and piece[0] in "*+?{"):
        raise ValueError(f'JavaScript has no "{piece}" in a regular expression')
    if named := re.fullmatch(r"(\(\?|\\k)<(\w+)>", piece):
        return f"(?P<{named[2]}>" if named[1] == "(?" else f"(?P={named[2]})"
    if piece.startswith("[") and len(piece) > 1:
        inner = re.sub(r"(\\[dswDSW])-|-(\\[dswDSW])|\\.|[\[&|~]", _in_javascript_set, piece[1:-1])
        return f"[{inner}]"
    if re.fullmatch(r"\\c.", piece):
        return f"\\x{ord(piece[2]) % 32:02x}"
    # A letter that JavaScript does not know as an escape stands for itself.
    return piece[1] if re.fullmatch(r"\\(?![bBdDsSwWfnrtv])[A-Za-z]", piece) else piece


def _in_javascript_set(found: re.Match[str]) -> str:
    if found[1] or found[2]:  # Beside a class such as \w, a hyphen makes no range.
        return rf"{found[1] or ''}\-{found[2] or ''}"
    if re.fullmatch(r"\\(?![bdDsSwWfnrtvxu])[A-Za-z]", found[0]):
        return found[0][1]
    return found[0] if len(found[0]) > 1 else f"\\{found[0]}"


def from_posix(source: str, ignores_case: bool, by_line: bool) -> str:
    """Translates what glibc's `regcomp` reads with REG_EXTENDED, and perhaps REG_ICASE and
    REG_NEWLINE. Raises ValueError with the reason.
    """
    pieces: list[str] = []
    depth = 0
    for piece in _POSIX_PIECE.findall(source):
        if piece.startswith("\\") and len(piece) > 1:
            pieces.append(_posix_escape(piece[1]))
        elif piece.startswith("[") and len(piece) > 1:
            pieces.append(_posix_set(piece[1:-1], by_line))
        elif piece.startswith("?") and pieces[-1:] == ["("]:
            raise ValueError('POSIX has no "(?" in a regular expression')
        elif re.fullmatch(r"[*+?]{2,}", piece):  # Each repeats what the one before it repeats.
            pieces.append(piece[0] if len(set(piece)) == 1 else "*")
        elif piece == "$":
            pieces.append("$" if by_line else r"\Z")
        elif piece == ")" and not depth:
            pieces.append(r"\)")
        else:
            depth += {"(": 1, ")": -1}.get(piece, 0)
            pieces.append(piece)
    flags = {
        "a": _ASCII_ONLY.search("".join(pieces)),
        "i": ignores_case,
        "m": by_line,
        "s": "." in _without_open_ends(pieces) and not by_line,
    }
    return _checked("".join(flag for flag, is_set in flags.items() if is_set), pieces)


def _posix_escape(letter: str) -> str:
    if letter in "bBsSwW123456789":
        return f"\\{letter}"
    return _POSIX_ESCAPES.get(letter, re.escape(letter))


def _posix_set(inner: str, by_line: bool) -> str:
    def member(found: re.Match[str]) -> str:
        if found[1] and found[1] not in _POSIX_CLASSES:
            raise ValueError(f"there is no class {found[0]}")
        return _POSIX_CLASSES[found[1]] if found[1] else f"\\{found[0]}"

    members = re.sub(r"\[:(\w+):\]|[\\\[\]&|~]", member, inner)
    if by_line and inner.startswith("^"):
        return rf"(?:(?!\n)[{members}])"
    return f"[{members}]"


def _without_open_ends(pieces: list[str]) -> list[str]:
    """Drops `.*` at either end. It changes nothing in a search, but makes a failing one slow."""
    if pieces[:2] == [".", "*"] and pieces[2:3] != ["?"]:
        pieces = pieces[2:]
    return pieces[:-2] if pieces[-2:] == [".", "*"] else pieces


def _checked(flags: str, pieces: list[str]) -> str:
    regex = (f"(?{flags})" if flags else "") + "".join(_without_open_ends(pieces))
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            re.compile(regex)
    except (re.error, OverflowError, RecursionError) as error:
        raise ValueError(f"its regular expression cannot be read: {error}") from None
    return regex
