"""Public. Everything that a spec's `model.py` may import; see docs/models.md."""

from grader.games.draws.kinds import Code, OneOf, pattern
from grader.games.models.grid import Grid
from grader.games.models.model import Advice, Mistake, Model, Printed, Wrong
from grader.games.models.screen import Screen
from grader.results.findings import Cause, Cell, Figure

__all__ = [
    "Advice", "Cause", "Cell", "Code", "Figure", "Grid", "Mistake", "Model", "OneOf", "Printed", "Screen",
    "Wrong", "pattern",
]  # fmt: skip
