"""Works out a course's language, and the files that its students write."""

import posixpath
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from pathlib import PurePosixPath

from grader.author.importers import python_imports
from grader.author.importers.course import Course
from grader.author.importers.stubs import has_stub
from grader.checks.suites.commands.lines import is_build_script
from grader.languages import LANGUAGES, language_of
from grader.spec.project_paths import is_named_as_test, make_targets, steers_a_tool

_HEADERS = (".h", ".hh", ".hpp")
_JUDGES = re.compile(r"(?i)\b(?:assert|exit\s*\(|(?:expected|pass(?:ed)?|fail(?:ed)?)\b)")
_TOOLING = re.compile(
    r"(?i)(?:^|/)(?:\.\w+|docs?|vendor|third[-_]?party|extern(?:al)?|googletest|unity)/"
    r"|(?:^|/)(?:setup|noxfile|nbgrader_config|(?:auto)?grader?)\.py$"
    r"|(?:^|/)(?:unity\w*|catch_amalgamated|module-info|package-info)\.\w+$"
)


def language_among(paths: Iterable[str]) -> str | None:
    """Returns the language that most of these files are in. C beside C++ is C++."""
    counts = Counter(one.name for one in map(language_of, paths) if one)
    if "cpp" in counts:
        counts["cpp"] += counts.pop("c", 0)
    return max(counts, key=counts.__getitem__, default=None)


def is_source(path: str) -> bool:
    return language_of(path) is not None or path.lower().endswith(_HEADERS)


def is_named_as_hidden(path: str) -> bool:
    return bool(re.search(r"(?i:(?<![a-z])(?:hidden|private)(?![a-z]))|Hidden|Private", path))


def is_courses_tester(path: str, course: Course) -> bool:
    """Says whether a file such as `DogTester.java` is a finished test. Students may write one too."""
    if path not in course.files or not PurePosixPath(path).stem.endswith("Tester"):
        return False
    text = course.text(path)
    return bool(_JUDGES.search(text)) and not (has_stub(path, text) or "TODO" in text)


def programs_in(course: Course, language: str | None = None) -> list[str]:
    """Returns the sources that are neither tests nor a tool's."""
    suffixes: tuple[str, ...] = ()
    if one := LANGUAGES.get(language or ""):
        suffixes = (*one.suffixes, *one.helper_suffixes)
    return [
        path
        for path in course.files
        if (path.lower().endswith(suffixes) if suffixes else is_source(path))
        and not (is_named_as_test(path) or steers_a_tool(path) or _TOOLING.search(path))
        and not is_courses_tester(path, course)
        and not (path.endswith("__init__.py") and not course.files[path].strip())
    ]


def handed_in(course: Course, language: str | None, tests: Collection[str] = ()) -> list[str]:
    """Returns the paths that students write: starters, and what tests or builds name but lack.

    A finished source is the course's own only where something shows that the folder is not
    finished work as a whole. `tests` are test files whose names do not say so.
    """
    present = [path for path in programs_in(course, language) if path not in tests]
    tests = [path for path in course.files if is_test(path, course) or path in tests]
    named = dict.fromkeys(_named(course, language, tests))
    absent = [path for path in named if path not in course.files]
    solved = {PurePosixPath(path).name: data for path, data in course.solution.items()}
    tested = {subject_of(path).lower() for path in tests}
    unfinished = [
        path
        for path in present
        if has_stub(path, course.text(path))
        or solved.get(PurePosixPath(path).name, course.files[path]) != course.files[path]
    ]
    if not (absent or unfinished):
        return present or programs_in(Course(course.root, course.solution), language)

    def is_theirs(path: str) -> bool:
        is_tested = PurePosixPath(path).stem.lower() in tested and not path.endswith(_HEADERS)
        return path in unfinished or is_tested or "TODO" in course.text(path)

    return [*filter(is_theirs, present), *absent]


def is_test(path: str, course: Course) -> bool:
    return is_named_as_test(path) or is_courses_tester(path, course)


def subject_of(test: str) -> str:
    """Returns what a file of tests is named after: `Stack` for `StackTest.java`."""
    return re.sub(r"(?i)^tests?[-_]?|[-_]?test(?:s|er)?$", "", PurePosixPath(test).stem)


def _named(course: Course, language: str | None, tests: Collection[str]) -> Iterator[str]:
    if language == "python":
        yield from python_imports.absent_modules(course, {one: subject_of(one) for one in tests})
    elif language == "java":
        yield from _absent_classes(course)
    elif language in ("c", "cpp"):
        yield from _absent_in_builds(course, LANGUAGES[language].suffixes[0])


def _absent_classes(course: Course) -> Iterator[str]:
    """Yields a path for each class that a test is named after and uses, but that no file holds."""
    sources = course.find("*.java")
    known = {PurePosixPath(path).stem for path in sources}
    for path in (one for one in sources if is_test(one, course)):
        name, text = subject_of(path), course.text(path)
        if not name or name in known or not re.search(rf"\b{re.escape(name)}\s*[.(<]", text):
            continue
        folder = posixpath.dirname(path)
        if "src/test/java" in folder:
            folder = folder.replace("src/test/java", "src/main/java")
        elif is_named_as_test(folder):
            package = re.search(r"(?m)^\s*package\s+([\w.]+)", text)
            folder = posixpath.join("src", package[1].replace(".", "/") if package else "")
        yield posixpath.join(folder, f"{name}.java")


def _absent_in_builds(course: Course, suffix: str) -> Iterator[str]:
    """Yields the sources that a build file names, or a source includes, but that are not there."""
    names = {PurePosixPath(path).name for path in (*course.files, *make_targets(course.files))}
    stems = {PurePosixPath(path).stem for path in course.files if language_of(path)}
    for path in course.files:
        if is_build_script(path):
            text = re.sub(r"#.*", "", course.text(path))
            named = re.findall(r"(?<![\w./%*)}$-])\w[\w./-]*\.(?:c|cc|cpp|cxx)\b", text)
            objects = re.findall(r"(?<![\w./%*)}$-])(\w[\w-]*)\.o\b", text)
            taken = stems | {PurePosixPath(one).stem for one in named}
            named += [stem + suffix for stem in objects if stem not in taken]
            named = [posixpath.join(posixpath.dirname(path), one) for one in named]
        elif is_source(path) and not (steers_a_tool(path) or _TOOLING.search(path)):
            named = re.findall(r'(?m)^\s*#\s*include\s*"([^"]+)"', course.text(path))
            named = [one.replace("../", "") for one in named]
        else:
            continue
        for one in map(posixpath.normpath, named):
            is_ours = PurePosixPath(one).name in names or steers_a_tool(one) or _TOOLING.search(one)
            if not (is_ours or one.startswith(("/", ".."))) and is_source(one):
                yield one
