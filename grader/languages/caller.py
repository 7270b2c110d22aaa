"""The optional part of a build that makes calls.

A driver is a build of a program that makes one call when it is asked to. It reads one line, and
answers as `run/call_marks.py` describes. So the sandbox, the limits, bulk play and the sanitizers
serve a call as they serve a game.
"""

import abc
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from grader.languages.build import Build
from grader.languages.calls import CallCode, CallCompileError


class Caller(NamedTuple):
    """A driver, and the way to ask it for each call."""

    build: Build
    request: Callable[[int, Mapping[str, Any]], str]
    """The line that asks for a call, by its index, with these values in its variables."""
    compile_errors: Mapping[int, CallCompileError] = {}
    """The calls that were left out, by index. One of each check has the reason."""


class MakesCalls(abc.ABC):
    """A build in a language that has a `notation`."""

    @abc.abstractmethod
    def caller(self, calls: Sequence[CallCode]) -> Caller:
        """Builds a driver for these calls. It lasts as long as this build."""


def caller_for(build: Build, calls: Sequence[CallCode]) -> Caller:
    """Builds a driver for these calls. A spec with calls is refused for any other language."""
    assert isinstance(build, MakesCalls)
    return build.caller(calls)
