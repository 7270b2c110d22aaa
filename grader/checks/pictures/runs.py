"""Runs a program's tests again, with a runtime that keeps what is drawn."""

import dataclasses
from collections.abc import Iterator
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from grader.checks.transcripts.cases import make_test_case
from grader.judge.check import ClassContext
from grader.languages.build import Build
from grader.languages.drawing import FILE, MAX_BYTES, MORE_MEMORY_MB, MORE_SECONDS, SETTING
from grader.output.endings import code_title, describe_ending
from grader.results.pictures import Picture
from grader.run.executable import Executable
from grader.run.options import PlayOptions
from grader.run.runner import Runner
from grader.run.transcript import Ending, Game
from grader.spec.tests import ScriptedGame
from grader.submission import Submission
from grader.text import decode

_MAX_TESTS = 6
"""Of each kind, public and hidden apart. Games that are only for looking at are all run."""
_MAX_PICTURES = 8
_MAX_PRINTED = 2000


class Drawn(msgspec.Struct, frozen=True):
    """What the runtime says of one run."""

    pictures: tuple[Picture, ...] = ()
    was_stopped: bool = False


class PictureRun(NamedTuple):
    key: tuple[str, object]
    """It is the same in the reference's run of the same test."""
    title: str
    hidden: bool
    pictures: tuple[Picture, ...]
    remark: str = ""
    printed: str = ""
    is_for_looking: bool = False


class _Test(NamedTuple):
    key: tuple[str, object]
    title: str
    game: Game
    is_for_looking: bool = False


def picture_runs(
    shared: ClassContext, submission: Submission, build: Build, options: PlayOptions, draws: bool
) -> list[PictureRun]:
    """Returns what each test draws. Unless `draws`, only the games for looking at are run."""
    spec = shared.assignment.spec
    games = [one for one in _games(shared) if draws or one.is_for_looking]
    runs = list(_play(build.executable, games, options)) if games else []
    if draws and spec.calls:
        runs += _calls(shared, build, options)
    if draws and spec.suites:
        runs += _suites(shared, submission, build)
    if draws and not games and not any(one.pictures for one in runs if not one.hidden):
        whole = _Test(("program", 0), "The whole program", Game(), not spec.tests)
        runs += _play(build.executable, [whole], options)
    return runs


def _games(shared: ClassContext) -> list[_Test]:
    assignment, for_looking, others = shared.assignment, [], []
    for at, listed in enumerate(assignment.spec.games):
        game = make_test_case(listed, assignment).game
        if assignment.spec.is_for_looking(listed):
            for_looking.append(_Test(("game", at), listed.name, _typed(listed, game), True))
        elif not listed.spare:
            others.append(_Test(("game", at), listed.name, game))
    return [*for_looking, *_first(others)]


def _typed(listed: ScriptedGame, game: Game) -> Game:
    """Returns the game with its input typed, so that a closing "Press Enter" gets its key."""
    if listed.input is None:
        return game
    return replace(game, moves=tuple(listed.input.splitlines()), piped=None)


def _first(tests: list[_Test]) -> list[_Test]:
    public = [one for one in tests if not one.game.hidden]
    hidden = [one for one in tests if one.game.hidden]
    return public[:_MAX_TESTS] + hidden[:_MAX_TESTS]


def _calls(shared: ClassContext, build: Build, options: PlayOptions) -> Iterator[PictureRun]:
    from grader.checks.calls.driver import Driver, calls_for
    from grader.checks.calls.plan import plan_calls

    calls = calls_for(build.language.name, shared.assignment.spec.calls)
    driver, tests = Driver(shared.assignment, build, calls), dict[int, _Test]()
    for case in shared.once(plan_calls).cases:
        if case.at in calls and case.at not in tests:
            game = driver.game(case)
            tests[case.at] = _Test(("call", case.at), code_title(game.call).strip("`"), game)
    for is_hidden in (False, True):
        own = driver.build if is_hidden else driver.build_without_hidden()
        chosen = [one for one in _first([*tests.values()]) if one.game.hidden == is_hidden]
        yield from _play(own.executable, chosen, options)


def _suites(shared: ClassContext, submission: Submission, build: Build) -> Iterator[PictureRun]:
    from grader.checks.suites.plan import plans_of
    from grader.checks.suites.planned_runs import run_plans
    from grader.checks.suites.runner import Grading

    plans = [
        plan for plan in shared.once(plans_of) if plan.suite.runner == build.language.test_runner
    ]
    with Grading(shared, build, keeps_pictures=True) as grading:
        for done in run_plans(plans, submission, grading):
            for one in done.outcomes:
                pictures, remark = _read(one.result.drawn.encode(errors="replace"))
                is_hidden = one.is_hidden or one.run.is_private
                yield PictureRun(("suite", one.test.id), one.test.name, is_hidden, pictures, remark)


def _play(usual: Executable, tests: list[_Test], options: PlayOptions) -> Iterator[PictureRun]:
    """Plays at a terminal, up to the first test that meets a limit."""
    limits = replace(usual.limits, cpu_seconds=usual.limits.cpu_seconds + MORE_SECONDS)
    executable = dataclasses.replace(
        usual, limits=limits, runtime_memory_mb=usual.runtime_memory_mb + MORE_MEMORY_MB
    )
    for test in tests:
        settings = (*options.settings, (SETTING, str(len(test.game.moves))))
        game = replace(test.game, wanted_files=(FILE,), file_room=test.game.file_room + MAX_BYTES)
        with Runner(executable, dataclasses.replace(options, settings=settings)) as runner:
            played = runner.play_in_full(game)
        pictures, remark = _read(played.files[0] or b"")
        played = replace(played, game=test.game)
        if played.ending is not Ending.EXITED:
            remark = f"{describe_ending(played, limits)} {remark}".strip()
        printed = ""
        if test.is_for_looking and not played.ending.is_runaway:
            typed = [*(f"{move}\n" for move in played.moves), ""]
            turns = (decode(one) + line for one, line in zip(played.outputs, typed, strict=False))
            printed = "".join(turns).rstrip()
            printed = printed if len(printed) <= _MAX_PRINTED else f"{printed[:_MAX_PRINTED]}…"
        yield PictureRun(
            test.key, test.title, game.hidden, pictures, remark, printed, test.is_for_looking
        )
        if played.ending.is_runaway and not test.is_for_looking:
            return


def _read(data: bytes) -> tuple[tuple[Picture, ...], str]:
    """Returns the pictures that a run left, and a remark on what they lack."""
    try:
        drawn = msgspec.json.decode(data, type=Drawn) if data else Drawn()
    except (msgspec.DecodeError, UnicodeError, RecursionError):
        return (), "Its pictures could not be read."
    pictures, remarks = drawn.pictures[:_MAX_PICTURES], []
    if drawn.was_stopped:
        remarks.append("It went on drawing, and was stopped.")
    if left_out := sum(one.left_out for one in pictures):
        remarks.append(f"The drawing is too large to show whole: {left_out:,} shapes are left out.")
    if len(drawn.pictures) > _MAX_PICTURES:
        remarks.append(f"Only its first {_MAX_PICTURES} pictures are shown.")
    return pictures, " ".join(remarks)
