"""Reads the facts of a program with its own macros expanded, and the library's left as written."""

from pathlib import PurePosixPath

from grader.languages.c import macros
from grader.languages.c.compiler_build import CompilerBuild
from grader.languages.c.preprocessed import Preprocessed
from grader.source.facts import Facts

_COPY, _OUTPUT = ".as-written/", ".as-written.i"


def facts_keeping(build: CompilerBuild, kept: set[bytes]) -> Facts:
    """Returns the facts of the student's files, preprocessed but for the macros in `kept`."""
    for name in build.own_files:
        path, copy = build.folder / name, build.folder / _COPY / name
        if path.exists():
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.write_bytes(macros.disguise(path.read_bytes(), kept))
    units = []
    for name in build.programs:
        folder = str(PurePosixPath(name).parent)
        result, text = build.preprocess(_COPY + name, _OUTPUT, ["-w", "-iquote", folder])
        if not result.succeeded:
            result, text = build.preprocess(name, _OUTPUT, ["-w"])
        text = macros.undisguise(text).replace(_COPY.encode(), b"")
        units.append(build.unit_of(Preprocessed(text, build.own_files)))
    return build.read(units).without(build.sources.provided)
