"""The files that may belong with one source file. It may lie in a folder too large to walk."""

import contextlib
import re
from pathlib import Path

from grader.errors import InputError
from grader.intake.archives.packing import is_archive
from grader.intake.tree import Entry, file_entry, is_clutter, read_folder, read_small
from grader.languages import language_for
from grader.spec.model import Spec
from grader.spec.project_paths import is_submitted
from grader.text import decode, decode_name, to_utf8


def entries_around(path: Path, spec: Spec, leave_out: Path | None) -> list[Entry]:
    """Returns the file, then those of its project or beside it, and the folders that they name."""
    path = path.parent.resolve() / path.name
    source = _text(file_entry(path, ()), spec).encode()
    root = Path(*language_for(path.name, spec).skimmer.root(path.parent.parts, source))
    inside = tuple(map(decode_name, path.relative_to(root).parts))
    beside = [one for one in sorted(root.iterdir()) if not is_clutter(one.name)]
    entries = [file_entry(one, (decode_name(one.name),)) for one in beside if one.is_file()]
    texts = (_text(entry, spec) for entry in entries if entry.path.endswith(path.suffix))
    named = {*re.findall(r"[\w-]+", " ".join([decode(source), *texts])), *inside[:-1][:1]}
    for one in beside:
        if one.name in named and one.is_dir() and one != leave_out:
            with contextlib.suppress(InputError):
                entries += [e._replace(parts=(one.name, *e.parts)) for e in read_folder(one)]
    others = (entry for entry in entries if entry.parts != inside and not is_archive(entry.path))
    return [file_entry(path, inside), *others]


def project_around(path: Path, spec: Spec, leave_out: Path | None) -> list[Entry]:
    """Returns the file, then the rest of its project, if it lies in a folder that `submitted` gives.

    Otherwise, it returns what `entries_around` does.
    """
    path = path.parent.resolve() / path.name
    for top in path.parents:
        inside = path.relative_to(top)
        folders = [one for one in spec.submitted if one.startswith(f"{inside.parts[0]}/")]
        if is_submitted(inside.as_posix(), folders):
            own = file_entry(path, tuple(map(decode_name, inside.parts)))
            return [own, *(one for one in read_folder(top, leave_out) if one.parts != own.parts)]
    return entries_around(path, spec, leave_out)


def _text(entry: Entry, spec: Spec) -> str:
    return decode(to_utf8(read_small(entry, spec.limits.source_kb << 10)))
