"""Which checks rest on the games that the program itself plays."""

from grader.checks.model.check import Modelled
from grader.checks.referee.check import Refereed
from grader.checks.transcripts.generated import Generated
from grader.checks.transcripts.scripted import Scripted
from grader.checks.transcripts.secret import SecretDraw
from grader.checks.transcripts.wording import Wording
from grader.spec.assignment import Assignment


def decided_by_games(assignment: Assignment) -> list[str]:
    kinds = (Scripted, Generated, Wording, SecretDraw, Refereed, Modelled)
    checks = (kind(assignment) for kind in kinds if kind.applies_to(assignment.spec))
    return list(dict.fromkeys(name for check in checks for name in check.decides()))
