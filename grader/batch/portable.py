"""A copy of a spec that works in any folder, on any machine."""

from msgspec.structs import replace

from grader.batch.code_copy import code_files, name_in_copy
from grader.checks.table import checks_for
from grader.judge.packing import Packer, name_within
from grader.spec.assignment import Assignment
from grader.spec.write import to_yaml


def portable(assignment: Assignment) -> dict[str, bytes]:
    """Returns the spec and the files that it needs, and nothing else from its folder."""
    spec = assignment.spec
    checks = checks_for(assignment)
    packer = Packer(assignment.files)
    needs_reference = any(check.needs().reference for check in checks)
    reference = None
    if needs_reference and assignment.has_reference:
        packer.add_all([str(spec.reference), *assignment.reference_files])
        reference = name_within(str(spec.reference))
    spec = replace(
        spec,
        style=packer.add(spec.style),
        model=spec.model and name_in_copy(assignment, spec.model),
        referee=spec.referee and name_in_copy(assignment, spec.referee),
        reference=reference,
        recorded=None,
        recorded_calls=assignment.recorded_calls,
        generated_in_advance=spec.generated_in_advance or bool(assignment.recorded),
        samples=None,
        starter=None,
        build=replace(
            spec.build,
            provided=packer.add_all(spec.build.provided),
            jars=packer.add_all(spec.build.jars),
        ),
    )
    for check in checks:
        spec = check.pack(spec, packer)
    return {"spec.yaml": to_yaml(spec).encode(), **code_files(assignment), **packer.files}
