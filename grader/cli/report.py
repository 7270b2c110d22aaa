"""`grader report`: everything that can be made from stored results, with no program run."""

from argparse import Namespace

from grader.batch.course import OVERRIDES, export_grades, open_gradebook, with_markers, write_all
from grader.batch.output import OutputFolder
from grader.batch.pool import default_jobs
from grader.batch.remembered import kept_roster
from grader.batch.similarity import compare_submissions
from grader.cli import DONE
from grader.report.terminal import make_console, safe, tell
from grader.results.stored import read_results, results_file


def run(arguments: Namespace) -> int:
    stored = results_file(arguments.results)
    results, out = read_results(stored), arguments.out or stored.parent
    results = with_markers(results, stored.parent)
    roster = open_gradebook(arguments.roster, arguments.column)
    overrides = stored.parent / OVERRIDES
    if overrides.exists() and overrides.stat().st_mtime > stored.stat().st_mtime:
        tell(f"{overrides} is newer than these results; `grader grade` applies it.")
    with OutputFolder(out) as folder:
        if roster:
            folder.write(results, default_jobs())
            export_grades(results, roster, arguments.column, folder, tell)
        else:
            kept, column = kept_roster(stored.parent), results.run.column if results.run else None
            write_all(folder, results, open_gradebook(kept, None), column, default_jobs(), tell)
        if arguments.similarity:
            compare_submissions(results, out, arguments.handed_out)
        folder.write_index(results)
    make_console().print(safe(f"Reports: {out / 'index.html'}", "bold"), soft_wrap=True)
    return DONE
