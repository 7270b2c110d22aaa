"""Puts a failed command into words: a compiler's error, a memory error, or how it ended."""

import re
import signal
from collections.abc import Iterable

from msgspec.structs import replace

from grader.checks.suites.commands.lines import C_SUFFIXES, title_of
from grader.checks.suites.commands.machine_faults import missing_program
from grader.checks.suites.commands.steps import Step
from grader.checks.suites.runner import SourceLine, SuiteRun, TestResult
from grader.languages.c.messages import in_gnu_words, placed, read_compiler_log
from grader.languages.hints import cause_for
from grader.output.endings import describe_signal
from grader.results.findings import Cause, Diagnostic
from grader.run.transcript import Ending
from grader.text import decode

_PLACE = re.compile(r"(?<![\w./+-])([\w./+-]{1,250}):(\d{1,9})\b")
_ASSERTION = re.compile(r"(\S+):(\d+): .*Assertion [`'](.*)' failed")
_NO_RULE = re.compile(
    r"No rule to make target [`'][^']+'(?:, needed by [`'][^']+')?"
    r"|Cannot find source file:\s+\S+|\S+: No such file or directory(?=\ncompilation terminated)"
)
_MEMORY_ERROR = re.compile(
    r"(?m)^(?:.*ERROR: (?:Address|Leak|Memory)Sanitizer: (?P<sanitizer>.*?)(?: on (?:unknown )?address.*| on 0x.*| \(pc .*)?"
    r"|\S+:\d+:\d+: runtime error: (?P<undefined>.*)"
    r"|(?P<valgrind>Invalid (?:read|write|free).*|Mismatched free.*|Conditional jump or move.*"
    r"|Use of uninitialised.*|Syscall param .*|Source and destination overlap.*"
    r"|[\d,]+ (?:\(.*\) )?bytes in [\d,]+ blocks are (?:\w+ lost|still reachable))(?: in loss record.*)?)$"
)
_TEST_FAILURE = re.compile(
    r"(?m)^(\S+):(\d{1,9}): (?:Failure|FAILED:|(?:FATAL )?ERROR:)\s+(.+(?:\n(?!\[  FAILED).+){0,5})"
)
_TRACEBACK = re.compile(r"(?m)^Traceback \(most recent call last\):\n((?: .*\n)+)(\w.*)")
_FRAME = re.compile(r'(?m)^  File "(.+)", line (\d{1,9})\b')
_EXIT = re.compile(rb"\b(?:_?exit|_Exit|quick_exit)\b")
_LEAK = Cause("leak", "The memory that this line allocates is never freed.")
_MAKE_FAILED = re.compile(r"(?m)^g?make(?:\[\d+\])?: \*\*\* .*")


def line_in(path: str, line: int, paths: Iterable[str]) -> SourceLine | None:
    """Returns the line in the one file that a tool can mean. It may give only the end of a path."""
    path, known = re.sub(r"^(?:\.\.?/)+", "", path), list(paths)
    found = [path] if path in known else [one for one in known if one.endswith(f"/{path}")]
    return SourceLine(found[0], line) if len(found) == 1 and line else None


def student_line(text: str, run: SuiteRun) -> SourceLine | None:
    """Returns the first line of the student's own that a text names."""
    paths = [*run.project.files, *run.course.files]
    named = (line_in(path, int(line), paths) for path, line in _PLACE.findall(text))
    return next((one for one in named if one and one.path in run.project.files), None)


def build_failure(step: Step, run: SuiteRun) -> TestResult | None:
    """Returns the compiler's, the linker's or make's first error, if the output has one."""
    log = decode(in_gnu_words(step.output.encode(errors="replace")))
    log = log.replace("\u2018", "'").replace("\u2019", "'")
    error = next((one for one in read_compiler_log(log, {}) if one.level == "error"), None)
    if error is None or not step.is_build:  # A linter writes its errors as a compiler does.
        found = _NO_RULE.search(log)
        if found is None:
            return None
        return TestResult("", f"{' '.join(found[0].split())}\n{step.output}", could_not_run=True)
    own = {path: run.project.files.get(path, b"") for path in run.project.shown_names}
    error = placed(error, own)
    where = line_in(error.file, error.line, [*run.project.files, *run.course.files])
    in_own = where if where and where.path in run.project.files else None
    at = f"{where.path}:{where.line}: " if where else ""
    return TestResult(
        "",
        f"{at}{error.message}\n{step.output}",
        could_not_run=True,
        place=in_own,
        test_end=None if in_own else where,
        # The advice is on how to mend the line, so it would mislead about one of the course's.
        cause=_advice(replace(error, file=in_own.path), run) if in_own else None,
    )


