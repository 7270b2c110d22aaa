"""The games whose right output is known, which a whole class shares."""

from grader.checks.transcripts.cases import make_test_case
from grader.checks.transcripts.oracle import Oracle
from grader.checks.transcripts.reference_checks import check_reference
from grader.errors import GraderError, SpecError
from grader.judge.check import ClassContext
from grader.judge.reference import built_reference
from grader.output.wording.answer_key import AnswerKey
from grader.spec.assignment import Assignment


class GamePlan:
    def __init__(self, assignment: Assignment, oracle: Oracle | None) -> None:
        self.assignment, self.oracle = assignment, oracle
        games = [game for game in (*assignment.spec.games, *assignment.recorded) if game.item]
        self.scripted = [make_test_case(game, assignment) for game in games if not game.spare]
        self.spare = [game for game in games if game.spare]
        self.generated = oracle.cases() if oracle else []
        # Games that students cannot have are left out, so that their copy gives the same marks.
        shared = (*self.scripted, *(case.test for case in self.generated if case.is_published))
        self.key = AnswerKey(test.turns for test in shared if not test.scripted.expect)


def plan_games(shared: ClassContext) -> GamePlan:
    """Returns the class's tests. Raises `SpecError` if the reference shows that the spec cannot work."""
    assignment, spec = shared.assignment, shared.assignment.spec
    if not assignment.has_reference or not (spec.generate or (spec.games and not spec.code)):
        return GamePlan(assignment, None)
    try:
        reference = shared.once(built_reference)
    except (SpecError, GraderError):
        if spec.generate:
            raise
        return GamePlan(assignment, None)  # Scripted games stand without it.
    plan = GamePlan(
        assignment, Oracle(reference, assignment, shared.seed) if spec.generate else None
    )
    check_reference(
        assignment, reference, [*plan.scripted, *(case.test for case in plan.generated)]
    )
    return plan
