"""How each LMS names what it exports. A layout reads one top-level name, or says it is not its."""

import base64
import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

import yaml

from grader.errors import InputError
from grader.intake import documents
from grader.intake.archive import is_archive, without_suffix
from grader.intake.times import parse_time
from grader.intake.tree import Entry
from grader.text import decode, to_utf8

GRADESCOPE_METADATA = "submission_metadata.yml"
_MAX_RECEIPT_BYTES = 1 << 20
_MAX_METADATA_BYTES = 256 << 20

_CANVAS = re.compile(
    r"(?P<slug>.*?)_(?P<late>(?i:LATE)_)?(?P<key>\d+)_(?:(?P<upload>\d+)_(?P<file>.+)|(?:text|link)\.html)"
)
_CANVAS_LONG_NAME = re.compile(_CANVAS.pattern.replace("(?P<key>\\d+)", "(?P<key>\\d{3,})"))
_CANVAS_ANONYMOUS = re.compile(
    r"(?P<late>LATE_)?(?P<slug>anon)_(?P<key>[A-Za-z0-9]+)_(?P<upload>\d+)_(?P<file>.+)"
)
_CANVAS_COPY = re.compile(r"-(?:\d+|[0-9a-f]{8}-[0-9a-f-]{27})(?=(?:\.\w+)+$)")
_MOODLE = re.compile(r"(?P<name>[^_]+)_(?:(?P<key>\d+)_)?assignsubmission_[a-z]+(?:_(?P<file>.*))?")
_BLACKBOARD = re.compile(
    r"(?P<start>.+_(?P<key>[^_]+))_attempt_(?P<stamp>\d{4}(?:-\d\d){5})(?:\.txt|_(?P<file>.+))"
)
_BRIGHTSPACE = re.compile(
    r"(?P<key>\d+)-\d+ - (?P<name>.+?) - (?P<day>\w+\.? \d\d?, \d{4}) "
    r"(?P<hour>\d\d?)[:_]?(?P<minute>\d\d)\s(?P<half>[AP]M)(?: - (?P<file>.+))?"
)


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


Tops = dict[str, list[Entry]]
"""Entries by their first part. A layout removes those that it accounts for."""
Layout = Callable[[Tops, str | None], list[Attempt]]


def _inside(entries: Sequence[Entry], flat_name: str | None) -> list[Entry]:
    """A folder's contents; or, where the layout is flat, the one file under its own name."""
    return [
        e._replace(parts=(flat_name, *e.parts[1:]) if flat_name else e.parts[1:]) for e in entries
    ]


def canvas(tops: Tops, wanted_name: str | None) -> list[Attempt]:
    uploads: dict[str, list[re.Match[str]]] = defaultdict(list)
    for top, entries in tops.items():
        found = _CANVAS_ANONYMOUS.fullmatch(top) or _CANVAS.fullmatch(top)
        # In team_2_4104_900234_main.c, the 2 belongs to the group's name.
        if found and len(found["key"]) < 3 and (longer := _CANVAS_LONG_NAME.fullmatch(top)):
            found = longer
        if found and len(entries[0].parts) == 1:
            uploads[found["key"]].append(found)
    attempts = []
    for key, found_all in uploads.items():
        found_all.sort(key=lambda found: -int(found["upload"] or 0))
        newest, taken = found_all[0], set()
        attempt = Attempt(key, aliases=(newest["slug"],), marked_late=bool(newest["late"]))
        if newest["upload"]:
            attempt.return_name = f"{newest['slug']}_{key}_{newest['upload']}_feedback.txt"
        known = {str(wanted_name).lower(), *(str(found["file"]).lower() for found in found_all)}
        for found in found_all:
            # Canvas adds -1 to a name that it has seen before, but so might the student.
            name = found["file"] or found.string
            original = _CANVAS_COPY.sub("", name)
            if name != wanted_name and (original.lower() in known or original.endswith(".h")):
                name = original
            entries = _inside(tops.pop(found.string), name)
            if name in taken:
                entries = [
                    e._replace(parts=(found.string,), problem="an earlier upload") for e in entries
                ]
            taken.add(name)
            attempt.entries += entries
        attempts.append(attempt)
    return attempts


def moodle(tops: Tops, _: str | None) -> list[Attempt]:
    attempts: dict[str, Attempt] = {}
    for found in filter(None, map(_MOODLE.fullmatch, list(tops))):
        key = found["key"] or found["name"]
        back = f"{found['name']}_{key}_assignsubmission_file_/report.html" if found["key"] else ""
        attempt = attempts.setdefault(key, Attempt(key, name=found["name"], return_name=back))
        attempt.entries += _inside(tops.pop(found.string), found["file"])
    return list(attempts.values())


