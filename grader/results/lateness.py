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
    """An unknown time has no `submitted`, and costs nothing."""
    zone = parse_zone(deadline.zone) or timezone.utc
    usual_due, due = (_moment(text, zone) for text in (deadline.due, extension or deadline.due))
    submitted = _submitted(origin, parse_zone(deadline.lms_zone or deadline.zone) or zone)
    if submitted is None:
        return Lateness(due=_show(due, zone), is_extended=extension is not None)
    grace = timedelta(minutes=deadline.grace_minutes)
    days = (
        math.ceil((submitted - due - grace) / timedelta(days=1)) if submitted > due + grace else 0
    )
    percent = min(days * deadline.penalty_percent_per_day, 100)
    # An extension moves the cut-off by as much as it moves the deadline.
    if deadline.cutoff and submitted > _moment(deadline.cutoff, zone) + (due - usual_due) + grace:
        percent = 100
    return Lateness(_show(due, zone), _show(submitted, zone), days, percent, extension is not None)


def _moment(text: str, zone: tzinfo) -> datetime:
    moment = parse_due(text)
    assert moment is not None, "checked when it was loaded"
    # In UTC, since arithmetic within one zone ignores a change of clocks.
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
