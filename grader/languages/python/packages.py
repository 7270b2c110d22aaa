"""Finds installed packages, with all that they need, for programs that may import them."""

import re
from collections.abc import Iterable
from importlib import metadata
from pathlib import Path

from grader.errors import InputError


def package_paths(names: Iterable[str]) -> tuple[list[Path], list[str]]:
    """Returns the packages' top files and folders, and their versions. Raises `InputError`."""
    wanted = [*names]
    paths, versions, queue = set[Path](), dict[str, str](), wanted[:]
    for name in queue:
        try:
            package = metadata.distribution(name)
        except metadata.PackageNotFoundError:
            if name in wanted:
                raise InputError(
                    f'The spec needs the Python package "{name}": pip install {name}'
                ) from None
            continue  # A requirement may be for another platform.
        if package.name in versions:
            continue
        versions[package.name] = package.version
        tops = {file.parts[0] for file in package.files or ()} - {"..", "__pycache__"}
        paths |= {Path(str(package.locate_file(top))).resolve() for top in tops}
        queue += [
            re.split(r"[^\w.-]", need)[0]
            for need in package.requires or ()
            if "extra" not in need.partition(";")[2]
        ]
    return sorted(path for path in paths if path.exists()), sorted(map(" ".join, versions.items()))
