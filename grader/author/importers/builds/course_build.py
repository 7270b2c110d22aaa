"""What a C, C++ or Java project's build files mean for a spec: its language, starters and jars."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from grader.author.importers.builds import java_steps
from grader.author.importers.builds.cpp_project import CppProject
from grader.author.importers.builds.fetched import downloads_in
from grader.author.importers.builds.java_project import JavaProject, is_under
from grader.author.importers.builds.libraries import libraries_for
from grader.author.importers.course import Course
from grader.author.importers.draft import Draft
from grader.author.importers.hand_in import handed_in, is_test, subject_of
from grader.author.importers.stubs import has_stub
from grader.checks.suites.runner import ListedTest
from grader.spec.model import BuildOptions
from grader.spec.project_paths import is_named_as_test
from grader.text import listing, some_of

_OLDEST_JDK = 17


@dataclass
class CourseBuild:
    """What a spec needs for a C, C++ or Java project, whatever its tests are worth."""

    language: str
    submitted: list[str]
    flags: Sequence[str] = ()
    jars: dict[str, bytes] = field(default_factory=dict)
    """By their paths beside the spec."""
    added: dict[str, bytes] = field(default_factory=dict)
    """Files of ours, by their paths in the workspace."""
    editable: list[str] = field(default_factory=list)
    unbuilt: list[str] = field(default_factory=list)
    """Java sources that Maven or Gradle would not compile. Here they could replace a student's."""
    packages: list[str] = field(default_factory=list)
    carried_over: list[str] = field(default_factory=list)
    not_carried_over: list[str] = field(default_factory=list)


def build_of(
    files: Mapping[str, bytes],
    lines: Iterable[str] = (),
    solution: Mapping[str, bytes] | None = None,
) -> CourseBuild | None:
    """Returns what a project's files say; None if it is not in C, C++ or Java. Raises `InputError`.

    `lines` are the course's own commands.
    """
    course = Course(Path(), files, solution or {})
    java, cpp = sum(path.endswith(".java") for path in files), CppProject(files, lines)
    if java > len(cpp.code):
        folders = {
            path.rpartition("/")[0] or "."
            for path in files
            if path.endswith(("pom.xml", "build.gradle", "build.gradle.kts"))
        }
        return _java_build(
            java_steps.project_in(files, folders.pop() if len(folders) == 1 else "."), course
        )
    return _cpp_build(cpp, course) if cpp.code or cpp.programs else None


def add_build(draft: Draft, build: CourseBuild) -> None:
    """Puts a build into a draft that has its workspace."""
    draft.language = build.language
    draft.submit(build.submitted)
    draft.editable += [path for path in build.editable if path not in draft.submitted]
    draft.workspace = {**(draft.workspace or {}), **build.added}
    if not draft.games and all(one.runner == "junit" and not one.setup for one in draft.suites):
        unbuilt = [one for one in build.unbuilt if draft.workspace.pop(one, None) is not None]
        if unbuilt:
            draft.not_carried_over.append(
                f"{some_of(unbuilt)}, which the course's build does not compile."
            )
    draft.flags += build.flags
    draft.system_packages += build.packages
    draft.carried_over += build.carried_over
    draft.not_carried_over += build.not_carried_over
    if build.jars:
        jars = [draft.carry(path, data) for path, data in build.jars.items()]
        draft.keys["build"] = BuildOptions(jars=tuple(jars))


def draft_for(course: Course) -> Draft:
    """Returns a draft with a course's project and no items. Raises `InputError`."""
    draft = Draft(workspace=dict(course.files))
    if build := build_of(course.files, (), course.solution):
        add_build(draft, build)
    return draft


def points_of(tests: Iterable[ListedTest]) -> int:
    """Returns one for each test that runs."""
    return len({test.id for test in tests if not (test.is_disabled or test.is_optional)})


def _given(course: Course, paths: Sequence[str], language: str) -> list[str]:
    """Returns those of the paths that a folder of starters gives finished; none in finished work."""

    def is_unwritten(path: str) -> bool:
        if path not in course.files:
            return True
        solved = course.solution.get(path) or course.solution.get(path.rpartition("/")[2])
        return solved not in (None, course.files[path]) or has_stub(path, course.text(path))

    unwritten = [*filter(is_unwritten, (*paths, *handed_in(course, language)))]
    tested = {subject_of(path).lower() for path in course.files if is_named_as_test(path)}

    def is_given(path: str) -> bool:
        is_tested = Path(path).stem.lower() in tested and not Path(path).suffix.startswith(".h")
        return not (path in unwritten or is_tested or "TODO" in course.text(path))

    return [*filter(is_given, paths)] if unwritten else []


def _cpp_build(project: CppProject, course: Course) -> CourseBuild:
    submitted = project.submitted()
    is_c = all(path.endswith((".c", ".h")) for path in submitted or project.code)
    is_c = is_c and (any(path.endswith(".c") for path in (*submitted, *project.code)))
    language = "c" if is_c else "cpp"
    given = _given(course, submitted, language)
    build = CourseBuild(language, [path for path in submitted if path not in given], editable=given)
    for download in downloads_in(project.files):
        place = f"{download.call.path}:{download.call.line}"
        if download.framework:
            build.added |= download.stand_in()
            build.packages += download.framework.system_packages
            build.carried_over.append(
                f"{place} downloads {download.name}; the installed one is used."
            )
        else:
            build.not_carried_over.append(
                f"{place} downloads {download.name}, but builds have no network; "
                "install it, and use find_package."
            )
    return build


def _java_build(project: JavaProject, course: Course) -> CourseBuild:
    if project.path and not any(
        is_under(f"{one}/", project.source_folders) for one in project.test_folders
    ):
        has_files = [
            one for one in project.source_folders if any(is_under(p, [one]) for p in project.files)
        ]
        submitted = [f"{one}/" for one in has_files or project.source_folders]
    else:
        own = (
            one
            for one in project.sources
            if not is_under(one.path, set(project.test_folders) - set(project.source_folders))
        )
        paths = [one.path for one in own if "junit" not in one.words]
        submitted = [path for path in paths if not is_test(path, course)] or ["*.java"]
    libraries = libraries_for(project.dependencies, project.files)
    jars = {f"lib/{name}": data for name, data in libraries.jars.items()}
    build = CourseBuild(
        "java", submitted, project.flags, jars, not_carried_over=[*project.not_carried_over]
    )
    starters = [one.path for one in project.sources if project.is_starter(one.path)]
    if submitted[0].endswith("/"):
        build.editable = _given(course, starters, "java")
        built = [*project.source_folders, *project.test_folders]
        paths = [one.path for one in project.sources if not is_under(one.path, built)]
        build.unbuilt = [
            one for one in paths if not (is_named_as_test(one) or is_under(one, ["src"]))
        ]
    release = re.search(r"\d+", " ".join(project.flags))
    if release and int(release[0]) > _OLDEST_JDK:
        build.carried_over.append(
            f"{project.path} asks for Java {release[0]}. With an older JDK, a program that does "
            "not compile gets no mark."
        )
    if jars:
        build.carried_over.append(
            f"Copied from your downloads into lib/: {listing([*libraries.jars])}."
        )
    if libraries.missing:
        tool = "mvn dependency:resolve" if project.path.endswith(".xml") else "gradle testClasses"
        build.not_carried_over.append(
            f"{project.path} needs {listing([*map(str, libraries.missing)])}, which this machine "
            f"lacks. If a test or a program uses that, run `{tool}` in the course, and move it in again."
        )
    return build
