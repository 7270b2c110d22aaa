"""`grader grade`."""

import functools
from argparse import Namespace
from pathlib import Path

from grader.batch.course import Course, grade_course
from grader.batch.grading import Settings
from grader.batch.pool import default_jobs
from grader.cli import DONE, GRADER_FAILED
from grader.report.summary import print_summary, show_progress
from grader.report.terminal import make_console, safe, tell
from grader.spec.load import load_spec


def run(arguments: Namespace) -> int:
    assignment = load_spec(arguments.spec)
    out = arguments.out or Path("reports", assignment.spec.name)
    course = Course(arguments.source, out, arguments.roster, arguments.overrides, arguments.column)
    jobs = arguments.jobs or default_jobs()
    settings = Settings(arguments.seed, jobs, not arguments.no_cache, not arguments.no_sandbox)
    console = make_console()
    results = grade_course(
        assignment, course, settings, tell, functools.partial(show_progress, console)
    )
    print_summary(console, results)
    console.print(safe(f"Reports: {out / 'index.html'}", "bold"), soft_wrap=True)
    return GRADER_FAILED if any(student.has_error for student in results.students) else DONE
