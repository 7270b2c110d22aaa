"""What becomes of a project that our compiler refuses, though the course's own build may take it.

That build may set flags or leave out files, of which our compiler knows nothing.
"""

from collections.abc import Collection, Sequence

from grader.checks.suites.running import Outcome
from grader.judge.engine_verdict import EngineVerdict
from grader.spec.model import Spec, needs_parsing

_CANNOT_TELL = (
    "The grader cannot compile this project as the course's tools do. "
    'Give the flags that it needs under "build".'
)


def was_built_by_the_course(spec: Spec, outcomes: Sequence[Outcome]) -> bool:
    """Says whether the outcomes show that the course's tools built a project.

    pytest builds nothing, and a command need not.
    """
    builds = (
        spec.setup or one.run.suite.setup or one.run.suite.runner != "command"
        for one in outcomes
        if one.run.suite.runner != "pytest" and not one.result.undecided
    )
    return any(builds) and not any(one.result.could_not_run for one in outcomes)


def excuse_our_build(
    spec: Spec, outcomes: Sequence[Outcome], judged: Collection[str], verdict: EngineVerdict
) -> None:
    """Keeps our failed build from costing a mark, if the course's succeeded or may have.

    `judged` are the checks that these outcomes decide. Others that need a build wait for a person.
    """
    is_built = was_built_by_the_course(spec, outcomes)
    may_be_built = any(one.has_passed and one.run.suite.runner == "command" for one in outcomes)
    if not (is_built or may_be_built):
        return
    for item in spec.rubric:
        is_parsed = item.rules is not None and needs_parsing(item.rules)
        needs_build = is_parsed or item.check not in ("play", "manual", "file-name")
        for check in item.checks:
            is_played = check in spec.played_checks or item.id in spec.played_checks
            if check in judged or item.id in judged or not (needs_build or is_played):
                continue
            verdict.passed(check)  # So that it is not blamed on our compiler's message.
            if not (is_built and item.check == "compiles" and not is_parsed):
                verdict.cannot_tell(check, _CANNOT_TELL)
