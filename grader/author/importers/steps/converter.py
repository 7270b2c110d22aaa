"""Turns a course's shell steps into games and suites that mean the same.

The steps ran in order, in one folder, under `sh`. A step that is none of our own kinds of test
stays a command.
"""

import posixpath
import re
import shlex
from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from grader.author.importers import shell
from grader.author.importers.builds.course_build import CourseBuild, add_build, build_of
from grader.author.importers.builds.cpp_project import CppProject
from grader.author.importers.builds.fetched import offline
from grader.author.importers.builds.java_steps import is_build_tool
from grader.author.importers.completing import students_paths
from grader.author.importers.course import Course
from grader.author.importers.draft import Draft, NotCarriedOver
from grader.author.importers.hand_in import handed_in, language_among, programs_in, subject_of
from grader.author.importers.steps.build_tools import is_java_build, suite_of
from grader.author.importers.steps.games import GameMaker, starts_programs
from grader.author.importers.steps.installs import does_nothing, without_installs
from grader.author.importers.steps.programs import PYTHON, is_compile
from grader.author.importers.steps.python_tests import python_suite
from grader.spec.model import Limits
from grader.spec.project_paths import is_named_as_test, is_submitted
from grader.spec.tests import Expected, Suite

_MOST_SECONDS = 10
_OUT_OF_REACH = {
    **dict.fromkeys(("curl", "wget", "gh", "ssh", "npm", "npx"), "needs the network"),
    **dict.fromkeys(("docker", "docker-compose"), "needs a container"),
    "git": "needs a repository, and a hand-in has none",
}
_JAVA_BUILD = re.compile(r"(?:^|/)(?:pom\.xml|build\.gradle(?:\.kts)?)$")
_READERS = ("cat", "grep", "egrep", "head", "tail", "wc", "ls", "test", "[", "diff", "cmp")
_RUNS_TESTS = re.compile(r"\b(?:pytest|unittest|ctest)\b|tests?\.sh\b")
_SAID_ON_SUCCESS = re.compile(r"passed|PASSED|100%|BUILD SUCCESS(?:FUL)?|All tests passed")


class Step(NamedTuple):
    """A test that passes if its setup and its command exit with 0, and it prints what is expected."""

    name: str
    points: float
    setup: str
    run: str
    input: str = ""
    expect: Expected | None = None
    minutes: float = 1
    is_shared: bool = False
    """Each test that it runs earns a share."""
    is_test: bool = True
    """If not, it has only a setup, which readies the folder for the tests."""
    problem: str = ""
    """Why it cannot be carried over, if its format shows that."""


def draft_of(steps: Sequence[Step], course: Course, draft: Draft, path: str) -> None:
    """Adds an item for each test. Raises `InputError`, naming `path`, if none can be carried over."""
    draft.workspace = dict(course.files)
    steps = [_without_installs(one, course, draft) for one in steps]
    lines = [line for one in steps for line in (one.setup, one.run) if line]
    draft.language = _language(lines, course)
    if draft.language is None:
        raise course.error(path, "these tests are not for a program in C, C++, Java or Python")
    _refuse_compiled_work(course)
    converter = _Converter(course, draft, plays_games=not any(map(_reads_what_was_left, steps)))
    for step in steps:
        converter.add(step)
    if not (draft.games or draft.suites):
        raise course.error(
            path, f"none of its tests can be carried over. {draft.not_carried_over[-1]}"
        )
    _keep_github_folder(draft)
    build = None if draft.language == "python" else _build_of(lines, course)
    if build and draft.suites:
        add_build(draft, build)
    else:
        draft.submit(handed_in(course, draft.language))
    if draft.language == "python":
        draft.submit(_scripts_in(lines, course))
    converter.games.finish(draft)
    # The steps ran in the student's own repository, so any source could be changed.
    sources = dict.fromkeys((*draft.editable, *programs_in(course, draft.language)))
    draft.editable = [
        path
        for path in sources
        if not (is_submitted(path, students_paths(draft)) or starts_programs(path, course))
    ]
    seconds = min(60 * max(one.minutes for one in steps if one.is_test), _MOST_SECONDS)
    draft.keys["limits"] = Limits(cpu_seconds=seconds)
    draft.not_carried_over.append(
        f"Time limits of minutes: a test has {seconds:g} s of CPU time, and a command 30 s."
    )


def _build_of(lines: Sequence[str], course: Course) -> CourseBuild | None:
    """Returns the course's build, as far as the steps use it."""
    files = dict(course.files)
    has_sources = any(".java" in line for line in lines)
    if has_sources and not any(map(_java_tool, lines)):
        files = {path: data for path, data in files.items() if not _JAVA_BUILD.search(path)}
    build = build_of(files, lines)
    if build is None or build.language == "java":
        return build
    # A makefile may keep a rule from another lab, whose sources nobody is to write.
    words = {posixpath.normpath(word) for word in " ".join(lines).split()}
    programs = CppProject(files, lines).programs
    needed = {path for name in words & programs.keys() for path in programs[name]}
    others = {path for sources in programs.values() for path in sources} - needed - files.keys()
    if needed and others & {*build.submitted}:
        build.submitted = [path for path in build.submitted if path not in others]
    if not build.submitted:
        build.submitted, build.editable = build.editable, []
    return build


