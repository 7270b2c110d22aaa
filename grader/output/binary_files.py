"""Says where a file that is compared byte for byte differs, and what that suggests."""

import os
from collections.abc import Iterable

from grader.results.findings import Cause, Cell, Figure
from grader.text import count

_SHOWN = 12
_BEFORE = 4


def compare_bytes(
    name: str, written: bytes | None, due: bytes, given: Iterable[bytes]
) -> tuple[str, Cause | None, list[Figure]]:
    """Returns a summary, a cause if the bytes prove one, and the bytes around the first difference."""
    if written is None:
        return f"The file {name} was not written.", None, []
    at = len(os.path.commonprefix([written, due]))  # noqa: RUF071
    sizes = f"has {count(len(written), 'byte')}, and should have {len(due):,}"
    if at == min(len(written), len(due)):
        summary = f"The file {name} {sizes}." + (f" The first {at:,} are right." if at else "")
    else:
        summary = f"In the file {name}, the byte at offset {at:,} is 0x{written[at]:02x}, and should be 0x{due[at]:02x}."
        wrong = sum(a != b for a, b in zip(written, due, strict=False))
        summary += (
            f" It {sizes}."
            if len(written) != len(due)
            else f" Wrong in all: {wrong:,} of {count(len(due), 'byte')}."
        )
    start = max(at - _BEFORE, 0)
    figures = [
        _bytes(f"{whose}, from offset {start:,}", one[start:][:_SHOWN], other[start:])
        for whose, one, other in (("Expected", due, written), ("Written", written, due))
    ]
    return summary, _cause(written, due, at, given), figures


def _bytes(caption: str, data: bytes, other: bytes) -> Figure:
    cells = [
        Cell(f"{byte:02x}", "" if other[at : at + 1] == bytes([byte]) else "marked")
        for at, byte in enumerate(data)
    ]
    return Figure(caption, (tuple(cells or [Cell("end")]),), "bytes")


def _cause(written: bytes, due: bytes, at: int, given: Iterable[bytes]) -> Cause | None:
    sources = [one for one in given if one]
    stops_at = {one[at] for one in (due, *sources) if at == len(written) and at < len(one)}
    if written in sources:
        return Cause("file-unchanged", "It holds just what the program was given, unchanged.")
    if at == len(due) == len(written) - 1:
        return Cause(
            "byte-too-many",
            "There is one byte too many. Test for the end of the input before writing what was read.",
        )
    if written and 0xFF in stops_at:
        return Cause(
            "stops-at-ff",
            "It stops at a byte 0xff, which a char cannot tell from the end of a file. Read into an int.",
        )
    if written and 0 in stops_at:
        return Cause(
            "stops-at-zero",
            "It stops at a byte 0, as functions for text do. Read and write a count of bytes.",
        )
    if due.decode("latin-1").encode() == written:
        return Cause(
            "bytes-as-text",
            "The bytes are written as text, in UTF-8. Open the file in binary mode.",
        )
    if len(written) != len(due):
        return None
    for size in (2, 4, 8):
        if all(
            written[n : n + size] in (due[n : n + size], due[n : n + size][::-1])
            for n in range(0, len(due), size)
        ):
            return Cause(
                "byte-order", f"The bytes of each {size}-byte number are in the opposite order."
            )
    return None
