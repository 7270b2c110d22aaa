"""When work was handed in. File dates are never used: copying and unzipping change them."""

import contextlib
import os
import re
import subprocess
from datetime import date, datetime
from pathlib import Path

from grader.intake.written_dates import parse_written_date
from grader.spec.times import parse_iso, parse_zone

# Only forms that name the month: 03/04/2031 is two different days.
_WRITTEN = [
    f"{day} {clock}"
    for day in ("%d %B %Y", "%B %d %Y", "%d %b %Y", "%b %d %Y")
    for clock in ("%I:%M %p", "%H:%M", "%I:%M:%S %p", "%H:%M:%S")
]


def parse_time(text: str) -> datetime | None:
    """Returns the time in `text`, or None unless it plainly names one. It may lack a zone."""
    if (moment := parse_iso(re.sub(r"^(\d{4})/(\d+)/", r"\1-\2-", text))) is not None:
        return moment
    words = " ".join(re.sub(r"^[A-Za-z]+day,|[,.]", " ", text.strip()).split())
    for form in _WRITTEN:
        with contextlib.suppress(ValueError):
            return datetime.strptime(words, form)
    return None


def parse_day(text: str) -> date | None:
    """Returns the date in `text`, if it starts with the year or names the month."""
    if moment := parse_time(f"{text} 00:00"):
        return moment.date()
    return parse_written_date(text)


def last_commit_time(clone: Path) -> datetime | None:
    # cat-file obeys no hook, pager or signing program that the repository's settings might name.
    command = ["git", f"--git-dir={clone / '.git'}", "cat-file", "commit", "HEAD"]
    environment = {
        "PATH": os.environ.get("PATH", ""),
        "GIT_ALLOW_PROTOCOL": "",
        "GIT_NO_LAZY_FETCH": "1",
    }
    try:
        commit = subprocess.run(command, capture_output=True, env=environment, timeout=20).stdout
        found = re.search(rb"^committer .* (\d+) ([-+]\d{4})$", commit, re.M)
        zone = parse_zone(found[2].decode()) if found else None
        return datetime.fromtimestamp(int(found[1]), zone) if found and zone else None
    except (OSError, ValueError, OverflowError, subprocess.TimeoutExpired):
        return None
