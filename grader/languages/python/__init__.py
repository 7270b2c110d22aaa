"""Python, on the grader's own interpreter and its standard library."""

import dataclasses
import os
import re
import shutil
import sys
from collections.abc import Sequence
from pathlib import Path

from grader.errors import GraderError
from grader.languages.build import Build, BuildableLanguage, Sources
from grader.languages.language import Framework, Tools
from grader.languages.literals import TRIPLE_QUOTED
from grader.languages.python.grammar import GRAMMAR, python_tree
from grader.languages.python.hints import HINTS
from grader.languages.python.notation import PythonNotation
from grader.languages.python.notebook_notes import NotebookNotes
from grader.languages.python.numerical import make_font_cache, numerical_environment
from grader.languages.python.outline import outline_of_tree
from grader.languages.skimmer import Outline, Skimmer
from grader.run.machine import Machine
from grader.run.prebuilt import prebuilt
from grader.spec.model import Spec

_RUNTIME = Path(__file__).with_name("runtime")
_TURTLE = """\
import sys
from _grader.drawing.headless_turtle import load

load(sys.modules[__name__])
"""


class PythonSkimmer(Skimmer):
    comments = rf"#[^\n]*|{TRIPLE_QUOTED}"
    # A script needs none, and one that does not parse was still meant to run.
    entry_point = ""
    statement = r"(?!import|from)\w.*[^:,(\[]"
    empty_statement = "pass"
    definition = r"(?m)^(?:async +)?(?:def|class) +(\w+)|^(\w+) *= *lambda\b"

    def outline(self, source: bytes) -> Outline:
        return outline_of_tree(tree) if (tree := python_tree(source)) else super().outline(source)

    def root(self, folder: Sequence[str], source: bytes) -> Sequence[str]:
        """Returns the project's folder: the one above, for a program that imports its own package."""
        own = re.escape(folder[-1].encode()) if folder else b"(?!)"
        is_module = re.search(rb"(?m)^(?:from \.|(?:from|import) %s\.)" % own, source)
        return folder[:-1] if is_module else super().root(folder, source)


class Python(BuildableLanguage):
    name = lexer = "python"
    title = "Python"
    frees_by_itself = True
    suffixes = (".py",)
    notebook_suffixes = (".ipynb",)
    repairs = NotebookNotes()
    preamble = r"(?:import|from) [^\n]*"
    sample = b'print("ok")\n'
    drawing = (
        r"\b(?:import|from) [\w., ]*\b(?:turtle|matplotlib|seaborn|pylab)\b|\.(?:plot|hist)[(.]"
    )
    skimmer = PythonSkimmer()
    hints = HINTS
    grammar = GRAMMAR
    notation = PythonNotation()
    framework = Framework(
        "pytest", test_definition=r"\bdef +test", test_file=r"(?!conftest\.py|__init__\.py).*\.py"
    )

    def find_tools(self, machine: Machine, spec: Spec) -> Tools:
        from grader.languages.python.build import Interpreter

        has_suite = any(suite.runner == self.test_runner for suite in spec.suites)
        paths, versions, numerical_modules = list[Path](), dict[str, str](), frozenset[str]()
        names = (*spec.build.packages, "pytest") if has_suite else spec.build.packages
        if names:
            from grader.languages.pip_packages import find_packages

            paths, versions, numerical_modules = find_packages(names)
            if has_suite and re.match(r"[1-7]\.", versions["pytest"]):
                raise GraderError("suites need pytest 8 or later; run `pip install -U pytest`")

        def make(folder: Path) -> None:
            import compileall

            shutil.copytree(
                _RUNTIME, folder / "_grader", ignore=shutil.ignore_patterns("__pycache__")
            )
            # A Python that a test or a command starts has only one of these on its path.
            homes = folder / "packages", folder / "turtle_alone"
            for home in homes:
                home.mkdir()
                (home / "turtle.py").write_text(_TURTLE)
            compileall.compile_dir(folder, quiet=2)
            for home in homes:
                (home / "_grader").symlink_to("../_grader")
            for path in paths:
                (folder / "packages" / path.name).symlink_to(path)
            if "matplotlib" in versions:
                make_font_cache(folder)

        # Outside any virtual environment, so that a program does the same on every machine.
        python = os.path.realpath(sys.executable)
        folder = prebuilt("python", [python, *map(str, paths)], _RUNTIME.rglob("*.py"), make)
        start = f"import sys; sys.path[0] = {str(folder)!r}; from _grader.main import main; main()"
        access = machine.access([python], [folder, *paths])
        environment = {**access.environment, **numerical_environment(folder, versions)}
        if paths:  # For a Python that a test starts.
            environment["PYTHONPATH"] = str(folder / "packages")
        return Interpreter(
            ", ".join(["Python {}.{}".format(*sys.version_info), *map(" ".join, versions.items())]),
            f"{sys.version} {folder.name}",
            dataclasses.replace(access, environment=environment),
            command=(python, "-S", "-s", "-B", "-X", "int_max_str_digits=0", "-c", start),
            numerical_modules=numerical_modules,
            runtime=folder,
        )

    def build(self, machine: Machine, spec: Spec, sources: Sources, folder: Path) -> Build:
        from grader.languages.python.build import PythonBuild

        return PythonBuild(self, machine, spec, sources, folder)
