"""What the engine asks of a check, and what it gives one to work with."""

import contextlib
import dataclasses
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

from grader.judge.engine_verdict import EngineVerdict
from grader.languages.build import Build
from grader.run.executable import Executable
from grader.run.machine import Machine
from grader.run.options import PlayOptions
from grader.run.runner import Runner
from grader.run.tools import ToolResult
from grader.run.transcript import Transcript
from grader.spec.assignment import Assignment
from grader.spec.document import Problems
from grader.spec.model import Spec
from grader.submission import Submission

T = TypeVar("T")


@dataclass
class ClassContext:
    """What a whole class shares. Workers inherit it."""

    assignment: Assignment
    machine: Machine
    seed: int
    scratch: Path
    closing: contextlib.ExitStack
    _made: dict[object, Any] = field(default_factory=dict)

    def once(self, make: Callable[["ClassContext"], T]) -> T:
        """What `make` gives, which several checks may need."""
        if make not in self._made:
            self._made[make] = make(self)
        made: T = self._made[make]
        return made


@dataclass(frozen=True)
class BuiltSubmission:
    """A submission, and what came of compiling it. With no program, there is no build."""

    submission: Submission
    build: Build | None = None
    compiled: ToolResult | None = None

    @property
    def is_built(self) -> bool:
        return self.compiled is not None and self.compiled.succeeded


class RunContext(contextlib.ExitStack):
    """One playing of a built program, under one set of options."""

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
        self.shared, self.submission, self.build, self.options = (
            shared,
            work.submission,
            build,
            options,
        )
        self.program = self.enter_context(Runner(build.executable, options))
        self.runners = [self.program]
        self._for_other_builds: list[Runner] = []
        self.verdict = EngineVerdict(build.spec, self._confirm, declared)
        self._made: dict[object, Any] = {}

    def runner(self, executable: Executable, like: Runner | None = None) -> Runner:
        """For another build of the same program, or of the driver that `like` plays."""
        like = like or self.program
        options = dataclasses.replace(self.options, in_bulk=like.plays_in_bulk)
        self.runners.append(self.enter_context(Runner(executable, options, min(like.runaways, 1))))
        self._for_other_builds.append(self.runners[-1])
        return self.runners[-1]

    @property
    def games(self) -> list[Transcript]:
        """Those of the program and of its driver of calls, without those of their other builds."""
        own = (runner for runner in self.runners if runner not in self._for_other_builds)
        return [one for runner in own for one in runner.played]

    def _confirm(self, game: Transcript) -> None:
        if not game.game.call:  # A driver's games are confirmed by its own runner.
            self.program.confirm(game)

    def once(self, make: Callable[["RunContext"], T]) -> T:
        """What `make` gives, which several checks may need."""
        if make not in self._made:
            self._made[make] = make(self)
        made: T = self._made[make]
        return made


class Check:
    """One way to decide items. Each step is taken for every check before the next step is."""

    def __init__(self, assignment: Assignment) -> None:
        self.assignment, self.spec = assignment, assignment.spec

    @staticmethod
    def applies_to(spec: Spec) -> bool:
        return True

    def problems(self) -> Problems:
        """The mistakes in its part of the spec."""
        yield from ()

    def decides(self) -> Collection[str]:
        """The items, and `ITEM/PART`s, that it gives a verdict on."""
        return ()

    def prepare(self, shared: ClassContext) -> None:
        """Does what a class needs done once. Raises `SpecError` if the spec cannot work."""

    def inspect(self, work: BuiltSubmission, verdict: EngineVerdict) -> None:
        """Judges what needs no running program."""

    def play(self, play: RunContext) -> None:
        """Plays the games that other checks take as evidence."""

    def judge(self, play: RunContext) -> None:
        """Judges the program by its games."""
