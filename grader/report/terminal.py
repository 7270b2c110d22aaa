"""The console that commands print on. Whatever came from a student is spelt out, never obeyed."""

import os
import sys

from rich.console import Console
from rich.text import Text

from grader.text import visible

WIDTH = 80
STATUS_STYLES = {"pass": "green", "fail": "red", "skip": "yellow", "error": "magenta"}


def make_console(stderr: bool = False) -> Console:
    stream = sys.stderr if stderr else sys.stdout
    if hasattr(stream, "reconfigure"):
        stream.reconfigure(errors="replace")
    colours = None if os.environ.get("NO_COLOR") else "auto"
    console = Console(
        stderr=stderr,
        markup=False,
        emoji=False,
        highlight=False,
        color_system=colours,  # type: ignore[arg-type]
    )
    console.width = min(console.width, WIDTH) if console.is_terminal else WIDTH
    return console


def safe(text: str, style: str = "") -> Text:
    return Text(visible(text), style)


def tell(text: str) -> None:
    make_console(stderr=True).print(safe(text, "yellow"), soft_wrap=True)
