"""What depends on Java's release: the spec's flags that choose one, and the simple programs of 25."""

import re
from collections.abc import Iterable, Mapping, Sequence

from grader.languages.java.grammar import is_compact
from grader.source.facts import Unit

SIMPLE_MAIN_SINCE = 25
PREVIEW = "--enable-preview"
_NAMED_RELEASE = re.compile(r"(?<!\S)(?:--release|--?source)[ =](?:1\.)?(\d+)")
_MODULE_IMPORT = re.compile(rb"\bimport[ \t]+module[ \t]+[\w.]+[ \t]*;")
_LIBRARY_CLASS = re.compile(rb"(javax?(?:/[a-z][a-z0-9]*)+)/([A-Z]\w*)")
_MISSES_IO = re.compile(rb"\bIO\s*\.\s*(?:print|println|readln)\b.*\n.*\n +symbol: +variable IO\n")


def named_release(flags: Sequence[str]) -> int | None:
    """Returns the release whose language these flags of javac ask for."""
    found = _NAMED_RELEASE.search(" ".join(flags))
    return int(found[1]) if found else None


def without_release(flags: Sequence[str]) -> list[str]:
    """Returns the flags but for those that choose a release."""
    kept, words = [], iter(flags)
    for word in words:
        name, equals, _ = word.partition("=")
        if name not in ("--release", "--source", "-source", "--target", "-target"):
            kept.append(word)
        elif not equals:
            next(words, "")
    return kept


def library_classes(class_file: bytes) -> dict[str, str]:
    """Returns the package of each class of the library that a class file names."""
    found = _LIBRARY_CLASS.findall(class_file)
    return {name.decode(): package.decode().replace("/", ".") for package, name in found}


def with_modules_read(unit: Unit, packages: Mapping[str, str]) -> Unit:
    """Returns the unit without its imports of modules, which the parser lacks, but with their classes.

    A compact source file imports `java.base` without saying so.
    """
    text, imports = _MODULE_IMPORT.subn(lambda found: b" " * len(found[0]), unit.text)
    return unit._replace(text=text, packages=packages) if imports or is_compact(text) else unit


def newer_feature(sources: Iterable[bytes], log: bytes) -> str:
    """Returns what of Java 25 is in a program that an older javac refused with this log."""
    for source in sources:
        if is_compact(source):
            return "methods outside any class"
        if _MODULE_IMPORT.search(source):
            return "import module"
    return "the class IO" if _MISSES_IO.search(log) else ""
