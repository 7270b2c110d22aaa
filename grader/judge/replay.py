"""What the checks that run other checks' tests again have in common."""

import dataclasses
from collections.abc import Iterable

from msgspec.structs import replace

from grader.judge.check import Check, Replay, RunContext
from grader.run.executable import Executable


def can_replay(checks: Iterable[Check], word: str) -> bool:
    """Returns whether some check has tests for "memory", or for "leaks", to run again."""
    return any(word in check.replayed_by() for check in checks)


def other_replays(checks: Iterable[Check], play: RunContext) -> list[Replay]:
    """Returns the tests that were run on another build than the program's own."""
    return [replay for check in checks for replay in check.replays(play)]


def with_room(executable: Executable, more_output: int) -> Executable:
    """Returns the executable with a higher limit on output. A call's value is printed too."""
    limits = executable.limits
    return dataclasses.replace(
        executable, limits=replace(limits, output_kb=limits.output_kb + (more_output >> 10))
    )
