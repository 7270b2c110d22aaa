"""`check: memory`: plays the games again under the sanitizers, and takes the blame for crashes."""

import dataclasses
from collections.abc import Collection, Iterator, Sequence

from msgspec.structs import replace

from grader.checks.exercise import withhold_unless_exercised
from grader.judge.check import Check, Replay, RunContext
from grader.judge.fault_loop import record, record_faults
from grader.judge.faults import Fault, Reviewed
from grader.judge.harness import is_ordinary
from grader.judge.replay import can_replay, other_replays, with_room
from grader.judge.shrink import shrink
from grader.languages.debugging import Sanitized, sanitized_for
from grader.output.endings import when
from grader.run.executable import Executable
from grader.run.runner import Runner
from grader.run.transcript import Ending, Transcript
from grader.text import count, decode

# The sanitizers make a program several times slower and larger, which is not its fault.
_TIMES_SLOWER, _TIMES_LARGER = 10, 4


class Memory(Check):
    def decides(self) -> Collection[str]:
        if self.spec.has_games or can_replay(self.all_checks, "memory"):
            return self.spec.checked_by("memory")
        return ()

    def judge(self, play: RunContext) -> None:
        for item in self.decides():
            distinct = {one.game: one for one in play.program.played}.values()
            own = Replay(
                play.build, play.program, sorted(distinct, key=lambda one: one.game.hidden)
            )
            others = other_replays(self.all_checks, play)
            for replay in (own, *others):
                if replay.played:
                    _judge(play, replay, item)
                    if play.verdict.has_failed(item):
                        break
            withhold_unless_exercised(play, others, item)


def _judge(play: RunContext, replay: Replay, item: str) -> None:
    """Judges one build's tests: by the sanitizers where it can, and then by their crashes."""
    sanitized = sanitized_for(replay.build)
    if sanitized and sanitized.executable:
        executable = with_room(sanitized.executable, replay.more_output)
        if _has_error(play, replay, sanitized, executable, item):
            return
    elif sanitized:
        _cannot_tell(play, item, "This program cannot be compiled with memory checks.")
    elif replay.build.tools.lacks_sanitizers:
        _cannot_tell(
            play, item, "The tools that check memory are not installed here, or cannot start."
        )
    if crashed := [one for one in replay.played if one.ending is Ending.CRASHED]:
        _report_crash(
            play,
            replay.runner,
            min(crashed, key=lambda one: (one.game.hidden, len(one.moves))),
            item,
        )
    play.verdict.passed(item, "no crash seen")


def _cannot_tell(play: RunContext, item: str, why: str) -> None:
    """Leaves the item undecided, unless it is only advice, which must not hold the score up."""
    if any(one.id == item and (one.worth or one.gate) for one in play.build.spec.rubric):
        play.verdict.cannot_tell(item, f"{why} So an index outside its array would go unseen.")


def _has_error(
    play: RunContext, replay: Replay, sanitized: Sanitized, executable: Executable, item: str
) -> bool:
    """Plays the tests under the sanitizers, records the result, and returns whether they found an
    error.
    """
    played = replay.played
    crashed = [one for one in played if one.ending is Ending.CRASHED][:1]
    finished_games = [one for one in played if not one.ending.is_runaway]
    # An overrun that resets a loop's counter shows as an endless loop, so one of those goes too.
    looping = [one for one in played if one.ending.is_runaway][:1]

    def reports_error(runner: Runner, games: Sequence[Transcript]) -> bool:
        for game in games:
            if sanitized.error_in(decode(game.sanitizer_report)):
                _report_error(play, replay.runner, sanitized, runner, game, item)
                return True
        return False

    checked = play.runner(executable, replay.runner)
    again = checked.play_all([one.game for one in (*crashed, *finished_games, *looping)])
    if reports_error(checked, again):
        return True
    play.verdict.evidence.sanitized_games += again
    ends_in_time = {one.game for one in finished_games}
    stopped = [one.game for one in again if one.ending.is_runaway and one.game in ends_in_time]
    if stopped:
        with_more_time = play.runner(_with_wider_limits(executable), replay.runner)
        finished = with_more_time.play_each(stopped)
        if reports_error(with_more_time, finished):
            return True
        if finished[-1].ending.is_runaway:
            _cannot_tell(
                play, item, "With memory checks on, the program does not finish every test."
            )
    checked_count = sum(
        bool(one.outputs) and not sanitized.gave_up(decode(one.sanitizer_report)) for one in again
    )
    if checked_count:
        noun = "call" if played[0].game.call else "run"
        play.verdict.passed(item, f"no misuse of memory in {count(checked_count, noun)}")
    else:
        _cannot_tell(play, item, "This program cannot be run with memory checks.")
    return False


def _with_wider_limits(executable: Executable) -> Executable:
    limits = executable.limits
    wider = replace(
        limits,
        cpu_seconds=limits.cpu_seconds * _TIMES_SLOWER,
        wall_seconds=limits.wall_seconds * _TIMES_SLOWER,
        memory_mb=limits.memory_mb * _TIMES_LARGER,
    )
    return dataclasses.replace(executable, limits=wider)


def _report_error(
    play: RunContext,
    program: Runner,
    sanitized: Sanitized,
    checked: Runner,
    found: Transcript,
    item: str,
) -> None:
    """Shrinks the game in which the sanitizers found an error, and fails `item` with it."""

    def error_in(game: Transcript) -> str:
        return sanitized.error_in(decode(game.sanitizer_report))

    error, shown = error_in(found), None
    if is_ordinary(found.game):
        found = shrink(checked, found, lambda game: error_in(game) == error)
        # It may be the stand-in streams that broke, as they do under freopen().
        if checked.plays_in_bulk and not error_in(checked.play(found.game)):
            checked.confirm(found)
            return
        shown = program.play(replace(found.game, moves=found.moves))
    explanation = sanitized.explain(decode(found.sanitizer_report))
    if shown and shown.ending is Ending.CRASHED:
        ending = play.verdict.ending(shown)
    else:
        ending = f"It happens {when(found)}."
    fault = Fault(
        item,
        summary=f"{explanation.summary} {ending}",
        cause=explanation.cause,
        file=explanation.file,
        line=explanation.line,
    )
    record(play.verdict, fault, shown)


def _report_crash(play: RunContext, program: Runner, game: Transcript, item: str) -> None:
    """Fails `item` for a crash that the sanitizers did not explain."""

    def review(game: Transcript) -> Iterator[Fault]:
        if game.ending is Ending.CRASHED:
            yield Fault(item, "crash", len(game.moves), summary=play.verdict.ending(game))

    # One that only bulk play shows would be taken to explain why the terminal disagrees.
    if is_ordinary(game.game) and program.play(game.game).ending is not Ending.CRASHED:
        program.confirm(game)
        return
    record_faults(
        program, play.verdict, [Reviewed(game, review, can_shrink=is_ordinary(game.game))]
    )
