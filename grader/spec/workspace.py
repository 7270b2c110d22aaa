"""Reads the folders that a spec with a `workspace` names: the course's, and the reference."""

import os
import posixpath
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from pathlib import Path, PurePosixPath
from typing import NoReturn

from msgspec.structs import replace

from grader.errors import InputError
from grader.files import read_bytes
from grader.spec.document import Document, Problems
from grader.spec.model import Spec
from grader.spec.project_paths import (
    EMPTY_FOLDER,
    is_built,
    is_compiled,
    is_named_as_test,
    is_submitted,
    make_targets,
)

MAX_FILES = 5_000
MAX_MEGABYTES = 64
_MARKS_OF_GENERATED_FOLDERS = {"pyvenv.cfg", "conda-meta", "CMakeCache.txt"}
_PACKAGE = re.compile(rb"\bpackage\s+([\w.]+)\s*;")
CLUTTER = ("__pycache__", "__MACOSX", "node_modules", "CMakeFiles", ".DS_Store", ".git")


def with_plain_paths(spec: Spec, document: Document) -> Spec:
    """Returns the spec with one spelling for each path that its workspace concerns.

    Mistakes are reported to the document.
    """
    if (workspace := spec.workspace) is None:
        return spec
    home, folder = document.path.parent, posixpath.normpath(workspace.folder)
    submitted = tuple(
        posixpath.normpath(one + "*" if one.endswith("/") else one) for one in workspace.submitted
    )
    for place, problem in _problems(home, folder, submitted):
        document.complain(("workspace", *place), problem)
    editable = tuple(map(posixpath.normpath, workspace.editable))
    for at, path in enumerate(editable):
        if (
            path in submitted
            or path.startswith(("/", "../"))
            or not (home / folder / path).is_file()
        ):
            problem = f'"{path}" must be a file in "{folder}", and not under "submitted" too'
            document.complain(("workspace", "editable", at), problem)

    def from_spec(name: str) -> str:
        is_inside = (home / folder / name).is_file() and not (home / name).is_file()
        return posixpath.normpath(f"{folder}/{name}" if is_inside else name)

    return replace(
        spec,
        workspace=replace(workspace, folder=folder, submitted=submitted, editable=editable),
        suites=tuple(replace(one, files=tuple(map(from_spec, one.files))) for one in spec.suites),
        reference=spec.reference and posixpath.normpath(spec.reference),
    )


def _problems(home: Path, folder: str, submitted: Collection[str]) -> Problems:
    if not (home / folder).is_dir():
        yield ("folder",), f'there is no folder "{folder}" beside the spec'
    elif home.resolve().is_relative_to((home / folder).resolve()):
        yield (
            ("folder",),
            "this folder holds the spec, and a program can read all that is in it; "
            'move the course\'s files into one of their own, such as "course"',
        )
    for at, path in enumerate(submitted):
        if path.startswith(("/", "../")) or path in (".", ".."):
            yield ("submitted", at), f'"{path}" is not a path inside a project'


def read_workspace(
    spec: Spec, home: Path, private: Collection[str]
) -> tuple[Spec, dict[str, bytes]]:
    """Returns the course's files by their paths from the spec. Raises `InputError`.

    Starters are left out, as is what was built from them, so that neither can stand in for a
    student's work. So are the `private` files and folders. The spec's `file` is a starter too, and
    comes back under `submitted`.
    """
    if (workspace := spec.workspace) is None:
        return spec, {}
    top, apart = home / workspace.folder, [(home / name).resolve() for name in private]
    files = read_project(top, apart)
    names = {spec.file, *(PurePosixPath(one).name for one in spec.programs)}
    submitted = workspace.submitted or tuple(
        path for path in files if PurePosixPath(path).name in names
    )
    listed, targets = {name for suite in spec.suites for name in suite.files}, make_targets(files)
    stems = {PurePosixPath(path).stem for path in (*files, *submitted) if is_compiled(path)}

    def is_stale(path: str) -> bool:
        """Says whether a file was built from a source. A course may also give an object alone."""
        has_source = PurePosixPath(path).stem.partition("$")[0] in stems
        return is_built(path, files[path]) and (has_source or path in targets)

    # Only the course's own commands can keep two classes of one name apart.
    has_commands = workspace.setup or any(one.command or one.setup for one in spec.suites)
    doubles = set() if has_commands else _doubles_of_starters(files, submitted)

    def is_kept(path: str) -> bool:
        if path in workspace.editable or f"{workspace.folder}/{path}" in listed:
            return path not in submitted
        if path in doubles:
            return False
        return not (is_submitted(path, submitted, is_the_courses_too=True) or is_stale(path))

    kept = {f"{workspace.folder}/{path}": data for path, data in files.items() if is_kept(path)}
    # A Makefile may count on its obj/, though nothing in it is kept.
    used = [path for path in files if is_kept(path) or not is_stale(path)]
    for path in _empty_folders(top, apart, used):
        if not is_submitted(f"{path}/{EMPTY_FOLDER}", submitted):
            kept[f"{workspace.folder}/{path}/{EMPTY_FOLDER}"] = b""
    return replace(spec, workspace=replace(workspace, submitted=submitted)), kept


