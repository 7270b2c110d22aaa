"""A variable that is never set can spoil any game, and so outranks a referee's guess at a cause."""

from grader.judge.compiler_messages import read_diagnostics, uninitialised
from grader.judge.findings import Cause, Failure
from grader.judge.ledger import Ledger
from grader.run.build import Build
from grader.run.runner import Runner
from grader.run.transcript import Game
from grader.text import listing


def blame_uninitialised(build: Build, program: Runner, verdict: Ledger) -> None:
    """A failing game that goes otherwise when variables start at 0 depends on one never set."""
    examples = [example for example in verdict.examples if not example.setup]
    if not examples or program.patience.runaways > 1 or (zeroed := build.zero_filled()) is None:
        return
    games = {Game(example.moves, example.chance) for example in examples}
    with Runner(build, zeroed, program.patience) as other:
        affected = {g for g in games if other.play(g).outputs != program.play(g).outputs}
    if not affected:
        return
    warnings = read_diagnostics(build.flow_warnings(), build.shown_names)
    named = {uninitialised(one): one.line for one in reversed(warnings) if uninitialised(one)}
    culprits = listing([f"{name} (line {line})" for name, line in sorted(named.items())], "or")
    cause = Cause(
        "uninitialised",
        f"{culprits or 'A variable'} is used before it is given a value. It may happen to be 0 on "
        "your computer, but it can hold anything: set it when you declare it.",
    )

    def cause_of(failure: Failure) -> Cause | None:
        example = failure.example
        return cause if example and Game(example.moves, example.chance) in affected else None

    verdict.explain_all(cause_of)
