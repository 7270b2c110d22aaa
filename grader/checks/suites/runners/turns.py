"""Talks to a runner of tests, a test at a turn, and starts it again after a test that ends it.

The runner prints each event as `MARK` and a list in JSON, on one line:

- `["loading", SCOPE]`: the program's code may run from here on. If the runner ends before its next
  event, that costs the tests whose ids start with SCOPE, which may be empty.
- `["broken", RESULT]`: the tests whose ids start with the result's `id` cannot run.
- `["found", [TEST, ...]]`: the tests that it has found.
- `["next", ID]` before each test, and `["result", RESULT]` after it.
- `["error", TEXT]`: it cannot go on, by the fault of the course's files.
- `["done"]`.

TEST and RESULT are objects with the fields of `ListedTest` and `TestResult`. The runner reads a line
after each `next`, and may after `loading`, so that each test is a turn with limits of its own.

A runner that has been given a key signs each event, so that the program cannot print one: the line
is then `["SIGNATURE",EVENT]`, with the keyed BLAKE2b of the event's text, in hexadecimal.
"""

import dataclasses
import hashlib
import json
import re
import signal
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import msgspec

from grader.checks.suites.runner import ListedTest, TestResult
from grader.errors import GraderError
from grader.output.endings import describe_limit_or_crash
from grader.run.call_marks import MARK
from grader.run.executable import Executable
from grader.run.options import PlayOptions
from grader.run.transcript import Ending, Game, Transcript
from grader.text import decode, shorten

MAX_RUNAWAYS = 25
"""After so many tests have been stopped at a limit, the rest are not run."""
_MAX_STARTS = 500
START_SECONDS = 10
"""More for the turn in which a runner loads."""
_WARM_UPS = 5
_ROOM_FOR_EVENTS = 1 << 20
_ROOM_FOR_A_LIST = 1 << 24
MAX_IDLE_PRESSES = 100
"""After so many lines typed with no event in reply, a runner is given up."""
_EVENT = re.compile(re.escape(MARK) + rb"(\[.*)\n")
_NOT_RUN = "It was not run, since too many tests before it had to be stopped."


class Progress:
    """What the runner has told, over all its starts."""

    def __init__(self, wanted: Sequence[ListedTest] | None) -> None:
        self._wanted = wanted
        self.found: list[ListedTest] | None = None
        self.finished: dict[str, TestResult] = {}
        """By the id of each test."""
        self.broken: dict[str, TestResult] = {}
        """By the start of the ids of tests that cannot run."""
        self.loading: str | None = None
        self.running: str | None = None
        self.is_done = False
        self.runaways = 0
        self.stopped: set[str] = set()
        """The ids of the tests that were stopped at a limit."""

    @property
    def tests(self) -> Sequence[ListedTest]:
        return (self.found or []) if self._wanted is None else self._wanted

    @property
    def remaining(self) -> list[ListedTest]:
        """The tests that a new start has to run."""
        return [test for test in self.tests if self.result_of(test) is None]

    def results(self) -> list[TestResult]:
        """Returns the tests' results. Where any test was wanted, what is broken counts as one."""
        known = [result for test in self.tests if (result := self.result_of(test))]
        return [*self.broken.values(), *known] if self._wanted is None else known

    def take(self, event: Any) -> None:
        """Takes in an event. Raises `msgspec.ValidationError` if it makes no sense."""
        match event:
            case ["loading", str(scope)]:
                self.loading = scope
            case ["broken", dict(fields)]:
                result = _record(TestResult, fields)._replace(could_not_run=True)
                if result.problem or result.undecided:
                    self.broken.setdefault(result.id, result)
            case ["found", list(tests)] if self.found is None:
                self.found = [_record(ListedTest, one) for one in tests]
            case ["next", str(test)]:
                self.running = test
            case ["result", dict(fields)] if fields.get("id") == self.running:
                result = _record(TestResult, fields)
                self.finished.setdefault(result.id, result)
                self.running = None
            case ["error", str(why)]:
                raise GraderError(f"the tests could not be started: {shorten(why, 400)}")
            case ["done"]:
                self.is_done = True

    def result_of(self, test: ListedTest) -> TestResult | None:
        if test.id in self.finished:
            return self.finished[test.id]
        causes = (result for scope, result in self.broken.items() if test.id.startswith(scope))
        return next((result._replace(id=test.id) for result in causes), None)