def _doubles_of_starters(files: Mapping[str, bytes], submitted: Sequence[str]) -> set[str]:
    """Returns the sources that hold a starter's class, and so would replace a student's."""
    classes = {
        path: (PurePosixPath(path).name, _PACKAGE.findall(data))
        for path, data in files.items()
        if is_compiled(path) and not is_named_as_test(path) and _holds_its_class(path, data)
    }
    theirs = [one for path, one in classes.items() if is_submitted(path, submitted)]
    return {path for path, one in classes.items() if one in theirs}


def _holds_its_class(path: str, source: bytes) -> bool:
    """Says whether a source declares the type that it is named after."""
    name = re.escape(PurePosixPath(path).stem.encode(errors="replace"))
    return bool(re.search(rb"\b(?:class|interface|enum|record)\s+%s\b" % name, source))


def read_project(top: Path, apart: Collection[Path] = ()) -> dict[str, bytes]:
    """Returns a folder's files by their paths in it, but for those `apart`. Raises `InputError`."""
    files, room = dict[str, bytes](), MAX_MEGABYTES << 20
    for path in filter(Path.is_file, _walk(top)):
        if any(path.resolve().is_relative_to(one) for one in apart):
            continue
        room -= path.stat().st_size
        if room < 0 or len(files) == MAX_FILES:
            limits = f"{MAX_FILES:,} files and {MAX_MEGABYTES} MB"
            raise InputError(f"{top}: this holds more than the limit of {limits}")
        files[path.relative_to(top).as_posix()] = read_bytes(path, MAX_MEGABYTES << 20)
    return files


def _empty_folders(top: Path, apart: Collection[Path], files: Collection[str]) -> list[str]:
    """Returns the paths of the folders that hold none of these files, but for those `apart`."""
    filled = {str(folder) for path in files for folder in PurePosixPath(path).parents}
    folders = (
        path.relative_to(top).as_posix()
        for path in _walk(top)
        if path.is_dir() and not any(path.resolve().is_relative_to(one) for one in apart)
    )
    return [path for path in folders if path not in filled and path != "."][:MAX_FILES]


def is_generated_folder(names: Collection[str]) -> bool:
    """Says whether a folder that holds these names is a virtual environment or a build of CMake."""
    return not _MARKS_OF_GENERATED_FOLDERS.isdisjoint(names)


def _walk(top: Path) -> Iterator[Path]:
    for parent, folders, names in os.walk(top, onerror=refuse_unreadable):
        if Path(parent) != top and is_generated_folder([*names, *folders]):
            folders.clear()
            continue
        folders[:] = sorted(one for one in folders if one[0] != "." and one not in CLUTTER)
        skipped = (*CLUTTER, *_MARKS_OF_GENERATED_FOLDERS)
        yield Path(parent)
        yield from (Path(parent, name) for name in sorted(names) if name not in skipped)


def refuse_unreadable(error: OSError) -> NoReturn:
    raise InputError(f"{error.filename}: cannot be read: {error.strerror}")
