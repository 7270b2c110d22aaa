"""Compiles one's own program while the rest of the grader is being loaded, which takes as long."""

import contextlib
import threading
from pathlib import Path

from grader.batch.cache import EntryPaths
from grader.batch.machine import own_machine
from grader.batch.scratch import run_folder
from grader.batch.settings import Settings
from grader.intake.own_work import read_own_work
from grader.languages.build import Build
from grader.languages.debugging import refiller_for
from grader.languages.prepare import prepare_build
from grader.run.tools import ToolResult
from grader.spec.assignment import Assignment


class HeadStart(contextlib.ExitStack):
    def __init__(self, assignment: Assignment, path: Path, settings: Settings) -> None:
        super().__init__()
        self.submission = read_own_work(path, assignment.spec, assignment.path.parent)
        self.machine = own_machine(assignment, settings.sandbox)
        self._compiled: tuple[Build, ToolResult] | None = None
        self._has_compiled: threading.Event | None = None
        if not self.submission.programs:
            return
        if settings.use_cache:
            entries = EntryPaths(assignment, self.machine, settings.seed, settings.hints)
            if entries.path_of(self.submission).exists():  # It is unlikely to be built at all.
                return
        with contextlib.suppress(Exception):  # It is met again, and told, in the usual order.
            scratch = self.enter_context(run_folder())
            build = self.enter_context(
                prepare_build(assignment, self.machine, self.submission, scratch)
            )
            has_compiled = threading.Event()
            thread = threading.Thread(target=self._compile, args=[build, has_compiled])
            thread.start()
            self._has_compiled = has_compiled
            self.callback(thread.join)

    def compiled(self) -> tuple[Build, ToolResult] | None:
        """Waits for the compiler, and returns the build with its result, if there is one."""
        if self._has_compiled:
            self._has_compiled.wait()
        return self._compiled

    def _compile(self, build: Build, has_compiled: threading.Event) -> None:
        """Compiles the program, and then, while its tests run, the copy for unset variables."""
        with contextlib.suppress(Exception):
            try:
                result = build.compile()
                self._compiled = build, result
                refiller = refiller_for(build) if result.succeeded else None
            finally:
                has_compiled.set()
            if refiller:
                refiller.build_ahead()
