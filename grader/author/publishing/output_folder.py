"""Writes a students' copy into its folder, or refreshes it there.

A list in the folder has the digest of each file that was written. Only a file that is still as it
was written is ever replaced or removed.
"""

import contextlib
import hashlib
import json
from collections.abc import Collection, Mapping
from pathlib import Path, PurePosixPath
from typing import NamedTuple

import msgspec
import yaml

from grader.errors import InputError
from grader.files import PARTIAL_SUFFIX, SIGNATURE, read_bytes, read_text, write_whole
from grader.spec.assignment import MAX_DATA_BYTES, named_files
from grader.spec.copies import version_of
from grader.spec.document import MAX_BYTES, Document
from grader.spec.model import FORMAT, Spec
from grader.spec.write import to_yaml
from grader.text import listing

_LIST = ".grader-published.json"
_IN_AN_EMPTY_FOLDER = (".git", ".DS_Store")


class _Written(msgspec.Struct):
    generator: str
    name: str
    files: dict[str, str]
    """Each one's digest, by its path."""


class Changes(NamedTuple):
    written: list[str]
    removed: list[str]
    kept: list[str]
    """The files that stay as the instructor has made them."""
    was_there: bool


def version_for(files: Mapping[str, bytes]) -> str:
    """Returns a short digest of a copy."""
    digests = sorted((name, hashlib.sha256(data).hexdigest()) for name, data in files.items())
    return hashlib.sha256(json.dumps(digests).encode()).hexdigest()[:8]


def write_copy(
    folder: Path, name: str, files: Mapping[str, bytes], editable: Collection[str] = ()
) -> Changes:
    """Makes the folder hold these files. Raises `InputError`, before any change, if work would be lost.

    A file that is `editable` is left as the instructor has made it.
    """
    before = _written_before(folder, name, files)
    due = {path: _digest(data) for path, data in files.items()}
    stale = [path for path in before if path not in due]
    _refuse_obstacles(folder, [*due, *stale], stale)
    present = {
        path: read_bytes(folder / path, MAX_DATA_BYTES)
        for path in (*due, *stale)
        if (folder / path).is_file()
    }
    theirs = [
        path
        for path, data in present.items()
        if _digest(data) not in (before.get(path), due.get(path))
    ]
    if endangered := [path for path in theirs if path not in editable]:
        raise InputError(
            f"{folder}: publishing would lose your own {listing(endangered)}, so nothing was "
            "changed. Make such changes in the spec's folder, and move these files away."
        )
    record = msgspec.json.format(msgspec.json.encode(_Written(SIGNATURE, name, due))) + b"\n"
    if not before:  # So that a first copy that is interrupted is known for ours.
        write_whole(folder / _LIST, record)
    removed = [path for path in stale if path in present and path not in theirs]
    for path in removed:
        _remove(folder, path)
    written = [path for path in files if path not in theirs and present.get(path) != files[path]]
    for path in written:
        write_whole(folder / path, files[path])
        if files[path].startswith(b"#!"):
            (folder / path).chmod(0o755)
    write_whole(folder / _LIST, record)
    return Changes(written, removed, theirs, bool(before))


def _digest(data: bytes) -> str:
    """Returns a digest that stays the same when Git changes the line ends."""
    return hashlib.sha256(data.replace(b"\r\n", b"\n")).hexdigest()


def _written_before(folder: Path, name: str, due: Collection[str]) -> dict[str, str]:
    """Returns the digests of what was published here. Raises `InputError` for any other folder."""
    if not folder.exists():
        return {}
    if folder.is_dir() and all(
        one.name in _IN_AN_EMPTY_FOLDER or one.name.endswith(PARTIAL_SUFFIX)
        for one in folder.iterdir()
    ):
        return {}
    written = _read_list(folder / _LIST) if (folder / _LIST).exists() else _unlisted(folder, due)
    if written is None:
        raise InputError(
            f"{folder}: this already exists, and is not a published copy; choose a new folder"
        )
    if written.name != name:
        raise InputError(
            f'{folder}: this is a copy of "{written.name}", not of "{name}"; choose a new folder'
        )
    return written.files


def _read_list(path: Path) -> _Written:
    advice = "publish into a new folder"
    try:
        written = msgspec.json.decode(read_text(path, MAX_DATA_BYTES), type=_Written)
    except msgspec.DecodeError as error:
        raise InputError(f"{path}: this is damaged ({error}); {advice}") from None
    if outside := [name for name in written.files if not _is_inside(name)]:
        raise InputError(f'{path}: "{outside[0]}" is no file of a copy; {advice}')
    return written


def _is_inside(name: str) -> bool:
    parts = PurePosixPath(name).parts
    return bool(parts) and {"/", "..", ".git"}.isdisjoint(parts)


def _unlisted(folder: Path, due: Collection[str]) -> _Written | None:
    """Returns the files of a copy that has no list, as those of the first releases have not.

    Its spec has nothing to hide, and is laid out to the letter as `publish` writes one.
    """
    path = folder / "spec.yaml"
    try:
        spec, text = Document(path).read(Spec, FORMAT), read_text(path, MAX_BYTES)
        is_as_written = version_of(path) or text == to_yaml(yaml.safe_load(text))
    except (InputError, yaml.YAMLError):
        return None
    has_private = spec.reference or spec.recorded or spec.samples
    if not is_as_written or has_private or any(test.hidden for test in spec.tests):
        return None
    names = ["spec.yaml", *(name for _, name in named_files(spec))]
    if spec.code:  # A spec does not name the modules that its code imports.
        names += [name for name in due if name.endswith(PurePosixPath(spec.code).suffix)]
    files = {
        PurePosixPath(name).as_posix(): _digest(read_bytes(folder / name, MAX_DATA_BYTES))
        for name in names
        if _is_inside(name) and (folder / name).is_file()
    }
    return _Written(SIGNATURE, spec.name, files)


def _refuse_obstacles(folder: Path, paths: Collection[str], stale: Collection[str]) -> None:
    """Raises `InputError` if a link, or a file or folder of someone else's, is in a path's way."""
    for path in paths:
        for step in (path, *map(str, PurePosixPath(path).parents[:-1])):
            place = folder / step
            if step != path:
                is_in_the_way = place.is_file() and step not in stale
            else:
                inside = (one for one in place.rglob("*") if not one.is_dir())
                is_in_the_way = place.is_dir() and any(
                    one.relative_to(folder).as_posix() not in stale for one in inside
                )
            if is_in_the_way or place.is_symlink():
                raise InputError(
                    f"{place}: this is in the way of the copy's {path}, so nothing was changed; "
                    "move it first"
                )


def _remove(folder: Path, path: str) -> None:
    """Removes a file, and the folders that this leaves empty."""
    try:
        (folder / path).unlink()
    except OSError as error:
        raise InputError(f"{folder / path}: cannot be removed: {error.strerror}") from None
    with contextlib.suppress(OSError):
        for above in PurePosixPath(path).parents[:-1]:
            (folder / above).rmdir()
