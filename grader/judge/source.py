"""What is judged without playing: the file's name, whether it compiles, and the source rules."""

from pathlib import Path

from grader.intake.submission import Submission
from grader.judge.findings import Cause, Diagnostic
from grader.judge.header import check_header
from grader.judge.portability import portability_note
from grader.judge.rules import check_rules
from grader.judge.verdict import Verdict
from grader.run.build import Build
from grader.run.transcript import Ending
from grader.run.workshop import ToolResult
from grader.source.cleaning import clean_source
from grader.spec.model import Spec, needs_parsing


def judge_source(
    spec: Spec, submission: Submission, build: Build, is_built: bool, verdict: Verdict
) -> None:
    main = submission.files[0]
    source, pasted_line = clean_source(main.data, c_like=not build.language.run)
    if pasted_line:
        verdict.note(
            "no-break-spaces",
            f"From line {pasted_line} on, the source has no-break spaces, as text pasted from a web "
            "page does. They were read as spaces, but many compilers refuse them: retype them.",
        )
    if spec.build.windows_habits and (note := portability_note(build)):
        verdict.note("portability", note)
    if named := spec.item_checking("file-name"):
        verdict.passed(
            named.id, "the file was renamed after hand-in" if submission.is_renamed else ""
        )
        if Path(main.name).name != spec.file and not submission.is_renamed:
            verdict.fail(named.id, f'The file is named "{main.name}", and must be "{spec.file}".')
    for item in spec.rubric:
        if item.rules is None or (not is_built and needs_parsing(item.rules)):
            continue
        breaches = list(check_rules(item.rules, build.own_facts)) if is_built else []
        if item.rules.header:
            breaches += check_header(item.rules.header, source, main.name, build.language)
        verdict.passed(item.id)
        for summary, (file, line), cause in breaches:
            shown = build.shown_names.get(file, file)
            verdict.fail(item.id, summary, cause=cause, file=shown, line=line)


def fail_to_compile(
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
