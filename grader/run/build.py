"""A submission's files in a folder of their own, and what can be run from them."""

import abc
import contextlib
import re
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from grader.run.harness import Exposed
from grader.run.workshop import ToolResult, ToolRun, Workshop
from grader.source.facts import Facts
from grader.spec.languages import LANGUAGES, Language
from grader.spec.model import Spec


class Sources(NamedTuple):
    files: Mapping[str, bytes]
    programs: Sequence[str]
    """Those to compile, the one with the entry point first."""
    language: Language = LANGUAGES["c"]
    spare: Sequence[str] = ()
    """To compile as well if the program cannot be linked without them."""
    data: Mapping[str, bytes] = {}
    provided: Collection[str] = ()
    """Those of `files` that are the spec's, and not the student's."""


class Reading(NamedTuple):
    """How a program's ambiguous habits are taken."""

    flush_drops: bool = False
    """fflush(stdin) drops what is left of the typed line."""
    asides: tuple[tuple[str, str], ...] = ()
    """Requests for input that are no part of the game: how each ends, and the line that answers it."""

    @property
    def environment(self) -> dict[str, str]:
        asides = "".join(f"{ending}\x1f{answer}\n\x1e" for ending, answer in self.asides)
        settings = {"GRADER_FLUSH_DROPS": "1" if self.flush_drops else "", "GRADER_ASIDES": asides}
        return {name: value for name, value in settings.items() if value}


class Build(contextlib.ExitStack, abc.ABC):
    def __init__(self, workshop: Workshop, spec: Spec, sources: Sources, folder: Path) -> None:
        super().__init__()
        self.workshop, self.spec, self.language = workshop, spec, sources.language
        self.sources = sources
        self.folder = folder / "build"
        self._facts = Facts()
        self.exposed = Exposed()
        self.reading = Reading()
        self.reads: tuple[Path, ...] = ()
        """What the running program must read, besides its executable."""
        # Compilers take a leading - or @ as an option, and quote odd characters in their own ways.
        units = () if self.language.lexer == "python" else (*sources.programs, *sources.spare)
        aliases = {name: re.sub(r"^\W|[^\w./-]", "_", name, flags=re.A) for name in units}
        self.programs = [aliases.get(name, name) for name in sources.programs]
        self.spare = [aliases[name] for name in sources.spare]
        self.beside: list[str] = list(sources.data)
        """The files of the build's folder that each game gets a copy of."""
        self.shown_names = {alias: name for name, alias in aliases.items()}
        self.folder.mkdir()
        for above in (folder, folder.parent) if workshop.user else ():
            above.chmod(above.stat().st_mode | 0o011)
        for name, data in {**sources.data, **sources.files}.items():
            path = self.folder / aliases.get(name, name)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(data)

    @property
    def facts(self) -> Facts:
        return self._facts

    @property
    def own_facts(self) -> Facts:
        """Of what the student wrote: no provided file, and no insides of a library's macro."""
        return self.facts.without(self.sources.provided)

    @property
    def name(self) -> str:
        """The program's `argv[0]`, where its command does not give it."""
        return ""

    def may_mention(self, *words: str) -> bool:
        """False only if `facts` surely holds none of them, which can be known without parsing."""
        return True

    @property
    @abc.abstractmethod
    def executable(self) -> Path: ...

    @abc.abstractmethod
    def command(self, executable: Path) -> list[str]: ...

    @abc.abstractmethod
    def compile(self) -> ToolResult: ...

    @property
    def expects_sanitizers(self) -> bool:
        return False

    def sanitized(self) -> Path | None:
        return None

    def zero_filled(self) -> Path | None:
        return None

    def debuggable(self) -> Path | None:
        return None

    def flow_warnings(self) -> bytes:
        return b""

    def run_tool(self, arguments: Sequence[str]) -> ToolRun:
        run = self.workshop.start_tool(
            arguments, self.folder, self.spec.limits.compile_seconds, in_ascii=not self.language.run
        )
        self.callback(run.close)
        return run
