"""Brightspace: a download of an assignment's folder, and the export of its grades."""

import re

from grader.intake.attempts import Attempt, Tops, inside
from grader.intake.lms.lms import Lms
from grader.intake.times import parse_time

_FOLDER = re.compile(
    r"(?P<key>\d+)-\d+ - (?P<name>.+?) - (?P<day>\w+\.? \d\d?, \d{4}) "
    r"(?P<hour>\d\d?)[:_]?(?P<minute>\d\d)\s(?P<half>[AP]M)(?: - (?P<file>.+))?"
)


class Brightspace(Lms):
    splits_attempts = True
    is_matched_by_name = True
    grade_heading = r"(?P<title>.+) Points Grade(?: <.*?MaxPoints:(?P<top>[\d.,]+).*>)?"

    def attempts(self, tops: Tops, wanted_name: str | None) -> list[Attempt]:
        attempts: dict[tuple[str, str], Attempt] = {}
        for found in filter(None, map(_FOLDER.fullmatch, list(tops))):
            time = "{day} {hour}:{minute} {half}".format(**found.groupdict())
            new = Attempt(found["key"], name=found["name"], time=parse_time(time))
            attempt = attempts.setdefault((found["key"], time), new)
            attempt.entries += inside(tops.pop(found.string), found["file"])
        return list(attempts.values())
