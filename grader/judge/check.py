"""What the engine asks of a check, and what it gives one to work with."""

import contextlib
import dataclasses
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from grader.judge.engine_verdict import EngineVerdict
from grader.judge.once import SharedWork
from grader.judge.packing import Packer
from grader.languages.build import Build
from grader.results.pictures import Exhibit
from grader.run.executable import Executable
from grader.run.machine import Machine
from grader.run.options import PlayOptions
from grader.run.runner import Runner
from grader.run.tools import ToolResult
from grader.run.transcript import Transcript
from grader.spec.assignment import Assignment
from grader.spec.document import Problems
from grader.spec.model import Recorded, Spec
from grader.submission import Submission

BuildReference = Callable[[], contextlib.AbstractContextManager[Build]]
"""Builds the spec's reference, for as long as the context lasts."""


@dataclass
class ClassContext(SharedWork):
    """What a whole class shares. Workers inherit it."""

    assignment: Assignment
    machine: Machine
    seed: int
    scratch: Path
    closing: contextlib.ExitStack


class BuiltSubmission(Struct, frozen=True):
    """A submission, and what came of compiling it. With no program, there is no build."""

    submission: Submission
    build: Build | None = None
    compiled: ToolResult | None = None

    @property
    def is_built(self) -> bool:
        """Whether it has a program, and that compiled."""
        return self.compiled is not None and self.compiled.succeeded


class RunContext(contextlib.ExitStack, SharedWork):
    """One pass over a built program's tests, under one set of options."""

    def __init__(
        self,
        shared: ClassContext,
        work: BuiltSubmission,
        options: PlayOptions,
        declared: Collection[str],
    ) -> None:
        super().__init__()
        build = work.build
        assert build is not None
        self.shared = shared
        self.submission = work.submission
        self.build = build
        self.options = options
        self.program = self.enter_context(Runner(build.executable, options))
        self.runners = [self.program]
        self._for_other_builds: list[Runner] = []
        self.verdict = EngineVerdict(build.spec, self._confirm, declared)

    def runner(self, executable: Executable, like: Runner | None = None) -> Runner:
        """Returns a runner for another build of the program, or of the driver that `like` plays."""
        like = like or self.program
        options = dataclasses.replace(self.options, in_bulk=like.plays_in_bulk)
        self.runners.append(self.enter_context(Runner(executable, options, min(like.runaways, 1))))
        self._for_other_builds.append(self.runners[-1])
        return self.runners[-1]

    @property
    def games(self) -> list[Transcript]:
        """The games of the program and of its driver of calls, but not of their other builds."""
        own = (runner for runner in self.runners if runner not in self._for_other_builds)
        return [one for runner in own for one in runner.played]

    def _confirm(self, game: Transcript) -> None:
        if not game.game.call:  # A driver's games are confirmed by its own runner.
            self.program.confirm(game)


class Needs(NamedTuple):
    """What a check needs besides the spec and the files that it names."""

    reference: bool = False
    """A copy of the spec must carry the reference."""
    commands: Sequence[str] = ()
    """The names of outside tools that it may run. Cached findings expire when one changes."""
    system_packages: Sequence[str] = ()
    """What a fresh machine must install, besides the packages of the spec's languages."""


class Remark(NamedTuple):
    """Something that a spec's author should know."""

    text: str
    is_error: bool = False
    """An item cannot be judged because of it."""


class Replay(NamedTuple):
    """Tests that were run on one build, to run again under the sanitizers or the leak finder."""

    build: Build
    runner: Runner
    played: Sequence[Transcript]
    more_output: int = 0
    """The bytes that they may print beyond the spec's limit."""
    must_free: Sequence[Transcript] | None = None
    """Those after which nothing may stay allocated. None if no such test was asked for."""


class Check:
    """One way to decide items. Each step is taken for every check before the next step is.

    A check also says what it needs, replays and publishes, so that packaging, the cache and other
    checks can treat every kind of test alike.
    """

    key = ""
    """The spec's key that lists its tests, if it has one."""
    plays_the_program = False
    """Its verdict rests on runs of the whole program, through `RunContext.program`."""
    runs_spec_code = False
    """A model or a referee makes its tests, so the students' copy decides all its items too."""

    def __init__(self, assignment: Assignment, all_checks: Sequence["Check"] = ()) -> None:
        self.assignment = assignment
        self.spec = assignment.spec
        self.all_checks = all_checks

    def problems(self) -> Problems:
        """Yields the mistakes in its part of the spec."""
        yield from ()

    def with_public_titles(self, spec: Spec) -> Spec:
        """Returns the spec with no title that gives one of its hidden tests away."""
        return spec

    def decides(self) -> Collection[str]:
        """Returns the items, and `ITEM/PART`s, that it gives a verdict on."""
        return ()

    def prepare(self, shared: ClassContext) -> None:
        """Does what a class needs done once. Raises `SpecError` if the spec cannot work."""

    def inspect(self, work: BuiltSubmission, verdict: EngineVerdict) -> None:
        """Judges what needs no running program."""

    def play(self, play: RunContext) -> None:
        """Plays the games that other checks take as evidence."""

    def judge(self, play: RunContext) -> None:
        """Judges the program by its games."""

    def remarks(self, shared: ClassContext) -> Sequence[Remark]:
        """Returns what `prepare` has found out about the spec, for `validate`."""
        return ()

    def judge_project(
        self, shared: ClassContext, work: BuiltSubmission, verdict: EngineVerdict
    ) -> None:
        """Judges the work with the course's own tools, which may run though our build failed."""

    def exhibits(
        self, shared: ClassContext, work: BuiltSubmission, options: PlayOptions
    ) -> Iterable[Exhibit]:
        """Returns what a person should see of a program that can be run. The marks are settled."""
        return ()

    def needs(self) -> Needs:
        """Returns what it needs besides the spec and the files that the spec names."""
        return Needs()

    def replayed_by(self) -> Collection[str]:
        """Returns which of "memory" and "leaks" can be decided by running its tests again."""
        return ()

    def replays(self, play: RunContext) -> Iterable[Replay]:
        """Returns the tests that it ran on a build of its own.

        Those that it ran through `play.program` are replayed anyway.
        """
        return ()

    def record(self, recorded: Recorded, build_reference: BuildReference) -> Recorded:
        """Returns the recording, with the reference's answers to its tests."""
        return recorded

    def publish(
        self, copy: Assignment, recorded: Recorded, build_reference: BuildReference
    ) -> Assignment:
        """Returns the students' copy, with only the public part of its tests.

        The copy has no reference, so `recorded` stands in for that.
        """
        if not self.key:
            return copy
        public = tuple(test for test in getattr(copy.spec, self.key) if not test.hidden)
        return with_keys(copy, **{self.key: public})

    def pack(self, spec: Spec, packer: Packer) -> Spec:
        """Adds the files of its tests to a copy, and returns the spec with their names there."""
        return spec


def with_keys(assignment: Assignment, **keys: Any) -> Assignment:
    """Returns the assignment with these keys of its spec replaced."""
    return dataclasses.replace(assignment, spec=replace(assignment.spec, **keys))


def decided_by_playing(checks: Iterable[Check]) -> list[str]:
    """Returns the items and parts that rest on runs of the whole program."""
    names = (name for check in checks if check.plays_the_program for name in check.decides())
    return list(dict.fromkeys(names))
