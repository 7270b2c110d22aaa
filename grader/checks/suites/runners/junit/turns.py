"""Runs JUnit, a test at a turn, and starts it again after a test that ends it.

languages/java/suites/junit/Events.java tells what happens. It waits for Enter as it enters a class or a
test, so that each has limits of its own. A class that was cut short is run again without the test
that did it, so that the others still get their order, their set-up and their last checks.
"""

import dataclasses
import secrets
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import msgspec

from grader.checks.suites.runners.turns import MAX_IDLE_PRESSES, START_SECONDS
from grader.errors import GraderError
from grader.languages.java.suites.written_tests import JunitTest
from grader.output.endings import describe_limit_or_crash
from grader.run.executable import Executable
from grader.run.options import PlayOptions
from grader.run.transcript import Ending, Game
from grader.run.watchdog import TurnLimits
from grader.text import decode, shorten


class Thrown(msgspec.Struct, frozen=True):
    """What ended a test or a class. With no `kind`, the message is a sentence of ours."""

    kind: str = ""
    message: str | None = None
    expected: str | None = None
    actual: str | None = None
    is_assertion: bool = False
    is_assumption: bool = False
    frames: tuple[tuple[str, str, int], ...] = ()
    """The class, file and line of each, from the innermost."""
    label: str = ""
    """Which of a method's cases it was."""


class JunitProgress:
    """What has happened so far, by the id of a test or of a class."""

    def __init__(self) -> None:
        self.passed: set[str] = set()
        """Tests of which a case has passed."""
        self.entered: set[str] = set()
        self.ended: set[str] = set()
        self.thrown = defaultdict[str, list[Thrown]](list)
        self.skipped: dict[str, str] = {}
        self.fatal_scopes: set[str] = set()
        self.is_done = self.has_stopped = False
        self._open: list[tuple[str, str, bool]] = []

    def take(self, event: Any) -> None:
        match event:
            case ["enter", str(name), str(label), bool(is_case)]:
                self._open.append((name, label, is_case))
                self.entered.add(name)
                self.ended.discard(name)
            case ["fail", dict(thrown)]:
                self._fail(msgspec.convert(thrown, Thrown))
            case ["stop", dict(thrown)]:
                self.stop(msgspec.convert(thrown, Thrown))
            case ["leave"]:
                name, _, is_case = self._open.pop()
                self.ended.add(name)
                if is_case:
                    self.passed.add(name)
            case ["skip", str(name), str(reason)]:
                self.skipped[name] = reason
            case ["done"]:
                self.is_done = True

    def stop(self, thrown: Thrown) -> None:
        """Charges the end of the process to what was running. Raises `GraderError` if nothing was."""
        if not (self._open and self._open[-1][0]):
            said = shorten(f"{thrown.kind} {thrown.message}".strip(), 400)
            raise GraderError(f"JUnit could not run the tests: {said}")
        self.fatal_scopes.add(self._open[-1][0])
        self._fail(thrown)
        self.ended -= {name for name, _, _ in self._open}
        self._open, self.has_stopped = [], True

    def is_left(self, test: JunitTest) -> bool:
        """Says whether a test belongs in the next run."""
        scopes = scopes_of(test.id)
        has_ended = test.owner.replace("$", ".") in self.ended
        return not has_ended and self.fatal_scopes.isdisjoint(scopes)

    def _fail(self, thrown: Thrown) -> None:
        name, label, _ = self._open[-1]
        self._open[-1] = name, label, False
        self.thrown[name].append(msgspec.structs.replace(thrown, label=label))


def scopes_of(test_id: str) -> list[str]:
    """Returns a test's id, and then those of the classes around it."""
    parts = test_id.partition("#")[0].split(".")
    return [test_id, *(".".join(parts[:end]) for end in range(len(parts), 0, -1))]


def run_junit(
    junit: Executable,
    plan: Path,
    wanted: Sequence[JunitTest],
    written: Sequence[JunitTest],
    limits: TurnLimits,
    max_stops: int,
) -> JunitProgress:
    """Runs the `wanted` among the `written` tests. `plan` is the file that `junit` reads."""
    progress = JunitProgress()
    for _ in range(max_stops):
        left = {test.id: test for test in wanted if progress.is_left(test)}
        if progress.is_done or not left:
            break
        classes = dict.fromkeys(f"{test.version}{test.owner}" for test in left.values())
        left_out = (f"-{test.id}" for test in written if test.id not in left)
        plan.write_text("\n".join([*classes, *left_out]), encoding="utf-8")
        _run_once(junit, limits, progress)
    return progress


def _run_once(junit: Executable, limits: TurnLimits, progress: JunitProgress) -> None:
    # The key is in no file or variable, so a line that the program prints cannot pass for an event.
    key = secrets.token_hex(16)
    first = dataclasses.replace(limits, cpu_seconds=limits.cpu_seconds + START_SECONDS)
    progress.has_stopped = False
    with junit.open(Game(), PlayOptions(), first) as (terminal, finish):
        if terminal.is_waiting:
            terminal.type(key, first)
        idle, unread = 0, b""
        while idle < MAX_IDLE_PRESSES:
            *lines, unread = (unread + terminal.reply).split(b"\n")
            events = [line.partition(key.encode())[2] for line in lines if key.encode() in line]
            for event in events:
                progress.take(msgspec.json.decode(event))
            if progress.is_done or progress.has_stopped:
                return
            if not terminal.is_waiting:
                break
            idle = 0 if events else idle + 1
            terminal.type("", limits)
        ended = finish()
    if not progress.entered:
        said = shorten(decode(b"".join(ended.outputs)).strip(), 400) or ended.ending.value
        raise GraderError(f"the tests could not be started: {said}")
    how = describe_limit_or_crash(ended, junit.limits) or (
        "ended the whole process" if ended.ending is Ending.EXITED else "did not finish"
    )
    progress.stop(Thrown(message=f"The program {how}."))
