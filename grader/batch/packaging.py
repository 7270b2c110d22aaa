"""Copies of a spec to send elsewhere: to students, and to Gradescope."""

import importlib.metadata
import io
import sys
import zipfile
from pathlib import Path

from msgspec.structs import replace

from grader.files import SIGNATURE
from grader.spec.load import PACKAGE, Assignment
from grader.spec.model import Spec
from grader.spec.write import to_yaml

_SCRIPTS = Path(__file__).parent / "gradescope"


def students_copy(assignment: Assignment) -> dict[str, bytes]:
    """Written afresh from the parsed spec, since a comment could give a hidden test away."""
    spec = assignment.spec
    shown = tuple(game for game in spec.games if not game.hidden)
    decided = {game.item for game in shown} | set(getattr(assignment.referee, "CHECKS", ()))
    withheld = dict.fromkeys(
        game.item for game in spec.games if game.item and game.item not in decided
    )
    return portable(assignment, replace(spec, games=shown, withheld=(*spec.withheld, *withheld)))


def portable(assignment: Assignment, spec: Spec) -> dict[str, bytes]:
    """`spec` and the files that it needs, and nothing else from its folder."""
    folder = assignment.path.parent
    files = {}
    if spec.style:
        files["style.css"] = (folder / spec.style).read_bytes()
    if (referee := assignment.referee) is not None:
        modules = [
            m for name, m in sys.modules.items() if name.startswith(f"{referee.__package__}.")
        ]
        files |= {path.name: path.read_bytes() for path in (Path(str(m.__file__)) for m in modules)}
    spec = replace(
        spec, style=spec.style and "style.css", referee=spec.referee and Path(spec.referee).name
    )
    return {"spec.yaml": to_yaml(spec).encode(), **files}


def gradescope_zip(assignment: Assignment) -> bytes:
    """It carries this very grader, so the marks there are the marks here."""
    needs = [
        need for need in importlib.metadata.requires(SIGNATURE) or () if "extra ==" not in need
    ]
    files = {f"{SIGNATURE}-requirements.txt": "\n".join(needs).encode()}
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
