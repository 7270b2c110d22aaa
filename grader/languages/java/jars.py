"""JUnit's jars: the course's own, or else those that Debian and Ubuntu install."""

import zipfile
from collections.abc import Sequence
from pathlib import Path

from grader.errors import GraderError

SYSTEM_FOLDER = Path("/usr/share/java")
_NEEDED_CLASSES = {
    4: "org/junit/runner/JUnitCore.class",
    5: "org/junit/platform/launcher/Launcher.class",
}
_FOR_BOTH = ("junit4", "hamcrest", "assertj-core", "byte-buddy")
_FOR_5 = (
    *(f"junit-jupiter-{part}" for part in ("api", "engine", "params")),
    *(f"junit-platform-{part}" for part in ("commons", "engine", "launcher")),
    *("junit-vintage-engine", "opentest4j", "apiguardian-api", "univocity-parsers"),
)


def system_jars(version: int = 5) -> list[Path]:
    names = (*_FOR_BOTH, *_FOR_5) if version == 5 else _FOR_BOTH
    paths = (SYSTEM_FOLDER / f"{name}.jar" for name in names)
    return [path.resolve() for path in paths if path.exists()]


def junit_jars(own: Sequence[Path], version: int) -> list[Path]:
    """Returns the course's jars, with the system's if they lack JUnit. Raises `GraderError`."""
    for jars in ([*own], [*own, *system_jars(version)]):
        if any(_holds(jar, _NEEDED_CLASSES[version]) for jar in jars):
            return jars
    raise GraderError(
        f'JUnit {version} is not installed: install the package junit{version}, or list its jars under "build.jars"'
    )


def _holds(jar: Path, name: str) -> bool:
    try:
        with zipfile.ZipFile(jar) as archive:
            return name in archive.NameToInfo
    except zipfile.BadZipFile:
        raise GraderError(f"{jar.name} is no jar") from None
