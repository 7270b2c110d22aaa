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
        return self._filled(self.language.run, executable)

    def compile(self, sanitize: bool) -> ToolResult:
        self.reads = (Path(self.workshop.toolchain.folder),)
        result = ToolResult(Ending.EXITED, 0, b"")
        if self.language.build:
            result = self.run_tool(self._filled(self.language.build, Path())).result()
        for path in self.folder.rglob("*") if result.succeeded else ():
            path.chmod(0o755)  # The sandbox let the build command set no mode.
            if self.language.lexer == "python" and path.suffix.lower() == ".py":
                self._facts.add(parse_python(path.read_bytes(), path.name))
        return result

    def _filled(self, command: Sequence[str], folder: Path) -> list[str]:
        source = next(iter(self.shown_names))
        blanks = {
            "{source}": source,
            "{build}": str(folder),
            "{tools}": self.workshop.toolchain.folder,
        }
        words = [command[0] if "{build}" in command[0] else find_command(command[0]), *command[1:]]
        for blank, value in blanks.items():
            words = [word.replace(blank, value) for word in words]
        return words
