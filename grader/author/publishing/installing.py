"""What another machine must install to check an assignment, this very grader included."""

import base64
import hashlib
import importlib.metadata
import io
import zipfile
from collections.abc import Mapping

from grader._version import __version__
from grader.checks.table import checks_for
from grader.files import SIGNATURE
from grader.languages import languages_of
from grader.spec.assignment import BUNDLED, PACKAGE, Assignment


def own_requirements() -> list[str]:
    """Returns the Python packages that the grader needs."""
    return [one for one in importlib.metadata.requires(SIGNATURE) or [] if "extra ==" not in one]


def system_packages(assignment: Assignment) -> list[str]:
    """Returns what Debian and Ubuntu need for an assignment, besides Python and build-essential."""
    runners = {suite.runner for suite in assignment.spec.suites}
    packages: list[str] = []
    for language in languages_of(assignment.spec):
        packages += [*language.packages, *language.packages_for(runners)]
    for check in checks_for(assignment):
        packages += check.needs().system_packages
    return packages


def own_files(with_specs: bool) -> dict[str, bytes]:
    """Returns the files of the grader's package, by their paths from above it."""
    return {
        f"grader/{path.relative_to(PACKAGE)}": path.read_bytes()
        for path in sorted(PACKAGE.rglob("*"))
        if path.is_file() and path.suffix != ".pyc"
        if with_specs or not path.is_relative_to(BUNDLED)
    }


def own_wheel() -> tuple[str, bytes]:
    """Returns the name and content of a wheel of this grader, without the bundled specs.

    Its version has a digest of its files, since pip replaces no package of the same version.
    """
    files = own_files(with_specs=False)
    version = f"{__version__}+g{hashlib.sha256(b''.join(files.values())).hexdigest()[:8]}"
    stem = f"{SIGNATURE.replace('-', '_')}-{version}"
    about = {
        "METADATA": [
            "Metadata-Version: 2.1",
            f"Name: {SIGNATURE}",
            f"Version: {version}",
            f"Requires-Python: {importlib.metadata.metadata(SIGNATURE)['Requires-Python']}",
            *(f"Requires-Dist: {one}" for one in own_requirements()),
        ],
        "WHEEL": [
            "Wheel-Version: 1.0",
            f"Generator: {SIGNATURE}",
            "Root-Is-Purelib: true",
            "Tag: py3-none-any",
        ],
        "entry_points.txt": ["[console_scripts]", "grader = grader.cli:main"],
    }
    for name, lines in about.items():
        files[f"{stem}.dist-info/{name}"] = "".join(f"{line}\n" for line in lines).encode()
    record = f"{stem}.dist-info/RECORD"
    rows = [f"{name},sha256={_wheel_digest(data)},{len(data)}\n" for name, data in files.items()]
    files[record] = "".join([*rows, f"{record},,\n"]).encode()
    return f"{stem}-py3-none-any.whl", zipped(files)


def _wheel_digest(data: bytes) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(data).digest()).decode().rstrip("=")


def zipped(files: Mapping[str, bytes]) -> bytes:
    """Returns a zip, which is the same whenever the files are."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = (0o100755 if content.startswith(b"#!") else 0o100644) << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()
