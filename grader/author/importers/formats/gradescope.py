"""A Gradescope autograder whose tests use gradescope-utils, or JUnit with `@GradedTest`."""

import posixpath
import re
import shlex
from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from grader.author.importers import shell
from grader.author.importers.course import Course
from grader.author.importers.draft import Draft
from grader.author.importers.formats.gradescope_files import needed_files
from grader.author.importers.formats.gradescope_junit import add_graded_tests, java_runners
from grader.author.importers.formats.gradescope_script import SOURCE, SUBMISSION, OwnResults, Script
from grader.author.importers.formats.gradescope_tests import (
    NotInTheText,
    RunnerScript,
    WeightedTest,
    read_runner,
    tests_in,
)
from grader.author.importers.hand_in import handed_in, language_among
from grader.author.importers.listing import listed_tests
from grader.author.importers.steps.installs import without_installs
from grader.author.importers.steps.python_tests import discovered
from grader.languages import language_of
from grader.spec.project_paths import is_build_file, is_pattern
from grader.spec.tests import Suite
from grader.text import count

_SCRIPT = "run_autograder"
_SECONDS = 20
"""For each test. Gradescope limits only the whole run."""
_HARMLESS_TOOLS = {"", "cd", "echo", "set", "true", "export", "mkdir"}
_PYTHON_ITSELF = re.compile(r"python[\d.]*(?:-(?:pip|dev|venv|setuptools|distutils))?")
_SOURCE_NAME = re.compile(r"(?<![\w./%*{}$-])(?:\./)?(\w[\w/-]*\.(?:c|cc|cpp|java|py))\b(?![(.])")
_CHECKED_FILES = re.compile(r"check_submitted_files\(\s*\[([^\]]*)\]")


def find(course: Course) -> Sequence[str]:
    return course.find(
        _SCRIPT, f"source/{_SCRIPT}", f"autograder/{_SCRIPT}", f"autograder/source/{_SCRIPT}"
    )[:1]


def read(course: Course) -> Draft:
    folder, name = posixpath.split(find(course)[0])
    course, draft = course.under(folder), Draft()
    script = Script(course, draft)
    try:
        script.follow(name)
    except OwnResults:
        if len(java_runners(course)) != 1:
            raise
        return _read_junit(course, script)
    runner = read_runner(course, script.runner)
    top = SOURCE if script.folder == "/autograder" else script.folder
    project = Course(course.root, _under(top, script.files), course.solution)
    folders = [_searched(one, script, top) for one, _ in runner.searches]
    files = _test_files(project, runner, folders)
    if not files:
        raise course.error(script.runner, "this finds no file of tests")
    _add_requirements(course, project, draft)
    draft.setup = [_from_top(top, folder, line) for folder, line in script.steps]
    _add_hand_in(script, project, top, [project.text(one) for one in files], draft)
    draft.workspace = needed_files(project.files, files, draft, script.runner)
    paths = " ".join(shlex.quote(one) for one in dict.fromkeys(folders) if one)
    if paths:  # unittest puts the folder that it searches on the import path.
        draft.workspace["pytest.ini"] = f"[pytest]\npythonpath = . {paths}\n".encode()
    suite = Suite(item="", runner="pytest", files=tuple(files), share=True, seconds=_SECONDS)
    try:
        tests = [one for path in files for one in tests_in(project, path, runner.is_hidden)]
    except NotInTheText:
        _add_listed(suite, runner, course, script.runner, draft)
    else:
        _add_written(suite, [one for one in tests if _is_loaded(one, runner)], tests, draft)
    if not draft.rubric:
        raise course.error(files[0], "unittest finds no test here")
    if any("leaderboard" in project.text(one) for one in files):
        draft.not_carried_over.append("The leaderboard, as none is kept here.")
    return draft


