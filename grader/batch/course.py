"""Grades a class into its output folder, from the download to the files to upload."""

import contextlib
import dataclasses
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import replace

from grader.batch.grading import Progress, Settings, grade_intake
from grader.batch.machine import class_machine, machine_warnings, spec_warnings, tools_for
from grader.batch.output import OutputFolder
from grader.batch.remembered import Options, recall
from grader.errors import InputError
from grader.intake.collect import read_class
from grader.intake.roster import Roster, read_roster
from grader.report.gradebook import choose_column, fill_gradebook, grade_columns
from grader.results.changes import find_changes
from grader.results.overrides import Overrides, load_overrides
from grader.results.stored import Results
from grader.spec.assignment import Assignment

OVERRIDES = "overrides.yaml"


@dataclass(frozen=True)
class Course:
    """Where a class's files are."""

    source: Path
    out: Path
    roster: Path | None = None
    overrides: Path | None = None
    column: str | None = None


def grade_course(
    assignment: Assignment,
    course: Course,
    settings: Settings,
    tell: Callable[[str], None] = lambda text: None,
    progress: Callable[[int], contextlib.AbstractContextManager[Progress]] | None = None,
) -> Results:
    """All the input is checked before any program runs."""
    spec = assignment.spec
    earlier, options, warnings = recall(course.out)
    warnings += spec_warnings(assignment)
    if options:
        course = _remembering(course, options)
    overrides_path = _overrides_path(course, options)
    overrides = load_overrides(overrides_path, spec) if overrides_path else Overrides()
    roster = open_gradebook(course.roster, course.column)
    if options and options.spec != spec.name:
        raise InputError(
            f'{course.out}: holds the results of "{options.spec}"; choose another --out'
        )
    intake = read_class(course.source, spec, overrides, roster, leave_out=course.out)
    machine = class_machine(assignment, settings.sandbox, [course.source, course.out])
    with OutputFolder(course.out) as folder:
        for warning in (
            *warnings,
            *machine_warnings(machine, tools_for(assignment, machine, intake.submissions)),
        ):
            tell(warning)
        quiet = contextlib.nullcontext(lambda student: None)
        with progress(len(intake.submissions)) if progress else quiet as report:
            results = grade_intake(assignment, machine, intake, settings, report, overrides)
        assert results.run is not None
        changes = find_changes(earlier, results) if earlier else ()
        is_elsewhere = overrides_path is not None and overrides_path != course.out / OVERRIDES
        remembered = str(overrides_path.resolve()) if overrides_path and is_elsewhere else ""
        results = replace(
            results,
            run=replace(
                results.run,
                warnings=(*warnings, *results.run.warnings),
                changes=changes,
                overrides=remembered,
                roster=str(course.roster.resolve()) if course.roster else "",
                column=course.column,
            ),
        )
        folder.write(results, settings.jobs or 1)
        if roster and (course.column or grade_columns(roster.sheet)):
            try:
                export_grades(results, roster, course.column, folder, tell)
            except InputError as error:
                tell(f"No gradebook was filled in. {error}")
        folder.write_index(results)
    return results


def open_gradebook(path: Path | None, column: str | None) -> Roster | None:
    roster = read_roster(path) if path else None
    if column is not None:
        if roster is None:
            raise InputError("--column names a column of the gradebook given with --roster.")
        choose_column(roster.sheet, column, ())
    return roster


def export_grades(
    results: Results,
    roster: Roster,
    column: str | None,
    folder: OutputFolder,
    tell: Callable[[str], None],
) -> None:
    filled = fill_gradebook(results, roster, column)
    name = f"gradebook-upload{roster.sheet.path.suffix.lower()}"
    folder.write_unsigned(name, filled.content)
    tell(f"Upload {folder.path / name}: " + " ".join(filled.remarks))


def _remembering(course: Course, run: Options) -> Course:
    """A roster may hold the times of hand-in, so forgetting it would lift late penalties."""
    if not run.roster or (course.roster and str(course.roster.resolve()) != run.roster):
        return course
    column = run.column if course.column is None else course.column
    return dataclasses.replace(course, roster=course.roster or Path(run.roster), column=column)


def _overrides_path(course: Course, earlier: Options | None) -> Path | None:
    """A file named once is used on every regrade, so that forgetting the flag undoes nothing."""
    if course.overrides is not None:
        return course.overrides
    if earlier and earlier.overrides:
        return Path(earlier.overrides)
    return course.out / OVERRIDES if (course.out / OVERRIDES).exists() else None
