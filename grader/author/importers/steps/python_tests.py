"""Turns a command that runs pytest or unittest into a suite of the same tests."""

import ast
import posixpath
import re
from collections.abc import Sequence
from fnmatch import fnmatchcase

from grader.author.importers.course import Course
from grader.author.importers.steps.programs import PYTHON
from grader.spec.project_paths import is_named_as_test
from grader.spec.tests import Suite

_ONLY_SHOWS = re.compile(
    r"-[vqsxlbf]+|-r\w+|--(?:verbose|quiet|exitfirst|failfast|buffer|no-header|no-summary|showlocals"
    r"|disable-warnings|import-mode=(?:ap|pre)pend|(?:tb|color|capture|maxfail|durations|junit-?xml)=.*)"
)
_FOUND_BY_PYTEST = re.compile(r"(?:.*/)?(?:test_[^/]*|[^/]*_test)\.py")


def python_suite(words: Sequence[str], course: Course) -> Suite | None:
    """Returns the suite that a command amounts to; None if no suite means just the same."""
    if words[:1] and PYTHON.fullmatch(posixpath.basename(words[0])):
        words = words[2:] if words[1:2] == ["-m"] else ["python", *words[1:]]
    tool, *rest = [one for one in words if not _ONLY_SHOWS.fullmatch(one)] or [""]
    if tool in ("pytest", "py.test", "pytest-3"):
        return _pytest(rest, course)
    if tool == "unittest":
        is_discovery = rest[:1] in ([], ["discover"])
        return _unittest(_discovered(rest[1:], course) if is_discovery else rest, course)
    if tool == "python" and rest and _starts_unittest(path := posixpath.normpath(rest[0]), course):
        module = path.removesuffix(".py").replace("/", ".")
        return _unittest([f"{module}.{one}" for one in rest[1:]] or [path], course)
    return None


def found_by_pytest(course: Course) -> list[str]:
    return [path for path in course.files if _FOUND_BY_PYTEST.fullmatch(path)]


def discovered(paths: Sequence[str], folder: str, pattern: str) -> list[str]:
    """Returns the files that unittest finds from a folder. Below that, it enters only packages."""

    def is_reached(parent: str) -> bool:
        if parent == folder:
            return True
        return (
            bool(parent)
            and f"{parent}/__init__.py" in paths
            and is_reached(posixpath.dirname(parent))
        )

    return [
        path
        for path in paths
        if path.endswith(".py") and fnmatchcase(name := posixpath.basename(path), pattern)
        if name[:-3].isidentifier()
        and name != "__init__.py"
        and is_reached(posixpath.dirname(path))
    ]


def _suite(names: Sequence[str]) -> Suite:
    """Returns a suite that selects these. It lists the files that pytest would not find by itself."""
    paths = dict.fromkeys(re.split(r"::|\*", one)[0] for one in names)
    files = tuple(one for one in paths if one.endswith(".py"))
    is_found = all(map(_FOUND_BY_PYTEST.fullmatch, files))
    if is_found:
        return Suite(item="", runner="pytest", select=tuple(names))
    select = () if tuple(names) == files else tuple(names)
    return Suite(item="", runner="pytest", files=files, select=select)


def _pytest(words: Sequence[str], course: Course) -> Suite | None:
    names, keyword, rest = [], "", iter(words)
    for word in rest:
        path, sign, test = word.partition("::")
        path = posixpath.normpath(path)
        if word == "-k":
            keyword = next(rest, "")
        elif found := [one for one in course.files if fnmatchcase(one, path)]:
            names += [one + sign + test for one in found]
        elif any(one.startswith(f"{path}/") for one in found_by_pytest(course)):
            names.append(f"{path}/*")
        elif path != ".":
            return None
    if not (names or found_by_pytest(course)):
        return None
    if not keyword:
        return _suite(names)
    wanted = keyword.split(" or ")
    if not all(_is_plain_keyword(one, course) for one in wanted) or "::" in "".join(names):
        return None
    starts = [one.rstrip("*") for one in names] or [""]
    return _suite([f"{at}*" if one in at else f"{at}*{one}*" for at in starts for one in wanted])


def _is_plain_keyword(word: str, course: Course) -> bool:
    """Says whether `-k` finds a word only where `select` does, which minds case and reads no marks."""
    if not re.fullmatch(r"\w+", word):
        return False
    paths = [one for one in course.find("*.py") if is_named_as_test(one)]
    text = "\n".join(course.text(one) for one in paths)
    names = [*paths, *re.findall(r"\b(?:def|class) +((?i:test)\w*)", text)]
    marks = re.findall(r"\bmark\.(\w+)", text)
    is_other_case = any(word.lower() in one.lower() and word not in one for one in names)
    return not (is_other_case or any(word.lower() in one.lower() for one in marks))


def _discovered(words: Sequence[str], course: Course) -> list[str]:
    """Returns the files that `unittest discover` loads with these arguments."""
    given, places, rest = {"s": ".", "p": "test*.py", "t": ""}, iter("spt"), iter(words)
    for word in rest:
        if re.fullmatch(r"-[spt]|--(?:start-directory|pattern|top-level-directory)", word):
            given[word.lstrip("-")[0]] = next(rest, "")
        elif word.startswith("-"):
            return []
        else:
            given[next(places, "t")] = word
    top = posixpath.normpath(given["s"]).removeprefix(".")
    return discovered([*course.files], top, given["p"])


def _unittest(words: Sequence[str], course: Course) -> Suite | None:
    names = [_node_id(word, course) for word in words]
    if not (names and all(names)):
        return None
    paths = {one.partition("::")[0] for one in names}
    is_same = all(is_named_as_test(one) and not _has_more_for_pytest(one, course) for one in paths)
    return _suite(names) if is_same else None


def _node_id(word: str, course: Course) -> str:
    """Returns pytest's name for a file, or for `package.module.Class.test`; empty if it is absent."""
    if posixpath.normpath(word) in course.files:
        return posixpath.normpath(word)
    pieces = word.split(".")
    for end in range(len(pieces), 0, -1):
        if (path := "/".join(pieces[:end]) + ".py") in course.files:
            return "::".join([path, *pieces[end:]])
    return ""


def _has_more_for_pytest(path: str, course: Course) -> bool:
    """Says whether a file has tests that pytest would run, and unittest would not."""
    return any(
        (isinstance(one, ast.FunctionDef) and one.name.startswith("test"))
        or (isinstance(one, ast.ClassDef) and one.name.startswith("Test") and not one.bases)
        for one in course.python(path).body
    )


def _starts_unittest(path: str, course: Course) -> bool:
    """Says whether running a file does no more than run its tests, and exit with their result."""
    if not (path in course.files and path.endswith(".py") and is_named_as_test(path)):
        return False
    last = "".join(map(ast.unparse, course.python(path).body[-1:]))
    start = r"if __name__ == '__main__':\s+unittest\.main\((?:(?:verbosity|buffer)=\w+(?:, )?)*\)"
    return bool(re.fullmatch(start, last))
