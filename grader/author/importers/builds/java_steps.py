"""Turns a command of Maven's, Gradle's or JUnit's own into a suite with the same tests."""

import re
from collections.abc import Mapping, Sequence

from grader.author.importers.builds import gradle, maven
from grader.author.importers.builds.java_project import JavaProject, class_of, method_of, tag_filter
from grader.author.importers.draft import NotCarriedOver
from grader.author.importers.shell import Words, option_values, path_from, tool_of
from grader.languages.java.suites.written_tests import JunitTest
from grader.spec.tests import Suite

_MAVEN, _GRADLE = ("mvn", "mvnw"), ("gradle", "gradlew")
_LAUNCHER = re.compile(r".*(?:JUnitCore|ConsoleLauncher|junit-platform-console[^/:]*\.jar)")
_CONSOLE_NAMES = r"^(Test.*|.+[.$]Test.*|.*Tests?)$"
_ONLY_FOR_SHOW = re.compile(r"execute|--(?:disable-[\w-]+|fail-if-no-tests|scan-class-?path.*)")


def project_in(files: Mapping[str, bytes], folder: str = ".") -> JavaProject:
    if path_from(folder, maven.POM) in files:
        return maven.maven_project(files, folder)
    if gradle.script_in(files, folder):
        return gradle.gradle_project(files, folder)
    return JavaProject(files)


def java_suite(words: Words, folder: str, files: Mapping[str, bytes]) -> Suite | None:
    """Returns the suite for a command that runs JUnit tests. Raises `NotCarriedOver`."""
    if tool_of(words) in _MAVEN:
        inner, goals, properties = maven.read_command(words)
        if goals & maven.TEST_GOALS:
            project = maven.maven_project(files, path_from(folder, inner))
            return project.suite_of(maven.maven_tests(project, properties))
    elif tool_of(words) in _GRADLE:
        inner, tasks, names = gradle.read_command(words)
        if tasks & gradle.TEST_TASKS:
            project = gradle.gradle_project(files, path_from(folder, inner))
            return project.suite_of(gradle.gradle_tests(project, names))
    elif tool_of(words) == "java":
        for at, word in enumerate(words):
            if _LAUNCHER.fullmatch(word) and words[at - 1] not in ("-cp", "-classpath"):
                project = JavaProject(files)
                return project.suite_of(_launched(word, words[at + 1 :], project))
    return None


def is_build_tool(words: Words) -> bool:
    return tool_of(words) in (*_MAVEN, *_GRADLE)


def only_prepares(words: Words) -> bool:
    """Says whether a command does no more than the grader's own build of a suite does."""
    if not is_build_tool(words):
        is_for_wrapper = tool_of(words) == "chmod" and words[-1].endswith(("mvnw", "gradlew"))
        return is_for_wrapper or tool_of(words) == "javac"
    try:
        if tool_of(words) in _MAVEN:
            return not maven.read_command(words)[1] & maven.TEST_GOALS
        return not gradle.read_command(words)[1] & gradle.TEST_TASKS
    except NotCarriedOver:
        return False


def _launched(launcher: str, arguments: Words, project: JavaProject) -> Sequence[JunitTest]:
    if launcher.endswith("JUnitCore"):
        return project.chosen([lambda test: test.owner in arguments and test.version == 4])
    classes, arguments = option_values(arguments, "-c", "--select-class")
    methods, arguments = option_values(arguments, "-m", "--select-method")
    packages, arguments = option_values(arguments, "-p", "--select-package")
    names, arguments = option_values(arguments, "-n", "--include-classname")
    tags, arguments = option_values(arguments, "-t", "--include-tag")
    other_tags, arguments = option_values(arguments, "-T", "--exclude-tag")
    shown = ("-cp", "--class-path", "--classpath", "--details", "--details-theme", "--reports-dir")
    _, arguments = option_values(arguments, *shown)
    for word in arguments:
        if word.startswith("-") and not _ONLY_FOR_SHOW.fullmatch(word):
            raise NotCarriedOver(f"JUnit's option {word} is not known")
    scans = any(word.startswith("--scan-class") for word in arguments)

    def keeps(test: JunitTest) -> bool:
        if test.owner in classes or class_of(test) in classes:
            return True
        if f"{class_of(test)}#{method_of(test)}" in (one.partition("(")[0] for one in methods):
            return True
        is_found = scans or any(test.owner.startswith(f"{one}.") for one in packages)
        return is_found and any(re.fullmatch(one, test.owner) for one in names or [_CONSOLE_NAMES])

    try:
        return project.chosen([keeps, tag_filter(tags, other_tags)])
    except re.error as error:
        raise NotCarriedOver(f"its pattern for class names cannot be read: {error}") from None
