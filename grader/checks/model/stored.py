"""Keeps on disk what is slow to work out from a model, for other workers and for later runs."""

import hashlib
import sys
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import msgspec

from grader.checks.model.model import Model
from grader.checks.spec_code.inputs import are_unchanged, inputs_of_class
from grader.run.prebuilt import engine_stamp, prebuilt

T = TypeVar("T")

_FILE = "result"


class _StoredResult(msgspec.Struct, frozen=True):
    result: bytes
    """Compressed, since a table of clues is megabytes of mostly zeros."""
    read: dict[str, str]
    """What the model had read once the result was made."""


def load_or_make(
    name: str, model: Model, conditions: object, make: Callable[[], T], kind: type[T]
) -> T:
    """Returns what `make` gives, from the disk if it is there.

    The text of `conditions` must hold all that the result depends on, but for the grader's own code
    and the files that the model reads.
    """
    inputs = inputs_of_class(type(model))

    def write(folder: Path) -> None:
        folder.chmod(0o700)  # It may tell of hidden games.
        result = zlib.compress(msgspec.msgpack.encode(make()), level=1)
        (folder / _FILE).write_bytes(msgspec.msgpack.encode(_StoredResult(result, inputs.read)))

    everything = conditions, sorted(inputs.read.items()), engine_stamp(), sys.version
    key = hashlib.sha256(repr(everything).encode()).hexdigest()
    folder = prebuilt(f"{name}-{key[:32]}", (), (), write)
    entry = msgspec.msgpack.decode((folder / _FILE).read_bytes(), type=_StoredResult)
    if not are_unchanged(entry.read):  # The key lacks a file that is first read by `make`.
        return make()
    inputs.adopt(entry.read)
    return msgspec.msgpack.decode(zlib.decompress(entry.result), type=kind)