def _refuse_compiled_work(course: Course) -> None:
    """Raises `InputError` if what the tests are named after is in a jar, and in no source."""
    for name in map(subject_of, filter(is_named_as_test, course.find("*.java"))):
        if not name or course.find(f"**/{name}.java"):
            continue
        for jar in course.find("*.jar"):
            is_tool = re.search(r"(?i)junit|hamcrest|wrapper|assertj|mockito", jar)
            if not is_tool and f"{name}.class".encode() in course.files[jar]:
                raise course.error(
                    jar, f"the tests take {name} from this jar; only source is graded"
                )


def _scripts_in(lines: Sequence[str], course: Course) -> list[str]:
    """Returns the students' Python programs that the lines start."""
    commands = (one for line in lines for one in shell.commands_in(line) if one.is_literal)
    started = (one.words[1:2] for one in commands if PYTHON.fullmatch(one.tool))
    paths = [
        posixpath.normpath(path) for words in started for path in words if path.endswith(".py")
    ]
    named = Course(course.root, {path: course.files.get(path, b"") for path in paths})
    return [path for path in programs_in(named) if not starts_programs(path, course)]


def _keep_github_folder(draft: Draft) -> None:
    """Keeps the scripts in `.github` that commands start, since a workspace has no hidden folder."""
    files = draft.workspace or {}
    lines = [*draft.setup, *(line for one in draft.suites for line in (*one.setup, one.command))]
    if any(".github/" in line for line in lines):
        paths = (one for one in files if re.match(r"\.github/(?!workflows/)", one))
        files |= {f"dot-{path[1:]}": files[path] for path in paths}
        draft.setup.insert(0, "cp -R dot-github/. .github")


def _without_installs(step: Step, course: Course, draft: Draft) -> Step:
    setup, run = (without_installs(one, course, draft) for one in (step.setup, step.run))
    return step._replace(setup=setup, run=run)


def _language(lines: Sequence[str], course: Course) -> str | None:
    """Returns the language of the files that the steps name, or else of the course's."""
    named = [word for line in lines for one in shell.commands_in(line) for word in one.words]
    own = [one for one in course.files if not one.startswith(".")]
    compiled = [one for one in named if not one.endswith(".py")]
    choices = [
        [one for one in paths if not is_named_as_test(one)] for paths in (compiled, named, own)
    ]
    return next(filter(None, map(language_among, (*choices, own))), None)


def _only_reads(line: str) -> bool:
    tools = {one.tool for one in shell.commands_in(line)} - {"echo", "exit"}
    return bool(tools) and tools <= {*_READERS}


def _reads_what_was_left(step: Step) -> bool:
    """Says whether a step may look at a file that an earlier run wrote. A game would leave none."""
    return not step.setup and _only_reads(step.run)


def _is_build(line: str) -> bool:
    return is_compile(line) or any(one.tool in ("make", "cmake") for one in shell.commands_in(line))


