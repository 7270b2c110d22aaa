"""`grader grade`."""

from argparse import Namespace
from pathlib import Path

from grader.batch.grading import Settings, class_workshop, grade_intake, machine_warnings
from grader.batch.output import OutputFolder
from grader.batch.pool import default_jobs
from grader.cli import DONE, GRADER_FAILED
from grader.intake.collect import read_class
from grader.report.summary import print_summary, show_progress
from grader.report.terminal import make_console, safe
from grader.spec.load import load_spec


def run(arguments: Namespace) -> int:
    assignment = load_spec(arguments.spec)
    out = arguments.out or Path("reports", assignment.spec.name)
    intake = read_class(arguments.source, assignment.spec, leave_out=out)
    workshop = class_workshop(assignment, not arguments.no_sandbox, [arguments.source, out])
    jobs = arguments.jobs or default_jobs()
    settings = Settings(arguments.seed, jobs, not arguments.no_cache)
    console, errors = make_console(), make_console(stderr=True)
    with OutputFolder(out) as folder:
        for warning in machine_warnings(assignment, workshop):
            errors.print(safe(warning, "yellow"), soft_wrap=True)
        with show_progress(console, len(intake.submissions)) as progress:
            results = grade_intake(assignment, workshop, intake, settings, progress)
        folder.write(results, jobs)
    print_summary(console, results)
    console.print(safe(f"Reports: {out / 'index.html'}", "bold"), soft_wrap=True)
    return GRADER_FAILED if any(student.has_error for student in results.students) else DONE
