"""Private. One file for each kind of check, and the table of them."""

from grader.checks.compiles import Compiles
from grader.checks.file_name import FileName
from grader.checks.generated import Generated
from grader.checks.manual import Manual
from grader.checks.memory import Memory
from grader.checks.model import Modelled
from grader.checks.referee import Refereed
from grader.checks.rules import SourceRules
from grader.checks.scripted import Scripted
from grader.checks.secret import SecretDraw, Undrawn
from grader.checks.wording import Wording
from grader.judge.check import Check
from grader.spec.assignment import Assignment

# In the order in which they judge. Memory replays the games of all those above it.
CHECKS: tuple[type[Check], ...] = (
    Compiles,
    FileName,
    SourceRules,
    Manual,
    Scripted,
    Generated,
    Wording,
    SecretDraw,
    Refereed,
    Modelled,
    Memory,
    Undrawn,
)


def checks_for(assignment: Assignment) -> list[Check]:
    return [kind(assignment) for kind in CHECKS if kind.applies_to(assignment.spec)]
