"""A course's folder, zip or single file, read once and never written to."""

import ast
import json
import os
import re
import warnings
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

import yaml

from grader.errors import InputError
from grader.files import read_bytes
from grader.intake.archives.archive import ArchiveLimits, read_archive
from grader.spec.workspace import (
    CLUTTER,
    MAX_FILES,
    MAX_MEGABYTES,
    is_generated_folder,
    refuse_unreadable,
)
from grader.text import decode_name, encoding_of, to_utf8

_DOT_FOLDERS = (".github", ".meta")
"""The only hidden folders that hold tests or solutions."""
_ARCHIVES = (".zip", ".tar", ".tar.gz", ".tgz")
_LINK = "this link is not followed, so put a copy in its place"
_OUTPUT_FOLDERS = {"pom.xml": "target/", "build.gradle": "build/", "build.gradle.kts": "build/"}


@dataclass(frozen=True)
class Course:
    """A course's files, by their paths from its top, with `/` between folders and 2 before 10."""

    root: Path
    """Where messages say that the files are."""
    files: Mapping[str, bytes]
    solution: Mapping[str, bytes] = field(default_factory=dict)
    """The files of a solution that was kept apart, by the paths that a hand-in has. Not in `files`."""
    is_whole_folder: bool = True
    """False if one file of `root` was given."""

    def find(self, *patterns: str) -> list[str]:
        """Returns the paths that match in any letter case. `*` matches `/` too.

        A pattern that starts with `**/` matches at the top and in any folder.
        """
        lowered = [one.lower() for one in patterns]
        lowered += [one.removeprefix("**/") for one in lowered]
        return [p for p in self.files if any(fnmatchcase(p.lower(), one) for one in lowered)]

    def under(self, folder: str) -> "Course":
        """Returns one of its folders as a course."""
        top = "" if folder in ("", ".") else f"{folder}/"
        files = {p.removeprefix(top): data for p, data in self.files.items() if p.startswith(top)}
        return replace(self, root=self.root / top, files=files)

    def error(self, path: str, cause: str, line: int | None = None) -> InputError:
        """Returns the error to raise for a file that is broken, or cannot be carried over."""
        return InputError(f"{self.root / path}{f':{line}' if line else ''}: {cause}")

    def text(self, path: str) -> str:
        """Returns a file's text with LF line ends, however it was saved."""
        if path not in self.files:
            raise self.error(path, "there is no such file")
        return text_of(self.files[path])

    def json(self, path: str) -> Any:
        try:
            return json.loads(self.text(path).rstrip("\x1a"))
        except json.JSONDecodeError as error:
            raise self.error(path, f"this is not JSON: {error.msg}", error.lineno) from None
        except RecursionError:
            raise self.error(path, "this is nested too deeply") from None

    def yaml(self, path: str) -> Any:
        """Returns a YAML file's value. Every scalar is text, so `007` and `no` stay as written."""
        try:
            return yaml.load(self.text(path).rstrip("\x1a"), yaml.BaseLoader)
        except yaml.MarkedYAMLError as error:
            line = error.problem_mark.line + 1 if error.problem_mark else None
            raise self.error(path, f"this is not YAML: {error.problem}", line) from None
        except (yaml.YAMLError, RecursionError):
            raise self.error(path, "this is not YAML") from None

    def python(self, path: str) -> ast.Module:
        try:
            return parse_quietly(self.text(path))
        except SyntaxError as error:
            raise self.error(path, f"this is not Python: {error.msg}", error.lineno) from None
        except (ValueError, RecursionError, MemoryError):
            raise self.error(path, "this is not Python") from None


def parse_quietly(source: str) -> ast.Module:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return ast.parse(source)


def text_of(data: bytes) -> str:
    is_legacy = encoding_of(data) == "cp1252"
    return to_utf8(data).decode("cp1252" if is_legacy else "utf-8", "replace")


def read_course(path: Path) -> Course:
    """Reads a folder, a zip or one file. Raises `InputError`."""
    if path.is_dir():
        return Course(path, _in_order(_without_output(_from_folder(path))))
    if not path.exists():
        raise InputError(f"{path}: there is no such file or folder.")
    if not path.name.lower().endswith(_ARCHIVES):
        return Course(path.parent, {path.name: read_bytes(path, MAX_MEGABYTES << 20)}, {}, False)
    course = Course(path, _in_order(_without_output(_from_zip(path))))
    tops = {name.partition("/")[0] for name in course.files}
    is_wrapped = len(tops) == 1 and not tops & {*course.files, *_DOT_FOLDERS}
    return course.under(tops.pop()) if is_wrapped else course


def _in_order(files: Iterable[tuple[str, bytes]]) -> dict[str, bytes]:
    return dict(sorted(files, key=lambda one: re.sub(r"\d+", lambda n: n[0].zfill(12), one[0])))


def _without_output(files: Iterable[tuple[str, bytes]]) -> list[tuple[str, bytes]]:
    """Drops what Maven or Gradle has built: a jar of the solution would pass for a library."""
    files = list(files)
    folders = tuple(
        path.removesuffix(name) + folder
        for path, _ in files
        for name, folder in _OUTPUT_FOLDERS.items()
        if Path(path).name == name
    )
    libraries = tuple(f"{folder}dependency/" for folder in folders)
    return [one for one in files if one[0].startswith(libraries) or not one[0].startswith(folders)]


def _is_read(folder: str) -> bool:
    return folder in _DOT_FOLDERS or not (folder.startswith(".") or folder in CLUTTER)


def _is_clutter(name: str) -> bool:
    return name in CLUTTER or name.startswith("._")


def _from_folder(top: Path) -> Iterator[tuple[str, bytes]]:
    room, number = MAX_MEGABYTES << 20, 0
    for parent, folders, names in os.walk(top, onerror=refuse_unreadable, followlinks=True):
        if Path(parent) != top and is_generated_folder([*names, *folders]):
            folders.clear()
            continue
        folders[:] = filter(_is_read, folders)
        for link in filter(Path.is_symlink, (Path(parent, name) for name in folders)):
            is_a_loop = any(
                one.resolve().is_relative_to(link.resolve()) for one in link.absolute().parents
            )
            if is_a_loop or not link.resolve().is_relative_to(top.resolve()):
                raise InputError(f"{link}: {_LINK}")
        for path in (Path(parent, name) for name in names if not _is_clutter(name)):
            if not path.is_file():
                continue
            room, number = room - path.stat().st_size, number + 1
            if room < 0 or number > MAX_FILES:
                limits = f"{MAX_FILES:,} files and {MAX_MEGABYTES} MB"
                raise InputError(f"{top}: this holds more than the limit of {limits}")
            name = decode_name(path.relative_to(top).as_posix())
            yield name, read_bytes(path, MAX_MEGABYTES << 20)


def _from_zip(path: Path) -> list[tuple[str, bytes]]:
    try:
        with path.open("rb") as file:
            limits = ArchiveLimits(MAX_FILES, MAX_MEGABYTES)
            entries = read_archive(file, path.name, limits, keeps_hidden=True)
            found = [one for one in entries if not one.is_folder]
            folders = {one.parts[:-1] for one in found if is_generated_folder(one.parts[-1:])}
            kept = [
                one
                for one in found
                if all(map(_is_read, one.parts[:-1]))
                and not _is_clutter(one.parts[-1])
                and not any(one.parts[: len(top)] == top for top in folders if top)
            ]
            if link := next((one for one in kept if one.problem), None):
                raise InputError(f"{link.path}: {_LINK}")
            return [(one.path, one.read()) for one in kept]
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}") from None
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
