"""What a course's Python files import: the standard library, packages, or the students' modules."""

import ast
import functools
import posixpath
import re
import sys
from collections.abc import Iterator, Mapping
from importlib import metadata
from pathlib import PurePosixPath
from typing import NamedTuple

from grader.author.importers.course import Course, parse_quietly, text_of
from grader.spec.project_paths import is_named_as_test

# What is not installed cannot be looked up, and would be taken for a module that students write.
_USUAL_PACKAGES = {
    *("numpy", "pandas", "matplotlib", "scipy", "sklearn", "seaborn", "sympy", "networkx", "PIL"),
    *("requests", "bs4", "yaml", "cv2", "dateutil", "pygame", "flask", "nltk", "torch", "mock"),
    *("hypothesis", "parameterized", "freezegun", "timeout_decorator", "gradescope_utils"),
    *("pycodestyle", "pylint", "flake8", "nose", "pexpect", "tabulate", "colorama", "cs50"),
}
_WITH_PYTEST = ("pytest", "_pytest", "py")


class Import(NamedTuple):
    module: str
    names: tuple[str, ...]
    """Those that `from` takes out of it."""
    is_optional: bool
    """It stands under `try` or `if`."""


@functools.lru_cache(256)
def tree_of(text: str) -> ast.Module:
    """Parses a source. One that is not Python, as a starter with gaps may be, counts as empty."""
    try:
        return parse_quietly(text)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return ast.Module([], [])


def imports_in(text: str) -> Iterator[Import]:
    tree = tree_of(text)
    guards = (node for node in ast.walk(tree) if isinstance(node, ast.Try | ast.If))
    guarded = {node for guard in guards for node in ast.walk(guard)}
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (Import(one.name, (), node in guarded) for one in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module:
            yield Import(node.module, tuple(one.name for one in node.names), node in guarded)
        elif isinstance(node, ast.Call) and node.args:
            called = getattr(node.func, "attr", None) or getattr(node.func, "id", "")
            name = getattr(node.args[0], "value", None)
            if called in ("import_module", "__import__", "run_module") and isinstance(name, str):
                yield Import(name.lstrip("."), (), node in guarded)


def imported_packages(course: Course, submitted: list[str]) -> list[str]:
    """Returns the packages that a course's files or its solution import."""
    files = [*course.files.items(), *course.solution.items()]
    own = _local_names([*course.files, *course.solution, *submitted])
    sources = (data for path, data in files if path.endswith(".py") and path[0] != ".")
    tops = (
        one.module.partition(".")[0]
        for data in sources
        for one in imports_in(text_of(data))
        if not one.is_optional or one.module.partition(".")[0] in _installed()
    )
    return [
        top
        for top in dict.fromkeys(tops)
        if _is_package(top) and top not in (*own, *_WITH_PYTEST, "setuptools")
    ]


def absent_modules(course: Course, tests: Mapping[str, str]) -> Iterator[str]:
    """Yields a path for each module that the tests import or run, but that nothing supplies.

    `tests` has what each file of tests is named after.
    """
    sources = course.find("*.py")
    listed = " ".join(map(course.text, course.find("*requirements*.txt", "pyproject.toml")))
    required = set(re.findall(r"[\w-]+", listed.lower().replace("-", "_")))
    local = _local_names(sources)
    for path in sources:
        if path not in tests:
            continue
        folder, text = posixpath.dirname(path), course.text(path)
        if is_named_as_test(folder):
            folder = "src" if course.find("src/*.py") and "src" not in folder else ""
        for one in imports_in(text):
            top, is_subject = one.module.partition(".")[0], one.module == tests[path]
            if top in sys.stdlib_module_names or is_named_as_test(one.module):
                continue
            if top in local:
                yield from _absent_in_package(course, one)
            elif _is_package(top) or top.lower() in required:
                if is_subject and top not in _USUAL_PACKAGES and top.lower() not in required:
                    yield posixpath.join(folder, f"{top}.py")
            elif not _is_another_name(one, text, local):
                for module in _modules(one, is_package=one.module == "src"):
                    yield posixpath.join("" if top == "src" else folder, f"{module}.py")
        for node in ast.walk(tree_of(text)):
            script = node.value if isinstance(node, ast.Constant) else None
            found = isinstance(script, str) and re.fullmatch(r"(?:\./)?(\w[\w/-]*\.py)", script)
            if found and PurePosixPath(found[1]).stem not in {*local, "__init__"}:
                yield found[1]


def _is_another_name(one: Import, text: str, local: set[str]) -> bool:
    """Says whether an import is one of several tries, of which another takes the same names."""
    others = (other for other in imports_in(text) if other.is_optional and other != one)
    tried = any(other.names == one.names and other.module in local for other in others)
    return one.is_optional and (tried or "solution" in one.module.lower())


def _absent_in_package(course: Course, one: Import) -> Iterator[str]:
    folder = one.module.replace(".", "/")
    if course.find(f"**/{folder}.py") or any(
        course.files[path].strip() for path in course.find(f"**/{folder}/__init__.py")
    ):
        return
    top = folder.partition("/")[0]
    if inside := course.find(f"**/{top}/*"):
        above = f"/{inside[0]}".partition(f"/{top}/")[0].lstrip("/")
        for module in _modules(one, is_package=bool(course.find(f"**/{folder}/*"))):
            if not course.find(f"**/{module}/*"):
                yield posixpath.join(above, f"{module}.py")


def _modules(one: Import, is_package: bool) -> list[str]:
    path = one.module.replace(".", "/")
    return [f"{path}/{name}" for name in one.names if name != "*"] if is_package else [path]


def _local_names(paths: list[str]) -> set[str]:
    sources = (path.removesuffix(".py") for path in paths if path.endswith(".py"))
    return {part for path in sources for part in path.split("/")}


def _is_package(module: str) -> bool:
    is_known = module in _USUAL_PACKAGES or module in _installed()
    return is_known and module not in sys.stdlib_module_names


@functools.cache
def _installed() -> set[str]:
    return set(metadata.packages_distributions()) - {"grader"}
