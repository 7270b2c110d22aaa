"""File names for reports, safe on every file system whatever the students' ids hold."""

import hashlib
import re
import unicodedata
from collections import Counter
from collections.abc import Sequence

_MAX_STEM = 60
_RESERVED_ON_WINDOWS = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.I)


def report_names(ids: Sequence[str]) -> list[str]:
    """Returns a file name for each id.

    One that had to be changed, or that differs from another only in case, gains a checksum.
    """
    uses = Counter(student.lower() for student in ids)
    names = []
    for student in ids:
        letters = unicodedata.normalize("NFKD", student).encode("ascii", "ignore").decode()
        stem = re.sub(r"[^\w.-]+", "-", letters).strip(".-")[:_MAX_STEM] or "student"
        if stem != student or uses[student.lower()] > 1 or _RESERVED_ON_WINDOWS.fullmatch(stem):
            stem = f"{stem.replace('.', '-')}-{hashlib.sha256(student.encode()).hexdigest()[:8]}"
        names.append(f"students/{stem}.html")
    return names
