"""What the path of a file in a project says of it, whether the course or a student wrote it."""

import re
from collections.abc import Collection, Mapping, Sequence
from fnmatch import fnmatchcase
from pathlib import PurePosixPath

MAKEFILES = ("GNUmakefile", "makefile", "Makefile")
EMPTY_FOLDER = ".grader-keep"
"""A file that stands for its folder in a spec and its copies. A run gets only the folder."""
_BUILD_FILES = (*MAKEFILES, "CMakeLists.txt", "pom.xml", "build.gradle", "build.gradle.kts")
_TEST_WORD = r"(?i:(?<![a-z])(?:conf|unit|doc)?test(?:s|er)?(?![a-z]))|Tests?(?![a-z])"
_PYTEST_FILES = (
    r"(?:^|/)(?:conftest\.py|\.?pytest\.(?:ini|toml)|tox\.ini|setup\.cfg|pyproject\.toml|[^/]*\.pth)$"
    r"|(?:^|/)(?:sitecustomize|usercustomize|_?pytest|pluggy|unittest|gradescope_utils)(?:\.py$|/)"
    r"|\.(?:dist|egg)-info/"
)
_OTHER_TOOLS_FILES = (
    r"(?:^|/)(?:CMakeCache\.txt|CTest\w+\.cmake|cmake_install\.cmake|CMakeUserPresets\.json"
    r"|DartConfiguration\.tcl|junit-platform\.properties|catch\.hpp|doctest\.h|assert\.h|cassert)$"
    r"|(?:^|/)(?:gtest|gmock|catch2|org/junit|META-INF/services)/"
)
_BUILT = (
    r"\.(?:o|d|a|so|dylib|dll|exe|class|pyc|gch|pch|gcda|gcno)$|(?:^|/)(?:a\.out|TEST-[^/]*\.xml)$"
)
_COMPILED = r"\.(?:c|cc|cpp|cxx|java|py)$"
_EXECUTABLE_STARTS = (b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe", b"MZ\x90\0")
_RULE = rb"(?m)^([\w./ -]+?)[ \t]*:(?!:?=)"


def is_pattern(path: str) -> bool:
    return bool(re.search(r"[*?\[]", path))


def is_named_as_test(path: str) -> bool:
    """Says whether a file, or a folder above it, is called a test."""
    return bool(re.search(_TEST_WORD, path))


def is_submitted(path: str, submitted: Sequence[str], is_the_courses_too: bool = False) -> bool:
    """Says whether a path is the student's own.

    A pattern such as `*.py` takes none of the course's tests or build files, unless it speaks of tests.
    """
    if path in submitted:
        return True
    patterns = [one for one in submitted if fnmatchcase(path, one)]
    if is_the_courses_too and is_named_as_test(path):
        return any(map(is_named_as_test, patterns))
    return bool(patterns) and not (
        is_the_courses_too and (is_build_file(path) or steers_a_tool(path))
    )


def is_build_file(path: str) -> bool:
    return PurePosixPath(path).name in _BUILD_FILES


def steers_pytest(path: str) -> bool:
    """Says whether pytest or Python would obey a file, or load it in place of their own code."""
    return bool(re.search(_PYTEST_FILES, path))


def steers_a_tool(path: str) -> bool:
    """Says the same of any tool that runs suites."""
    return steers_pytest(path) or bool(re.search(_OTHER_TOOLS_FILES, path))


def is_built(path: str, data: bytes = b"") -> bool:
    """Says whether a compiler or a test run wrote a file, by its name or its first bytes."""
    return bool(re.search(_BUILT, path)) or data.startswith(_EXECUTABLE_STARTS)


def is_compiled(path: str) -> bool:
    """Says whether a file is of a kind that objects, classes or programs are built from."""
    return bool(re.search(_COMPILED, path))


def make_targets(files: Mapping[str, bytes]) -> set[str]:
    """Returns the paths that these files' makefiles have a rule for."""
    return {
        str(PurePosixPath(path).parent / target.decode())
        for path, data in files.items()
        if PurePosixPath(path).name in MAKEFILES
        for targets in re.findall(_RULE, data)
        for target in targets.split()
    }


def ends_in(path: str, ending: str) -> bool:
    """Says whether a path ends in these whole names: `src/a.c` ends in `a.c`, and `data.c` does not."""
    return f"/{path}".endswith(f"/{ending}")


def counterpart(path: str, others: Collection[str]) -> str | None:
    """Returns the longest of the others in which a path ends, or else of those with its name."""
    endings = [one for one in others if ends_in(path, one)]
    named = [one for one in others if PurePosixPath(one).name == PurePosixPath(path).name]
    return max(endings or named, key=len, default=None)
