"""Files that students hand in where source code belongs, and what to call them."""

from pathlib import PurePosixPath
from typing import NamedTuple


class Kind(NamedTuple):
    title: str
    suffixes: tuple[str, ...]
    first_bytes: tuple[bytes, ...]
    is_archive: bool = False
    """The program may be inside it."""

    @property
    def problem(self) -> str:
        advice = "which cannot be opened; use zip" if self.is_archive else "not plain text"
        return f"{self.title}, {advice}"


_KINDS = (
    Kind("a 7-Zip archive", (".7z",), (b"7z\xbc\xaf",), is_archive=True),
    Kind("a RAR archive", (".rar",), (b"Rar!\x1a",), is_archive=True),
    Kind("a Zstandard file", (".zst", ".tzst"), (b"\x28\xb5\x2f\xfd",), is_archive=True),
    Kind(
        "an archive or a disk image",
        (".z", ".lz", ".lz4", ".lzma", ".cab", ".sit", ".sitx", ".dmg", ".iso"),
        (b"\x1f\x9d", b"LZIP\x01", b"\x04\x22\x4d\x18", b"MSCF\0"),
        is_archive=True,
    ),
    Kind("a Word document", (".doc", ".docx"), (b"\xd0\xcf\x11\xe0", b"PK\x03\x04\x14\x00\x06")),
    Kind("an RTF document", (".rtf",), (b"{\\rtf",)),
    Kind("a PDF document", (".pdf",), (b"%PDF-",)),
    Kind("a zip archive or an office document", (".odt", ".pages"), (b"PK\x03\x04",)),
)
SUFFIXES = tuple(suffix for kind in _KINDS for suffix in kind.suffixes)


def kind_of(name: str, data: bytes = b"") -> Kind | None:
    """Returns a document's kind, by its first bytes or else by its name.

    The bytes come first, since renaming is how a document becomes main.c.
    """
    suffix = PurePosixPath(name).suffix.lower()
    by_content = (kind for kind in _KINDS if data.startswith(kind.first_bytes))
    return next(by_content, None) or next((k for k in _KINDS if suffix in k.suffixes), None)