def blackboard(tops: Tops, _: str | None) -> list[Attempt]:
    hand_ins: dict[tuple[str, str], list[re.Match[str]]] = defaultdict(list)
    for found in filter(None, map(_BLACKBOARD.fullmatch, tops)):
        hand_ins[found["start"], found["stamp"]].append(found)
    attempts = []
    for (start, stamp), found_all in hand_ins.items():
        receipts = [tops.pop(found.string)[0] for found in found_all if not found["file"]]
        receipt = "".join(decode(to_utf8(_read(one, _MAX_RECEIPT_BYTES))) for one in receipts)
        time = "{}-{}-{} {}:{}:{}".format(*stamp.split("-"))
        attempt = Attempt(found_all[0]["key"], time=parse_time(time))
        # Students write the receipt's middle, so only its first lines and its last list are read.
        head, files = "\n".join(receipt.split("\n")[:4]), receipt.rpartition("\nFiles:\n")[2]
        if (who := re.match(r"[^:\n]+: (.*) \((\S+)\)\n", head)) and start.endswith(f"_{who[2]}"):
            attempt.name, attempt.key = who[1], who[2]
        if zone := re.search(r"\d:\d\d:\d\d (?:[AP]M |o'clock )?([A-Z]{3,5})$", head, re.M):
            attempt.zone_hint = zone[1]
        originals = {new: old for old, new in re.findall(r"\t.*?: (.+)\n\t.*?: (.+)", files)}
        for found in (found for found in found_all if found["file"]):
            name = re.split(r"[/\\]", str(originals.get(found.string, found["file"])))[-1].lstrip(
                "."
            )
            attempt.entries += _inside(tops.pop(found.string), name or found["file"])
        attempts.append(attempt)
    return attempts


def brightspace(tops: Tops, _: str | None) -> list[Attempt]:
    attempts: dict[tuple[str, str], Attempt] = {}
    for found in filter(None, map(_BRIGHTSPACE.fullmatch, list(tops))):
        time = "{day} {hour}:{minute} {half}".format(**found.groupdict())
        new = Attempt(found["key"], name=found["name"], time=parse_time(time))
        attempt = attempts.setdefault((found["key"], time), new)
        attempt.entries += _inside(tops.pop(found.string), found["file"])
    return list(attempts.values())


def gradescope(tops: Tops, _: str | None) -> list[Attempt]:
    if GRADESCOPE_METADATA not in tops:
        return []
    attempts = []
    for folder, record in _metadata(tops.pop(GRADESCOPE_METADATA)[0]).items():
        people = record.get(":submitters") if isinstance(record, dict) else None
        if folder not in tops or not isinstance(people, list) or not people:
            continue
        entries, time = _inside(tops.pop(folder), None), parse_time(str(record.get(":created_at")))
        for person in (person for person in people if isinstance(person, dict)):
            keys = [str(person[key]) for key in (":sid", ":email") if person.get(key)] + [folder]
            name = str(person.get(":name", ""))
            attempts.append(Attempt(keys[0], entries, name, tuple(keys[1:]), time))
    return attempts


def _metadata(entry: Entry) -> dict[str, dict[str, object]]:
    text = re.sub(r"(?m)^\.\.\.$", "", decode(to_utf8(_read(entry, _MAX_METADATA_BYTES))))
    loader: Any = type("Loader", (getattr(yaml, "CBaseLoader", yaml.BaseLoader),), {})
    loader.add_constructor("!binary", _binary_text)
    try:
        records = yaml.load(text, loader)
    except (yaml.YAMLError, RecursionError) as error:
        mark = getattr(error, "problem_mark", None)
        raise InputError(f"{entry.path}:{mark.line + 1 if mark else 1}: not valid YAML") from None
    return records if isinstance(records, dict) else {}


def _binary_text(_: object, node: yaml.ScalarNode) -> str:
    """Ruby writes a name with accents in base64 when it does not know the name's encoding."""
    try:
        return decode(base64.b64decode(node.value))
    except (ValueError, TypeError):
        return str(node.value)


def _read(entry: Entry, limit_bytes: int) -> bytes:
    try:
        return entry.read() if entry.size <= limit_bytes else b""
    except InputError:
        return b""


def by_hand(tops: Tops, suffixes: Sequence[str]) -> list[Attempt]:
    """A subfolder, an archive or a file for each student."""
    loose = {
        top for top, (first, *_) in tops.items() if len(first.parts) == 1 and not first.is_folder
    }
    is_flat = any(top.lower().endswith(tuple(suffixes)) for top in loose)
    attempts: dict[str, Attempt] = {}
    for top in list(tops):
        # Among folders, a stray sheet or note is the instructor's. A document may be a student's.
        is_work = is_archive(top) or top.lower().endswith((*suffixes, *documents.SUFFIXES))
        is_instructors = top.lower().endswith((".csv", ".xls", ".xlsx", ".json", ".yaml", ".md"))
        is_instructors |= without_suffix(top).lower() in ("readme", "makefile", "license")
        if top in loose and not is_work and (is_instructors or not is_flat):
            continue
        key = without_suffix(top) if top in loose else top
        attempt = attempts.setdefault(key, Attempt(key))
        attempt.entries += _inside(tops.pop(top), top if top in loose else None)
        if top in loose and top.lower().endswith(tuple(suffixes)):
            attempt.loose_file = top
    return list(attempts.values())


LAYOUTS: dict[str, Layout] = {
    "gradescope": gradescope,
    "moodle": moodle,
    "blackboard": blackboard,
    "brightspace": brightspace,
    "canvas": canvas,
}
