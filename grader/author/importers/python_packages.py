"""The Python packages that a course lists or imports."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from importlib import metadata

from packaging.requirements import InvalidRequirement, Requirement
from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name

from grader.author.importers.course import Course
from grader.author.importers.draft import Draft
from grader.author.importers.python_imports import imported_packages
from grader.author.importers.toml_files import read_toml, table_at
from grader.languages.pip_packages import pip_requirements
from grader.text import listing

_FOR_EDITING = re.compile(
    r"black|flake8.*|pylint|pycodestyle|mypy|ruff|isort|autopep8|pre-commit|tox|pip|wheel"
    r"|setuptools|jupyter.*|notebook|ipykernel|ipython|subprocess32|types-.*"
)


def requirements_in(course: Course, path: str) -> list[str]:
    """Returns the packages in a `requirements.txt`, and in those that it includes."""
    return [line for _, line in _lines(course, path, ()) if _is_from_the_index(line)]


def add_packages(draft: Draft, course: Course) -> None:
    """Completes a draft's packages from the course's lists and imports."""
    imported = pip_requirements(imported_packages(course, draft.submitted))
    listed = []
    for path in course.find("requirements*.txt", "*-requirements.txt", "test*/requirements.txt"):
        listed += requirements_in(course, path)
        draft.not_carried_over += [
            f'"{line}" in {path}:{number} names no package; if the tests need it, install it and '
            "add its name to build.packages."
            for number, line in _lines(course, path, ())
            if not _is_from_the_index(line) and line not in ("-e .", ".")
        ]
    listed += [one for path in course.find("pyproject.toml") for one in _dependencies(course, path)]
    used = {*map(_name, imported)}
    listed = [one for one in listed if _name(one) in used or not _FOR_EDITING.fullmatch(_name(one))]
    chosen = dict[str, str]()
    for line in (*draft.packages, *listed, *imported):
        if (name := _name(line)) != "pytest":
            chosen.setdefault(name, line)
    loosened = {line: other for line in chosen.values() if (other := _at_another_version(line))}
    if loosened:
        here = listing([f"{_name(line)} {version}" for line, version in loosened.items()])
        draft.not_carried_over.append(
            f"The course asks for {listing([*loosened])}. The spec takes any version, since "
            f"this machine has {here}."
        )
    draft.packages = [_any_version(one) if one in loosened else one for one in chosen.values()]


def _name(line: str) -> str:
    return canonicalize_name(Requirement(next(iter(pip_requirements([line])), line)).name)


def _at_another_version(line: str) -> str | None:
    package = next(iter(metadata.distributions(name=_name(line))), None)
    if package and not Requirement(line).specifier.contains(package.version, prereleases=True):
        return package.version
    return None


def _any_version(line: str) -> str:
    wanted = Requirement(line)
    wanted.specifier = SpecifierSet()
    return str(wanted)


def _is_from_the_index(line: str) -> bool:
    return not (line.startswith(("-", ".", "/")) or "://" in line or line.endswith(".whl"))


def _lines(course: Course, path: str, seen: Sequence[str]) -> Iterator[tuple[int, str]]:
    for number, written in enumerate(course.text(path).rstrip("\x1a").split("\n"), 1):
        line = re.sub(r"(?:^|\s)(?:#|--hash).*|\\$", "", written).strip()
        if included := re.fullmatch(r"(?:-r|--requirement)[\s=]*(.+)", line):
            other = posixpath.normpath(posixpath.join(posixpath.dirname(path), included[1]))
            if other not in course.files:
                raise course.error(path, f'there is no file "{included[1]}"', number)
            if other not in (*seen, path):
                yield from _lines(course, other, (*seen, path))
        elif line:
            if _is_from_the_index(line):
                _check(course, path, line, number)
            yield number, line


def _check(course: Course, path: str, line: str, number: int | None) -> None:
    try:
        Requirement(line)
    except InvalidRequirement:
        raise course.error(path, f'"{line[:80]}" is not a requirement', number) from None


def _dependencies(course: Course, path: str) -> Iterator[str]:
    text, settings = course.text(path), read_toml(course, path)
    project = table_at(settings, "project")
    groups = table_at(project, "optional-dependencies") | table_at(settings, "dependency-groups")
    lists = [project.get("dependencies"), *(groups.get(one) for one in ("test", "tests", "dev"))]
    lists.append([*table_at(settings, "tool", "poetry", "dependencies")])
    for one in (one for each in lists if isinstance(each, list) for one in each):
        if isinstance(one, str) and one != "python" and _is_from_the_index(one):
            _check(course, path, one, text.partition(one)[0].count("\n") + 1)
            yield one
