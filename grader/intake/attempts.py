"""One hand-in, as a class's folder or an LMS's export holds it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime

from grader.intake.tree import Entry


@dataclass
class Attempt:
    """One hand-in. Its entries are relative to it, under the names that the student gave them."""

    key: str
    entries: list[Entry] = field(default_factory=list)
    name: str = ""
    aliases: tuple[str, ...] = ()
    time: datetime | None = None
    zone_hint: str = ""
    marked_late: bool = False
    return_name: str = ""
    """What a feedback file must be called for the LMS to take it back."""
    loose_file: str = ""
    """A file that stands for its student, and so has lost its own name."""
    system: str = ""
    group: str = ""
    review_flag: str = ""


EntriesByTop = dict[str, list[Entry]]
"""Entries by their first part. Whatever finds attempts in them removes those that it accounts for."""


def inside(entries: Sequence[Entry], flat_name: str | None) -> list[Entry]:
    """Returns a folder's contents; or, where the layout is flat, the one file under its own name."""
    return [
        e._replace(parts=(flat_name, *e.parts[1:]) if flat_name else e.parts[1:]) for e in entries
    ]
