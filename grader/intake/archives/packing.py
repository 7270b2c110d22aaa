"""Tells how a file is packed. Its first bytes say so; its name says only what the student meant."""

import bz2
import gzip
import lzma
import re
from collections.abc import Callable
from typing import Any

HEADER_BYTES = 512
_ARCHIVE_SUFFIX = re.compile(r"\.(zipx?|tar|tgz|tbz2?|txz|tar\.(?:gz|bz2|xz))$", re.I)
_COMPRESSED_SUFFIX = re.compile(r"\.(gz|gzip|bz2|xz)$", re.I)
_DECOMPRESSORS: dict[bytes, Callable[..., Any]] = {
    b"\x1f\x8b\x08": gzip.open,
    b"\xfd7zXZ\x00": lzma.open,
    **{b"BZh%d1AY&SY" % level: bz2.open for level in range(1, 10)},
}
_GZIP_FLAGS_AT, _GZIP_NAME_AT, _GZIP_HAS_NAME_ALONE = 3, 10, b"\x08"


def is_archive(name: str) -> bool:
    """Says whether a file is named as an archive of several files."""
    return bool(_ARCHIVE_SUFFIX.search(name))


def is_named_as_packed(name: str) -> bool:
    return is_archive(name) or bool(_COMPRESSED_SUFFIX.search(name))


def without_suffix(name: str) -> str:
    return _ARCHIVE_SUFFIX.sub("", name) if is_archive(name) else name.rpartition(".")[0] or name


def is_zip(start: bytes) -> bool:
    return start.startswith((b"PK\x03\x04", b"PK\x05\x06", b"PK\x07\x08"))


def is_tar(start: bytes) -> bool:
    """Says whether bytes begin a tar file.

    It goes by the first header's checksum, since the oldest form has no other mark.
    """
    import tarfile

    try:
        tarfile.TarInfo.frombuf(start[:HEADER_BYTES], "utf-8", "replace")
    except tarfile.HeaderError:
        return False
    return True


def decompressor(start: bytes) -> Callable[..., Any] | None:
    """Returns what opens a file that begins so, if it is compressed as a whole."""
    return next((one for mark, one in _DECOMPRESSORS.items() if start.startswith(mark)), None)


def is_packed(start: bytes) -> bool:
    return is_zip(start) or is_tar(start) or decompressor(start) is not None


def name_within(name: str, start: bytes) -> str:
    """Returns the name of the one file that a compressed file holds. gzip records it, in case the
    outer one is lost.
    """
    bare = _COMPRESSED_SUFFIX.sub("", name)
    is_recorded = (
        decompressor(start) is gzip.open
        and start[_GZIP_FLAGS_AT : _GZIP_FLAGS_AT + 1] == _GZIP_HAS_NAME_ALONE
    )
    recorded = start[_GZIP_NAME_AT:].partition(b"\0")[0].decode(errors="replace")
    last_part = re.split(r"[/\\]", recorded)[-1]
    return last_part if is_recorded and "." in last_part.strip(".") else bare
