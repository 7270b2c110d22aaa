"""Plays the games again under the sanitizers."""

import re
import shutil
from collections.abc import Sequence

from msgspec.structs import replace

from grader.judge.endings import when
from grader.judge.ledger import Ledger
from grader.judge.sanitizer_report import explain_report, gave_up, is_memory_error, signature
from grader.judge.shrink import shrink
from grader.judge.verdict import Verdict
from grader.run.build import Build
from grader.run.runner import Patience, Runner
from grader.run.transcript import Ending, Transcript
from grader.source.facts import Where
from grader.text import count, decode


def judge_memory(build: Build, program: Runner, check: str, verdict: Ledger) -> None:
    played = list({transcript.game: transcript for transcript in program.played}.values())
    played.sort(key=lambda transcript: transcript.game.hidden)
    crashed = [transcript for transcript in played if transcript.ending is Ending.CRASHED]
    calm = [transcript for transcript in played if not transcript.ending.is_runaway]
    # An overrun that resets a loop's counter shows as an endless loop, so one of those goes too.
    looping = [transcript for transcript in played if transcript.ending.is_runaway][:1]
    if not played:
        return
    if (executable := build.sanitized()) is not None:
        patience = Patience(min(program.patience.runaways, 1))
        with Runner(
            build, executable, patience, sanitized=True, use_bulk=program.plays_in_bulk
        ) as checked:
            games = [transcript.game for transcript in (*crashed[:1], *calm, *looping)]
            again = checked.play_all(games)
            for transcript in again:
                if is_memory_error(decode(transcript.sanitizer_report)):
                    _report(build, checked, program, transcript, check, verdict)
                    return
        if seen := sum(bool(t.outputs) and not gave_up(decode(t.sanitizer_report)) for t in again):
            verdict.passed(check, f"{count(seen, 'game')} played under the sanitizers")
    if build.expects_sanitizers and not (verdict.was_observed(check) or crashed):
        verdict.concern(
            f'The sanitizers cannot run this program, so "{check}" saw only that it does not crash.'
        )
    if crashed:
        game = min(crashed, key=lambda transcript: (transcript.game.hidden, len(transcript.moves)))
        if not game.game.needs_harness:
            game = shrink(program, game, lambda shorter: shorter.ending is Ending.CRASHED)
            if program.plays_in_bulk and program.play(game.game).ending is not Ending.CRASHED:
                program.has_disagreed = True
                return
        verdict.fail(check, verdict.ending(game), game)
    verdict.passed(check, "no crash seen")


def _report(
    build: Build, checked: Runner, plain: Runner, found: Transcript, check: str, verdict: Verdict
) -> None:
    error = signature(decode(found.sanitizer_report))
    if not found.game.needs_harness:
        found = shrink(checked, found, lambda t: signature(decode(t.sanitizer_report)) == error)
        # It may be the stand-in streams that broke, as they do under freopen().
        if plain.plays_in_bulk and not is_memory_error(
            decode(checked.play(found.game).sanitizer_report)
        ):
            plain.has_disagreed = True
            return
    report = decode(found.sanitizer_report)
    breach = explain_report(report, build.facts, lambda addresses: _locate(build, addresses))
    summary, shown = f"{breach.summary} It happens {when(found)}.", None
    if not found.game.needs_harness:
        shown = plain.play(replace(found.game, moves=found.moves))
        if shown.ending is Ending.CRASHED:
            summary = f"{breach.summary} {verdict.ending(shown)}"
    file, line = breach.where
    verdict.fail(
        check, summary, shown, cause=breach.cause, file=build.shown_names.get(file, file), line=line
    )


def _locate(build: Build, addresses: Sequence[str]) -> Where | None:
    """The sanitizers' own look-up takes longer than all the games together."""
    tool, executable = shutil.which("addr2line"), build.sanitized()
    if tool is None or executable is None or not addresses:
        return None
    log = build.run_tool([tool, "-s", "-e", executable.name, *addresses]).result().log
    places = re.findall(r"^(.+):([1-9]\d*)", decode(log), re.M)
    own = (Where(file, int(line)) for file, line in places if (build.folder / file).exists())
    return next(own, None)