class _Converter:
    """Takes the steps in order, and remembers what they have built."""

    def __init__(self, course: Course, draft: Draft, plays_games: bool) -> None:
        self._course, self._draft, self._plays_games = course, draft, plays_games
        self.games = GameMaker(course, draft.language)
        self._builds: list[str] = []
        """Lines that have built something, and are in no suite's setup."""

    def add(self, step: Step) -> None:
        try:
            if step.problem:
                raise NotCarriedOver(step.problem)
            _check_reach(f"{step.setup}\n{step.run}")
            if step.is_test:
                self._add_test(step)
            else:
                self._add_setup(step)
        except NotCarriedOver as error:
            if step.is_test:
                self._draft.add_manual(step.name, step.points, str(error))
            else:
                self._draft.not_carried_over.append(f'The step "{step.name}" is not run: {error}.')

    def _add_setup(self, step: Step) -> None:
        line = step.setup
        if self.games.compile(line):
            if is_compile(line):
                self._builds.append(line)
        elif "${{" in line or "GITHUB_" in line:
            raise NotCarriedOver("it uses values that only GitHub has")
        elif does_nothing(line) or is_java_build(line):
            return
        elif _java_tool(line) or _RUNS_TESTS.search(line):
            raise NotCarriedOver("it runs tests that give no points")
        else:
            self._draft.setup.append(offline(line, self._course.files))
            self._plays_games = False

    def _add_test(self, step: Step) -> None:
        if not shell.parts_of(step.run):
            raise NotCarriedOver("it has no command, or only one that installs something")
        setup = "" if _only_prints(step.setup) else step.setup
        is_plain = self.games.compile(setup)
        game = self.games.game(step.name, step.run, step.input, step.expect)
        if game and is_plain and self._plays_games:
            self.games.keep(game)
            self._draft.add(step.name, step.points, game.test)
            if is_compile(setup):
                self._builds.append(setup)
        else:
            setups = [setup] if setup else []
            if not (_is_build(setup) or _is_build(step.run)):
                setups = [*self._needed_builds(step.run), *setups]
            suite = self._known_suite(step, setups) or self._command(step, setups)
            self._draft.add(step.name, step.points, replace(suite, share=step.is_shared))
        if _is_build(setup) and not game:
            self._builds.clear()
        self._builds += [one.text for one in shell.parts_of(step.run) if _is_build(one.text)]

    def _needed_builds(self, line: str) -> list[str]:
        """Returns the earlier line that built what a line starts, which may have been a test itself."""
        if _only_reads(line) or not self._builds:
            return []
        started = {one.tool for one in shell.commands_in(line)}
        for build in reversed(self._builds):
            if started & {*re.findall(r"-o *(?:\S*/)?([\w.+-]+)", build)}:
                return [build]
        # It may fail for another reason than this step's program.
        return [f"{one} || true" for one in dict.fromkeys(self._builds)]

    def _known_suite(self, step: Step, setups: list[str]) -> Suite | None:
        """Returns the suite of a tool that the grader knows, if only that tool's verdict counts."""
        if step.expect and not _SAID_ON_SUCCESS.fullmatch(step.expect.contains or ""):
            if tool := _java_tool(step.run):
                raise NotCarriedOver(f"it compares what {tool} prints, and {tool} is not run")
            return None
        if step.input:
            return None
        if self._draft.language != "python":
            return suite_of(step.run, setups, self._course.files)
        suite = python_suite(shell.plain_words(step.run), self._course)
        return suite and replace(suite, setup=tuple(map(_as_under_sh, setups)))

    def _command(self, step: Step, setups: list[str]) -> Suite:
        commands = shell.commands_in("\n".join([*setups, step.run]))
        if step.is_shared:
            raise NotCarriedOver("the course has no tests for pytest to find")
        if tool := _java_tool("\n".join([*setups, step.run])):
            raise NotCarriedOver(f"it needs {tool}, which is not run")
        if any("pytest" in one.words for one in commands):
            self._draft.packages.append("pytest")
        if _only_reads(step.run):  # It looks at an answer, so the course's copy is a starter.
            read = (
                word for one in commands if one.tool not in ("diff", "cmp") for word in one.words
            )
            self._draft.submit(
                one for one in map(posixpath.normpath, read) if one in self._course.files
            )
        self._check_scripts(step, setups)
        setup = tuple(_as_under_sh(offline(one, self._course.files)) for one in setups)
        return Suite(
            item="",
            runner="command",
            setup=self._run_again(setup, step.name),
            command=_as_under_sh(offline(step.run, self._course.files)),
            input=step.input,
            expect=step.expect or (),
        )

    def _check_scripts(self, step: Step, setups: Sequence[str]) -> None:
        """Raises `NotCarriedOver` if a step starts a test script that the workspace will not have."""
        for command in shell.commands_in("\n".join([*setups, step.run])):
            is_interpreter = re.fullmatch(r"(?:ba)?sh|python[\d.]*|pytest", command.tool)
            words = command.words[1:2] if is_interpreter else command.words[:1]
            for path in map(posixpath.normpath, words):
                if re.match(r"\.\w.*/", path) and path not in self._course.files:
                    raise NotCarriedOver(f"it runs {path}; move that out of its hidden folder")
                is_script = path.endswith((".sh", ".py")) and is_named_as_test(path)
                name = posixpath.basename(path)
                if is_script and command.is_literal and not self._course.find(f"**/{name}"):
                    raise NotCarriedOver(f"it runs {path}, which the course does not have")

    def _run_again(self, setup: tuple[str, ...], name: str) -> tuple[str, ...]:
        """Marks a setup that another may have undone, since equal setups are run only once."""
        earlier = [one.setup for one in self._draft.suites if one.setup]
        if setup not in earlier or earlier[-1] == setup:
            return setup
        return (*setup[:-1], f"{setup[-1]}  # again, for {' '.join(name.split())}")


def _only_prints(line: str) -> bool:
    return does_nothing(line) and not any(one.tool in _READERS for one in shell.commands_in(line))


def _java_tool(line: str) -> str:
    return next((one.tool for one in shell.commands_in(line) if is_build_tool(one.words)), "")


def _check_reach(line: str) -> None:
    for command in shell.commands_in(line):
        if why := _OUT_OF_REACH.get(command.tool):
            raise NotCarriedOver(f"it runs {command.tool}, which {why}")


def _as_under_sh(line: str) -> str:
    """Returns a line that does under `bash -e` what this one did under Ubuntu's `sh`."""
    echoes = [one.words[1:] for one in shell.commands_in(line) if one.tool == "echo"]
    if any(words[:1] == ["-e"] or "\\" in "".join(words) for words in echoes):
        return f"dash -c {shlex.quote(line)}"
    has_block = re.search(r"\b(?:do|then)\b", line)
    goes_on = has_block or not all(one.is_needed for one in shell.parts_of(line))
    return f"set +e; {line}" if goes_on else line
