"""Whether work was late, and what that costs."""

import math
from datetime import datetime, timedelta, timezone, tzinfo

from grader.results.stored import Lateness
from grader.spec.model import Deadline
from grader.spec.times import parse_due, parse_zone
from grader.submission import Origin

# Those that mean one thing only. Any other that is not the deadline's own leaves the time unknown.
_ZONE_HOURS = {
    "UTC": 0, "GMT": 0, "CET": 1, "CEST": 2, "EST": -5, "EDT": -4, "CDT": -5, "MST": -7, "MDT": -6,
    "PDT": -7, "PST": -8,
}  # fmt: skip


def judge_lateness(deadline: Deadline, origin: Origin, extension: str | None) -> Lateness:
    """Returns how late work was, and its penalty.

    An unknown time has no `submitted`, and costs nothing.
    """
    zone = parse_zone(deadline.zone) or timezone.utc
    lms_zone = parse_zone(deadline.lms_zone or deadline.zone) or zone
    usual_due, due = (_moment(text, zone) for text in (deadline.due, extension or deadline.due))
    if origin.due and extension is None:
        # An LMS gives times to the minute, and can only make the deadline later.
        due = max(due, _in_utc(origin.due.replace(second=59), lms_zone))
    is_extended = extension is not None or due > usual_due
    submitted = _submitted(origin, lms_zone)
    if submitted is None:
        return Lateness(due=_show(due, zone), is_extended=is_extended)
    grace = timedelta(minutes=deadline.grace_minutes)
    days = max(math.ceil(_on_clock(due + grace, submitted, zone) / timedelta(days=1)), 1)
    days *= submitted > due + grace
    percent = min(days * deadline.penalty_percent_per_day, 100)
    if deadline.cutoff:
        # An extension moves the cut-off by as much as it moves the deadline.
        cutoff = _moment(deadline.cutoff, zone)
        if is_extended:
            cutoff = _in_utc(cutoff.astimezone(zone) + _on_clock(usual_due, due, zone), zone)
        percent = 100 if submitted > cutoff + grace else percent
    return Lateness(_show(due, zone), _show(submitted, zone), days, percent, is_extended)


def _on_clock(start: datetime, end: datetime, zone: tzinfo) -> timedelta:
    """Returns the time between two moments as a wall clock shows it.

    A day is from 23:59 to 23:59, even when the clocks change in it.
    """
    return end.astimezone(zone).replace(tzinfo=None) - start.astimezone(zone).replace(tzinfo=None)


def _moment(text: str, zone: tzinfo) -> datetime:
    moment = parse_due(text)
    assert moment is not None, "checked when it was loaded"
    return _in_utc(moment, zone)


def _in_utc(moment: datetime, zone: tzinfo) -> datetime:
    return moment.replace(tzinfo=moment.tzinfo or zone).astimezone(timezone.utc)


def _submitted(origin: Origin, zone: tzinfo) -> datetime | None:
    moment = origin.submitted
    if moment is None or moment.tzinfo is not None:
        return moment
    if origin.zone_hint in ("", moment.replace(tzinfo=zone).tzname()):
        return moment.replace(tzinfo=zone)
    hours = _ZONE_HOURS.get(origin.zone_hint)
    return None if hours is None else moment.replace(tzinfo=timezone(timedelta(hours=hours)))


def _show(moment: datetime, zone: tzinfo) -> str:
    return moment.astimezone(zone).isoformat(" ", "seconds")
