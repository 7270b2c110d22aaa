"""Everything that is done to one submission: build, play, and judge."""

import contextlib
import re
import tempfile
from collections.abc import Iterator
from pathlib import Path

from msgspec.structs import replace

from grader.errors import GraderError
from grader.intake.submission import Submission
from grader.judge.compiler_messages import read_diagnostics
from grader.judge.findings import Cause, Diagnostic, Examination, Finding
from grader.judge.games import judge_games
from grader.judge.header import check_header
from grader.judge.memory import judge_memory
from grader.judge.portability import portability_note
from grader.judge.root_causes import blame_greedy_scanf, blame_uninitialised
from grader.judge.rules import check_rules
from grader.judge.verdict import Verdict
from grader.run.build import Build
from grader.run.program import Program
from grader.run.transcript import Ending
from grader.run.workshop import ToolResult, Workshop
from grader.source.cleaning import clean_source
from grader.spec.languages import LANGUAGES
from grader.spec.load import Assignment
from grader.spec.model import Rules, Spec
from grader.text import decode

_MAX_LOG_CHARACTERS = 6000


def examine(
    assignment: Assignment, workshop: Workshop, submission: Submission, seed: int, scratch: Path
) -> Examination:
    """Never raises for one submission's sake: our own failures come back as `error` findings."""
    try:
        return _examine(assignment, workshop, submission, seed, scratch)
    except Exception as error:
        return failed_examination(assignment.spec, _describe(error))


def failed_examination(spec: Spec, reason: str) -> Examination:
    checks = (check for item in spec.rubric for check in item.checks)
    return Examination(dict.fromkeys(checks, Finding("error", detail=reason)))


@contextlib.contextmanager
def prepare_build(
    spec: Spec, workshop: Workshop, submission: Submission, scratch: Path
) -> Iterator[Build]:
    files = {file.name: clean_source(file.data, c_like=True)[0] for file in submission.files}
    with (
        tempfile.TemporaryDirectory(dir=scratch, ignore_cleanup_errors=True) as folder,
        Build(workshop, spec, files, submission.programs, Path(folder)) as build,
    ):
        yield build


def _examine(
    assignment: Assignment, workshop: Workshop, submission: Submission, seed: int, scratch: Path
) -> Examination:
    spec = assignment.spec
    compiles = spec.item_checking("compiles")
    if not submission.programs:
        verdict = Verdict(spec)
        blamed = compiles or spec.rubric[0]
        if not submission.is_ambiguous:
            verdict.fail(blamed.id, submission.problem)
        return _conclude(spec, verdict, "" if submission.is_ambiguous else blamed.id)
    with prepare_build(spec, workshop, submission, scratch) as build:
        compiled = build.compile(sanitize=spec.item_checking("memory") is not None)
        diagnostics = read_diagnostics(compiled.log, build.shown_names)
        if compiled.succeeded:
            verdict = _play_either_way(assignment, submission, build, seed)
        else:
            _judge_source(spec, submission, None, verdict := Verdict(spec))
    blamed = compiles or spec.rubric[0]
    if not compiled.succeeded:
        _fail_to_compile(blamed.id, compiled, diagnostics, spec, verdict)
    elif compiles:
        verdict.passed(compiles.id)
    examination = _conclude(spec, verdict, blamed.id if not compiled.succeeded else None)
    log = "" if compiled.succeeded else _stable_log(compiled.log, workshop)
    return replace(examination, diagnostics=diagnostics, compiler_log=log)


def _play_either_way(
    assignment: Assignment, submission: Submission, build: Build, seed: int
) -> Verdict:
    """`fflush(stdin)` drops typed text on Windows and does nothing elsewhere; either may be meant."""
    verdict = _play(assignment, submission, build, seed)
    flushes = any(
        use.name == "fflush" and use.first_argument == "stdin" for use in build.facts.uses
    )
    if not (flushes and assignment.spec.build.windows_habits and _failures(verdict)):
        return verdict
    build.settings["GRADER_FLUSH_DROPS"] = "1"
    as_on_windows = _play(assignment, submission, build, seed)
    return min(verdict, as_on_windows, key=_failures)


def _failures(verdict: Verdict) -> int:
    return sum(finding.status != "pass" for finding in verdict._findings.values())


