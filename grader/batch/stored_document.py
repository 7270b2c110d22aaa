"""Keeps a spec's parsed form in the cache, since a student checks against one spec many times."""

import contextlib
import hashlib
import pickle
import sys
from typing import TypeVar

from grader.batch.cache import private_folder
from grader.errors import InputError
from grader.files import write_whole
from grader.run.prebuilt import engine_stamp
from grader.spec.document import Document

T = TypeVar("T")

_CHECKSUM_BYTES = hashlib.sha256().digest_size


class StoredDocument(Document):
    """A document whose text is parsed only if this grader has not parsed that very text before."""

    def _value_of(self, text: str, model: type[T], newest_format: int) -> T:
        conditions = repr((engine_stamp(), sys.version, model, text))
        path = private_folder("specs") / hashlib.sha256(conditions.encode()).hexdigest()
        value: T
        with contextlib.suppress(OSError):
            stored = path.read_bytes()
            checksum, data = stored[:_CHECKSUM_BYTES], stored[_CHECKSUM_BYTES:]
            if checksum == hashlib.sha256(data).digest():
                value, self._lines = pickle.loads(data)
                return value
        value = super()._value_of(text, model, newest_format)
        data = pickle.dumps((value, self._lines))
        with contextlib.suppress(InputError):  # A full cache disk loses only time.
            write_whole(path, hashlib.sha256(data).digest() + data)
        return value
