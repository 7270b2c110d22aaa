"""Turns a draft into the files of a spec's folder."""

import contextlib
import re
from collections.abc import Iterator

from msgspec.structs import replace

from grader.author.importers.draft import WORKSPACE, Draft, as_id
from grader.batch.scratch import run_folder
from grader.checks.loading import load_spec
from grader.errors import SpecError
from grader.files import write_new_folder
from grader.languages import LANGUAGES
from grader.spec.assignment import Assignment
from grader.spec.model import FORMAT, Spec
from grader.spec.tests import Workspace
from grader.spec.write import to_yaml

REFERENCE = "reference"


def spec_of(draft: Draft, name: str) -> tuple[Spec, dict[str, bytes]]:
    """Returns the spec, and the files that go beside it."""
    spec = Spec(
        format=FORMAT,
        name=as_id(name),
        title=name,
        rubric=tuple(draft.rubric),
        games=tuple(draft.games),
        calls=tuple(draft.calls),
        suites=tuple(draft.suites),
    )
    language: dict[str, object] = {"languages": tuple(LANGUAGES)}
    if draft.language and "languages" not in draft.keys:
        language = {"language": draft.language}
    spec = replace(spec, **{**language, **draft.keys})
    build = replace(
        spec.build,
        packages=tuple(dict.fromkeys((*spec.build.packages, *draft.packages))),
        flags=(*spec.build.flags, *draft.flags),
    )
    files = dict(draft.files)
    if build != spec.build:  # Only the default itself is left out of the YAML.
        spec = replace(spec, build=build)
    if draft.workspace is not None:
        workspace = Workspace(
            folder=WORKSPACE,
            submitted=tuple(draft.submitted),
            editable=tuple(one for one in draft.editable if one in draft.workspace),
            setup=tuple(draft.setup),
        )
        spec = replace(spec, workspace=workspace)
        given = draft.workspace or {".gitkeep": b""}
        files |= {f"{WORKSPACE}/{path}": data for path, data in given.items()}
    if draft.reference:
        files |= {f"{REFERENCE}/{path}": data for path, data in draft.reference.items()}
        first = f"{REFERENCE}/{next(iter(draft.reference))}"
        spec = replace(spec, reference=REFERENCE if spec.workspace or spec.programs else first)
    return spec, files


@contextlib.contextmanager
def staged(draft: Draft) -> Iterator[Assignment]:
    """Loads a draft from a temporary folder, as it would be loaded from its own."""
    spec, files = spec_of(draft, "draft")
    with run_folder() as scratch:
        folder = scratch / "spec"
        write_new_folder(folder, {"spec.yaml": to_yaml(spec).encode(), **files})
        try:
            assignment = load_spec(folder)
        except SpecError as error:
            causes = re.sub(rf"{re.escape(str(folder))}/(?:spec.yaml[:\d]* )?", "", str(error))
            raise SpecError(f"These tests make no spec that works: {causes}") from None
        yield assignment
