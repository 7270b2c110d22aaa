"""The command line's grammar."""

import argparse
from collections.abc import Callable, Sequence
from pathlib import Path

from grader._version import __version__
from grader.report.formats import FORMATS

_SPEC_HELP = "a spec's folder or file, a bundled name, or bundled:NAME"
_EXIT_CODES = (
    "Exit codes: 0 done, 1 faults found, 2 bad usage or input, 3 the grader itself failed."
)


def _whole_number(low: int, high: int) -> Callable[[str], int]:
    def convert(text: str) -> int:
        if not (text.isdecimal() and low <= int(text) <= high):
            raise argparse.ArgumentTypeError(f"give a whole number from {low} to {high}")
        return int(text)

    return convert


def _points(text: str) -> float:
    if not text.replace(".", "", 1).isdecimal():
        raise argparse.ArgumentTypeError("give a number of points, such as 80")
    return float(text)


def parse_arguments(words: Sequence[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="grader", description="Grades interactive terminal programs.", epilog=_EXIT_CODES
    )
    parser.add_argument("--version", action="version", version=f"grader {__version__}")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    is_named = bool(words) and words[0] in _COMMANDS
    for name in words[:1] if is_named else _COMMANDS:  # Each takes a moment to set up.
        summary, add_arguments = _COMMANDS[name]
        # An abbreviation that works today would break when a similar flag is added.
        add_arguments(
            commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        )
    return parser.parse_args(words)


def _spec(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("spec", metavar="SPEC", help=_SPEC_HELP)


def _playing(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--seed", type=_whole_number(0, 2**32 - 1), default=0, metavar="N", help="default: 0")
    add("--no-cache", action="store_true", help="run every program again")
    add("--no-hints", action="store_true", help="do not try edits to a wrong program")
    add("--no-sandbox", action="store_true", help="run programs with all of your own rights")


def _automation(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "--min-score",
        type=_points,
        metavar="N",
        help="exit with 1 if, and only if, a score is lower",
    )
    add("--release-hidden", action="store_true", help="show the games of hidden tests")


def _own_work(parser: argparse.ArgumentParser) -> None:
    help_text = f"{_SPEC_HELP}; in a starter repository, leave it out"
    parser.add_argument("spec", nargs="?", metavar="SPEC", help=help_text)
    help_text = "the source file or its folder (default: this folder)"
    parser.add_argument("path", nargs="?", type=Path, metavar="PATH", help=help_text)
    _playing(parser)


def _grade(parser: argparse.ArgumentParser) -> None:
    _spec(parser)
    add = parser.add_argument
    add(
        "source",
        type=Path,
        metavar="SOURCE",
        help="an LMS's download, or a folder or zip with one subfolder or file a student",
    )
    add("--out", type=Path, metavar="DIR", help="where reports go (default: reports/NAME)")
    add("--jobs", type=_whole_number(1, 256), metavar="N", help="default: one a core")
    add("--scheduler", metavar="ADDRESS", help="run the programs on this Dask cluster")
    add(
        "--overrides",
        type=Path,
        action="append",
        default=[],
        metavar="FILE",
        help="may be given several times (default: overrides.yaml in the output folder)",
    )
    add("--junit", type=Path, metavar="FILE", help=FORMATS["junit"].help)
    _gradebook(parser)
    _automation(parser)
    _playing(parser)


def _gradebook(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "--roster",
        type=Path,
        metavar="FILE",
        help="a CSV of the class; an LMS's export gets filled in",
    )
    add(
        "--column",
        metavar="NAME",
        help="the roster's column for these grades, if that is not clear",
    )


def _report(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("results", type=Path, metavar="RESULTS", help="an output folder, or its results.json")
    add("--out", type=Path, metavar="DIR", help="default: beside the results")
    _gradebook(parser)
    add("--similarity", action="store_true", help="look for similar submissions, with compare50")
    add(
        "--handed-out",
        type=Path,
        nargs="+",
        default=[],
        metavar="FILE",
        help="code to leave out of that",
    )


def _mark(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("folder", type=Path, metavar="DIR", help="the output folder of `grader grade`")
    add("--as", dest="marker", metavar="NAME", help="who is marking (default: your login)")
    add("--hide-names", action="store_true", help="start with the students' names hidden")
    add(
        "--port", type=_whole_number(0, 65535), default=0, metavar="N", help="default: any free one"
    )
    add("--no-browser", action="store_true", help="only print the link")


def _split(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("folder", type=Path, metavar="DIR", help="the output folder of `grader grade`")
    add("markers", nargs="*", metavar="NAME", help="markers to share it evenly")
    add(
        "--by",
        metavar="COLUMN",
        help="the roster's column that names each student's marker or section",
    )
    add("--sheets", action="store_true", help="also write a spreadsheet for each marker to fill in")


def _init(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("folder", type=Path, metavar="DIR", help="a new folder for the spec")
    add(
        "--transcript",
        type=Path,
        nargs="+",
        action="extend",
        default=[],
        metavar="FILE",
        help="sample runs, with typed text as <<text>>",
    )
    add("--copy", metavar="NAME", help="a bundled spec, to change as you like")
    add(
        "--tests",
        type=Path,
        metavar="PATH",
        help="an assignment as your course keeps it: a folder, a zip or one file",
    )
    add(
        "--reference",
        type=Path,
        metavar="FILE",
        help="a model answer; with it, sample runs need no marks",
    )
    parser.add_argument("--model", action="store_true", help="start the rules of a game, in Python")


def _check(parser: argparse.ArgumentParser) -> None:
    _own_work(parser)
    add = parser.add_argument
    add("--item", metavar="ID", help="show this rubric item alone")
    for flag, kind in FORMATS.items():
        add(f"--{flag}", type=Path, metavar="FILE", help=kind.help)
    add("--watch", action="store_true", help="check again each time a source file is saved")
    _automation(parser)


def _replay(parser: argparse.ArgumentParser) -> None:
    _own_work(parser)
    parser.add_argument("--item", metavar="ID", help="the failed item (default: the first to fix)")


def _play(parser: argparse.ArgumentParser) -> None:
    _own_work(parser)
    add = parser.add_argument
    add("--secret", metavar="VALUE", help="lead the program to draw this secret")
    add("--item", metavar="ID", help="use the random draws of this item's failing game")
    add("--gdb", action="store_true", help="start it in the debugger")


def _publish(parser: argparse.ArgumentParser) -> None:
    _spec(parser)
    add = parser.add_argument
    add("folder", type=Path, metavar="DIR", help="a new folder, or an earlier copy")
    add("--starter", action="store_true", help="write a whole repository for students to clone")


def _gradescope(parser: argparse.ArgumentParser) -> None:
    _spec(parser)
    parser.add_argument("file", type=Path, metavar="FILE", help="the zip to write")


def _record(parser: argparse.ArgumentParser) -> None:
    _spec(parser)
    add = parser.add_argument
    add("--item", metavar="ID", help="the item that it decides; a new one is added")
    add("--name", help="what to call the game")
    add("--generated", action="store_true", help='write the spec\'s "recorded" file instead')


def _validate(parser: argparse.ArgumentParser) -> None:
    _spec(parser)
    parser.add_argument(
        "--mutants",
        action="store_true",
        help="plant faults in the reference, and list those not caught",
    )


def _schema(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--markdown", action="store_true", help="print the reference page instead")


_COMMANDS: dict[str, tuple[str, Callable[[argparse.ArgumentParser], None]]] = {
    "grade": ("grade a class and write its reports", _grade),
    "check": ("check one program, as the instructor will", _check),
    "replay": ("play a failing game again, move by move", _replay),
    "play": ("play your own program by hand, or under gdb", _play),
    "publish": ("make the students' copy of a spec, with nothing hidden in it", _publish),
    "gradescope": ("make an autograder zip to upload to Gradescope", _gradescope),
    "init": ("write a spec from what you already have", _init),
    "record": ("play the reference by hand, and keep the game as a test", _record),
    "validate": ("prove a spec before students meet it", _validate),
    "schema": ("print the JSON Schema of specs", _schema),
    "report": ("render everything again from stored results", _report),
    "mark": ("mark by hand, in your browser", _mark),
    "split": ("share a graded class among markers", _split),
    "doctor": ("try the compiler and the sandbox on this machine", lambda parser: None),
}
"""Each command's summary, and what adds its arguments. Its code is the module of that name."""
