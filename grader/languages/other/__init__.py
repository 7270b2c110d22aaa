"""Any language whose build and run commands the spec gives."""

import functools
import os
import shutil
import sys
from collections.abc import Sequence
from pathlib import Path

from grader.errors import InputError
from grader.languages.build import Build, BuildableLanguage, Sources
from grader.languages.language import Tools
from grader.languages.literals import C_STYLE_COMMENTS
from grader.languages.skimmer import Skimmer
from grader.run.executable import Executable
from grader.run.machine import Machine
from grader.run.tools import ToolResult
from grader.run.transcript import Ending
from grader.spec.model import BuildOptions, Spec


class OtherSkimmer(Skimmer):
    comments = rf"{C_STYLE_COMMENTS}|(?:#|--|;|%)[^\n]*"
    entry_point = r"\bmain\b"


class Other(BuildableLanguage):
    name = "other"
    skimmer = OtherSkimmer()
    is_seeded = False
    can_tell_leaks = False

    def __init__(self, options: BuildOptions) -> None:
        self.title = "/".join(options.suffixes)
        self.suffixes = tuple(suffix.lower() for suffix in options.suffixes)

    def find_tools(self, machine: Machine, spec: Spec) -> Tools:
        commands = (command[0] for command in (spec.build.command, spec.build.run) if command)
        tools = [_find(name) for name in commands if "{build}" not in name]
        stamps = [(tool, (stat := Path(tool).stat()).st_size, stat.st_ctime_ns) for tool in tools]
        return Tools(" and ".join(Path(t).name for t in tools), repr(stamps), machine.access(tools))

    def build(self, machine: Machine, spec: Spec, sources: Sources, folder: Path) -> Build:
        return OtherBuild(self, machine, spec, sources, folder)


class OtherBuild(Build):
    def compile(self) -> ToolResult:
        if not self.spec.build.command:
            return ToolResult(Ending.EXITED, 0, b"")
        return self.run_tool(self._filled(self.spec.build.command)).result()

    @functools.cached_property
    def executable(self) -> Executable:
        command = self._filled(self.spec.build.run)
        return self.runnable(command, copied=self.all_files(), start_seconds=0.5, caps_memory=False)

    def _filled(self, command: Sequence[str]) -> list[str]:
        words = [command[0] if "{build}" in command[0] else _find(command[0]), *command[1:]]
        return [
            word.replace("{source}", self.programs[0]).replace("{build}", ".") for word in words
        ]


def _find(name: str) -> str:
    if name == "{python}":
        return os.path.realpath(sys.executable)
    if (path := shutil.which(name)) is None:
        raise InputError(f'The spec needs the command "{name}", which is not installed.')
    return path
