"""`grader validate`."""

import itertools
from argparse import Namespace

from rich.text import Text

from grader.author.validation import Validator
from grader.checks.loading import load_spec
from grader.cli import DONE, FOUND_FAULTS
from grader.report.terminal import make_console
from grader.text import visible

_SIGNS = {True: ("✓ ", "green"), False: ("✗ ", "red"), None: ("○ ", "yellow")}


def run(arguments: Namespace) -> int:
    validator, console, code = Validator(load_spec(arguments.spec)), make_console(), DONE
    for holds, text in itertools.chain(
        validator.prove(), validator.hunt_mutants() if arguments.mutants else ()
    ):
        console.print(Text.assemble(_SIGNS[holds], visible(text, keep="\n\t")), soft_wrap=True)
        code = FOUND_FAULTS if holds is False else code
    return code
