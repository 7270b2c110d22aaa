"""What `grade` shows in the terminal: progress, and then a table of the class."""

import contextlib
from collections.abc import Callable, Iterator

from rich import box
from rich.console import Console
from rich.table import Column, Table

from grader.report import wording
from grader.report.insight import ClassInsight
from grader.report.terminal import safe
from grader.results.stored import Results, StudentResult
from grader.text import count

_MAX_ROWS = 60


@contextlib.contextmanager
def show_progress(console: Console, total: int) -> Iterator[Callable[[StudentResult], None]]:
    if not console.is_terminal:
        numbers = iter(range(1, total + 1))
        yield lambda student: console.print(
            safe(f"[{next(numbers)}/{total}] {student.id}: {wording.total(student)}"),
            soft_wrap=True,
        )
        return
    from rich import progress

    columns = progress.BarColumn(), progress.MofNCompleteColumn(), progress.TimeRemainingColumn()
    # No refresh thread: workers are forked meanwhile, and would inherit any lock that it held.
    with progress.Progress(
        "Grading",
        *columns,
        console=console,
        transient=True,
        auto_refresh=False,
        redirect_stdout=False,
        redirect_stderr=False,
    ) as bar:
        task = bar.add_task("", total=total)
        yield lambda _: bar.update(task, advance=1, refresh=True)


def print_summary(console: Console, results: Results) -> None:
    insight = ClassInsight(results)
    if len(results.students) <= _MAX_ROWS:
        table = Table(
            Column("Student", overflow="fold"),
            Column("Score", justify="right", no_wrap=True),
            "Failed",
            box=box.SIMPLE_HEAD,
        )
        for student in results.students:
            failed = ", ".join(item.id for item in student.items if item.status == "fail")
            if undecided := [item.id for item in student.items if item.awaits_decision]:
                failed = "; ".join(filter(None, [failed, f"cannot tell: {', '.join(undecided)}"]))
            if student.score is None:
                failed = "grader error" if student.has_error else "needs your eye"
            total = wording.total(student)
            if student.score is not None and not student.is_final:
                total += " so far"
            table.add_row(safe(student.name or student.id), total, safe(failed))
    else:
        table = Table("Item", Column("Passed", justify="right"), box=box.SIMPLE_HEAD)
        for rate in insight.pass_rates:
            table.add_row(safe(rate.id), f"{rate.passed:,} of {rate.total:,}")
    console.print(table)
    kind = "provisional median" if insight.provisional else "median"
    median = f"; {kind} {wording.points(insight.median)}" if insight.median is not None else ""
    console.print(f"{count(len(results.students), 'submission')}{median}.")
    changes = results.run.changes if results.run else ()
    for change in changes[:_MAX_ROWS]:
        scores = f"{wording.points(change.before)} to {wording.points(change.after)}"
        console.print(safe(f"Changed: {change.student}, {scores}: {change.reason}"), soft_wrap=True)
    if len(changes) > _MAX_ROWS:
        console.print(f"The class page lists all {len(changes):,} changes.")
    if insight.open_questions:
        questions = count(len(insight.open_questions), "question")
        console.print(f"{questions} on what students' own words mean: see the class page.")
    if insight.review_flags:
        console.print(
            f"For your eye, at the top of the class page: {count(len(insight.review_flags), 'thing')}."
        )
