"""Turns a draft into the files of a spec's folder."""

from msgspec.structs import replace

from grader.author.importers.draft import WORKSPACE, Draft, as_id
from grader.spec.model import FORMAT, Spec
from grader.spec.tests import Workspace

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
    language = {} if "languages" in draft.keys else {"language": draft.language or "any"}
    spec = replace(spec, **{**language, **draft.keys})
    build = replace(
        spec.build,
        packages=tuple(dict.fromkeys((*spec.build.packages, *draft.packages))),
        flags=(*spec.build.flags, *draft.flags),
    )
    spec, files = replace(spec, build=build), dict(draft.files)
    if draft.workspace is not None:
        workspace = Workspace(
            folder=WORKSPACE, submitted=tuple(draft.submitted), setup=tuple(draft.setup)
        )
        spec = replace(spec, workspace=workspace)
        files |= {f"{WORKSPACE}/{path}": data for path, data in draft.workspace.items()}
    if draft.reference:
        files |= {f"{REFERENCE}/{path}": data for path, data in draft.reference.items()}
        first = f"{REFERENCE}/{next(iter(draft.reference))}"
        spec = replace(spec, reference=REFERENCE if spec.workspace else first)
    return spec, files
