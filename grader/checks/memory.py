"""`check: memory`: plays the games again under the sanitizers, and takes the blame for crashes."""

from collections.abc import Collection, Iterator, Sequence

from msgspec.structs import replace

from grader.explain.endings import when
from grader.judge.check import Check, Play
from grader.judge.faults import Fault, Reviewed, record, record_faults
from grader.judge.shrink import shrink
from grader.languages.build import Sanitized
from grader.run.runner import Runner
from grader.run.transcript import Ending, Transcript
from grader.text import count, decode


class Memory(Check):
    def decides(self) -> Collection[str]:
        return self.spec.checked_by("memory") if self.spec.has_games else ()

    def judge(self, play: Play) -> None:
        played = sorted(
            {one.game: one for one in play.program.played}.values(), key=lambda one: one.game.hidden
        )
        for item in self.decides() if played else ():
            sanitized, crashed = (
                play.build.sanitized(),
                [one for one in played if one.ending is Ending.CRASHED],
            )
            if (
                sanitized
                and sanitized.executable
                and _has_error(play, sanitized, play.runner(sanitized.executable), played, item)
            ):
                return
            if crashed:
                _report_crash(
                    play, min(crashed, key=lambda one: (one.game.hidden, len(one.moves))), item
                )
            elif sanitized and not play.verdict.was_observed(item):
                play.verdict.concern(
                    f'The sanitizers cannot run this program, so "{item}" saw only that it does not crash.'
                )
            play.verdict.passed(item, "no crash seen")


def _has_error(
    play: Play, sanitized: Sanitized, checked: Runner, played: Sequence[Transcript], item: str
) -> bool:
    crashed = [one for one in played if one.ending is Ending.CRASHED][:1]
    calm = [one for one in played if not one.ending.is_runaway]
    # An overrun that resets a loop's counter shows as an endless loop, so one of those goes too.
    looping = [one for one in played if one.ending.is_runaway][:1]
    again = checked.play_all([one.game for one in (*crashed, *calm, *looping)])
    for game in again:
        if sanitized.error_in(decode(game.sanitizer_report)):
            _report_error(play, sanitized, checked, game, item)
            return True
    if seen := sum(
        bool(one.outputs) and not sanitized.gave_up(decode(one.sanitizer_report)) for one in again
    ):
        play.verdict.passed(item, f"{count(seen, 'game')} played under the sanitizers")
    return False


def _report_error(
    play: Play, sanitized: Sanitized, checked: Runner, found: Transcript, item: str
) -> None:
    def error_in(game: Transcript) -> str:
        return sanitized.error_in(decode(game.sanitizer_report))

    error, shown = error_in(found), None
    if not found.game.needs_harness:
        found = shrink(checked, found, lambda game: error_in(game) == error)
        # It may be the stand-in streams that broke, as they do under freopen().
        if checked.plays_in_bulk and not error_in(checked.play(found.game)):
            checked.confirm(found)
            return
        shown = play.program.play(replace(found.game, moves=found.moves))
    told = sanitized.explain(decode(found.sanitizer_report))
    ending = (
        play.verdict.ending(shown)
        if shown and shown.ending is Ending.CRASHED
        else f"It happens {when(found)}."
    )
    fault = Fault(
        item, summary=f"{told.summary} {ending}", cause=told.cause, file=told.file, line=told.line
    )
    record(play.verdict, fault, shown)


def _report_crash(play: Play, game: Transcript, item: str) -> None:
    program = play.program

    def review(game: Transcript) -> Iterator[Fault]:
        if game.ending is Ending.CRASHED:
            yield Fault(item, "crash", len(game.moves), summary=play.verdict.ending(game))

    # One that only bulk play shows would be taken to explain why the terminal disagrees.
    if not game.game.needs_harness and program.play(game.game).ending is not Ending.CRASHED:
        program.confirm(game)
        return
    record_faults(
        program, play.verdict, [Reviewed(game, review, can_shrink=not game.game.needs_harness)]
    )
