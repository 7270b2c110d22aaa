"""Finds a spec, and reads it with the files that it names."""

import dataclasses
import hashlib
import sys
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import replace

from grader.errors import InputError, SpecError
from grader.files import read_bytes, read_text
from grader.spec.document import MAX_BYTES, Document, Place
from grader.spec.model import FORMAT, Recorded, Spec
from grader.spec.programs import spec_of, with_programs_named
from grader.spec.shorthand import written_out
from grader.spec.tests import FileFrom, Files, RecordedCall, ScriptedGame
from grader.spec.workspace import read_project, read_workspace, with_plain_paths
from grader.submission import Submission
from grader.text import listing, suggest

MAX_DATA_BYTES = 64 << 20
BUNDLED_PREFIX = "bundled:"
"""Before a name, it means the bundled spec whatever folders lie about."""
PACKAGE = Path(__file__).resolve().parent.parent
# A wheel carries the specs inside the package; a checkout has them beside it.
BUNDLED = PACKAGE / "_specs" if (PACKAGE / "_specs").is_dir() else PACKAGE.parent / "specs"


@dataclass(frozen=True)
class Assignment:
    """A validated spec, with the files that belong to it."""

    spec: Spec
    path: Path
    style: str
    code_digest: str
    files: Mapping[str, bytes]
    """The reference, if it is at hand, and the other files that the spec names."""
    recorded: tuple[ScriptedGame, ...] = ()
    recorded_calls: tuple[RecordedCall, ...] = ()
    workspace_files: tuple[str, ...] = ()
    """Those of `files` that lie in the workspace's folder, but for starters."""
    reference_files: tuple[str, ...] = ()
    """Where the spec has a workspace: those of `files` that are the reference, a folder or a file."""
    reference_project: Submission | None = None
    """What intake makes of those, once the spec is vetted."""

    @property
    def course(self) -> dict[str, bytes]:
        """Returns the workspace's files, by their paths in a project."""
        top = f"{self.spec.workspace.folder}/" if self.spec.workspace else ""
        return {name.removeprefix(top): self.files[name] for name in self.workspace_files}

    def for_program(self, name: str) -> "Assignment":
        """Returns the assignment of one of several programs, with that program's reference."""
        whole = self.reference_project
        part = whole.parts[name] if whole and whole.parts[name].programs else None
        mains = (
            one for one in self.reference_files if part and self.files[one] == part.files[0].data
        )
        return dataclasses.replace(
            self,
            spec=replace(spec_of(name, self.spec), reference=next(mains, None)),
            recorded=tuple(game for game in self.recorded if game.program == name),
            reference_project=part and replace(part, is_renamed=True),
        )

    def bytes_of(self, files: Files) -> tuple[tuple[str, bytes], ...]:
        return tuple(
            (name, one.encode() if isinstance(one, str) else self.files[one.path])
            for name, one in files.items()
        )

    @property
    def has_reference(self) -> bool:
        reference = self.spec.reference  # A students' copy is made by taking it away.
        return reference is not None and (reference in self.files or bool(self.reference_files))

    @property
    def is_bundled(self) -> bool:
        return self.path.parent.parent == BUNDLED


def bundled_names() -> list[str]:
    return sorted(path.parent.name for path in BUNDLED.glob("*/spec.yaml"))


def find_spec(name: str | Path) -> Path:
    path = Path(name)
    if str(name).startswith(BUNDLED_PREFIX):
        if (wanted := str(name).removeprefix(BUNDLED_PREFIX).lower()) not in bundled_names():
            raise SpecError(
                f'There is no bundled spec "{wanted}"{suggest(wanted, bundled_names())}'
            )
        return BUNDLED / wanted / "spec.yaml"
    for candidate in (path, path / "spec.yaml", path / "spec.yml"):
        # A student's compiled program is often named after the assignment too.
        if candidate.is_file() and (candidate.suffix or str(name) not in bundled_names()):
            return candidate
    if str(name).lower() in bundled_names():
        return BUNDLED / str(name).lower() / "spec.yaml"
    # The grader in a starter repository has no bundled specs.
    others = f"one of {listing(bundled_names(), 'or')}" if bundled_names() else "no spec at all"
    raise SpecError(
        f'There is no spec "{name}": give a folder with a spec.yaml, a YAML file, or {others}.'
    )


