"""`grader doctor`."""

from argparse import Namespace

from rich.text import Text

from grader.batch.doctor import PROBE_SPEC, try_everything
from grader.cli import DONE
from grader.report.terminal import make_console, safe
from grader.run.machine import open_machine


def run(arguments: Namespace) -> int:
    console, machine = make_console(), open_machine(PROBE_SPEC)
    for subject, is_good, detail in try_everything(machine):
        sign = ("✓ yes", "green") if is_good else ("✗ no ", "red")
        console.print(Text.assemble(sign, f"  {subject}", safe(detail and f": {detail}")))
    if not machine.has_sandbox:
        console.print("\n`check` runs your own code anyway; `grade` needs --no-sandbox.")
    return DONE
