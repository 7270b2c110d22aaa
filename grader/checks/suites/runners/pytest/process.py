"""Starts pytest on a folder, and starts it again in a fresh one after a test that ends it."""

import contextlib
import dataclasses
import json
import secrets
from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace

from grader.checks.suites.commands.python_wrapper import python_scripts
from grader.checks.suites.runner import ListedTest
from grader.checks.suites.runners.pytest.kept_builds import KeptBuilds
from grader.checks.suites.runners.pytest.layout import PytestLayout
from grader.checks.suites.runners.python_process import (
    PLAN,
    TEMPORARY,
    folder_with,
    python_process,
)
from grader.checks.suites.runners.table import takes_python
from grader.checks.suites.runners.turns import Progress, run_in_turns
from grader.judge.check import ClassContext
from grader.languages import drawing, languages_of
from grader.run.executable import Executable
from grader.run.machine import Access, find_command
from grader.run.workspace import Workspace, names_tmp
from grader.spec.tests import Suite

_PYTEST_MEMORY_MB = 64
_COMPILERS = {
    "c": ("cc", "gcc", "clang", "make"),
    "cpp": ("c++", "g++", "clang++", "make"),
    "java": ("java", "javac"),
}
_COMPILED_MEMORY_MB = 2048
_COMPILED_PROCESSES = 512
"""For a compiler or a JVM that a test starts."""


def run_pytest(
    suite: Suite,
    layout: PytestLayout,
    shared: ClassContext,
    tests: Sequence[ListedTest] | None,
) -> Progress:
    """Runs these tests, or with None all that pytest finds."""
    key = secrets.token_hex(16)
    layout = layout._replace(files={**layout.files, **python_scripts(f"{TEMPORARY}/bin")})
    kept = KeptBuilds()
    with contextlib.ExitStack() as last_start:

        def start(progress: Progress) -> Executable:
            last_start.close()
            files = kept.laid_over(layout.files)
            folder = last_start.enter_context(folder_with(files, shared))
            for name in files:
                (folder / name).chmod(0o755)
            plan = {
                "is_listing": False,
                "has_reference": False,
                **layout.settings,
                "key": key,
                "run_disabled": suite.run_disabled,
                "wanted": None if tests is None else [test.id for test in tests],
                "finished": [*progress.finished],
                "broken": [*progress.broken],
            }
            (folder / PLAN).write_text(json.dumps(plan))
            return _executable(suite, layout, [*files], folder, shared)

        return run_in_turns(start, None, key, kept.look)


def _allows_own_tmp(shared: ClassContext) -> bool:
    with Workspace(shared.machine, shared.assignment.spec.limits, shared.scratch, {}) as workspace:
        workspace.try_own_tmp()
        return workspace.has_own_tmp


def _with_compilers(access: Access, shared: ClassContext) -> Access:
    """Returns access for tests that build and start a program in another language."""
    names = (
        name
        for one in languages_of(shared.assignment.spec)
        for name in _COMPILERS.get(one.name, ())
    )
    tools = [*filter(None, map(find_command, names))]
    folders = [*(str(Path(one).parent) for one in tools), *access.environment["PATH"].split(":")]
    return dataclasses.replace(
        access,
        readable=(*access.readable, *shared.machine.access(tools).readable),
        environment={**access.environment, "PATH": ":".join(dict.fromkeys(folders))},
    )


def _executable(
    suite: Suite, layout: PytestLayout, names: Sequence[str], folder: Path, shared: ClassContext
) -> Executable:
    spec = shared.assignment.spec
    seconds = suite.seconds or max(spec.limits.cpu_seconds, layout.timeout)
    python = python_process(shared, [f"--tests={PLAN}", layout.program], folder, names, seconds)
    limits, access = python.limits, python.access
    if layout.settings.get("keeps_pictures"):
        limits = replace(
            limits,
            cpu_seconds=limits.cpu_seconds + drawing.MORE_SECONDS,
            memory_mb=limits.memory_mb + drawing.MORE_MEMORY_MB,
            output_kb=limits.output_kb + (drawing.MAX_BYTES >> 10),
        )
    starts_compilers = not takes_python(spec)
    if starts_compilers:
        access = _with_compilers(access, shared)
        limits = replace(
            limits,
            memory_mb=max(limits.memory_mb, _COMPILED_MEMORY_MB),
            processes=max(limits.processes, _COMPILED_PROCESSES),
        )
    own = (data for name, data in layout.files.items() if not name.startswith(f"{TEMPORARY}/"))
    return dataclasses.replace(
        python,
        limits=limits,
        access=access,
        has_own_tmp=names_tmp(own) and shared.once(_allows_own_tmp),
        caps_memory=not starts_compilers,
        runtime_memory_mb=python.runtime_memory_mb + _PYTEST_MEMORY_MB,
    )
