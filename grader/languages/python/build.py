"""Readies a Python program for games and for calls."""

import ast
import dataclasses
import functools
import itertools
import os
import re
import signal
import textwrap
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from grader.errors import GraderError
from grader.languages.build import Build
from grader.languages.caller import Caller, MakesCalls
from grader.languages.calls import CallCode
from grader.languages.hints import describe_error
from grader.languages.language import Tools
from grader.languages.notebooks.script import notebook_name
from grader.languages.python.grammar import python_tree
from grader.languages.python.hints import HINTS
from grader.languages.python.notation import call_source
from grader.languages.python.numerical import LOAD_SECONDS, MEMORY_MB, modules_to_preload
from grader.run.executable import Executable
from grader.run.machine import Access
from grader.run.tools import ToolResult
from grader.run.transcript import Transcript
from grader.run.usage import slowness
from grader.source.facts import Unit, file_unit
from grader.text import decode, shorten

_TRACEBACK = re.compile(
    r'File "[^"]*", line (\d+).*\n(?:  (?!File ").*\n)*?(\w+)(?:: (.*))?$', re.M
)
ENVIRONMENT = {"PYTHONHASHSEED": "0", "PYTHONUTF8": "1"}
"""With these, a program does the same on every machine."""
_IMPORTS_TURTLE = re.compile(rb"(?m)^\s*(?:import|from) turtle\b")
PROBES = ".grader-probes.json"


class Interpreter(Tools, frozen=True, kw_only=True):
    command: tuple[str, ...]
    numerical_modules: frozenset[str]
    runtime: Path


class PythonBuild(Build, MakesCalls):
    tools: Interpreter
    runtime_flags: tuple[str, ...] = ()

    def stored_name(self, name: str) -> str:
        return name

    def compile(self) -> ToolResult:
        return self.run_tool([*self.tools.command, "--check", self.programs[0]]).result()

    @functools.cached_property
    def executable(self) -> Executable:
        if not _has_turtle() and any(map(_IMPORTS_TURTLE.search, self.sources.files.values())):
            raise GraderError("this Python has no turtle.py; install its tkinter package")
        return self.runnable(
            [*self.tools.command, *self.runtime_flags, self.programs[0]],
            copied=self.all_files(),
            environment=self._environment
            | ({"GRADER_PROBES": "1"} if PROBES in self.sources.data else {}),
            server="checked",
            notices="all",
            start_seconds=0.1,
            load_seconds=LOAD_SECONDS if self.tools.numerical_modules else 0,
            runtime_memory_mb=MEMORY_MB if self.tools.numerical_modules else 0,
            describe_crash=_describe_crash,
        )

    @functools.cached_property
    def _environment(self) -> dict[str, str]:
        setups = (textwrap.dedent(call.setup).encode() for call in self.spec.calls)
        sources = itertools.chain(self.sources.files.values(), setups)
        modules = modules_to_preload(sources, self.tools.numerical_modules)
        return ENVIRONMENT | ({"GRADER_PRELOAD": " ".join(modules)} if modules else {})

    def access_for_commands(self, access: Access, files: Iterable[bytes]) -> Access:
        if not any(b"turtle" in data for data in files):
            return access
        runtime = self.tools.runtime
        environment = {**access.environment, "PYTHONPATH": str(runtime / "turtle_alone")}
        readable = (*access.readable, str(runtime))
        return dataclasses.replace(access, readable=readable, environment=environment)

    def other_settings(self) -> Sequence[tuple[str, str]]:
        """Returns what makes a notebook go on after a cell that fails, if the program is one."""
        is_notebook = notebook_name(decode(self.sources.files[self.programs[0]]))
        return [("GRADER_ALL_CELLS", "1")] if is_notebook else []

    def settings_for_chance(self) -> Sequence[tuple[str, str]]:
        """Returns what orders sets of strings by the seed, if the program may have a set."""
        trees = filter(None, map(python_tree, self.sources.files.values()))
        may_hash = any(
            isinstance(node, ast.Set | ast.SetComp)
            or (isinstance(node, ast.Name) and node.id in ("set", "frozenset", "hash"))
            for tree in trees
            for node in ast.walk(tree)
        )
        return [("GRADER_SET_ORDER", "1")] if may_hash else []

    def source_units(self) -> Sequence[Unit]:
        """Returns the files that parse, since one that Python would refuse is no part of the program."""
        files = self.sources.files.items()
        return [file_unit(name, source) for name, source in files if python_tree(source)]

    def caller(self, calls: Sequence[CallCode]) -> Caller:
        driver = self.enter_context(self.copy(PythonBuild, self.sources))
        driver.runtime_flags = (f"--calls={self._unfit_statements()}",)
        files, main = self.sources.files, self.programs[0]
        homes = {
            name: file
            for file in (*files, main)
            for name in self.language.skimmer.defined_in(files[file])
        }

        def request(at: int, values: Mapping[str, Any]) -> str:
            others = sorted(name for name in calls[at].names if homes.get(name, main) != main)
            modules = {
                name: homes[name][:-3].replace("/", ".") for name in others if name not in values
            }
            return call_source(calls[at], values, modules).encode().hex()

        return Caller(driver, request)

    def _unfit_statements(self) -> str:
        """Returns the indexes of the statements that keep the program from being imported."""
        tree = python_tree(self.sources.files[self.programs[0]])
        if tree and all(isinstance(one, ast.FunctionDef) for one in tree.body):
            return ""
        mode = f"--find-unfit={self.spec.limits.cpu_seconds * slowness() / 2}"
        with self.copy(PythonBuild, self.sources) as copy:
            result = copy.run_tool(
                [*self.tools.command, mode, self.programs[0]], True, None, **self._environment
            ).result()
        if not (result.succeeded and re.fullmatch(rb"[\d ]*\n", result.log)):
            why = shorten(decode(result.log), 200) or result.ending.value
            raise GraderError(
                f"the code outside the program's functions could not be set aside: {why}"
            )
        return result.log.decode().strip()


@functools.cache
def _has_turtle() -> bool:
    """Says whether the standard library has it. Fedora packs it with tkinter."""
    return Path(os.__file__).with_name("turtle.py").is_file()


def _describe_crash(game: Transcript) -> str:
    places = _TRACEBACK.findall(decode(game.outputs[-1][-4000:] + game.sanitizer_report[-4000:]))
    if game.code != signal.SIGUSR1 or not places:
        return ""
    line, name, detail = places[-1]
    return describe_error(name, detail, line, HINTS)
