"""Runs a suite, a test at a turn, and starts its runner again after a test that ends it.

The runner prints events as marked lines of JSON, and waits for Enter before each test, so that each
has limits of its own. `_Progress` gathers the events across restarts.
"""

import dataclasses
import json
import re
import signal
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from grader.errors import GraderError
from grader.languages.build import Build
from grader.languages.suites import suite_run_for
from grader.output.endings import describe_limit_or_crash
from grader.run.call_marks import MARK
from grader.run.executable import Executable
from grader.run.options import PlayOptions
from grader.run.transcript import Ending, Game, Transcript
from grader.spec.tests import Suite
from grader.text import decode, shorten

MAX_STOPS = 25
"""After so many tests have ended their runner, the rest are not run."""
_STOPS_WITH_NOTHING_AT_STAKE = 2
_START_SECONDS = 10
_WARM_UPS = 5
_ROOM_FOR_EVENTS = 1 << 20
_MAX_IDLE_PRESSES = 100
_EVENT = re.compile(re.escape(MARK) + rb"(\[.*)\n")


class TestResult(NamedTuple):
    name: str
    problem: str = ""
    """Empty if it passed."""
    file: str = ""
    line: int = 0
    weight: int = 1
    """How many tests it stands for, where a whole file's could not run."""
    absent: str = ""
    """The module that could not be imported, if that is why."""
    is_private: bool = False
    """It ran beside hidden tests, so its name and its words may give them away."""


def run_suite(build: Build, suite: Suite, files: Mapping[str, bytes]) -> list[TestResult]:
    with suite_run_for(build, suite, files) as run:
        progress = _Progress(
            {name: build.language.count_tests(name, one) for name, one in files.items()}
        )
        for name, why in run.broken.items():
            progress.take(["broken", name, why, "", 0, ""])
        for _ in range(MAX_STOPS if suite.share else _STOPS_WITH_NOTHING_AT_STAKE):
            if run.executable is None or not _run_on(run.executable, progress):
                break
    return progress.close()


class _Progress:
    """The results so far. `counts` say how many tests each file holds, to judge by its text."""

    def __init__(self, counts: Mapping[str, int]) -> None:
        self._counts = {name: number for name, number in counts.items() if number}
        self.names: list[str] | None = None
        self.results: list[TestResult] = []
        self._broken: dict[str, TestResult] = {}
        self.is_loading = self.is_running = self.is_done = False

    def take(self, event: Any) -> None:
        """Takes in an event. It comes from the student's process, so nonsense is passed over."""
        match event:
            case ["loading"]:
                self.is_loading = True
            case ["found", list(names)] if self.names is None:
                self.names = [shorten(str(name), 200) for name in names]
            case ["broken", str(name), str(why), str(file), int(line), str(absent)]:
                files = [name] if name in self._counts else list(self._counts)
                for one in files:
                    result = TestResult(one, why or "?", file, line, self._counts[one], absent)
                    self._broken.setdefault(one, result)
            case ["next"]:
                self.is_running = True
            case ["result"]:
                self.finish_test("")
            case ["result", str(why), str(file), int(line)]:
                self.finish_test(why or "It failed.", file, line)
            case ["done"]:
                self.is_done = True

    def finish_test(self, problem: str, file: str = "", line: int = 0) -> None:
        if self.is_running and len(self.results) < len(names := self.names or []):
            self.results.append(TestResult(names[len(self.results)], problem, file, line))
        self.is_running = False

    def close(self) -> list[TestResult]:
        unreported = (self.names or [])[len(self.results) :]
        why = "It was not run, since earlier tests had to be stopped."
        return [
            *self._broken.values(),
            *self.results,
            *(TestResult(name, why) for name in unreported),
        ]


def _run_on(executable: Executable, progress: _Progress) -> bool:
    """Runs tests until the runner ends. Returns whether a new one should go on."""
    limits, game = executable.limits, Game(arguments=(str(len(progress.results)),))
    # A framework loads much of itself in the first test.
    usual = executable.turn_limits(
        limits.cpu_seconds + _WARM_UPS * executable.start_seconds, limits.wall_seconds
    )
    usual = dataclasses.replace(usual, output_bytes=usual.output_bytes + _ROOM_FOR_EVENTS)
    first = dataclasses.replace(usual, cpu_seconds=usual.cpu_seconds + _START_SECONDS)
    with executable.open(game, PlayOptions(), first) as (terminal, finish):
        idle, unread = 0, b""
        while idle < _MAX_IDLE_PRESSES:
            whole, _, unread = (unread + terminal.reply).rpartition(b"\n")
            idle = 0 if MARK in whole else idle + 1
            for event in _events(whole + b"\n"):
                progress.take(event)
            if progress.is_done or not terminal.is_waiting:
                break
            terminal.type("", usual)
        if progress.is_done and progress.names is not None:
            return False
        ended = finish()
    return _after_stop(ended, executable, progress)


def _after_stop(ended: Transcript, executable: Executable, progress: _Progress) -> bool:
    """Fails the test that ended the runner, and returns whether any are left."""
    how = describe_limit_or_crash(ended, executable.limits) or (
        "ended the whole process" if ended.ending is Ending.EXITED else "did not finish"
    )
    output = decode(_EVENT.sub(b"", ended.outputs[0])).strip()
    # A runner fails by an uncaught error. Any other end, once it loads the program, is the program's.
    has_failed = (ended.ending, ended.code) == (Ending.CRASHED, signal.SIGUSR1)
    is_ours = has_failed or not (progress.is_loading or ended.ending.is_runaway)
    if progress.names is None and output and is_ours:
        raise GraderError(f"the tests could not be started: {shorten(output, 400)}")
    if progress.names is None:
        progress.take(["broken", "", f"While it was being loaded, the program {how}.", "", 0, ""])
        return False
    progress.is_running = True
    progress.finish_test(f"The program {how}.")
    return len(progress.results) < len(progress.names)


def _events(output: bytes) -> Iterator[Any]:
    for line in _EVENT.findall(output):
        try:
            yield json.loads(line)
        except (ValueError, RecursionError):
            continue
