"""Python, on the grader's own interpreter and its standard library."""

import compileall
import functools
import os
import re
import shutil
import signal
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from grader.languages.build import Build, Sources
from grader.languages.facts import Facts
from grader.languages.hints import describe_error
from grader.languages.language import Language, Outline, Tools
from grader.languages.python.hints import HINTS
from grader.languages.python.outline import outline_of_tree
from grader.languages.python.parser import parse_python, python_tree
from grader.run.executable import Executable
from grader.run.machine import Machine
from grader.run.prebuilt import prebuilt
from grader.run.tools import ToolResult
from grader.run.transcript import Transcript
from grader.spec.model import Spec
from grader.text import decode

_RUNTIME = Path(__file__).with_name("runtime")
_TRACEBACK = re.compile(r'File "[^"]*", line (\d+).*\n(?:  .*\n)*?(\w+)(?:: (.*))?$', re.M)


@dataclass(frozen=True, kw_only=True)
class _Tools(Tools):
    command: tuple[str, ...]


class Python(Language):
    name = lexer = "python"
    title = "Python"
    suffixes = (".py",)
    comments = r"""#[^\n]*|"{3}.*?"{3}|'{3}.*?'{3}"""
    preamble = r"(?:import|from) [^\n]*"
    # A script needs none, and one that does not parse was still meant to run.
    entry_point = ""
    statement = r"(?!import|from)\w.*[^:,(\[]"
    empty_statement = "pass"
    sample = b'print("ok")\n'
    hints = HINTS

    def find_tools(self, machine: Machine, spec: Spec) -> Tools:
        def make(folder: Path) -> None:
            shutil.copytree(
                _RUNTIME, folder / "_grader", ignore=shutil.ignore_patterns("__pycache__")
            )
            compileall.compile_dir(folder, quiet=2)

        # Outside any virtual environment, so that a program does the same on every machine.
        python = os.path.realpath(sys.executable)
        folder = prebuilt("python", [python], _RUNTIME.glob("*.py"), make)
        start = f"import sys; sys.path[0] = {str(folder)!r}; from _grader.main import main; main()"
        return _Tools(
            "Python {}.{}".format(*sys.version_info),
            f"{sys.version} {folder.name}",
            machine.access([python], [folder]),
            command=(python, "-S", "-s", "-B", "-c", start),
        )

    def build(self, machine: Machine, spec: Spec, sources: Sources, folder: Path) -> Build:
        return _Build(self, machine, spec, sources, folder)

    def outline(self, source: bytes) -> Outline:
        return outline_of_tree(tree) if (tree := python_tree(source)) else super().outline(source)

    def root(self, folder: Sequence[str], source: bytes) -> Sequence[str]:
        """A program that imports from its own package is run from the folder above it."""
        own = re.escape(folder[-1].encode()) if folder else b"(?!)"
        is_module = re.search(rb"(?m)^(?:from \.|(?:from|import) %s\.)" % own, source)
        return folder[:-1] if is_module else super().root(folder, source)


class _Build(Build):
    tools: _Tools

    def stored_name(self, name: str) -> str:
        return name

    def compile(self) -> ToolResult:
        return self.run_tool([*self.tools.command, "--check", self.programs[0]]).result()

    @functools.cached_property
    def executable(self) -> Executable:
        return self.runnable(
            [*self.tools.command, self.programs[0]],
            copied=self.all_files(),
            environment={"PYTHONHASHSEED": "0", "PYTHONUTF8": "1"},
            server="checked",
            start_seconds=0.1,
            describe_crash=_describe_crash,
        )

    def facts(self) -> Facts:
        facts = Facts()
        for name, source in self.sources.files.items():
            facts.add(parse_python(source, name))
        return facts.without(self.sources.provided)


def _describe_crash(game: Transcript) -> str:
    places = _TRACEBACK.findall(decode(game.outputs[-1][-4000:] + game.sanitizer_report[-4000:]))
    if game.code != signal.SIGUSR1 or not places:
        return ""
    line, name, detail = places[-1]
    return describe_error(name, detail, line, HINTS)
