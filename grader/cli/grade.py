"""`grader grade`."""

import functools
from argparse import Namespace
from pathlib import Path

from msgspec.structs import replace

from grader.batch.course import Course, grade_course
from grader.batch.pool import default_jobs
from grader.checks.loading import load_spec
from grader.cli.settings import settings_from
from grader.cli.shared import exit_code
from grader.files import check_replaceable, write_whole
from grader.report.github import announce
from grader.report.junit import render_junit
from grader.report.summary import print_summary, show_progress
from grader.report.terminal import make_console, safe, tell
from grader.results.stored import StudentResult
from grader.text import count


def run(arguments: Namespace) -> int:
    assignment = load_spec(arguments.spec)
    out = arguments.out or Path("reports", assignment.spec.name)
    course = Course(arguments.source, out, arguments.roster, arguments.overrides, arguments.column)
    jobs = arguments.jobs or default_jobs()
    settings = replace(settings_from(arguments, jobs), scheduler=arguments.scheduler)
    if arguments.junit:
        check_replaceable(arguments.junit)
    console = make_console()
    results = grade_course(
        assignment, course, settings, tell, functools.partial(show_progress, console)
    )
    print_summary(console, results)
    console.print(safe(f"Reports: {out / 'index.html'}", "bold"), soft_wrap=True)
    if drew := sum(any(one.pictures for one in s.exhibits) for s in results.students):
        where = f"see them in the reports, or with `grader mark {out}`"
        console.print(safe(f"{count(drew, 'program')} drew pictures: {where}"), soft_wrap=True)
    located = (
        replace(s, path=str(_folder_of(s, arguments.source) / s.path)) for s in results.students
    )
    results = replace(results, students=tuple(located))
    if arguments.junit:
        write_whole(arguments.junit, render_junit(results))
    announce(results)
    return exit_code(results, arguments.min_score, passed=True)


def _folder_of(student: StudentResult, source: Path) -> Path:
    return source / student.id if (source / student.id).is_dir() else source
