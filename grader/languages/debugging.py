"""The optional part of a build that finds memory errors, leaks and unset variables."""

import abc
from collections.abc import Iterable, Sequence
from typing import NamedTuple, Protocol

from grader.languages.build import Build
from grader.results.findings import Failure
from grader.run.executable import Executable
from grader.run.transcript import Game


class Sanitized(Protocol):
    """A build that reports memory errors, and the means to read its reports."""

    @property
    def executable(self) -> Executable | None:
        """The executable, or None if this program cannot be built so."""

    def error_in(self, report: str) -> str:
        """Returns a text that is the same for two reports of one error; empty if there is none."""

    def gave_up(self, report: str) -> bool: ...

    def explain(self, report: str) -> Failure: ...


class Leak(NamedTuple):
    file: str
    line: int
    """0 if a call's own setup allocated it."""
    blocks: int
    size: int


class LeakFinder(Protocol):
    """A build that writes a report on the blocks that it never freed, as it ends."""

    @property
    def executable(self) -> Executable: ...

    @property
    def report_file(self) -> str: ...

    def leaks_in(self, reports: Sequence[bytes]) -> list[list[Leak]]: ...


class Fill(NamedTuple):
    """A value for whatever is unset, and the settings that make a refilled copy use it."""

    title: str
    settings: tuple[tuple[str, str], ...]


class Suspect(NamedTuple):
    """A variable that has no starting value."""

    number: int
    name: str
    """Empty for the blocks that the program allocates."""
    file: str
    line: int


class Refiller(Protocol):
    """Copies of a program in which a fill's settings choose what unset variables hold."""

    @property
    def fills(self) -> Sequence[Fill]: ...

    @property
    def quick_copy(self) -> Build:
        """A copy that is fit only for playing games."""

    @property
    def whole_copy(self) -> Build:
        """A copy that is fit for every check that runs a program."""

    @property
    def control(self) -> Build:
        """A quick copy that, with no settings, fills just as the program itself does."""

    def is_needed_for(self, games: Sequence[Game]) -> bool: ...

    def ready_made(self, fill: Fill) -> Executable | None:
        """Returns a program for this fill's settings that takes no further build, if there is one."""

    def build_ahead(self) -> None:
        """Builds `quick_copy` now, if any game would need it. Another thread may call this."""

    def suspects(self) -> Sequence[Suspect]: ...

    def narrowed(self, fill: Fill, suspects: Iterable[Suspect]) -> Fill:
        """Returns the fill for these suspects alone."""


class Debuggable(abc.ABC):
    """A build in a language whose programs manage their own memory."""

    @abc.abstractmethod
    def sanitized(self) -> Sanitized | None:
        """Returns the build with sanitizers, or None if this machine has none."""

    @abc.abstractmethod
    def sanitized_now(self) -> Sanitized | None:
        """Makes such a build for a spec that has no memory item, and so has none yet."""

    @abc.abstractmethod
    def leak_finder(self) -> LeakFinder: ...

    @abc.abstractmethod
    def refiller(self) -> Refiller: ...

    @abc.abstractmethod
    def debugger(self) -> Sequence[str]:
        """Returns the command that starts it in a debugger; empty if it cannot be built so."""


def sanitized_for(build: Build) -> Sanitized | None:
    """Returns the build with sanitizers, or None where the language or the machine has none."""
    return build.sanitized() if isinstance(build, Debuggable) else None


def leak_finder_for(build: Build) -> LeakFinder | None:
    """Returns the build that reports leaks, or None where memory is freed without being asked."""
    return build.leak_finder() if isinstance(build, Debuggable) else None


def refiller_for(build: Build) -> Refiller | None:
    """Returns the copies that refill unset variables, or None where nothing can be used unset."""
    return build.refiller() if isinstance(build, Debuggable) else None


def debugger_for(build: Build) -> Sequence[str]:
    """Returns the command that starts the program in a debugger; empty if there is none."""
    return build.debugger() if isinstance(build, Debuggable) else ()
