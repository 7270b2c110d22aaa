"""The zip that Gradescope builds an autograder from."""

import importlib.metadata
import io
import zipfile
from collections.abc import Mapping
from pathlib import Path

from grader.author.copy_proof import prove_copy
from grader.batch.code_copy import rehearse
from grader.batch.portable import portable
from grader.checks.table import checks_for
from grader.files import SIGNATURE
from grader.languages import languages_of
from grader.languages.pip_packages import pip_requirements
from grader.spec.assignment import PACKAGE, Assignment

_SCRIPTS = Path(__file__).parent / "gradescope_scripts"


def gradescope_zip(assignment: Assignment) -> bytes:
    """Returns the zip. It carries this very grader, so the marks there are the marks here."""
    files = {
        f"{SIGNATURE}-requirements.txt": "\n".join(_python_packages(assignment)).encode(),
        "packages.txt": " ".join(_system_packages(assignment)).encode(),
    }
    files |= {script.name: script.read_bytes() for script in sorted(_SCRIPTS.iterdir())}
    errors = rehearse(assignment)
    copy = portable(assignment)
    prove_copy(assignment, copy, errors)
    files |= {f"spec/{name}": data for name, data in copy.items()}
    for path in sorted(PACKAGE.rglob("*")):
        if path.is_file() and path.suffix != ".pyc":
            files[f"grader/{path.relative_to(PACKAGE)}"] = path.read_bytes()
    return _zipped(files)


def _python_packages(assignment: Assignment) -> list[str]:
    required = importlib.metadata.requires(SIGNATURE) or []
    listed = pip_requirements(assignment.spec.build.packages)
    return [*(one for one in required if "extra ==" not in one), *listed]


def _system_packages(assignment: Assignment) -> list[str]:
    packages = [name for language in languages_of(assignment.spec) for name in language.packages]
    for check in checks_for(assignment):
        packages += check.needs().system_packages
    return packages


def _zipped(files: Mapping[str, bytes]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = (0o100755 if content.startswith(b"#!") else 0o100644) << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()
