"""Copies of a spec to send elsewhere: to students, and to Gradescope."""

import importlib.metadata
import io
import zipfile
from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace

from grader.checks import checks_for
from grader.checks.model import Modelled
from grader.checks.referee import Refereed
from grader.files import SIGNATURE
from grader.games.python_file import imported_files
from grader.languages import languages_of
from grader.spec.assignment import PACKAGE, Assignment
from grader.spec.model import Spec
from grader.spec.tests import ScriptedGame
from grader.spec.write import to_yaml

_SCRIPTS = Path(__file__).parent / "gradescope"


def students_copy(assignment: Assignment, generated: Sequence[ScriptedGame]) -> dict[str, bytes]:
    """Written afresh from the parsed spec, since a comment could give a hidden test away.

    `generated` games go in as scripted ones, because the reference stays behind.
    """
    spec = assignment.spec
    games = (*spec.games, *generated)
    shown = tuple(game for game in games if not game.hidden)
    decided = {game.item for game in shown} | {
        item
        for check in checks_for(assignment)
        if isinstance(check, Modelled | Refereed)
        for item in check.decides()
    }
    withheld = dict.fromkeys(game.item for game in games if game.item and game.item not in decided)
    spec = replace(
        spec,
        games=shown,
        generate=(),
        reference=None,
        withheld=(*spec.withheld, *withheld),
        generated_in_advance=spec.generated_in_advance or bool(generated),
    )
    return portable(assignment, spec)


def portable(assignment: Assignment, spec: Spec) -> dict[str, bytes]:
    """`spec` and the files that it needs, and nothing else from its folder."""
    files: dict[str, bytes] = {}

    def carry(name: str | None) -> str | None:
        """A file from outside the spec's folder moves into it."""
        if name not in assignment.files:
            return None
        inside = Path(
            *(part for part in Path(str(name)).parts if part not in ("..", "/"))
        ).as_posix()
        files[inside] = assignment.files[str(name)]
        return inside

    files |= imported_files(assignment.code_digest)
    games = (*spec.games, *(assignment.recorded if spec.generate else ()))
    spec = replace(
        spec,
        style=carry(spec.style),
        model=spec.model and Path(spec.model).name,
        referee=spec.referee and Path(spec.referee).name,
        reference=carry(spec.reference) if spec.generate else None,
        generate=spec.generate if assignment.has_reference else (),
        recorded=None,
        generated_in_advance=spec.generated_in_advance or bool(assignment.recorded),
        samples=None,
        build=replace(spec.build, provided=tuple(filter(None, map(carry, spec.build.provided)))),
        games=tuple(
            replace(g, input_file=carry(g.input_file), output_file=carry(g.output_file))
            for g in games
        ),
    )
    return {"spec.yaml": to_yaml(spec).encode(), **files}


def gradescope_zip(assignment: Assignment) -> bytes:
    """It carries this very grader, so the marks there are the marks here."""
    needs = [
        need for need in importlib.metadata.requires(SIGNATURE) or () if "extra ==" not in need
    ]
    files = {f"{SIGNATURE}-requirements.txt": "\n".join(needs).encode()}
    packages = (name for language in languages_of(assignment.spec) for name in language.packages)
    files["packages.txt"] = " ".join(packages).encode()
    files |= {script.name: script.read_bytes() for script in sorted(_SCRIPTS.iterdir())}
    files |= {f"spec/{name}": data for name, data in portable(assignment, assignment.spec).items()}
    for path in sorted(PACKAGE.rglob("*")):
        if path.is_file() and path.suffix != ".pyc":
            files[f"grader/{path.relative_to(PACKAGE)}"] = path.read_bytes()
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = (0o100755 if content.startswith(b"#!") else 0o100644) << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()
