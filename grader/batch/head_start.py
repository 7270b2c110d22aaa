"""Compiles one's own program while the rest of the grader is being loaded, which takes as long."""

import contextlib
import functools
import threading
from collections.abc import Callable
from pathlib import Path

from grader.batch.cache import EntryPaths
from grader.batch.machine import own_machine, refuse_without_compiler
from grader.batch.scratch import run_folder
from grader.batch.settings import Settings
from grader.intake.own_work import read_own_work
from grader.languages.build import Build
from grader.languages.debugging import refiller_for
from grader.languages.prepare import prepare_build
from grader.run.machine import Machine
from grader.run.tools import ToolResult
from grader.run.usage import slowness
from grader.source.grammar import Grammar
from grader.spec.assignment import Assignment
from grader.spec.model import needs_parsing


class HeadStart(contextlib.ExitStack):
    def __init__(self, assignment: Assignment, path: Path, settings: Settings) -> None:
        super().__init__()
        self.submission = read_own_work(
            path, assignment.spec, assignment.path.parent, assignment.course
        )
        self._assignment, self._sandbox = assignment, settings.sandbox
        self._meanwhile: list[threading.Thread] = []
        self._compiled: tuple[Build, ToolResult] | None = None
        self._grammar_for_rules: Grammar | None = None
        self._has_tools, self._has_compiled = threading.Event(), threading.Event()
        slowness()  # Timed now, since a second thread would make the machine seem slow.
        builds = self.enter_context(contextlib.ExitStack())
        thread = threading.Thread(target=self._work, args=[assignment, settings, builds])
        thread.start()
        self.callback(thread.join)

    def ready_machine(self) -> Machine:
        """Returns the machine once it has the language's tools, which two threads must not both make."""
        self._has_tools.wait()
        return self._machine

    def while_waiting(self, task: Callable[[], None]) -> None:
        """Has a thread begin the task once there is nothing left to do but wait for the compiler."""
        self._meanwhile.append(threading.Thread(target=task))

    def compiled(self) -> tuple[Build, ToolResult] | None:
        """Waits for the compiler, and returns the build with its result, if there is one."""
        if self._grammar_for_rules:  # The wait is long enough for this, and it is needed next.
            self._grammar_for_rules.load()
        while self._meanwhile:
            thread = self._meanwhile.pop()
            thread.start()
            self.callback(thread.join)
        self._has_compiled.wait()
        return self._compiled

    @functools.cached_property
    def _machine(self) -> Machine:
        machine = own_machine(self._assignment, self._sandbox)
        refuse_without_compiler(self._assignment, machine, self.submission)
        return machine

    def _work(
        self, assignment: Assignment, settings: Settings, builds: contextlib.ExitStack
    ) -> None:
        """Compiles the program, and then, while its tests run, the copy for unset variables."""
        with contextlib.suppress(Exception):  # It is met again, and told, in the usual order.
            try:
                machine = self._machine
                if not self._needs_building(assignment, settings):
                    return
                scratch = builds.enter_context(run_folder())
                build = builds.enter_context(
                    prepare_build(assignment, machine, self.submission, scratch)
                )
                if any(item.rules and needs_parsing(item.rules) for item in assignment.spec.rubric):
                    self._grammar_for_rules = build.language.grammar
                self._has_tools.set()
                result = build.compile()
                self._compiled = build, result
                refiller = refiller_for(build) if result.succeeded else None
            finally:
                self._has_tools.set()
                self._has_compiled.set()
            if refiller:
                refiller.build_ahead()

    def _needs_building(self, assignment: Assignment, settings: Settings) -> bool:
        """Says whether there is a program, and the cache is unlikely to have its findings."""
        if assignment.spec.programs:
            return False
        if not (self.submission.programs and assignment.spec.needs_own_build):
            return False
        if not settings.use_cache:
            return True
        entries = EntryPaths(assignment, self._machine, settings.seed, settings.hints)
        return not entries.path_of(self.submission).exists()
