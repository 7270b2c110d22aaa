"""`runner: junit`: JUnit 3, 4 and 5, on a project that javac builds, whatever its layout."""

import dataclasses
import functools
import re
from collections.abc import Mapping, Sequence
from pathlib import PurePosixPath

from msgspec.structs import replace

from grader.checks.suites.commands import lines
from grader.checks.suites.commands.machine_faults import check_setup_can_run
from grader.checks.suites.commands.steps import BuiltProject, built_project
from grader.checks.suites.commands.tool_runner import not_built
from grader.checks.suites.layout import CourseFiles
from grader.checks.suites.runner import ListedTest, SuiteRun, SuiteRunner, TestResult
from grader.checks.suites.runners.junit.results import NOT_REACHED, result_of
from grader.checks.suites.runners.junit.turns import JunitProgress, run_junit, scopes_of
from grader.checks.suites.runners.turns import MAX_RUNAWAYS
from grader.errors import GraderError
from grader.judge.check import ClassContext, Needs
from grader.languages.build import Sources
from grader.languages.java import Java
from grader.languages.java.suites import guard
from grader.languages.java.suites.build import PROJECT, SuiteBuild
from grader.languages.java.suites.source import JavaSource
from grader.languages.java.suites.written_tests import JunitTest, written_tests
from grader.source.tree import line_of, walk
from grader.spec.assignment import Assignment
from grader.spec.document import Place, Problems
from grader.spec.project_paths import is_built
from grader.spec.tests import Suite

_WARM_UP_SECONDS = 1.5
"""JUnit loads much of itself in the first test."""
_REAL_SLEEP_SECONDS = 10
_MAX_TIMEOUT_SECONDS = 60
_ROOM_FOR_EVENTS = 8 << 20
_BUILD_FILES = ("pom.xml", "build.gradle", "build.gradle.kts")
_TIMES = re.compile(
    rb"nanoTime|currentTimeMillis|\bnow\s*\(|\bsleep\s*\(|[tT]imeout|new Date\s*\(\s*\)|Stopwatch"
    rb"|\b(?:Clock|Calendar)\s*\.|\bisToday\b|\bawait"
)
_TIMEOUTS = (
    (rb"(?:timeout\s*=|Timeout\.millis\(|assertTimeout\w*\([\w.]*ofMillis\()\s*(\d[\d_]*)", 0.001),
    (rb"(?:@Timeout\(|Timeout\.seconds\(|assertTimeout\w*\([\w.]*ofSeconds\()\s*(\d[\d_]*)", 1),
    (rb"@Timeout\(\s*value\s*=\s*(\d[\d_]*)\s*(?:\)|,\s*unit\s*=\s*(?:\w+\.)*SECONDS)", 1),
)


class Junit(SuiteRunner):
    def problems(self, suite: Suite, assignment: Assignment, place: Place) -> Problems:
        for key in ("command", "report"):
            if getattr(suite, key):
                yield (*place, key), f'"runner: junit" builds and runs by itself, with no "{key}"'

    def needs(self, suite: Suite, assignment: Assignment) -> Needs:
        return (
            lines.needs_of(suite, assignment) if lines.commands_of(suite, assignment) else Needs()
        )

    def takes(self, language_runner: str) -> bool:
        return language_runner == "junit"

    def list_tests(
        self, suite: Suite, course: CourseFiles, shared: ClassContext
    ) -> Sequence[ListedTest]:
        sources = _sources_in(course.files)
        tests = _tests_of(course, sources)
        for source in sources:
            if source.path in course.listed and source.tree.has_error and not tests:
                line = max(line_of(one) for one in walk(source.tree) if one.has_error)
                raise GraderError(f"{source.path}:{line}: this cannot be read as Java")
        return [
            ListedTest(one.id, one.name, one.names, is_disabled=one.is_disabled) for one in tests
        ]

    def run(self, run: SuiteRun) -> Sequence[TestResult]:
        if lines.commands_of(run.suite, run.grading.shared.assignment):
            built, failed = built_project(run)
            if failed:
                check_setup_can_run(failed, run)
                return [attempt.result for attempt in not_built(failed, run)]
            run = _with_added_files(run, built)
        program, course = run.grading.build, _sources_in(run.course.files)
        written = written_tests(course)
        if run.tests is None:
            own = _tests_of(run.course, course)
            wanted = [one for one in own if run.suite.run_disabled or not one.is_disabled]
        else:
            ids = {one.id for one in run.tests}
            wanted = [one for one in written if one.id in ids]
        if not wanted:
            return []
        provided = {name: program.sources.files[name] for name in program.sources.provided}
        taken = {name for one in course for name in one.types}
        course += [one for one in _sources_in(provided) if taken.isdisjoint(one.types)]
        files = {f"{PROJECT}/{name}": data for name, data in _project_files(run).items()}
        sources = Sources({}, [], data=files, libraries=program.sources.libraries)
        with program.copy(SuiteBuild, sources) as build:
            build.compile_suite(course, _students_sources(run), wanted, _build_files(run))
            classes = build.finish(run.suite.run_disabled)
            progress = _run_compiled(run, build, wanted, written)
            results = [result_of(one, progress, build) for one in wanted]
        if run.tests is None:
            return [
                result if build.has_test(test) else result._replace(id=test.path)
                for test, result in zip(wanted, results, strict=True)
                if result.problem != NOT_REACHED
            ]
        spec = program.spec
        asked_for = [PurePosixPath(str(one)).stem for one in (spec.file, spec.reference)]
        doubt = guard.doubt_about(classes, course, asked_for)
        return [
            _undecided_if_doubted(one, doubt or _unlisted_failure(one, progress, written))
            for one in results
        ]


