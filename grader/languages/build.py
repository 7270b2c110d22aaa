"""A submission's files in a folder of their own, and what can be run from them.

`Build` is the core that every language gives: it compiles, and has an executable. A build that can
do more also derives from an optional part: `MakesCalls` in `caller.py`, or `Debuggable` in
`debugging.py`.
"""

import abc
import contextlib
import dataclasses
import re
import tempfile
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple, TypeVar

from grader.languages.hints import advised, read_messages
from grader.languages.language import Language
from grader.results.findings import Diagnostic, Note
from grader.run.executable import Executable
from grader.run.machine import Access, Machine
from grader.run.tools import ToolResult, ToolRun
from grader.source.facts import Facts, Unit, file_unit
from grader.spec.model import Spec
from grader.text import decode

_MAX_LOG_CHARACTERS = 6000

B = TypeVar("B", bound="Build")


class Sources(NamedTuple):
    """The files from which a build is made."""

    files: Mapping[str, bytes]
    programs: Sequence[str]
    """Those to compile, the one with the entry point first."""
    spare: Sequence[str] = ()
    """To compile as well if the program cannot be linked without them."""
    data: Mapping[str, bytes] = {}
    provided: Collection[str] = ()
    """Those of `files` that are the spec's, and not the student's."""
    libraries: Mapping[str, bytes] = {}


class Build(contextlib.ExitStack, abc.ABC):
    """One program's files in a folder, with the tools' runs, which end when it is closed."""

    def __init__(
        self, language: Language, machine: Machine, spec: Spec, sources: Sources, folder: Path
    ) -> None:
        super().__init__()
        self.language, self.machine, self.spec, self.sources = language, machine, spec, sources
        self.tools = language.tools(machine, spec)
        self.folder = folder / "build"
        names = {name: self.stored_name(name) for name in (*sources.programs, *sources.spare)}
        self.programs = [names[name] for name in sources.programs]
        self.spare = [names[name] for name in sources.spare]
        self.shown_names = {stored: name for name, stored in names.items()}
        self.folder.mkdir()
        if machine.user:  # That user must be able to pass through to it.
            for above in folder, folder.parent:
                above.chmod(above.stat().st_mode | 0o011)
        for name, data in {**sources.data, **sources.files, **sources.libraries}.items():
            path = self.folder / names.get(name, name)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(data)

    @abc.abstractmethod
    def compile(self) -> ToolResult: ...

    @property
    @abc.abstractmethod
    def executable(self) -> Executable: ...

    def facts(self) -> Facts:
        """Returns what the student wrote: no provided file, and no insides of a library's macro."""
        return self.read(self.source_units()).without(self.sources.provided)

    def source_units(self) -> Sequence[Unit]:
        return [file_unit(name, (self.folder / name).read_bytes()) for name in self.programs]

    def read(self, units: Sequence[Unit]) -> Facts:
        """Returns the facts of these units. The language must have a `grammar`."""
        from grader.source.reading import read_facts

        assert self.language.grammar is not None
        return read_facts(self.language.grammar, units)

    def stored_name(self, name: str) -> str:
        """Returns a name for a source file that a compiler neither quotes nor takes for an option."""
        return re.sub(r"^\W|[^\w./-]", "_", name, flags=re.A)

    def diagnostics(self, log: bytes) -> tuple[Diagnostic, ...]:
        """Returns the messages of a compiler's log, each with its advice."""
        return advised(
            read_messages(decode(log), self.shown_names), self.language.hints, self.line_at
        )

    def line_at(self, where: Diagnostic) -> str:
        lines = self.sources.files.get(where.file, b"").split(b"\n")
        return decode(b"".join(lines[where.line - 1 : where.line]))

    def shown_log(self, log: bytes) -> str:
        """Returns the compiler's words, without whatever differs from run to run."""
        return decode(log)[:_MAX_LOG_CHARACTERS]

    def notes(self) -> Iterable[Note]:
        return ()

    def access_for_commands(self, access: Access, files: Iterable[bytes]) -> Access:
        """Returns what a course's commands need to run a project of these files with no display."""
        return access

    def other_settings(self) -> Iterable[tuple[str, str]]:
        """Returns variables that make the runtime take an ambiguous call in its other sense."""
        return ()

    def settings_for_chance(self) -> Iterable[tuple[str, str]]:
        """Returns variables under which more of what varies at home follows from the seed."""
        return ()

    @contextlib.contextmanager
    def copy(self, kind: type[B], sources: Sources, spec: Spec | None = None) -> Iterator[B]:
        """Gives another build, with a folder of its own, so that this one can be shared."""
        with (
            tempfile.TemporaryDirectory(
                dir=self.folder.parent.parent, ignore_cleanup_errors=True
            ) as folder,
            kind(self.language, self.machine, spec or self.spec, sources, Path(folder)) as other,
        ):
            other.shown_names |= self.shown_names
            yield other

    @property
    def stored_sources(self) -> Sources:
        """The sources under the names that they have in the build's folder."""
        names = {shown: stored for stored, shown in self.shown_names.items()}
        files = {names.get(name, name): data for name, data in self.sources.files.items()}
        return self.sources._replace(files=files, programs=self.programs[:], spare=self.spare[:])

    def run_tool(
        self,
        arguments: Sequence[str],
        caps_memory: bool = True,
        access: Access | None = None,
        **environment: str,
    ) -> ToolRun:
        """Starts a compiler or the like in the build's folder, with more variables if given."""
        access = access or self.tools.access
        access = dataclasses.replace(access, environment={**access.environment, **environment})
        seconds = self.spec.limits.compile_seconds
        run = self.machine.start_tool(arguments, self.folder, access, seconds, caps_memory)
        self.callback(run.close)
        return run

    def runnable(
        self,
        command: Sequence[str],
        reads: Iterable[Path] = (),
        copied: Iterable[str] = (),
        **options: Any,
    ) -> Executable:
        """Returns an executable that may read `reads`, and whose games get the data and `copied`."""
        home, files = PurePosixPath(self.programs[0]).parent, {name: name for name in copied}
        # A program in src/ may be run from there, or from the project's folder.
        for name in map(PurePosixPath, self.sources.data):
            files[str(name)] = str(name)
            if name.is_relative_to(home):
                files.setdefault(str(name.relative_to(home)), str(name))
        homes = ["."]
        if self.programs[0] in files and str(home) != ".":
            homes.append(str(home))
        access = self.tools.access
        access = dataclasses.replace(access, readable=(*access.readable, *map(str, reads)))
        return Executable(
            self.machine,
            self.spec.limits,
            access,
            command,
            self.folder,
            files,
            tuple(homes),
            **options,
        )

    def all_files(self) -> list[str]:
        """Makes every file in the build's folder readable and runnable, and returns their names."""
        paths = sorted(self.folder.rglob("*"))
        for path in paths:
            path.chmod(0o755)  # The sandbox let no tool set a mode.
        return [str(path.relative_to(self.folder)) for path in paths if path.is_file()]


class BuildableLanguage(Language):
    """A language together with the way to build its programs: a row of `LANGUAGES`."""

    @abc.abstractmethod
    def build(self, machine: Machine, spec: Spec, sources: Sources, folder: Path) -> Build:
        """Lays the sources out in `folder`, ready to compile."""
