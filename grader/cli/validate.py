"""`grader validate`."""

import itertools
from argparse import Namespace

from rich.text import Text

from grader.author.validation import Validator
from grader.cli import DONE, FOUND_FAULTS
from grader.report.terminal import make_console
from grader.spec.load import load_spec
from grader.text import visible


def run(arguments: Namespace) -> int:
    validator, console, code = Validator(load_spec(arguments.spec)), make_console(), DONE
    for holds, text in itertools.chain(
        validator.prove(), validator.hunt_mutants() if arguments.mutants else ()
    ):
        sign = ("✓ ", "green") if holds else ("✗ ", "red")
        console.print(Text.assemble(sign, visible(text, keep="\n\t")), soft_wrap=True)
        code = code if holds else FOUND_FAULTS
    return code
