"""A Maven or Gradle project: an item for each test class, with a point for each test."""

import re
from collections import defaultdict
from collections.abc import Sequence

from msgspec.structs import replace

from grader.author.importers.builds import gradle, maven
from grader.author.importers.builds.course_build import draft_for
from grader.author.importers.builds.java_project import JavaProject
from grader.author.importers.course import Course
from grader.author.importers.draft import Draft, NotCarriedOver
from grader.languages.java.suites.source import simple_name
from grader.languages.java.suites.written_tests import JunitTest
from grader.text import count, listing

_HIDDEN = re.compile(r"(?i)visibility\s*=[^,)]*(?:hidden|after_)")


def find_maven(course: Course) -> Sequence[str]:
    return [maven.POM] if maven.POM in course.files else []


def find_gradle(course: Course) -> Sequence[str]:
    path = gradle.script_in(course.files)
    return [path] if path else []


def read_maven(course: Course) -> Draft:
    project = maven.maven_project(course.files)
    try:
        return _draft(course, project, maven.maven_tests(project))
    except NotCarriedOver as error:
        raise course.error(project.path, str(error)) from None


def read_gradle(course: Course) -> Draft:
    [path] = find_gradle(course)
    try:
        project = gradle.gradle_project(course.files)
        return _draft(course, project, gradle.gradle_tests(project))
    except NotCarriedOver as error:
        raise course.error(path, str(error)) from None


def _draft(course: Course, project: JavaProject, tests: Sequence[JunitTest]) -> Draft:
    draft = draft_for(course)
    enabled = [test for test in tests if not test.is_disabled]
    if not enabled:
        raise NotCarriedOver(f"it runs no JUnit test in {listing(project.test_folders, 'or')}")
    if any(test.grading for test in enabled):
        _add_graded(draft, project, enabled)
    else:
        _add_classes(draft, project, tests)
    if disabled := len(tests) - len(enabled):
        draft.not_carried_over.append(
            f"The course has disabled {count(disabled, 'test')}, for no points."
        )
    if others := [test.name for test in project.tests if test not in tests]:
        draft.carried_over.append(
            f"{project.path} does not run {count(len(others), 'test')}, such as {others[0]}; "
            "nor does the spec."
        )
    return draft


def _add_classes(draft: Draft, project: JavaProject, tests: Sequence[JunitTest]) -> None:
    classes = defaultdict[str, list[JunitTest]](list)
    for test in tests:
        classes[test.owner].append(test)
    for owner, own in classes.items():
        if points := sum(not test.is_disabled for test in own):
            draft.add(simple_name(owner), points, replace(project.suite_of(own), share=points > 1))


def _add_graded(draft: Draft, project: JavaProject, tests: Sequence[JunitTest]) -> None:
    """Adds an item for each test with jh61b's `@GradedTest`, which alone earn points there."""
    for test in (one for one in tests if one.grading):
        name = re.search(r'\bname\s*=\s*"((?:\\.|[^"\\])+)"', test.grading)
        score = re.search(r"\bmax_score\s*=\s*([^,)]*?)[dfDF]?\s*[,)]", test.grading)
        if score and not re.fullmatch(r"\d+\.?\d*|\.\d+", score[1]):
            raise NotCarriedOver(
                f"the max_score of {test.name} is {score[1]}; write it as a number"
            )
        suite = replace(project.suite_of([test]), hidden=bool(_HIDDEN.search(test.grading)))
        title = name[1].replace('\\"', '"') if name else test.name
        draft.add(title, float(score[1]) if score else 1, suite)
    draft.carried_over.append("The points are those of @GradedTest.")
    if others := [test.name for test in tests if not test.grading]:
        draft.not_carried_over.append(
            f"With no @GradedTest, these earn nothing: {listing(others)}."
        )
