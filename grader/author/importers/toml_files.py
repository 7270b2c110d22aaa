"""Reads a course's TOML. Python has had a reader of its own only since 3.11."""

import re
import sys
from collections.abc import Mapping
from typing import Any

from grader.author.importers.course import Course

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib  # pytest brings it.


def read_toml(course: Course, path: str) -> dict[str, Any]:
    """Returns a file's settings. Raises `InputError`."""
    text = course.text(path)
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        line = re.search(r"at line (\d+)", str(error))
        cause = f"this is not TOML: {str(error).partition(' (at ')[0]}"
        raise course.error(path, cause, int(line[1]) if line else text.count("\n") or 1) from None


def table_at(settings: Mapping[str, Any], *keys: str) -> dict[str, Any]:
    """Returns the table that these keys lead to; an empty one if they lead to none."""
    for key in keys:
        value = settings.get(key)
        settings = value if isinstance(value, dict) else {}
    return dict(settings)
