"""A project in its workspace, with the setup steps that have been run there.

Suites that have the same files of the course share one `BuiltProject`, and each setup runs once in it.
Compilers, `java` and `python` are found through wrappers at the front of its `PATH`. Each command gives
a `Step`, whose output is rid of all that differs between runs.
"""

import dataclasses
import itertools
import os
import re
import shlex
import shutil
import sys
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from grader.checks.suites.commands import lines
from grader.checks.suites.commands.junit_xml import without_colour
from grader.checks.suites.commands.lines import CommandLine
from grader.checks.suites.commands.python_wrapper import with_python_wrapper
from grader.checks.suites.commands.shared_compiles import SharedCompiles, notes_in
from grader.checks.suites.runner import SuiteRun
from grader.errors import GraderError
from grader.run.machine import Access, find_command
from grader.run.transcript import Ending
from grader.run.workspace import CommandResult, Workspace, names_tmp
from grader.text import decode

_BUILD_SECONDS = 120
_MAX_ERRORS = 1 << 20
_LINE_NUMBERS = ("-gdwarf-4", "-g1")
"""They change no code. Older versions of valgrind cannot read the DWARF 5 that clang writes."""


class Step(NamedTuple):
    """A command that has been run."""

    command: CommandLine
    result: CommandResult
    output: str
    """Without colours, and with paths from the project's top."""
    is_build: bool = False
    """It is a setup step, or a compiler failed or was stopped in it."""
    has_compiled: bool = False
    """It compiled one of the course's sources itself."""
    printed: str = ""
    """Its standard output alone, as it came, if that was asked for."""


