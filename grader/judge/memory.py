"""Plays the games again under the sanitizers, and traces failures to uninitialised variables."""

import re
import shutil
from collections.abc import Sequence

from grader.judge.compiler_messages import read_diagnostics, uninitialised
from grader.judge.endings import when
from grader.judge.findings import Cause, Failure
from grader.judge.sanitizer_report import explain_report, is_memory_error, signature
from grader.judge.shrink import shrink
from grader.judge.verdict import Verdict
from grader.run.build import Build
from grader.run.program import Patience, Program
from grader.run.transcript import Ending, Game, Transcript
from grader.source.facts import Where
from grader.text import count, decode, listing


def judge_memory(build: Build, program: Program, check: str, verdict: Verdict) -> None:
    played = list({transcript.game: transcript for transcript in program._played}.values())
    crashed = [transcript for transcript in played if transcript.ending is Ending.CRASHED]
    calm = [transcript for transcript in played if not transcript.ending.is_runaway]
    # An overrun that resets a loop's counter shows as an endless loop, so one of those goes too.
    looping = [transcript for transcript in played if transcript.ending.is_runaway][:1]
    if (executable := build.sanitized()) is not None:
        patience = Patience(min(program._patience.runaways, 1))
        with Program(build, executable, patience, True, program._player() is not None) as checked:
            games = [transcript.game for transcript in (*crashed[:1], *calm, *looping)]
            for transcript in checked.play_all(games):
                if is_memory_error(decode(transcript.sanitizer_report)):
                    _report(build, checked, program, transcript, check, verdict)
                    return
        verdict.passed(check, f"{count(len(games), 'game')} played under the sanitizers")
    if crashed:
        game = min(crashed, key=lambda transcript: len(transcript.moves))
        if not game.game.needs_harness:
            game = shrink(program, game, lambda shorter: shorter.ending is Ending.CRASHED)
        verdict.fail(check, verdict.ending(game), game)
    verdict.passed(check, "no crash seen; the sanitizers could not be used")


def _report(
    build: Build, checked: Program, plain: Program, found: Transcript, check: str, verdict: Verdict
) -> None:
    error = signature(decode(found.sanitizer_report))
    if not found.game.needs_harness:
        found = shrink(checked, found, lambda t: signature(decode(t.sanitizer_report)) == error)
    report = decode(found.sanitizer_report)
    breach = explain_report(report, build.facts, lambda addresses: _locate(build, addresses))
    summary, shown = f"{breach.summary} It happens {when(found)}.", None
    if not found.game.needs_harness:
        shown = plain.play(Game(found.moves, found.game.chance))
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


def blame_uninitialised(build: Build, program: Program, verdict: Verdict) -> None:
    """A failing game that goes otherwise when variables start at 0 depends on one never set."""
    examples = [
        failure.example
        for finding in verdict._findings.values()
        for failure in finding.failures
        if failure.example
    ]
    if not examples or program._patience.runaways > 1 or (zeroed := build.zero_filled()) is None:
        return
    games = {Game(example.moves, example.chance) for example in examples}
    with Program(build, zeroed, program._patience) as other:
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

    verdict._explain_all(cause_of)