def read_assignment(document: Document, with_reference: bool = True) -> Assignment:
    """Reads a spec and the files that it names, or raises `SpecError`.

    Whether its checks can work is for them to say.
    """
    # From here on, whole numbers may have any length: in the spec, in programs and in their output.
    if sys.version_info >= (3, 10, 7):
        sys.set_int_max_str_digits(0)
    spec = written_out(with_plain_paths(document.read(Spec, FORMAT), document), document)
    if not with_reference:
        spec = replace(spec, reference=None)
    spec = with_programs_named(spec)
    folder = document.path.parent
    is_project = bool(spec.workspace or spec.programs)
    for place, file in named_files(spec):
        if not (folder / file).is_file():
            document.complain(place, f'there is no file "{file}" beside the spec')
    # The wheel and students' copies go without the reference.
    is_a_folder = bool(is_project and spec.reference and (folder / spec.reference).is_dir())
    has_reference = spec.reference is not None and (
        is_a_folder or (folder / spec.reference).is_file()
    )
    has_recording = spec.recorded is not None and (folder / spec.recorded).is_file()
    if spec.generate and not (has_reference or has_recording):
        document.complain(
            ("reference",) if spec.reference else ("generate",),
            'generated games need a "reference" file that exists',
        )
    document.raise_problems()
    names = [file for _, file in named_files(spec)]
    if has_reference and not is_a_folder:
        names.append(str(spec.reference))
    try:
        files = {name: read_bytes(folder / name, MAX_DATA_BYTES) for name in names}
        spec, in_workspace = read_workspace(spec, folder, private_names(spec))
        solution = read_project(folder / str(spec.reference)) if is_a_folder else {}
        style = read_text(folder / spec.style, MAX_BYTES) if spec.style else ""
        digest = _digest(folder / spec.code) if spec.code else ""
    except InputError as error:
        raise SpecError(str(error)) from None
    recorded = Recorded(format=FORMAT, games=())
    if has_recording and not has_reference:
        recorded = Document(folder / str(spec.recorded)).read(Recorded, FORMAT)
    calls = (*spec.recorded_calls, *recorded.calls)
    path = document.path.resolve()
    solution = {f"{spec.reference}/{name}": data for name, data in solution.items()}
    if is_project and spec.reference in files:
        solution = {spec.reference: files[spec.reference]}
    files |= in_workspace | solution
    return Assignment(
        spec, path, style, digest, files, recorded.games, calls, (*in_workspace,), (*solution,)
    )


def private_names(spec: Spec) -> list[str]:
    """Returns the files and folders that no workspace may hold, wherever they lie."""
    for_suites = {name for suite in spec.suites for name in suite.files}
    shown = {*for_suites, *spec.build.provided, *spec.build.jars}
    for game in (one for one in spec.games if not one.hidden):
        given = (*game.files.values(), *game.expect_files.values())
        shown.update(one.path for one in given if isinstance(one, FileFrom))
        shown.update(filter(None, (game.input_file, game.output_file)))
    for files in (
        *(one.files for one in spec.generate if not one.hidden),
        *(one.files for one in spec.calls if not one.hidden),
    ):
        shown.update(one.path for one in files.values() if isinstance(one, FileFrom))
    apart = (spec.reference, spec.recorded, spec.samples)
    names = (*apart, *(name for _, name in named_files(spec)))
    return [name for name in names if name and name not in shown]


def named_files(spec: Spec) -> Iterator[tuple[Place, str]]:
    named: list[tuple[Place, str | None]] = [
        ((key,), getattr(spec, key)) for key in ("model", "referee", "style")
    ]
    named += [(("build", "provided"), file) for file in spec.build.provided]
    named += [(("build", "jars"), file) for file in spec.build.jars]
    for index, suite in enumerate(spec.suites):
        named += [(("suites", index, "files"), file) for file in suite.files]
        named += [(("suites", index, "wrong"), file) for file in suite.wrong]
    for kind in ("games", "generate", "calls"):
        for index, test in enumerate(getattr(spec, kind)):
            named += [
                ((kind, index, key, name), one.path)
                for key in ("files", "expect_files")
                for name, one in getattr(test, key, {}).items()
                if isinstance(one, FileFrom)
            ]
    for index, game in enumerate(spec.games):
        named += [
            (("games", index, key), getattr(game, key)) for key in ("input_file", "output_file")
        ]
    yield from ((place, file) for place, file in named if file is not None)


def _digest(code: Path) -> str:
    """Returns a digest of a spec's code and its folder.

    The same code in another folder reads other files.
    """
    digest = hashlib.sha256(bytes(code.parent.resolve()))
    for path in sorted(code.parent.glob("*.py")):
        digest.update(repr((path.name, read_bytes(path, MAX_BYTES))).encode())
    return digest.hexdigest()
