"""`check: leaks`: plays the games that end again, with a build that lists what it never frees."""

from collections.abc import Collection, Sequence

from msgspec.structs import replace

from grader.checks.calls.answers import read_answer
from grader.checks.calls.driver import with_room
from grader.checks.calls.played import PlayedCalls
from grader.checks.exercise import withhold_unless_exercised
from grader.judge.check import Check, RunContext
from grader.languages import languages_of
from grader.languages.build import Build
from grader.languages.debugging import Leak, leak_finder_for
from grader.results.findings import Cause
from grader.run.transcript import Ending, Transcript
from grader.spec.document import Problems
from grader.text import count

_NOT_FREED = Cause(
    "leak",
    "Each block needs one free(), or delete, before the program ends and before the last pointer "
    "to it is lost. Look at every way out, and at what is removed or replaced.",
)


class Leaks(Check):
    def problems(self) -> Problems:
        spec = self.spec
        can_end = spec.code or spec.generate or any(one.ends for one in spec.games)
        for at, item in ((at, one) for at, one in enumerate(spec.rubric) if one.check == "leaks"):
            for language in (one for one in languages_of(spec) if not one.can_tell_leaks):
                yield ("rubric", at), f'leaks cannot be found in "language: {language.name}"'
            if not (
                can_end or any(one.frees for one in spec.calls) or item.id in spec.withheld_checks
            ):
                yield (
                    ("rubric", at),
                    'leaks show only at the end; add a game that ends, or a call with "frees: true"',
                )

    def decides(self) -> Collection[str]:
        return self.spec.checked_by("leaks")

    def judge(self, play: RunContext) -> None:
        for item in self.decides():
            _judge(play, play.build, play.program.played, item)
            if any(call.frees for call in self.spec.calls):
                calls = play.once(PlayedCalls)
                # One that went wrong may have missed the steps that free.
                games = [
                    game
                    for case, game in calls.played
                    if case.call.frees and read_answer(game).value
                ]
                _judge(play, calls.driver.build, games, item, calls.room)
                if play.build.language.frees_by_itself and not games:
                    play.verdict.passed(item, _frees_by_itself(play.build))
            withhold_unless_exercised(play, item)


def _judge(
    play: RunContext, build: Build, played: Sequence[Transcript], item: str, more_output: int = 0
) -> None:
    ended = {
        one.game: one
        for one in played
        if one.ending is Ending.EXITED and not one.game.needs_harness
    }
    games = sorted(ended.values(), key=lambda one: (one.game.hidden, len(one.moves)))
    if not games:
        return
    if (finder := leak_finder_for(build)) is None:
        play.verdict.passed(item, _frees_by_itself(build))
        return
    runner = play.runner(with_room(finder.executable, more_output))
    again = (
        runner.play_in_full(replace(one.game, wanted_files=(finder.report_file,))) for one in games
    )
    reports = [
        (game, report)
        for game, one in zip(games, again, strict=True)
        for report in one.files
        if report
    ]
    if len(reports) < len(games):
        play.verdict.cannot_tell(
            item, "The program ends in a way, such as _exit(), that leaves no list of its blocks."
        )
    if not reports:
        return
    play.verdict.passed(item, f"nothing is left after {count(len(reports), 'run')}")
    told = set[tuple[str, int]]()
    for (game, _), leaks in zip(reports, finder.leaks_in([one for _, one in reports]), strict=True):
        for leak in (one for one in leaks if one[:2] not in told):
            told.add(leak[:2])
            file = build.shown_names.get(leak.file, leak.file)
            play.verdict.fail(
                item, _summary(leak), game, cause=_NOT_FREED, file=file, line=leak.line
            )


def _frees_by_itself(build: Build) -> str:
    return f"{build.language.title} frees memory by itself"


def _summary(leak: Leak) -> str:
    amount = f"{count(leak.blocks, 'block')}, {count(leak.size, 'byte')}"
    if leak.line:
        return f"Memory that line {leak.line} allocates is never freed: {amount}."
    return f"Memory that the test hands over is never freed: {amount}."
