"""Turns what JUnit told into a result for each test, in a beginner's words."""

import re
from collections.abc import Sequence

from grader.checks.suites.runner import SourceLine, TestResult
from grader.checks.suites.runners.junit.turns import JunitProgress, Thrown, scopes_of
from grader.errors import GraderError
from grader.languages.hints import cause_for
from grader.languages.java.hints import HINTS
from grader.languages.java.suites.assertions import compared_at, definition_of, method_at
from grader.languages.java.suites.build import SuiteBuild, file_name
from grader.languages.java.suites.source import JavaSource, name_of, simple_name
from grader.languages.java.suites.written_tests import JunitTest
from grader.source.tree import line_of
from grader.text import decode, shorten

NOT_REACHED = "Too many other tests had to be stopped."
_LATER_CHECKS = frozenset(("AfterAll", "AfterClass", "ClassRule", "Parameterized"))
_MISSING, _EXIT, _EQUAL_TO_ALL = (
    f"grader_junit.Watch${name}" for name in ("Missing", "Exit", "EqualToAll")
)
_INVALID_CLASS = "org.junit.runners.model.InvalidTestClassError"
_ASKS_THE_MACHINE = re.compile(r"System\s*\.\s*get(?:env|Property)\b")
_MAX_SHORT_MESSAGE = 200
_LEAST_OF_A_LINE = 40


def result_of(test: JunitTest, progress: JunitProgress, build: SuiteBuild) -> TestResult:
    """Returns a test's result. What fails in a class's set-up or last checks fails all its tests."""
    scopes = scopes_of(test.id)
    for scope in scopes:
        thrown = progress.thrown.get(scope, [])
        if failure := next((one for one in thrown if not one.is_assumption), None):
            return _failed(test, failure, scope == test.id, progress, build)
    for scope in scopes:
        if assumptions := progress.thrown.get(scope):
            return _assumed(test, assumptions[0], progress, build)
        if scope in progress.skipped:
            return _skipped(test, progress.skipped[scope])
    is_cut_short = progress.is_left(test) and not progress.is_done
    if is_cut_short and build.has_test(test) and not _has_passed_early(test, progress, build):
        return TestResult(test.id, NOT_REACHED, could_not_run=True)
    if test.id in progress.passed:
        return TestResult(test.id)
    if test.id in progress.ended:
        return TestResult(test.id, "It made no cases to run with this program.")
    names = reversed(test.name.split("."))
    if reason := next((build.removed[one] for one in names if one in build.removed), None):
        return TestResult(test.id, reason, could_not_run=True, place=_error_place(reason, build))
    return TestResult(test.id, undecided=f"JUnit did not take {test.name} for a test.")


def _has_passed_early(test: JunitTest, progress: JunitProgress, build: SuiteBuild) -> bool:
    """Says whether a test has passed for good, though its class was never run to the end."""
    has_more = any(one.words & _LATER_CHECKS for one in build.course)
    return test.id in progress.passed and not has_more


def _skipped(test: JunitTest, reason: str) -> TestResult:
    """Returns a skipped test's result. Only a condition that calls a method can have asked the program."""
    if re.match(r"@(?:En|Dis)abledIf\(", reason):
        problem = f"It was skipped, which earns nothing: {reason}"
        return TestResult(test.id, problem, may_be_skipped_for_all=True)
    return TestResult(test.id, undecided=f"JUnit skipped {test.name} here: {reason}")


def _assumed(
    test: JunitTest, thrown: Thrown, progress: JunitProgress, build: SuiteBuild
) -> TestResult:
    frames = _frames_in(thrown, build.course)
    code = _assumption_at(*frames[0]) if frames else ""
    is_students = bool(_frames_in(thrown, build.students))
    asks_machine = _ASKS_THE_MACHINE.search(code)
    if not is_students and (asks_machine or test.id in progress.passed):
        why = f"An assumption of {test.name} does not hold, which may not be the program's doing."
        return TestResult(test.id, undecided=why)
    problem = f"It was skipped, which earns nothing: {thrown.message or 'an assumption failed'}"
    own_types = {simple_name(name) for source in build.students for name in source.types}
    asks_program = is_students or not own_types.isdisjoint(re.findall(r"\w+", code))
    result = TestResult(test.id, problem, may_be_skipped_for_all=not asks_program)
    return _with_lines(result, frames)


def _assumption_at(source: JavaSource, line: int) -> str:
    """Returns the text of the assumption that a line makes, or else the whole line."""
    text = "".join(decode(source.data).split("\n")[line - 1 : line])
    found = re.search(r"\bassum\w*\s*\([^;]*", text)
    return found[0] if found else text