def _read_junit(course: Course, script: Script) -> Draft:
    """Returns the draft for JUnit's tests. The grader compiles and starts those by itself."""
    draft, runner = Draft(language="java"), java_runners(course)[0]
    files = add_graded_tests(course, runner, draft)
    paths = [one.removeprefix(f"{SOURCE}/") for one in script.handed_in if one.startswith(SOURCE)]
    draft.submit(one for one in paths if not is_pattern(one))
    if not draft.submitted:
        draft.submit(handed_in(course, "java"))
    draft.workspace = needed_files(course.files, files, draft, runner)
    return draft


def _under(top: str, files: Mapping[str, bytes]) -> dict[str, bytes]:
    return {
        path.removeprefix(f"{top}/"): data
        for path, data in files.items()
        if path.startswith(f"{top}/")
    }


def _searched(folder: str, script: Script, top: str) -> str:
    """Returns a folder that unittest searches, as a path in the project."""
    paths = (shell.path_from(one, folder) for one in (script.folder, top))
    inside = (one for one in paths if f"{one}/".startswith(f"{top}/"))
    return next(inside, folder).removeprefix(top).lstrip("/")


def _test_files(project: Course, runner: RunnerScript, folders: Sequence[str]) -> list[str]:
    paths = [*project.files]
    found = [
        path
        for folder, (_, pattern) in zip(folders, runner.searches, strict=True)
        for path in discovered(paths, folder, pattern)
    ]
    words = {word for name in runner.names for word in name.split(".")}
    if words:
        for path in project.find("*.py"):
            classes = re.findall(r"(?m)^class (\w+)", project.text(path))
            if classes and words & {posixpath.basename(path)[:-3], *classes}:
                found.append(path)
    return list(dict.fromkeys(found))


def _is_loaded(test: WeightedTest, runner: RunnerScript) -> bool:
    names = {name.rpartition(".")[2] for name in runner.names}
    return bool(
        runner.searches or names & {posixpath.basename(test.file)[:-3], *test.name.split(".")}
    )


def _add_requirements(course: Course, project: Course, draft: Draft) -> None:
    for path in course.find("setup.sh"):
        rest = without_installs(course.text(path).replace(f"{SOURCE}/", ""), course, draft)
        tools = {one.tool for one in shell.commands_in(rest)} - _HARMLESS_TOOLS
        if tools:
            draft.not_carried_over.append(
                f"{path} is not run. Besides installing packages, it uses {', '.join(sorted(tools))}: "
                "do by hand what the tests need of that."
            )
    code = "\n".join(map(project.text, project.find("*.py")))
    # Gradescope's sample lists this, and many courses have kept the line.
    draft.packages = [
        one for one in draft.packages if "subprocess32" not in one or "subprocess32" in code
    ]
    is_listed = any(re.match(r"(?i)gradescope[-_]utils", one) for one in draft.packages)
    if not (is_listed or project.find("gradescope_utils/*")):
        draft.packages.append("gradescope-utils")
    draft.system_packages = [
        one for one in draft.system_packages if not _PYTHON_ITSELF.fullmatch(one)
    ]


def _add_hand_in(
    script: Script, project: Course, top: str, tests: Sequence[str], draft: Draft
) -> None:
    paths = [
        one.removeprefix(f"{top}/") if one.startswith(f"{top}/") else posixpath.basename(one)
        for one in script.handed_in
    ]
    checked = [
        name
        for text in tests
        for names in _CHECKED_FILES.findall(text)
        for name in re.findall(r"""["']([^"']+)["']""", names)
    ]
    if any(map(is_pattern, paths)) or not paths:
        into = next((posixpath.dirname(one) for one in paths if is_pattern(one)), "")
        paths = [*(posixpath.join(into, one) for one in checked), *paths]
    draft.submit(one for one in paths if not is_pattern(one))
    patterns = [one for one in paths if is_pattern(one)]
    if not draft.submitted:  # The script takes whatever is handed in.
        builds = [
            project.text(one) for one in project.files if is_build_file(one) or one.endswith(".sh")
        ]
        text = (
            "\n".join([*draft.setup, *tests, *builds])
            .replace(f"{top}/", "")
            .replace(f"{SUBMISSION}/", "")
        )
        named = [one for one in _SOURCE_NAME.findall(text) if one != script.runner]
        compiled = language_among(one for one in (*named, *patterns) if not one.endswith(".py"))
        draft.language = compiled or "python"
        files = {path: data for path, data in project.files.items() if path != script.runner}
        draft.submit(handed_in(Course(project.root, files, project.solution), draft.language))
        absent = [one for one in named if not project.find(f"**/{one}")]
        draft.submit(one for one in absent if one.endswith(".py") != bool(compiled))
        if not draft.submitted:
            draft.submit(filter(language_of, patterns))
    draft.language = draft.language or language_among(draft.submitted)


