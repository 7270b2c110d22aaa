"""`grader check`."""

from argparse import Namespace

from msgspec.structs import replace

from grader.batch.grading import Settings, grade_intake, own_workshop
from grader.cli import DONE, FOUND_FAULTS, GRADER_FAILED
from grader.errors import InputError
from grader.files import check_replaceable, write_whole
from grader.intake.collect import Intake, read_own_work
from grader.judge.results import Results, encode_results
from grader.report.terminal import make_console, print_check, tell
from grader.spec.load import load_spec
from grader.spec.model import Spec
from grader.text import suggest


def run(arguments: Namespace) -> int:
    assignment = load_spec(arguments.spec)
    check_item_name(assignment.spec, arguments.item)
    for path in filter(None, (arguments.json, arguments.html)):
        check_replaceable(path)
    intake = Intake((read_own_work(arguments.path, assignment.spec),))
    workshop = own_workshop(assignment, not arguments.no_sandbox)
    settings = Settings(arguments.seed, use_cache=not arguments.no_cache)
    results = grade_intake(assignment, workshop, intake, settings)
    student = results.students[0]
    _write_files(arguments, results)
    for warning in results.run.warnings if results.run else ():
        tell(warning)
    print_check(make_console(), results, student, arguments.item)
    if student.has_error:
        return GRADER_FAILED
    if arguments.item:
        passed = all(item.status == "pass" for item in student.items if item.id == arguments.item)
        return DONE if passed else FOUND_FAULTS
    return DONE if student.passed else FOUND_FAULTS


def check_item_name(spec: Spec, name: str | None) -> None:
    names = [item.id for item in spec.rubric]
    if name is not None and name not in names:
        raise InputError(f'{spec.name} has no item "{name}"{suggest(name, names)}')


def _write_files(arguments: Namespace, results: Results) -> None:
    student = results.students[0]
    if arguments.html:
        from grader.report.html import render_student_page

        write_whole(arguments.html, render_student_page(results, student))
        results = replace(results, students=(replace(student, report=arguments.html.name),))
    if arguments.json:
        write_whole(arguments.json, encode_results(results))
