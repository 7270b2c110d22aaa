"""The table of checks."""

from grader.checks.calls.check import Calls
from grader.checks.compiles import Compiles
from grader.checks.file_name import FileName
from grader.checks.leaks import Leaks
from grader.checks.manual import Manual
from grader.checks.memory import Memory
from grader.checks.model.check import Modelled
from grader.checks.out_of_time import OutOfTime
from grader.checks.referee.check import Refereed
from grader.checks.rules.check import SourceRules
from grader.checks.suites.check import Suites
from grader.checks.suites.command import CommandSuites
from grader.checks.suites.own_tests import OwnTests
from grader.checks.transcripts.generated import Generated
from grader.checks.transcripts.scripted import Scripted
from grader.checks.transcripts.secret import SecretDraw, Undrawn
from grader.checks.transcripts.wording import Wording
from grader.checks.unanswered import Unanswered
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
    CommandSuites,
    Memory,
    Leaks,
    Undrawn,
    Unanswered,
    OutOfTime,
)


def checks_for(assignment: Assignment) -> list[Check]:
    """Returns the checks that apply to the spec. Each can see the others."""
    checks: list[Check] = []
    for kind in CHECKS:
        if kind.applies_to(assignment.spec):
            checks.append(kind(assignment, checks))
    return checks
