"""`grader doctor`."""

from argparse import Namespace

from rich.text import Text

from grader.cli import DONE
from grader.report.terminal import make_console, safe
from grader.run.doctor import PROBE_SPEC, try_everything
from grader.run.workshop import open_workshop


def run(arguments: Namespace) -> int:
    console, workshop = make_console(), open_workshop(PROBE_SPEC)
    for subject, is_good, detail in try_everything(workshop):
        sign = ("✓ yes", "green") if is_good else ("✗ no ", "red")
        console.print(Text.assemble(sign, f"  {subject}", safe(detail and f": {detail}")))
    if workshop.readable is None:
        console.print("\n`check` runs your own code anyway; `grade` needs --no-sandbox.")
    return DONE
