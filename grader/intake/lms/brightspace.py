"""Brightspace: a download of an assignment's folder, and the export of its grades."""

import re
from datetime import datetime

from grader.intake.attempts import Attempt, EntriesByTop, inside
from grader.intake.lms.lms import Lms
from grader.intake.times import parse_day, parse_time

_FOLDER = re.compile(
    r"(?P<start>(?P<key>\d+)-\d+ - (?P<name>.+?) - (?P<when>(?:(?! - ).)*\d{4}(?:(?! - ).)*))"
    r"(?: - (?P<file>.+))?"
)
# A file's name cannot hold a colon, so it is dropped or replaced.
_WHEN = re.compile(
    r"(?P<day>.+?),?\s(?P<hour>\d\d?)\s?[:_.h]?\s?(?P<minute>\d\d)(?:\s?(?P<half>[AP])\.?\s?M\.?)?",
    re.I,
)


class Brightspace(Lms):
    splits_attempts = True
    is_matched_by_name = True
    identity = ("orgdefinedid", "username", "endoflineindicator")
    required_headings = ("endoflineindicator",)
    grade_heading = r"(?P<title>.+) Points Grade(?: <.*?MaxPoints:(?P<top>[\d.,]+).*>)?"

    def attempts(self, tops: EntriesByTop, wanted_name: str | None) -> list[Attempt]:
        attempts: dict[tuple[str, str], Attempt] = {}
        for found in filter(None, map(_FOLDER.fullmatch, list(tops))):
            back = found["start"] + (" - report.html" if found["file"] else "/report.html")
            new = Attempt(
                found["key"], name=found["name"], time=_time(found["when"]), return_name=back
            )
            attempt = attempts.setdefault((found["key"], found["when"]), new)
            attempt.entries += inside(tops.pop(found.string), found["file"])
        return list(attempts.values())


def _time(text: str) -> datetime | None:
    """Reads the time in a folder's name, which is written in the downloader's locale."""
    if not ((found := _WHEN.fullmatch(text)) and (day := parse_day(found["day"]))):
        return None
    half = f" {found['half'].upper()}M" if found["half"] else ""
    return parse_time(f"{day:%d %B %Y} {found['hour']}:{found['minute']}{half}")
