"""Gradescope: "Export Submissions", with its file of who handed in what."""

import base64
import re
from typing import Any

import yaml

from grader.errors import InputError
from grader.intake.attempts import Attempt, EntriesByTop, inside
from grader.intake.lms.lms import Lms
from grader.intake.times import parse_time
from grader.intake.tree import Entry, read_small
from grader.text import decode, to_utf8

_MAX_METADATA_BYTES = 256 << 20


class Gradescope(Lms):
    marker = "submission_metadata.yml"

    def attempts(self, tops: EntriesByTop, wanted_name: str | None) -> list[Attempt]:
        if self.marker not in tops:
            return []
        attempts = []
        for folder, record in _metadata(tops.pop(self.marker)[0]).items():
            people = record.get(":submitters") if isinstance(record, dict) else None
            if folder not in tops or not isinstance(people, list) or not people:
                continue
            entries = inside(tops.pop(folder), None)
            time = parse_time(str(record.get(":created_at")))
            for person in (person for person in people if isinstance(person, dict)):
                keys = [str(person[key]) for key in (":sid", ":email") if person.get(key)]
                keys.append(folder)
                name = str(person.get(":name", ""))
                group = folder if len(people) > 1 else ""
                attempts.append(Attempt(keys[0], entries, name, tuple(keys[1:]), time, group=group))
        return attempts


def _metadata(entry: Entry) -> dict[str, dict[str, object]]:
    text = re.sub(r"(?m)^\.\.\.$", "", decode(to_utf8(read_small(entry, _MAX_METADATA_BYTES))))
    loader: Any = type("Loader", (getattr(yaml, "CBaseLoader", yaml.BaseLoader),), {})
    loader.add_constructor("!binary", _binary_text)
    try:
        records = yaml.load(text, loader)
    except (yaml.YAMLError, RecursionError) as error:
        mark = getattr(error, "problem_mark", None)
        raise InputError(f"{entry.path}:{mark.line + 1 if mark else 1}: not valid YAML") from None
    return records if isinstance(records, dict) else {}


def _binary_text(_: object, node: yaml.ScalarNode) -> str:
    """Decodes a name in base64, as Ruby writes one with accents whose encoding it does not know."""
    try:
        return decode(base64.b64decode(node.value))
    except (ValueError, TypeError):
        return str(node.value)
