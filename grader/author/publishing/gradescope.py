"""The zip that Gradescope builds an autograder from."""

from pathlib import Path

from grader.author.publishing.copy_proof import prove_copy
from grader.author.publishing.installing import own_files, own_requirements, system_packages, zipped
from grader.batch.code_copy import rehearse
from grader.batch.portable import portable
from grader.files import SIGNATURE
from grader.languages.pip_packages import pip_requirements
from grader.spec.assignment import Assignment

_SCRIPTS = Path(__file__).parent / "gradescope_scripts"


def gradescope_zip(assignment: Assignment) -> bytes:
    """Returns the zip. It carries this very grader, so the marks there are the marks here."""
    requirements = [*own_requirements(), *pip_requirements(assignment.spec.build.packages)]
    files = {
        f"{SIGNATURE}-requirements.txt": "\n".join(requirements).encode(),
        "packages.txt": " ".join(system_packages(assignment)).encode(),
    }
    files |= {script.name: script.read_bytes() for script in sorted(_SCRIPTS.iterdir())}
    errors = rehearse(assignment)
    copy = portable(assignment)
    prove_copy(assignment, copy, errors)
    files |= {f"spec/{name}": data for name, data in copy.items()}
    return zipped(files | own_files(with_specs=True))
