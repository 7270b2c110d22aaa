"""`grader schema`."""

from argparse import Namespace

from grader.author.schema import json_schema, reference_page
from grader.cli import DONE


def run(arguments: Namespace) -> int:
    print(reference_page() if arguments.markdown else json_schema(), end="")
    return DONE
