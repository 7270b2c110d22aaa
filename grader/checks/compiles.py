"""`check: compiles`. With no such item, a program that cannot be run fails every item."""

from collections.abc import Collection

from grader.judge.check import BuiltSubmission, Check
from grader.judge.engine_verdict import EngineVerdict
from grader.judge.fault_loop import record
from grader.judge.faults import Fault
from grader.languages.build import Build
from grader.languages.hints import cause_for
from grader.run.tools import ToolResult
from grader.run.transcript import Ending


class Compiles(Check):
    def decides(self) -> Collection[str]:
        return self.spec.checked_by("compiles")

    def inspect(self, work: BuiltSubmission, verdict: EngineVerdict) -> None:
        if work.is_built:
            for item in self.decides():
                verdict.passed(item)
            return
        if work.build and not self.spec.needs_own_build:
            return
        if work.submission.is_ambiguous:
            blamed = []
        else:
            # The course's own tools may have judged some items without our build.
            unjudged = [one.id for one in self.spec.rubric if not verdict.was_observed(one.id)]
            blamed = [one for one in self.decides() or unjudged if one in unjudged]
        verdict.block_the_rest(by=blamed[0] if blamed else "")
        fault = Fault("", summary=work.submission.problem)
        if work.build and work.compiled:
            fault = _why_not(work.build, work.compiled)
        for item in blamed:
            record(verdict, fault._replace(check=item))


def _why_not(build: Build, result: ToolResult) -> Fault:
    """Returns the fault that says why a program did not compile."""
    first = next((one for one in build.diagnostics(result.log) if one.level == "error"), None)
    if result.ending is Ending.CPU_LIMIT:
        limit = f"{build.spec.limits.compile_seconds:g} s"
        return Fault("", summary=f"Compiling the program takes longer than the limit of {limit}.")
    if result.ending.is_runaway:
        return Fault(
            "", summary=f"The compiler was stopped at its {result.ending.value.replace('-', ' ')}."
        )
    if first is None:
        return Fault(
            "", summary="The program does not compile; the compiler's own words are below."
        )
    summary, cause = (
        f"The program does not compile: {first.message}",
        cause_for(first.message, build.language.hints, code=build.line_at(first)),
    )
    return Fault("", summary=summary, cause=cause, file=first.file, line=first.line)
