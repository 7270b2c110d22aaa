"""JUnit's jars: the course's own, or else those that Debian and Ubuntu install."""

import functools
import re
import zipfile
from collections.abc import Sequence
from pathlib import Path

from grader.errors import GraderError
from grader.languages.java.jdk import Jdk
from grader.languages.java.messages import JavacError
from grader.run.prebuilt import build_trusted, prebuilt

SYSTEM_FOLDER = Path("/usr/share/java")
_RUNNER = Path(__file__).resolve().parent / "junit"
_NEEDED_CLASSES = {4: "org.junit.runner.JUnitCore", 5: "org.junit.platform.launcher.Launcher"}
_NO_PACKAGE = re.compile(r"package ([\w.]+) does not exist")
_PUBLISHED = re.compile(r"(?:org|com|net|io|junit|jakarta|javax|javafx|edu\.princeton)\.")
_TOOL_IMPORT = re.compile(
    r"\s*import\s+(?:static\s+)?(org\.(?:junit|assertj|hamcrest)\.[\w.]+)\s*;\s*"
)
_DEPENDENCY = re.compile(r"<dependency>\s*<groupId>\s*([\w.]+)|[\"']([\w.]+):[\w.-]+[:\"']")
_FOR_BOTH = ("junit4", "hamcrest", "assertj-core", "byte-buddy")
_FOR_5 = (
    *(f"junit-jupiter-{part}" for part in ("api", "engine", "params")),
    *(f"junit-platform-{part}" for part in ("commons", "engine", "launcher")),
    *("opentest4j", "apiguardian-api", "univocity-parsers"),
)


def system_jars(version: int = 5) -> list[Path]:
    names = (*_FOR_BOTH, *_FOR_5) if version == 5 else _FOR_BOTH
    paths = (SYSTEM_FOLDER / f"{name}.jar" for name in names)
    return [path.resolve() for path in paths if path.exists()]


def junit_jars(own: Sequence[Path], version: int) -> list[Path]:
    """Returns the course's jars, with the system's if they lack JUnit. Raises `GraderError`."""
    for jars in ([*own], [*own, *system_jars(version)]):
        if _can_run(jars, version):
            return jars
    raise GraderError(
        f'JUnit {version} is not installed: install the package junit{version}, or list its jars under "build.jars"'
    )


def junit_runner(jdk: Jdk, jars: Sequence[Path]) -> Path:
    """Returns the folder of our classes that drive JUnit, compiled once for these jars."""
    sources = [_RUNNER / f"{name}.java" for name in ("Main", "Events", "Watch")]
    sources += [_RUNNER / f"Junit{one}.java" for one in _NEEDED_CLASSES if _can_run(jars, one)]
    system = [jar for jar in jars if jar.is_relative_to(SYSTEM_FOLDER)]
    own = [jar for jar in jars if jar not in system]

    def make(folder: Path) -> None:
        path = ":".join(map(str, jars))
        build_trusted([*jdk.javac, "-cp", path, "-d", ".", *map(str, sources)], folder)

    return prebuilt("junit", [jdk.java, *map(str, system)], [*sources, *own], make)


def missing_library(
    error: JavacError, is_in_a_test: bool, own_packages: Sequence[str], build_files: str
) -> str:
    """Returns words for the library whose absence an error shows; empty if it is the student's error.

    `own_packages` are those of the course's and the student's sources.
    """
    absent = _NO_PACKAGE.match(error.message)
    if absent is None:
        tool = _TOOL_IMPORT.fullmatch(error.code)
        is_too_old = tool and is_in_a_test and error.message.startswith("cannot find symbol")
        return f"a library that has {tool[1]}" if tool and is_too_old else ""
    maker = absent[1].split(".")[:2]
    if any(one.split(".")[:2] == maker for one in own_packages):
        return ""
    groups = ("".join(one).split(".")[:2] for one in _DEPENDENCY.findall(build_files))
    is_library = maker in groups or (is_in_a_test and _PUBLISHED.match(absent[1]))
    return f"the package {absent[1]}" if is_library else ""


def missing_library_method(error: JavacError, jars: Sequence[Path]) -> str:
    """Returns words for a method that a library lacks altogether; empty for any other error.

    If some class of the library has it, the program may only have given a value of the wrong type.
    """
    owners = [
        jar for jar in jars if any(one.endswith(f".{error.owner}") for one in classes_in(jar))
    ]
    if not (error.missing and owners) or any(_mentions(jar, error.missing) for jar in owners):
        return ""
    return f"a version of {owners[0].name} that has {error.missing}"


@functools.lru_cache(maxsize=64)
def _mentions(jar: Path, name: str) -> bool:
    with zipfile.ZipFile(jar) as archive:
        return any(name.encode() in archive.read(one) for one in archive.namelist())


@functools.lru_cache(maxsize=64)
def classes_in(jar: Path) -> set[str]:
    """Returns the full names of a jar's classes."""
    try:
        with zipfile.ZipFile(jar) as archive:
            names = [name for name in archive.namelist() if name.endswith(".class")]
    except zipfile.BadZipFile:
        raise GraderError(f"{jar.name} is no jar") from None
    return {name.removesuffix(".class").replace("/", ".") for name in names}


def _can_run(jars: Sequence[Path], version: int) -> bool:
    return any(_NEEDED_CLASSES[version] in classes_in(jar) for jar in jars)
