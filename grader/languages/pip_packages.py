"""Finds installed packages, with all that they need, for programs that may import them."""

import functools
import shlex
import sys
from collections.abc import Iterable
from importlib import metadata
from pathlib import Path
from typing import NamedTuple

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from grader.errors import InputError

# An import name is looked up among the installed packages. These are for when it is not there.
_PIP_NAMES = {
    "attr": "attrs",
    "bs4": "beautifulsoup4",
    "cv2": "opencv-python",
    "dateutil": "python-dateutil",
    "nose": "pynose",  # nose itself needs a Python before 3.12.
    "PIL": "pillow",
    "skimage": "scikit-image",
    "sklearn": "scikit-learn",
    "yaml": "PyYAML",
}
_packages_by_module = functools.cache(metadata.packages_distributions)


class Packages(NamedTuple):
    paths: list[Path]
    """Their top files and folders."""
    versions: dict[str, str]
    """By each one's name, in lower case."""
    numerical_modules: frozenset[str]
    """The top modules of numpy, and of the packages that are built on it."""


def find_packages(names: Iterable[str]) -> Packages:
    """Returns the named packages and all that they need. Raises `InputError` if one is missing."""
    listed = [one for one in map(Requirement, pip_requirements(names)) if _applies(one)]
    _check_are_installed(listed)
    found = _with_dependencies(listed)
    if "pandas" in found:  # The sandbox hides the system's time zones.
        found |= _with_dependencies([Requirement("tzdata")])
    paths, numerical = set[Path](), set[str]()
    for name, package in found.items():
        tops = _top_paths(package)
        paths |= {path.resolve() for path in tops}
        if name == "numpy" or any(one.name == "numpy" for one in _needs(package)):
            numerical |= {path.stem for path in tops if path.stem.isidentifier()}
    versions = {name: found[name].version for name in sorted(found)}
    return Packages(sorted(paths), versions, frozenset(numerical))


def pip_requirements(names: Iterable[str]) -> list[str]:
    """Returns what pip calls the packages that a spec lists, by that name or by a module's."""
    requirements = []
    for text in names:
        wanted = Requirement(text)
        module = wanted.name.partition(".")[0]
        if _installed(wanted.name):
            names_for_pip = [wanted.name]
        elif module in sys.stdlib_module_names:
            names_for_pip = []
        else:
            guess = _PIP_NAMES.get(module, wanted.name)
            names_for_pip = sorted({*_packages_by_module().get(module, [guess])})
        requirements += [text.replace(wanted.name, name, 1) for name in names_for_pip]
    return requirements


def missing_packages(names: Iterable[str]) -> list[str]:
    """Returns those of a spec's packages that are not installed, as pip names them."""
    listed = filter(_applies, map(Requirement, pip_requirements(names)))
    return [str(one) for one in listed if _installed(one.name) is None]


def _check_are_installed(listed: Iterable[Requirement]) -> None:
    lacking, notes = [], ""
    for wanted in listed:
        if (package := _installed(wanted.name)) is None:
            lacking.append(str(wanted))
        elif not wanted.specifier.contains(package.version, prereleases=True):
            lacking.append(str(wanted))
            notes += f" ({wanted.name} is at {package.version})"
    if lacking:
        raise InputError(
            f"This machine lacks Python packages that the spec needs{notes}. "
            f"Run `pip install {shlex.join(lacking)}` where the grader is installed."
        )


def _with_dependencies(listed: Iterable[Requirement]) -> dict[str, metadata.Distribution]:
    found, queue = dict[str, metadata.Distribution](), [*listed]
    seen = set[tuple[str, frozenset[str]]]()
    for wanted in queue:
        name, extras = canonicalize_name(wanted.name), frozenset(wanted.extras)
        # A system's package manager may leave out a dependency that a package can do without.
        if (name, extras) not in seen and (package := _installed(name)):
            seen.add((name, extras))
            found[name] = package
            queue += _needs(package, extras)
    return found


def _needs(package: metadata.Distribution, extras: Iterable[str] = ()) -> list[Requirement]:
    return [one for one in map(Requirement, package.requires or ()) if _applies(one, extras)]


def _applies(wanted: Requirement, extras: Iterable[str] = ()) -> bool:
    marker = wanted.marker
    return marker is None or any(marker.evaluate({"extra": one}) for one in ("", *extras))


def _installed(name: str) -> metadata.Distribution | None:
    return next(iter(metadata.distributions(name=name)), None)


def _top_paths(package: metadata.Distribution) -> list[Path]:
    """Returns a package's top files and folders. One from apt lists only its top modules."""
    modules = (package.read_text("top_level.txt") or "").split()
    tops = {*modules, *(f"{name}.py" for name in modules)}
    if record := package.read_text("RECORD"):
        tops = {line.partition(",")[0].partition("/")[0] for line in record.splitlines()}
    paths = (Path(str(package.locate_file(top))) for top in tops - {"", ".", "..", "__pycache__"})
    return [path for path in paths if path.exists()]
