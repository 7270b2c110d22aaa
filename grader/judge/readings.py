"""Habits that the runtime can take in two ways. A program gets whichever way serves it better."""

import re
from collections.abc import Iterable, Iterator

from grader.run.build import Build

_OPENING_PAUSE = re.compile(r"(?i)\b(?:press|hit|push|tap)\b.{0,30}\b(?:enter|return|key)\b.*\s*\Z")


def other_readings(build: Build, openings: Iterable[str]) -> Iterator[str]:
    """The runtime's settings that are worth trying on a program whose games open with these texts."""
    # fflush(stdin) drops typed text on Windows, and nothing elsewhere.
    flushes = ((use.name, use.first_argument) == ("fflush", "stdin") for use in build.facts.uses)
    if build.spec.build.windows_habits and any(flushes):
        yield "GRADER_FLUSH_DROPS"
    # "Press Enter to start" would swallow the first move.
    if any(_OPENING_PAUSE.search(text[-400:]) for text in openings):
        yield "GRADER_OPENING_ENTER"
