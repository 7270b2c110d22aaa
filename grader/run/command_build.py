"""Builds and runs a program by its language's two commands."""

from collections.abc import Sequence
from pathlib import Path

from grader.run.build import Build
from grader.run.transcript import Ending
from grader.run.workshop import ToolResult, find_command
from grader.source.python_parser import parse_python


class CommandBuild(Build):
    @property
    def executable(self) -> Path:
        return self.folder

    def command(self, executable: Path) -> list[str]:
        return self._filled(self.language.run)

    def compile(self) -> ToolResult:
        self.reads = (Path(self.workshop.toolchain.folder),)
        result = ToolResult(Ending.EXITED, 0, b"")
        if self.language.build:
            result = self.run_tool(self._filled(self.language.build)).result()
        if not result.succeeded:
            return result
        paths = sorted(self.folder.rglob("*"))
        for path in paths:
            path.chmod(0o755)  # The sandbox let the build command set no mode.
        self.beside = [str(path.relative_to(self.folder)) for path in paths if path.is_file()]
        for name, source in self.sources.files.items() if self.language.lexer == "python" else ():
            self._facts.add(parse_python(source, name))
        return result

    def _filled(self, command: Sequence[str]) -> list[str]:
        blanks = {
            "{source}": self.programs[0],
            "{build}": ".",
            "{tools}": self.workshop.toolchain.folder,
        }
        words = [command[0] if "{build}" in command[0] else find_command(command[0]), *command[1:]]
        for blank, value in blanks.items():
            words = [word.replace(blank, value) for word in words]
        return words