def _from_top(top: str, folder: str, line: str) -> str:
    """Returns a step of the script as a line that runs from the project's top."""
    inside = folder if f"{folder}/".startswith(f"{top}/") else top
    for name in (top, SUBMISSION):
        line = re.sub(rf"{re.escape(name)}\b", posixpath.relpath(top, inside), line)
    return line if inside == top else f"cd {shlex.quote(posixpath.relpath(inside, top))} && {line}"


def _add_written(
    suite: Suite, tests: Sequence[WeightedTest], written: Sequence[WeightedTest], draft: Draft
) -> None:
    has_weights = any(one.weight for one in tests)
    for title, is_hidden in (("Tests", False), ("Hidden tests", True)):
        if not (own := [one for one in tests if one.is_hidden == is_hidden]):
            continue
        files = tuple(dict.fromkeys(one.file for one in own))
        beside = [one for one in written if one.file in files]
        select = () if beside == own else _names(own, beside)
        chosen = replace(suite, files=files, select=select, hidden=is_hidden)
        draft.add(
            title, round(sum(one.weight for one in own), 6) if has_weights else len(own), chosen
        )
    worth = "the weights are kept" if has_weights else "none has a weight, so each gets a point"
    hidden = sum(one.is_hidden for one in tests)
    draft.carried_over.append(f"{count(len(tests), 'test')}, {hidden} of them hidden; {worth}.")


def _names(own: Sequence[WeightedTest], beside: Sequence[WeightedTest]) -> tuple[str, ...]:
    """Returns the fewest names that select these tests, and none of the others beside them."""

    def names_of(test: WeightedTest) -> list[str]:
        owner, _, method = test.name.partition(".")
        return [owner, method, test.name, f"{test.file}::{owner}::{method}"]

    taken = {name for test in beside if test not in own for name in names_of(test)}
    return tuple(
        dict.fromkeys(next(one for one in names_of(test) if one not in taken) for test in own)
    )


def _add_listed(
    suite: Suite, runner: RunnerScript, course: Course, path: str, draft: Draft
) -> None:
    """Adds tests that exist only once their files are loaded, by having pytest list them."""
    shows_some = any(b"visible" in (draft.workspace or {})[one] for one in suite.files)
    if runner.names or (runner.is_hidden and shows_some):
        raise course.error(
            path,
            "the tests are made as they are loaded, so it cannot be seen which of them this runs and shows",
        )
    draft.add("Tests", 1, replace(suite, hidden=runner.is_hidden))
    tests = [one for listed in listed_tests(draft, course) for one in listed if not one.is_disabled]
    if not tests or any(one.error for one in tests):
        raise course.error(
            suite.files[0],
            "the tests' weights are known only once they are loaded, and that failed. "
            f"Run `pip install {shlex.join(draft.packages)}`, and give a solution with --reference",
        )
    draft.rubric[0] = replace(draft.rubric[0], points=round(sum(one.weight for one in tests), 6))
    draft.carried_over.append(f"{len(tests)} tests keep their weights and their visibility.")