class BuiltProject:
    """The workspace that a project's suites share, if they have the same files of the course."""

    def __init__(self, run: SuiteRun, files: Mapping[str, bytes]) -> None:
        shared = self._shared = run.grading.shared
        spec, sources = shared.assignment.spec, run.grading.build.sources
        self.files = files
        self.workspace = run.grading.enter_context(
            Workspace(shared.machine, spec.limits, shared.scratch, files)
        )
        if _needs_tmp(run, files):
            self.workspace.try_own_tmp()
        for path in run.project.shown_names.keys() & run.project.files.keys():
            if not files[path].startswith(b"#!"):  # A linter minds a source that may be run.
                (self.workspace.folder / path).chmod(0o644)
        paths = {shown: path for path, shown in run.project.shown_names.items()}
        own = (name for name in sources.files if name not in sources.provided)
        self._sources = [path for name in own if (path := paths.get(name, name)) in files]
        self._build_seconds = max(spec.limits.compile_seconds, _BUILD_SECONDS)
        self._setups: dict[Sequence[str], Step | None] = {}
        access = run.grading.build.access_for_commands(self._open_access(run), files.values())
        self._access = self._plain_access = access
        self._compiles = None
        if any(name.endswith(lines.C_SUFFIXES) for name in files) and not is_linter(run):
            self._compiles = SharedCompiles(shared, run.course.files, self._build_seconds)
            self._compiles.catch_up(self._access)
            flags = _LINE_NUMBERS if _checks_memory(run) else ()
            self._access = self._compiles.wrap(self.workspace, self._access, flags)
        self._access = self._access_for_lines = _with_java_wrapper(self.workspace, self._access)
        language = run.grading.build.language
        if language.test_runner == "pytest":
            pythons = language.tools(shared.machine, spec).access
            self._access_for_lines = with_python_wrapper(self.workspace, self._access, pythons)
        self.setup_steps: list[Step] = []
        self.closed_paths: list[str] = []
        """The paths in /tmp that commands could not use, in order."""

    def set_up(self, commands: Sequence[str]) -> Step | None:
        """Runs setup commands, unless they have been run. Returns the one that failed, if one did."""
        if commands not in self._setups:
            steps = map(self._set_up, commands)
            self._setups[commands] = next((one for one in steps if not one.result.succeeded), None)
        return self._setups[commands]

    def _set_up(self, command: str) -> Step:
        step = self.run(command, self._build_seconds)._replace(is_build=True)
        self.setup_steps.append(step)
        return step

    @property
    def failed_setup(self) -> Step | None:
        """The latest setup that failed here, whichever suite it was for."""
        return next((step for step in reversed(self._setups.values()) if step), None)

    def run(
        self,
        command: CommandLine,
        seconds: float,
        more: Sequence[str] = (),
        given: str = "",
        keeps_printed: bool = False,
    ) -> Step:
        """Runs a command with `more` arguments, and `given` as its input.

        Raises `GraderError` if its tool is not installed.
        """
        first, *rest = lines.arguments_of(command, self._sources, more)
        if first in self.files or ("/" in first and not first.startswith("/")):
            if not os.access(self.workspace.folder / first, os.X_OK):
                said = f"sh: {first}: No such file or directory"
                return Step(command, CommandResult(Ending.EXITED, 127, b"", said, "", False), said)
            arguments = lines.through_shell([str(self.workspace.folder / first), *rest])
        elif find_command(first):
            arguments = ["/usr/bin/env", first, *rest]  # It finds a compiler's wrapper.
        else:
            raise GraderError(f'the spec needs the command "{first}", which is not installed')
        before = notes_in(self.workspace)
        errors = self.workspace.home / ".errors"
        if keeps_printed:
            self.workspace.write(errors, b"")
            arguments = lines.through_shell(arguments, errors_to=errors)
        access = self._access_for_lines if isinstance(command, str) else self._access
        result = self.workspace.run(arguments, access, seconds, stdin=given.encode())
        said = decode(self.workspace.read(errors) or b"")[:_MAX_ERRORS] if keeps_printed else ""
        if result.closed_path:
            self.closed_paths.append(result.closed_path)
        if self._compiles:
            self._compiles.take_requests(self.workspace)
        noted = {note.suffix for note in notes_in(self.workspace) - before}
        return Step(
            command,
            result,
            self.tidied(result.text + said),
            is_build=bool(noted & {".running", ".failed"}),
            has_compiled=".request" in noted,
            printed=decode(result.log) if keeps_printed else "",
        )

    def compiled_shared_sources(self) -> bool:
        """Says whether it spent time on the course's sources that later builds are spared."""
        if self._compiles is None:
            return False
        self._compiles.catch_up(self._plain_access)
        return self._compiles.could_spare(self.workspace)

    def tidied(self, text: str) -> str:
        """Returns a tool's words without colours, and without what differs from run to run."""
        text = self.workspace.without_paths(without_colour(text))
        # An object that the class shares names the workspace in which it was compiled.
        scratch = re.escape(str(self._shared.scratch.resolve()))
        text = re.sub(rf"{scratch}/\w+/{self.workspace.folder.name}/?", "", text)
        text = re.sub(rf"{scratch}/compiles-\w+/\w+/(?:[0-9a-f]{{64}}/)?", "", text)
        text = re.sub(r" \(\d+ ms(?: total)?\)", "", text)
        text = re.sub(r"(?m)^==\d+== ?", "", text)
        text = re.sub(r"\S*\bcc\w{6}\.o\b", "program.o", text)
        return re.sub(r"\b0x[0-9A-Fa-f]{12}\b", "0x...", text).replace("\r\n", "\n").strip()

    def _open_access(self, run: SuiteRun) -> Access:
        """Returns access to the tools that any suite names, since later ones may share this."""
        assignment, machine = self._shared.assignment, self._shared.machine
        suites = [one for one in (*assignment.spec.suites, run.suite) if one.command or one.setup]
        names = [name for one in suites for name in lines.needs_of(one, assignment).commands]
        tools = [path for path in map(find_command, dict.fromkeys(names)) if path]
        folders = [str(Path(tool).parent) for tool in tools]
        settings = []
        uses_python = any(one.command[:1] == ("{python}",) for one in suites)
        if uses_python or str(Path(sys.executable).parent) in folders:
            # A tool in the grader's own environment needs all of that, and the Python behind it.
            tools += [sys.executable, *(str(Path(sys.prefix, name)) for name in ("bin", "lib"))]
            settings = [*Path(sys.prefix).glob("pyvenv.cfg")]
        access = machine.access(tools, settings)
        in_order = [*os.get_exec_path(), str(Path(sys.executable).parent)]
        path = [*(one for one in in_order if one in folders), "/usr/bin", "/bin"]
        environment = {**access.environment, "PATH": ":".join(dict.fromkeys(path)), "TERM": "dumb"}
        # The source of the grader's own plugin may be out of the sandbox's reach.
        environment["PYTEST_ADDOPTS"] = "-p no:grader"
        return dataclasses.replace(access, environment=environment)