def run_in_turns(
    start: Callable[[Progress], Executable],
    tests: Sequence[ListedTest] | None,
    key: str = "",
    before_test: Callable[[Path], None] | None = None,
) -> Progress:
    """Runs these tests, or with None all that the runner finds.

    `start` readies a runner that leaves out what is `finished` or `broken`. Its `limits` hold for
    each test. `before_test` is given the runner's folder while the runner waits.
    Raises `GraderError` if it fails before the program is loaded.
    """
    progress = Progress(tests)
    for _ in range(_MAX_STARTS):
        _run_once(start(progress), progress, key, before_test)
        is_settled = (tests is not None or progress.found is not None) and not progress.remaining
        if progress.is_done or is_settled or "" in progress.broken:
            return progress
        if progress.runaways >= MAX_RUNAWAYS:
            break
    progress.broken[""] = TestResult("", _NOT_RUN, could_not_run=True)
    return progress


def _run_once(
    executable: Executable, progress: Progress, key: str, before_test: Callable[[Path], None] | None
) -> None:
    """Runs tests until the runner is done or ends."""
    limits = executable.limits
    # A framework loads much of itself in the first test.
    usual = executable.turn_limits(
        limits.cpu_seconds + _WARM_UPS * executable.start_seconds, limits.wall_seconds
    )
    usual = dataclasses.replace(usual, output_bytes=usual.output_bytes + _ROOM_FOR_EVENTS)
    loading = dataclasses.replace(
        usual,
        cpu_seconds=usual.cpu_seconds + START_SECONDS,
        output_bytes=usual.output_bytes + _ROOM_FOR_A_LIST,
    )
    progress.loading = progress.running = None
    with executable.open(Game(), PlayOptions(), loading) as (terminal, finish):
        idle, unread = 0, b""
        while idle < MAX_IDLE_PRESSES:
            whole, _, unread = (unread + terminal.reply).rpartition(b"\n")
            idle = 0 if MARK in whole else idle + 1
            for event in _events(whole + b"\n", key):
                try:
                    progress.take(event)
                except msgspec.ValidationError:
                    continue  # It comes from the student's process.
            if progress.is_done:
                return
            if not terminal.is_waiting:
                break
            if before_test and progress.running is not None:
                before_test(terminal.folder)
            terminal.type("", loading if progress.running is None else usual)
        ended = finish()
    _charge(ended, executable, progress)


def _charge(ended: Transcript, executable: Executable, progress: Progress) -> None:
    """Fails the test that ended the runner, or those that were being loaded."""
    progress.runaways += ended.ending.is_runaway
    how = describe_limit_or_crash(ended, executable.limits) or "did not finish"
    # SIGUSR1 stands for an uncaught error, and is no signal that the program had.
    has_failed = (ended.ending, ended.code) == (Ending.CRASHED, signal.SIGUSR1)
    if has_failed or ended.ending is Ending.EXITED:
        how = "ended the whole process"
    if (test := progress.running) is not None and test not in progress.finished:
        progress.finished[test] = TestResult(test, f"The program {how}.")
        if ended.ending.is_runaway:
            progress.stopped.add(test)
    elif (scope := progress.loading) is not None:
        scope = "" if scope in progress.broken else scope
        why = f"While it was being loaded, the program {how}."
        progress.broken.setdefault(scope, TestResult(scope, why, could_not_run=True))
    else:
        output = decode(_EVENT.sub(b"", b"".join(ended.outputs))).strip()
        raise GraderError(f"the tests could not be started: {shorten(output, 400) or f'it {how}'}")


def _record(kind: Any, fields: Any) -> Any:
    """Returns a named tuple from its fields by name, with their types checked."""
    if not isinstance(fields, dict):
        raise msgspec.ValidationError("not an object")
    values = [fields.get(name, kind._field_defaults.get(name)) for name in kind._fields]
    return msgspec.convert(values, kind)


def _events(output: bytes, key: str) -> Iterator[Any]:
    for line in _EVENT.findall(output):
        text = line
        if key:
            signature, _, text = line.removeprefix(b'["').removesuffix(b"]").partition(b'",')
            if signature != hashlib.blake2b(text, key=key.encode()).hexdigest().encode():
                continue
        try:
            yield json.loads(text)
        except (ValueError, RecursionError):
            continue
