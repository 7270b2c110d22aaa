"""Finds the jars of a project's dependencies among those that Maven or Gradle has downloaded."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from grader.author.importers.builds.java_project import Dependency
from grader.author.importers.builds.maven import Pom
from grader.files import read_bytes

_OURS = re.compile(r"junit|org\.(?:junit|hamcrest|assertj|opentest4j|apiguardian)\b.*")
"""The groups that come with the grader's JUnit."""
_NAME = re.compile(r"\w[\w.+-]*")
_MAX_BYTES = 64 << 20


class Libraries(NamedTuple):
    jars: dict[str, bytes]
    """By their file names."""
    missing: list[Dependency]


def libraries_for(dependencies: Iterable[Dependency], course_paths: Iterable[str]) -> Libraries:
    """Returns the jars that the course does not keep itself, with those that they need."""
    kept = [Path(path).name for path in course_paths if path.endswith(".jar")]
    found, waiting, seen = Libraries({}, []), list(dependencies), set[tuple[str, str]]()
    for one in waiting:
        is_kept = any(re.fullmatch(rf"{re.escape(one.artifact)}(?:-\d.*)?\.jar", n) for n in kept)
        if one[:2] in seen or is_kept or _OURS.fullmatch(one.group):
            continue
        seen.add(one[:2])
        if jar := _downloaded(one, "jar"):
            found.jars[jar.name] = read_bytes(jar, _MAX_BYTES)
        else:
            found.missing.append(one)
        if pom := _downloaded(one, "pom"):
            waiting += Pom(str(pom), read_bytes(pom, _MAX_BYTES)).dependencies(for_tests=False)
    return found


def _downloaded(one: Dependency, suffix: str) -> Path | None:
    """Returns a dependency's downloaded file. If a parent or a platform sets the version, any will do."""
    if not (_NAME.fullmatch(one.group) and _NAME.fullmatch(one.artifact)):
        return None
    version = one.version if _NAME.fullmatch(one.version) else "*"
    patterns = (
        f".m2/repository/{one.group.replace('.', '/')}/{one.artifact}/{version}",
        f".gradle/caches/modules-2/files-2.1/{one.group}/{one.artifact}/{version}/*",
    )
    name = f"{one.artifact}-{version}.{suffix}"
    paths = (path for folder in patterns for path in Path.home().glob(f"{folder}/{name}"))
    return max((p for p in paths if not p.stem.endswith(("-sources", "-javadoc"))), default=None)
