"""Private. One file for each kind of check, and the table of them."""

from grader.checks.calls import Calls
from grader.checks.command import Command
from grader.checks.compiles import Compiles
from grader.checks.file_name import FileName
from grader.checks.generated import Generated
from grader.checks.leaks import Leaks
from grader.checks.manual import Manual
from grader.checks.memory import Memory
from grader.checks.model import Modelled
from grader.checks.out_of_time import OutOfTime
from grader.checks.own_tests import OwnTests
from grader.checks.referee import Refereed
from grader.checks.rules import SourceRules
from grader.checks.scripted import Scripted
from grader.checks.secret import SecretDraw, Undrawn
from grader.checks.suites import Suites
from grader.checks.unanswered import Unanswered
from grader.checks.wording import Wording
from grader.judge.check import Check
from grader.spec.assignment import Assignment

# In the order in which they judge. Memory and Leaks replay the games of those above them.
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
    Calls,
    Suites,
    OwnTests,
    Command,
    Memory,
    Leaks,
    Undrawn,
    Unanswered,
    OutOfTime,
)


def checks_for(assignment: Assignment) -> list[Check]:
    return [kind(assignment) for kind in CHECKS if kind.applies_to(assignment.spec)]
