"""`grader mark`."""

import contextlib
import getpass
import signal
import threading
import webbrowser
from argparse import Namespace

from grader.cli import DONE
from grader.errors import InputError
from grader.marking.graded_class import GradedClass
from grader.marking.marker import Marker
from grader.marking.server import serving
from grader.marking.split import SPLIT, marker_name
from grader.report.terminal import make_console, safe, tell
from grader.results.stored import results_file
from grader.text import count, listing


def run(arguments: Namespace) -> int:
    graded, console = (
        GradedClass(
            results_file(arguments.folder).parent
            if arguments.folder.is_file()
            else arguments.folder
        ),
        make_console(),
    )
    marker = Marker(graded, marker_name(arguments.marker or getpass.getuser()))
    if (names := sorted(set(graded.markers.values()))) and marker.name not in names:
        tell(
            f'{graded.out / SPLIT} has no share for "{marker.name}", so you see everyone. For a share, give --as {listing(names, "or")}.'
        )
    for number in signal.SIGTERM, signal.SIGHUP:
        signal.signal(number, signal.default_int_handler)
    with (
        serving(marker, arguments.port, arguments.hide_names) as (link, publisher),
        contextlib.suppress(KeyboardInterrupt),
    ):
        said = f"Marking as {marker.name}, into {graded.out / marker.source}. Ctrl-C ends it."
        console.print(safe(said), safe(link, "bold"), sep="\n", soft_wrap=True)
        if not arguments.no_browser:
            webbrowser.open(link)
        threading.Event().wait()
    if publisher.problem:
        raise InputError(f"Your marks are saved, but the reports are behind: {publisher.problem}")
    for remark in publisher.remarks:
        tell(remark)
    left = sum(not one.is_final for one in graded.students)
    console.print(
        f"The reports are up to date. Left to mark in the class: {count(left, 'student')}."
    )
    return DONE
