"""`check: leaks`: plays the games that end again, with a build that lists what it never frees."""

from collections.abc import Collection, Sequence

from msgspec.structs import replace

from grader.checks.exercise import withhold_unless_exercised
from grader.judge.check import Check, RunContext
from grader.judge.harness import is_ordinary
from grader.judge.replay import can_replay, other_replays, with_room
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
        can_end = spec.code or can_replay(self.all_checks, "leaks")
        for at, item in enumerate(spec.rubric):
            if item.check != "leaks":
                continue
            for language in languages_of(spec):
                if not language.can_tell_leaks:
                    yield ("rubric", at), f'leaks cannot be found in "language: {language.name}"'
            if not (can_end or item.id in spec.withheld_checks):
                yield (
                    ("rubric", at),
                    'leaks show only at the end; add a game that ends, or a call with "frees: true"',
                )

    def decides(self) -> Collection[str]:
        return self.spec.checked_by("leaks")

    def judge(self, play: RunContext) -> None:
        for item in self.decides():
            _judge(play, play.build, play.program.played, item)
            others = other_replays(self.all_checks, play)
            for replay in others:
                if replay.must_free is None:
                    continue
                _judge(play, replay.build, replay.must_free, item, replay.more_output)
                if play.build.language.frees_by_itself and not replay.must_free:
                    play.verdict.passed(item, _frees_by_itself(play.build))
            # With nothing to free, no test need end. One that passes shows that the program works.
            tested = play.build.spec.played_checks - {item}
            if play.build.language.frees_by_itself and any(map(play.verdict.has_passed, tested)):
                play.verdict.passed(item, _frees_by_itself(play.build))
            withhold_unless_exercised(play, others, item)


def _judge(
    play: RunContext, build: Build, played: Sequence[Transcript], item: str, more_output: int = 0
) -> None:
    """Plays the games that ended again under the leak finder, and fails `item` for each leak."""
    ended = {
        one.game: one for one in played if one.ending is Ending.EXITED and is_ordinary(one.game)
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
    play.verdict.passed(item, f"all memory is freed in {count(len(reports), 'run')}")
    reported: set[tuple[str, int]] = set()
    for (game, _), leaks in zip(reports, finder.leaks_in([one for _, one in reports]), strict=True):
        for leak in leaks:
            if (leak.file, leak.line) in reported:
                continue
            reported.add((leak.file, leak.line))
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
