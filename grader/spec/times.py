"""Times as people write them in specs and overrides."""

import re
from datetime import datetime, timedelta, timezone, tzinfo

TIME_ADVICE = "write a date and a time, such as 2031-03-04 23:59"

_ISO = re.compile(
    r"(\d{4})-(\d\d?)-(\d\d?)[T ]+(\d\d?):(\d\d)(?::(\d\d)(?:\.\d+)?)? *(Z|UTC|[-+]\d\d(?::?\d\d)?)?"
)


def parse_zone(name: str) -> tzinfo | None:
    """Reads a zone's name such as Asia/Singapore, or an offset such as +08:00."""
    import zoneinfo

    try:
        if offset := re.fullmatch(r"([-+])(\d\d):?(\d\d)?", name):
            span = timedelta(hours=int(offset[2]), minutes=int(offset[3] or 0))
            return timezone(-span if offset[1] == "-" else span)
        return timezone.utc if name in ("Z", "UTC") else zoneinfo.ZoneInfo(name)
    except (zoneinfo.ZoneInfoNotFoundError, ValueError, OSError):
        return None


def parse_iso(text: str, default_second: int = 0) -> datetime | None:
    found = _ISO.fullmatch(text.strip())
    if found is None:
        return None
    year, month, day, hour, minute = map(int, found.groups()[:5])
    zone = parse_zone(found[7]) if found[7] else None
    try:
        return datetime(year, month, day, hour, minute, int(found[6] or default_second), 0, zone)
    except ValueError:
        return None


def parse_due(text: str) -> datetime | None:
    """Reads a deadline. One of 23:59 ends at 23:59:59, so work at 23:59:30 meets it."""
    return parse_iso(text, default_second=59)