def _advice(error: Diagnostic, run: SuiteRun) -> Cause | None:
    code = b"".join(run.project.files[error.file].split(b"\n")[error.line - 1 : error.line])
    return cause_for(error.message, run.grading.build.language.hints, code=decode(code))


def memory_error(output: str, run: SuiteRun) -> TestResult | None:
    """Returns the first error that valgrind or a sanitizer reports, at the student's line."""
    found = _MEMORY_ERROR.search(output)
    if found is None:
        return None
    what = found["sanitizer"] or found["undefined"] or found["valgrind"]
    tool = "valgrind" if found["valgrind"] else "The memory check"
    is_leak = bool(re.search("leak|lost|reachable", what))
    # Later stacks tell where the memory came from, which is not where it was misused.
    stacks = re.split(r"\n\n|\n ?Address 0x", output[found.start() :])
    place = student_line("\n".join(stacks[: 2 if is_leak and found["sanitizer"] else 1]), run)
    cause = _LEAK if is_leak and place else None
    return TestResult("", f"{tool} reports: {what}\n{output}", place=place, cause=cause)


def failed_assertion(output: str, run: SuiteRun) -> TestResult | None:
    """Returns the `assert` of C's that ended a program, if one did."""
    found = _ASSERTION.search(output)
    if found is None:
        return None
    return TestResult(
        "",
        f"assert({found[3]}) failed.\n{output}",
        place=student_line(found[0], run),
        test_end=line_in(found[1], int(found[2]), run.course.files),
    )


def failure_in_output(output: str, run: SuiteRun) -> TestResult | None:
    """Returns the first failure that GoogleTest, Catch2 or doctest has printed, if one has."""
    found = _TEST_FAILURE.search(output)
    if found is None:
        return None
    problem = f"{' '.join(found[3].split())}\n{output}"
    return located(TestResult("", problem), SourceLine(found[1], int(found[2])), run)


def uncaught_exception(output: str, run: SuiteRun) -> TestResult | None:
    """Returns the exception that ended a Python program, at the innermost line of the student's."""
    found = _TRACEBACK.findall(output)
    if not found:
        return None
    frames, error = found[-1]
    inner_first = (f"{path}:{line}" for path, line in reversed(_FRAME.findall(frames)))
    return TestResult("", f"{error}\n{output}", place=student_line("\n".join(inner_first), run))


def located(result: TestResult, where: SourceLine | None, run: SuiteRun) -> TestResult:
    """Returns a failure with the line of its assertion, be that the course's or the student's."""
    line = where and line_in(*where, [*run.project.files, *run.course.files])
    if line and line.path in run.project.files:
        return result._replace(place=line)
    return result._replace(test_end=line)


def calls_exit(run: SuiteRun) -> bool:
    own = (data for path, data in run.project.files.items() if path.endswith(C_SUFFIXES))
    return any(map(_EXIT.search, own))


def closed_path_problem(path: str) -> str:
    return f"It needs {path}, but /tmp is closed here. Use the folder that TMPDIR names."


def abnormal_end(step: Step) -> str:
    """Returns a sentence on a limit or a crash; empty if the command came to neither."""
    ending, code = step.result.ending, step.result.code
    if ending.is_runaway:
        return f"It was stopped at the limit of {step.result.limit}."
    if ending is Ending.CRASHED:
        return f"The program crashed, with {describe_signal(code)}."
    if isinstance(step.command, str) and code - 128 in (signal.SIGSEGV, signal.SIGFPE):
        return f"The program crashed, with {describe_signal(code - 128)}."
    return ""


def failure_of(step: Step, run: SuiteRun) -> TestResult:
    """Returns why a command failed, from the most telling thing in its output."""
    output = step.output
    known = build_failure(step, run) or memory_error(output, run) or failed_assertion(output, run)
    if known:
        return known
    if program := missing_program(step):
        return TestResult("", f"The build did not make {program}.\n{output}", could_not_run=True)
    if how := abnormal_end(step):
        return TestResult("", f"{how}\n{output}")
    if told := failure_in_output(output, run) or uncaught_exception(output, run):
        return told
    place, first = None, ""
    for line in output.splitlines():
        if _PLACE.match(line) and (place := student_line(line.partition(" ")[0], run)):
            first = line
            break
    from_make = _MAKE_FAILED.search(output)  # The first line is then only make's echo.
    first = first or (from_make[0] if from_make else output.partition("\n")[0])
    first = first or f"{title_of(step.command)} exits with {step.result.code}."
    return TestResult("", first if first == output else f"{first}\n{output}", place=place)
