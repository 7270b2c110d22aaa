"""A variable that is never set can spoil any game, and so outranks a referee's guess at a cause."""

from collections.abc import Callable, Collection, Sequence

from grader.languages.build import Build
from grader.results.findings import Cause, Example, Failure
from grader.run.executable import Executable
from grader.run.runner import Runner
from grader.run.transcript import Game
from grader.text import listing


def uninitialised_cause(
    build: Build,
    program: Runner,
    runner: Callable[[Executable], Runner],
    examples: Sequence[Example],
) -> Callable[[Failure], Cause | None]:
    """Gives the cause for each failure whose game goes otherwise when variables start at 0."""
    games = {Game(example.moves, example.chance) for example in examples if not example.setup}
    causes = unset_causes(build, program, runner, games) if program.runaways <= 1 else {}

    def cause_of(failure: Failure) -> Cause | None:
        example = failure.example
        return (
            causes.get(Game(example.moves, example.chance))
            if example and not example.setup
            else None
        )

    return cause_of


def unset_causes(
    build: Build, program: Runner, runner: Callable[[Executable], Runner], games: Collection[Game]
) -> dict[Game, Cause]:
    """For each of the games that goes otherwise when variables start at 0."""
    if not games or (zeroed := build.zero_filled()) is None:
        return {}
    other = runner(zeroed)
    affected = {game for game in games if other.play(game).outputs != program.play(game).outputs}
    named = build.unset_variables() if affected else {}
    culprits = listing([f"{name} (line {line})" for name, line in sorted(named.items())], "or")
    cause = Cause(
        "uninitialised",
        f"{culprits or 'A variable'} is used before it is given a value. It may happen to be 0 on "
        "your computer, but it can hold anything: set it when you declare it.",
    )
    return dict.fromkeys(affected, cause)
