"""Compiles one's own program while the rest of the grader is being loaded, which takes as long."""

import contextlib
import threading
from pathlib import Path

from grader.batch.cache import EntryPaths
from grader.batch.machine import own_machine, refuse_without_compiler
from grader.batch.scratch import run_folder
from grader.batch.settings import Settings
from grader.intake.own_work import read_own_work
from grader.languages.build import Build
from grader.languages.debugging import refiller_for
from grader.languages.prepare import prepare_build
from grader.run.tools import ToolResult
from grader.source.grammar import Grammar
from grader.spec.assignment import Assignment
from grader.spec.model import needs_parsing


class HeadStart(contextlib.ExitStack):
    def __init__(self, assignment: Assignment, path: Path, settings: Settings) -> None:
        super().__init__()
        self.submission = read_own_work(
            path, assignment.spec, assignment.path.parent, assignment.course
        )
        self.machine = own_machine(assignment, settings.sandbox)
        refuse_without_compiler(assignment, self.machine, self.submission)
        self._compiled: tuple[Build, ToolResult] | None = None
        self._grammar_for_rules: Grammar | None = None
        self._has_tools, self._has_compiled = threading.Event(), threading.Event()
        builds = self.enter_context(contextlib.ExitStack())
        thread = threading.Thread(target=self._work, args=[assignment, settings, builds])
        thread.start()
        self.callback(thread.join)

    def wait_for_tools(self) -> None:
        """Waits until the machine has the language's tools, which two threads must not both make."""
        self._has_tools.wait()

    def wait_for_compiler(self) -> None:
        self._has_compiled.wait()

    def compiled(self) -> tuple[Build, ToolResult] | None:
        """Waits for the compiler, and returns the build with its result, if there is one."""
        if self._grammar_for_rules:  # The wait is long enough for this, and it is needed next.
            self._grammar_for_rules.load()
        self.wait_for_compiler()
        return self._compiled

    def _work(
        self, assignment: Assignment, settings: Settings, builds: contextlib.ExitStack
    ) -> None:
        """Compiles the program, and then, while its tests run, the copy for unset variables."""
        with contextlib.suppress(Exception):  # It is met again, and told, in the usual order.
            try:
                if not self._needs_building(assignment, settings):
                    return
                scratch = builds.enter_context(run_folder())
                build = builds.enter_context(
                    prepare_build(assignment, self.machine, self.submission, scratch)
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
        entries = EntryPaths(assignment, self.machine, settings.seed, settings.hints)
        return not entries.path_of(self.submission).exists()
