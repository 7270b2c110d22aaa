"""Public. Everything that a spec's `model.py` may import; see "Models" in docs/api.md."""

from grader.checks.model.grid import Grid
from grader.checks.model.model import Advice, Mistake, Model, Printed, Wrong
from grader.checks.model.screen import Screen
from grader.randomness.kinds import Code, OneOf, SomeOf, pattern
from grader.results.findings import Cause, Cell, Figure

__all__ = [
    "Advice", "Cause", "Cell", "Code", "Figure", "Grid", "Mistake", "Model", "OneOf", "Printed", "Screen",
    "SomeOf", "Wrong", "pattern",
]  # fmt: skip
