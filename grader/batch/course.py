"""Grades a class into its output folder, from the download to the files to upload."""

import contextlib
import dataclasses
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import replace

from grader.batch.grading import Progress, grade_intake
from grader.batch.machine import class_machine, machine_warnings, spec_warnings, tools_for
from grader.batch.output import OutputFolder
from grader.batch.remembered import Options, keep_roster, recall
from grader.batch.settings import Settings
from grader.errors import InputError
from grader.intake.collect import read_class
from grader.intake.roster import Roster, read_roster
from grader.report.grade_column import column_named, columns_titled, grade_columns
from grader.report.gradebook import fill_gradebook
from grader.results.changes import find_changes
from grader.results.class_marks import given_in, stamped, with_class_marks
from grader.results.hand_marks import worth_of
from grader.results.mark_files import MARKS, item_names, load_overrides, marker_paths, read_markers
from grader.results.overrides import Overrides
from grader.results.stored import Results
from grader.spec.assignment import Assignment

OVERRIDES = "overrides.yaml"


@dataclass(frozen=True)
class Course:
    """Where a class's files are."""

    source: Path
    out: Path
    roster: Path | None = None
    overrides: Sequence[Path] = ()
    column: str | None = None


def grade_course(
    assignment: Assignment,
    course: Course,
    settings: Settings,
    tell: Callable[[str], None] = lambda text: None,
    progress: Callable[[int], contextlib.AbstractContextManager[Progress]] | None = None,
) -> Results:
    """Grades a class into its output folder. All the input is checked before any program runs."""
    spec = assignment.spec
    earlier, options, warnings = recall(course.out)
    warnings += spec_warnings(assignment)
    if options:
        course = _remembering(course, options)
    paths = _overrides_paths(course, options)
    warnings += _dropped(paths, course.out, options)
    typed, items = load_overrides(paths, spec), item_names(spec)
    overrides = Overrides({**typed.files, **read_markers(course.out, items)}, typed.documents)
    roster = open_gradebook(course.roster, course.column)
    if options and options.spec != spec.name:
        raise InputError(
            f'{course.out}: holds the results of "{options.spec}"; choose another --out'
        )
    intake = read_class(course.source, spec, overrides, roster, course.out, assignment.course)
    machine = class_machine(assignment, settings.sandbox, [course.source, course.out])
    with OutputFolder(course.out) as folder:
        tools = tools_for(assignment, machine, intake.submissions)
        told = [*warnings, *machine_warnings(machine, tools)]
        for warning in told:
            tell(warning)
        quiet = contextlib.nullcontext(lambda student: None)
        with progress(len(intake.submissions)) if progress else quiet as report:
            results = grade_intake(assignment, machine, intake, settings, report, overrides)
        run = results.run
        assert run is not None
        for warning in run.warnings:
            if warning not in told:
                tell(warning)
        given = stamped(typed.files, results, earlier)
        # Read again, since markers may have gone on meanwhile.
        results = with_class_marks(results, Overrides({**given, **read_markers(course.out, items)}))
        is_usual = paths == [course.out / OVERRIDES]
        first, *more = [str(path.resolve()) for path in paths if not is_usual] or [""]
        run = replace(
            run,
            warnings=(*warnings, *run.warnings),
            changes=find_changes(earlier, results) if earlier else (),
            overrides=first,
            more_overrides=tuple(more),
            given=given,
            roster=str(course.roster.resolve()) if course.roster else "",
            column=course.column,
        )
        results = replace(results, run=run)
        keep_roster(course.out, course.roster)
        write_all(folder, results, roster, course.column, settings.jobs or 1, tell)
    return results


def write_all(
    folder: OutputFolder,
    results: Results,
    roster: Roster | None,
    column: str | None,
    jobs: int | None,
    tell: Callable[[str], None],
) -> None:
    folder.write(results, jobs)
    names = results.spec, results.title
    if roster and (column or grade_columns(roster.sheet) or columns_titled(roster.sheet, *names)):
        try:
            export_grades(results, roster, column, folder, tell)
        except InputError as error:
            tell(f"No gradebook was filled in. {error}")
    folder.write_index(results)


def with_markers(results: Results, out: Path) -> Results:
    """Returns the results with the marks that the folder now holds.

    Results that have left their folder keep theirs.
    """
    if not ((out / MARKS).is_dir() and results.students and results.run):
        return results
    given = dict(given_in(results))
    files = {**given, **read_markers(out, worth_of(results.students[0]))}
    return with_class_marks(
        replace(results, run=replace(results.run, given=given)), Overrides(files)
    )


def open_gradebook(path: Path | None, column: str | None) -> Roster | None:
    roster = read_roster(path) if path else None
    if column is not None:
        if roster is None:
            raise InputError("--column names a column of the gradebook given with --roster.")
        column_named(roster.sheet, column)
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
    """Returns the course with the last grading's roster, unless it names another.

    A roster may hold the times of hand-in, so forgetting it would lift late penalties.
    """
    if not run.roster or (course.roster and str(course.roster.resolve()) != run.roster):
        return course
    column = run.column if course.column is None else course.column
    return dataclasses.replace(course, roster=course.roster or Path(run.roster), column=column)


def _overrides_paths(course: Course, earlier: Options | None) -> list[Path]:
    """Returns the overrides files that are named, or else those of the last grading.

    So forgetting the flag on a regrade undoes nothing.
    """
    # Those in the markers' folder are read in any case.
    markers = {path.resolve() for path in marker_paths(course.out).values()}
    named = {path.resolve(): path for path in course.overrides if path.resolve() not in markers}
    return list(named.values()) or _last_used(course.out, earlier)


def _last_used(out: Path, earlier: Options | None) -> list[Path]:
    if earlier and earlier.overrides:
        return [Path(one) for one in (earlier.overrides, *earlier.more_overrides)]
    return [out / OVERRIDES] if (out / OVERRIDES).exists() else []


def _dropped(used: Sequence[Path], out: Path, earlier: Options | None) -> list[str]:
    others = {
        path.resolve() for path in (*_last_used(out, earlier), out / OVERRIDES) if path.exists()
    }
    return [
        f"{path} is not used. To merge it with the others, give --overrides once for each file."
        for path in sorted(others - {path.resolve() for path in used})
    ]
