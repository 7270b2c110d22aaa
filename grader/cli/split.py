"""`grader split`."""

import shlex
from argparse import Namespace

from grader.cli import DONE
from grader.errors import InputError
from grader.marking.split import read_split, split_by, split_evenly, write_sheet, write_split
from grader.report.terminal import make_console, safe, tell
from grader.results.stored import read_results, results_file
from grader.text import count


def run(arguments: Namespace) -> int:
    if bool(arguments.markers) == bool(arguments.by):
        raise InputError("Give either the markers' names, or --by and a column of the roster.")
    stored, console = results_file(arguments.folder), make_console()
    results, out = read_results(stored), stored.parent
    shares = (
        split_by(results, out, arguments.by)
        if arguments.by
        else split_evenly(results, arguments.markers, read_split(out))
    )
    write_split(out, shares)
    for name, students in shares.items():
        how = shlex.join(["grader", "mark", str(out), "--as", name])
        if arguments.sheets:
            sheet = write_sheet(out, name, students)
            how = (
                f"fill in {sheet}"
                if sheet
                else "has a spreadsheet, which is left as it is and may not match this share"
            )
        console.print(safe(f"{name}, {count(len(students), 'student')}: {how}"), soft_wrap=True)
    if left := len(results.students) - sum(map(len, shares.values())):
        tell(f"Every marker sees the {count(left, 'student')} for whom that column names nobody.")
    return DONE