def _with_added_files(run: SuiteRun, built: BuiltProject) -> SuiteRun:
    """Returns a run with the files that the setup has added, but for classes and jars."""
    names = (name for name in built.workspace.names() if name not in built.files)
    made = ((name, built.workspace.read(name)) for name in names if not is_built(name))
    files = {**{name: data for name, data in made if data is not None}, **run.project.files}
    return dataclasses.replace(run, project=dataclasses.replace(run.project, files=files))


def _run_compiled(
    run: SuiteRun, build: SuiteBuild, wanted: Sequence[JunitTest], written: Sequence[JunitTest]
) -> JunitProgress:
    text, limits = b"\n".join(one.data for one in build.course), build.spec.limits
    has_real_clock = bool(_TIMES.search(text))
    seconds = run.suite.seconds or max(limits.cpu_seconds, _longest_timeout(text))
    wall_seconds = max(limits.wall_seconds, run.suite.seconds or 0)
    if has_real_clock:
        wall_seconds = max(wall_seconds, seconds, _REAL_SLEEP_SECONDS)
    plan = build.folder / "plan.txt"
    junit = build.junit(run.grading.build.executable, plan, has_real_clock)
    junit = dataclasses.replace(
        junit, limits=replace(limits, cpu_seconds=seconds, wall_seconds=wall_seconds)
    )
    turn = junit.turn_limits(seconds + _WARM_UP_SECONDS, wall_seconds)
    turn = dataclasses.replace(turn, output_bytes=turn.output_bytes + _ROOM_FOR_EVENTS)
    compiled = [one for one in wanted if build.has_test(one)]
    # For a student's own tests, one failure settles the matter.
    max_stops = 1 if run.tests is None else MAX_RUNAWAYS
    return run_junit(junit, plan, compiled, written, turn, max_stops)


def _longest_timeout(text: bytes) -> float:
    """Returns the most seconds that a test allows itself, which we must not cut short."""
    found = (int(one) * unit for pattern, unit in _TIMEOUTS for one in re.findall(pattern, text))
    return min(max(found, default=0), _MAX_TIMEOUT_SECONDS)


def _sources_in(files: Mapping[str, bytes]) -> list[JavaSource]:
    return [
        _source(name, data)
        for name, data in files.items()
        if name.lower().endswith(".java") and not name.endswith("module-info.java")
    ]


@functools.lru_cache(maxsize=256)
def _source(name: str, data: bytes) -> JavaSource:
    return JavaSource(name, Java().clean(data))


def _tests_of(course: CourseFiles, sources: Sequence[JavaSource]) -> list[JunitTest]:
    has_listed = any(one.path in course.listed for one in sources)
    return [one for one in written_tests(sources) if one.path in course.listed or not has_listed]


def _students_sources(run: SuiteRun) -> list[JavaSource]:
    """Returns them with those of the chosen program first, ahead of any older copies."""
    chosen, shown = run.grading.build.sources, run.project.shown_names
    files = {name: data for name, data in run.project.files.items() if name not in chosen.provided}

    def rank(source: JavaSource) -> tuple[bool, bool]:
        return shown.get(source.path) not in chosen.programs, source.path not in shown

    return sorted(_sources_in(files), key=rank)


def _project_files(run: SuiteRun) -> dict[str, bytes]:
    """Returns the files that a test can open, or find on the class path."""
    files = {
        name: data
        for name, data in run.project.files.items()
        if not (guard.could_steer_junit(name) or name.endswith(".jar"))
    }
    if top := run.course.shared_folder:
        files |= {name.removeprefix(f"{top}/"): data for name, data in run.course.files.items()}
    files |= run.course.files
    # Gradle runs a subproject's tests in its own folder.
    tops = {name.partition("src/test/")[0] for name in run.course.files if "src/test/java/" in name}
    if len(tops) == 1 and (top := tops.pop()).endswith("/"):
        files |= {
            name.removeprefix(top): data
            for name, data in files.items()
            if name.startswith(top) and not name.endswith(".jar")
        }
    return files


def _build_files(run: SuiteRun) -> str | None:
    if run.tests is None:
        return None
    named = (data for name, data in run.course.files.items() if name.endswith(_BUILD_FILES))
    return b"\n".join(named).decode(errors="replace")


def _unlisted_failure(
    result: TestResult, progress: JunitProgress, written: Sequence[JunitTest]
) -> str:
    """Returns words for a failed test of the same class that only JUnit knew of, if there is one."""
    known = {one.id for one in written}
    for name in progress.thrown:
        if "#" in name and name not in known and scopes_of(result.id)[1] in scopes_of(name):
            return f"JUnit also ran {name}, which fails, but which no item counts."
    return ""


def _undecided_if_doubted(result: TestResult, doubt: str) -> TestResult:
    return result._replace(undecided=doubt) if doubt and not result.problem else result