def _with_java_wrapper(workspace: Workspace, access: Access) -> Access:
    """Makes `java` use TMPDIR. With JAVA_TOOL_OPTIONS it would add a line to what it prints."""
    path = access.environment["PATH"]
    java = shutil.which("java", path=path)
    if not java:
        return access
    wrapper = workspace.home / ".java-wrapper" / "java"
    command = shlex.join([java, f"-Djava.io.tmpdir={workspace.temporary}"])
    workspace.write(wrapper, f'#!/bin/sh\nexec {command} "$@"\n'.encode())
    environment = {**access.environment, "PATH": f"{wrapper.parent}:{path}"}
    return dataclasses.replace(access, environment=environment)


def is_linter(run: SuiteRun) -> bool:
    """Says whether a suite is a list of words to run on the sources, with no project to build."""
    suite, spec = run.suite, run.grading.shared.assignment.spec
    is_list = suite.runner == "command" and not isinstance(suite.command, str)
    return is_list and not (spec.workspace or suite.setup)


def built_project(run: SuiteRun, afresh: bool = False) -> tuple[BuiltProject, Step | None]:
    """Returns a suite's workspace after its setup, and the step of that which failed, if one did."""
    spec, kept = run.grading.shared.assignment.spec, run.grading.kept
    files = _files_of(run)
    key = (BuiltProject, run.is_private, frozenset(files.items()))
    project = kept.get(key)
    if not isinstance(project, BuiltProject) or is_linter(run) or afresh:
        project = BuiltProject(run, files)
    if not is_linter(run):
        kept[key] = project
    if failed := project.set_up(spec.setup):
        return project, failed
    if not run.suite.setup and not is_linter(run):
        # It may use what earlier suites have built, though they did not run in this workspace.
        for earlier in itertools.takewhile(lambda one: one != run.suite, spec.suites):
            if earlier.files == run.suite.files and (run.suite.hidden or not earlier.hidden):
                project.set_up(earlier.setup)
    return project, project.set_up(run.suite.setup)


def _all_commands(run: SuiteRun) -> Iterator[str]:
    """Yields the text of each command in the spec, whichever suite it is for."""
    assignment = run.grading.shared.assignment
    for suite in assignment.spec.suites:
        yield from map(lines.text_of, lines.commands_of(suite, assignment))


def _needs_tmp(run: SuiteRun, files: Mapping[str, bytes]) -> bool:
    """Says whether a project's files or any suite's commands have a path in /tmp."""
    return names_tmp([*files.values(), *(one.encode() for one in _all_commands(run))])


def _checks_memory(run: SuiteRun) -> bool:
    """Says whether the course uses valgrind or a sanitizer, whose reports need line numbers."""
    files = (data for path, data in run.course.files.items() if lines.is_build_script(path))
    texts = [*_all_commands(run), *(data.decode("latin-1") for data in files)]
    return any("valgrind" in text or "-fsanitize" in text for text in texts)


def _files_of(run: SuiteRun) -> dict[str, bytes]:
    course, own = run.course, run.project.files
    if is_linter(run):
        # Without the student's data files, since one could be the command's settings.
        sources = {*run.project.shown_names, *run.grading.build.sources.files}
        own = {path: data for path, data in own.items() if path in sources}
    top = f"{course.shared_folder}/"
    beside = {path.removeprefix(top): data for path, data in course.files.items()}
    return {**own, **beside, **course.files}