def _play(
    assignment: Assignment, submission: Submission, build: Build, seed: int, use_bulk: bool = True
) -> Verdict:
    spec, memory = assignment.spec, assignment.spec.item_checking("memory")
    with Program(build, build.executable, use_bulk=use_bulk) as program:
        verdict = Verdict(spec, program.confirm)
        _judge_source(spec, submission, build, verdict)
        verdict._played.clear()
        judge_games(program, assignment, seed, verdict)
        if assignment.referee is not None:
            assignment.referee.judge(program, spec, seed, verdict)
        if memory:
            judge_memory(build, program, memory.id, verdict)
        # A memory error explains a difference between two runs. Otherwise the terminal decides.
        if use_bulk and program._disagreed and not (memory and verdict.has_failed(memory.id)):
            return _play(assignment, submission, build, seed, use_bulk=False)
        blame_uninitialised(build, program, verdict)
        blame_greedy_scanf(build.facts, verdict)
    return verdict


def _judge_source(
    spec: Spec, submission: Submission, build: Build | None, verdict: Verdict
) -> None:
    main = submission.files[0]
    source, pasted_line = clean_source(main.data, c_like=True)
    if pasted_line:
        verdict.note(
            "no-break-spaces",
            f"From line {pasted_line} on, the source has no-break spaces, as text pasted from a web "
            "page does. They were read as spaces, but many compilers refuse them: retype them.",
        )
    if build and spec.build.windows_habits and (note := portability_note(build.facts)):
        verdict.note("portability", note)
    if named := spec.item_checking("file-name"):
        verdict.passed(named.id, "the file was renamed after hand-in" * submission.is_renamed)
        if Path(main.name).name != spec.file and not submission.is_renamed:
            verdict.fail(named.id, f'The file is named "{main.name}", and must be "{spec.file}".')
    for item in spec.rubric:
        if item.rules is None or not (build or replace(item.rules, header=()) == Rules()):
            continue
        language = LANGUAGES[spec.language]
        breaches = list(check_rules(item.rules, build.facts)) if build else []
        if item.rules.header:
            breaches += check_header(item.rules.header, decode(source), main.name, language)
        verdict.passed(item.id)
        for summary, (file, line), cause in breaches:
            shown = build.shown_names.get(file, file) if build else file
            verdict.fail(item.id, summary, cause=cause, file=shown, line=line)


def _fail_to_compile(
    check: str,
    result: ToolResult,
    diagnostics: tuple[Diagnostic, ...],
    spec: Spec,
    verdict: Verdict,
) -> None:
    first = next((one for one in diagnostics if one.level == "error"), None)
    if result.ending is Ending.CPU_LIMIT:
        limit = f"{spec.limits.compile_seconds:g} s"
        verdict.fail(check, f"Compiling the program takes longer than the limit of {limit}.")
    elif result.ending.is_runaway:
        verdict.fail(
            check, f"The compiler was stopped at its {result.ending.value.replace('-', ' ')}."
        )
    elif first is None:
        verdict.fail(check, "The program does not compile; the compiler's own words are below.")
    else:
        kind = "compile-" + "-".join(first.advice.lower().split()[1:5])
        cause = Cause(kind, first.advice) if first.advice else None
        summary = f"The program does not compile: {first.message}"
        verdict.fail(check, summary, cause=cause, file=first.file, line=first.line)


def _stable_log(log: bytes, workshop: Workshop) -> str:
    """Without this machine's paths and temporary names, which differ from run to run."""
    text = decode(log).replace(workshop.toolchain.folder, "grader")
    return re.sub(r"(?:\./)?(?:cc\w{6}|\S+-[0-9a-f]{6})\.o\b", "program.o", text)[
        :_MAX_LOG_CHARACTERS
    ]


def _conclude(spec: Spec, verdict: Verdict, blocker: str | None) -> Examination:
    """A check that nothing spoke of was blocked by `blocker`, or else by the first failure."""
    findings = verdict._findings
    if blocker is None:
        blocker = next((item.id for item in spec.rubric if verdict.has_failed(item.id)), None)
    complete = {}
    for check in (c for item in spec.rubric if item.check != "manual" for c in item.checks):
        if check in findings:
            complete[check] = findings[check]
        elif check in spec.withheld:
            complete[check] = Finding("skip", detail="Decided by hidden tests, after you hand in.")
        elif blocker is None:
            complete[check] = Finding("error", detail="Nothing in the spec judged this item.")
        else:
            complete[check] = Finding("skip", blocked_by=blocker)
    return Examination(complete, tuple(verdict._notes.values()))


def _describe(error: Exception) -> str:
    import traceback

    if isinstance(error, GraderError):
        return str(error)
    if isinstance(error, OSError):
        return error.strerror or str(error)
    frame = traceback.extract_tb(error.__traceback__)[-1]
    return f"{type(error).__name__}: {error} ({Path(frame.filename).name}:{frame.lineno})"
