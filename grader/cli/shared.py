"""What several commands do alike."""

from grader.cli import DONE, FOUND_FAULTS, GRADER_FAILED
from grader.errors import InputError
from grader.results.stored import Results
from grader.spec.model import Spec
from grader.text import suggest


def exit_code(results: Results, min_score: float | None, passed: bool) -> int:
    if any(student.has_error for student in results.students):
        return GRADER_FAILED
    if min_score is not None:
        passed = all((student.score or 0) >= min_score for student in results.students)
    return DONE if passed else FOUND_FAULTS


def check_item_name(spec: Spec, name: str | None) -> None:
    names = [item.id for item in spec.rubric]
    if name is not None and name not in names:
        raise InputError(f'{spec.name} has no item "{name}"{suggest(name, names)}')
