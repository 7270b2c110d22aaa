"""Unpacks the course's jars that a program uses, so that each game can load their classes anew.

A library such as `StdRandom` or `StdOut` keeps a generator or a stream in a static field, which
would otherwise be those of the first game.
"""

import re
import zipfile
from collections.abc import Iterable, Sequence
from pathlib import Path

from grader.errors import GraderError
from grader.languages.java.bytecode.class_file import CLASS, ClassFile

_CLASS_FILE = re.compile(r"(?:[\w$]+/)*[\w$]+\.class")


def unpack_used_jars(jars: Sequence[Path], program: Iterable[ClassFile], into: Path) -> list[Path]:
    """Returns the files of the classes that the program can reach.

    A jar is unpacked whole, since the classes of one package must have one loader.
    """
    libraries = [_classes_in(jar) for jar in jars]
    homes = {name: library for library in reversed(libraries) for name in library}
    waiting, reached = list(program), set[str]()
    while waiting:
        for name in (_named_in(waiting.pop()) & homes.keys()) - reached:
            reached.add(name)
            waiting.append(ClassFile(homes[name][name]))
    for library in (one for one in libraries if not reached.isdisjoint(one)):
        for name in library:
            (into / name).parent.mkdir(parents=True, exist_ok=True)
            (into / name).write_bytes(homes[name][name])
    return [into / name for name in sorted(reached)]


def _classes_in(jar: Path) -> dict[str, bytes]:
    """Returns a jar's classes by file name; none for JUnit, which must share a loader with ours."""
    try:
        with zipfile.ZipFile(jar) as archive:
            names = list(filter(_CLASS_FILE.fullmatch, archive.namelist()))
            if any(name.startswith(("org/junit/", "org/hamcrest/")) for name in names):
                return {}
            return {name: archive.read(name) for name in names}
    except zipfile.BadZipFile:
        raise GraderError(f"{jar.name} is no jar") from None


def _named_in(code: ClassFile) -> set[str]:
    classes = (at for at, constant in enumerate(code.constants) if constant.tag == CLASS)
    return {f"{code.class_name(at).decode(errors='replace')}.class" for at in classes}