def _failed(
    test: JunitTest, thrown: Thrown, is_own: bool, progress: JunitProgress, build: SuiteBuild
) -> TestResult:
    if thrown.kind == _INVALID_CLASS and not build.removed:
        raise GraderError(f"JUnit refuses the tests: {' '.join(str(thrown.message).split())}")
    problem = _words_for(thrown, build)
    in_tests, in_program = _frames_in(thrown, build.course), _frames_in(thrown, build.students)
    place = SourceLine(in_program[0][0].path, in_program[0][1]) if in_program else None
    comparison = None
    if thrown.kind == _MISSING:
        place, in_tests = _error_place(problem, build), []
    elif thrown.kind == _EQUAL_TO_ALL:
        place = _equals_of(str(thrown.message), build.students)
    elif thrown.is_assertion and in_tests and not in_program:
        values = None
        if thrown.expected is not None and thrown.actual is not None:
            values = thrown.expected, thrown.actual
        comparison = compared_at(*in_tests[0], thrown.message or "", values)
        if comparison and (defined := definition_of(comparison.call, build.students)):
            place = SourceLine(*defined)
    has_run = test.id in progress.entered
    if not is_own and has_run:
        problem = f"After the tests of its class: {problem}"
    elif thrown.label and thrown.kind != _MISSING:
        problem = f"With {thrown.label}: {problem}"
    is_error = bool(thrown.kind) and not thrown.is_assertion
    result = TestResult(
        test.id,
        problem,
        could_not_run=not has_run or thrown.kind == _MISSING,
        place=place,
        comparison=comparison,
        cause=cause_for(problem, HINTS, "crash") if is_error and in_program else None,
    )
    return _with_lines(result, in_tests)


def _words_for(thrown: Thrown, build: SuiteBuild) -> str:
    message, name = (thrown.message or "").strip(), re.split(r"[.$]", thrown.kind)[-1]
    if thrown.kind == _EXIT:
        return f"The program ended the whole process, with System.exit({message})."
    if thrown.kind == _EQUAL_TO_ALL:
        return (
            f"The equals method of {simple_name(message)} is true even for an unrelated object, "
            "so this test's comparison shows nothing."
        )
    if thrown.kind == "java.lang.OutOfMemoryError":
        return f"The program ran out of memory; the limit is {build.spec.limits.memory_mb} MB."
    if thrown.kind == "java.lang.StackOverflowError":
        return "StackOverflowError: the program's calls went too deep."
    if thrown.kind == "java.lang.ClassNotFoundException" and simple_name(message) in build.removed:
        return build.removed[simple_name(message)]
    if thrown.is_assertion:
        return _summarised(message) or "An assertion does not hold."
    if thrown.kind in ("", _MISSING):
        return message
    return f"{name}: {message}" if message else name


def _summarised(message: str) -> str:
    """Returns a message with all its sense in its first line. AssertJ spreads that over several."""
    lines = [line.strip() for line in message.splitlines() if line.strip()]
    joined = " ".join(lines)
    if len(joined) <= _MAX_SHORT_MESSAGE or len(lines) == 1:
        return joined
    width = max(_MAX_SHORT_MESSAGE // len(lines), _LEAST_OF_A_LINE)
    summary = " ".join(shorten(line, width) for line in lines)
    return f"{shorten(summary, _MAX_SHORT_MESSAGE)}\n{message}"


def _frames_in(thrown: Thrown, sources: Sequence[JavaSource]) -> list[tuple[JavaSource, int]]:
    found = []
    for kind, file, line in thrown.frames:
        owners = (one for one in sources if kind.partition("$")[0] in one.types)
        source = next((one for one in owners if file_name(one) == file), None)
        if source and line > 0:
            found.append((source, line))
    return found


def _with_lines(result: TestResult, frames: Sequence[tuple[JavaSource, int]]) -> TestResult:
    """Adds the lines of the test itself, which is the outermost of the course's methods."""
    if not frames:
        return result
    source, line = frames[-1]
    method = method_at(source, line)
    if method:  # A lambda's line says more than that of the call that ran it.
        line = next(at for one, at in frames if one is source and method_at(one, at) == method)
    start = SourceLine(source.path, line_of(method) if method else line)
    return result._replace(test_start=start, test_end=SourceLine(source.path, line))


def _error_place(reason: str, build: SuiteBuild) -> SourceLine | None:
    return SourceLine(*build.errors[reason]) if reason in build.errors else None


def _equals_of(kind: str, students: Sequence[JavaSource]) -> SourceLine | None:
    found = [
        SourceLine(source.path, line_of(method))
        for source in students
        if kind.partition("$")[0] in source.types
        for method in source.methods
        if name_of(method) == "equals"
    ]
    return found[0] if len(found) == 1 else None
