"""Starts check50 inside the sandbox. It is copied there, and imports nothing of the grader's.

    driver.py list CHECKS REPORT
    driver.py run CHECKS REPORT [CHECK...]

Both write JSON to REPORT.
"""

import ast
import contextlib
import importlib
import importlib.machinery
import importlib.util
import json
import sys
import traceback
from collections.abc import Iterator
from pathlib import Path
from typing import Any


def list_checks(folder: Path) -> list[tuple[str, str]]:
    """Returns each check's name and description, in the order in which they are written."""
    internal: Any = importlib.import_module("check50.internal")
    runner: Any = importlib.import_module("check50.runner")
    internal.check_dir, internal.slug = folder, str(folder)
    checks = internal.load_config(folder)["checks"]
    if isinstance(checks, dict):
        checks = internal.compile_checks(checks)
    with runner.CheckRunner((folder / checks).resolve(), []) as loaded:
        described = loaded.check_descriptions
        names = [name for name in dict.fromkeys(loaded.check_names) if name in described]
        return [(name, described[name] or name.replace("_", " ")) for name in names]


def described(error: Exception, folder: Path) -> str:
    """Returns an error in loading the checks, with its place if that is in their files."""
    frames = traceback.extract_tb(error.__traceback__)
    places = [f"{one.filename}:{one.lineno}: " for one in frames if str(folder) in one.filename]
    if isinstance(error, SyntaxError):
        return f"{error.filename}:{error.lineno}: {error.msg}"
    return f"{''.join(places[-1:])}{type(error).__name__}: {error}"


def absent_modules() -> Iterator[str]:
    """Yields the modules that the student's files import at their top, and that are not here."""
    for file in sorted(Path().rglob("*.py")):
        with contextlib.suppress(SyntaxError, ValueError, RecursionError):
            for name in _imported(ast.parse(file.read_bytes())):
                own = importlib.machinery.PathFinder.find_spec(name, [".", str(file.parent)])
                if not (own or name in sys.stdlib_module_names or importlib.util.find_spec(name)):
                    yield name


def _imported(tree: ast.Module) -> Iterator[str]:
    for statement in tree.body:
        if isinstance(statement, ast.Import):
            yield from (one.name.partition(".")[0] for one in statement.names)
        elif isinstance(statement, ast.ImportFrom) and statement.module and not statement.level:
            yield statement.module.partition(".")[0]


def main(mode: str, folder: str, report: str, *targets: str) -> None:
    if mode == "list":
        try:
            found: object = {"checks": list_checks(Path(folder))}
        except Exception as error:
            found = {"error": {"value": described(error, Path(folder))}}
        Path(report).write_text(json.dumps(found))
        return
    Path(f"{report}.absent").write_text(" ".join(absent_modules()))
    sys.argv = ["check50", folder, "--dev", "--output", "json", "--output-file", report]
    if targets:
        sys.argv += ["--target", *targets]
    importlib.import_module("check50.__main__").main()


if __name__ == "__main__":
    main(*sys.argv[1:])
