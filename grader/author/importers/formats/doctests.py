"""Doctests in the files that students complete, or in text files beside them."""

import ast
import doctest
import re
from collections.abc import Sequence
from pathlib import PurePosixPath

from grader.author.importers.completing import students_paths
from grader.author.importers.course import Course
from grader.author.importers.draft import Draft
from grader.errors import InputError
from grader.languages.python.doctests import Docstring, definitions, docstrings_in
from grader.spec.project_paths import is_named_as_test, is_submitted
from grader.spec.tests import Suite
from grader.text import count, listing, some_of, to_utf8

_EXAMPLES = "examples"
_PROMPT = re.compile(rb"(?m)^[ \t]*(?:r?(?:\"\"\"|''') *)?>>> \S")
_POINTS = re.compile(r"(?i)[(\[] *(\d+(?:\.\d+)?) *(?:points?|pts?|marks?)\.? *[)\]]")
_SETS_OPTIONS = ("*.md", "*.ini", "*.cfg", "*.toml", "*.sh", "*.yml", "**/makefile")
_OPTIONS = re.compile(r"-m doctest\b.*|doctest_optionflags *=.*(?:\n[ \t]+.*)*")


def find(course: Course) -> list[str]:
    paths = course.find("*.py", "*.doctest", "*test*.txt", "*test*.rst")
    return [path for path in paths if _PROMPT.search(to_utf8(course.files[path]))]


def read(course: Course) -> Draft:
    written = {path: found for path in find(course) if (found := _docstrings(course, path))}
    if not written:
        raise course.error(find(course)[0], "its examples are in no docstring that doctest reads")
    own = _students_files(course, written)
    given = {
        path: data for path, data in course.files.items() if path in own or path not in written
    }
    draft = Draft(language="python", workspace=given, submitted=own)
    for path in (path for path in written if path.endswith(".py") and path not in own):
        given[path] = course.files[path]
        draft.not_carried_over.append(
            f"{path} is a helper that examples import, so its own are not graded."
        )
        del written[path]
    if unread := [path for path in find(course) if not _docstrings(course, path)]:
        draft.not_carried_over.append(
            f"The examples in {listing(unread)} are in no docstring that doctest reads."
        )
    stated = [_POINTS.search(one.text) for found in written.values() for one in found]
    for path, found in written.items():
        _add_items(draft, course, path, found, is_alone=len(written) == 1)
    examples = sum(len(one.examples) for found in written.values() for one in found)
    worth = "the points that it states, or else 1" if any(stated) else "1 point"
    draft.carried_over.append(
        f"{count(examples, 'example')} in {count(len(stated), 'docstring')}, each of which is worth {worth}."
    )
    return draft


def add_to(draft: Draft, course: Course) -> None:
    """Adds the doctests of a course that has other Python tests too, and gives neither points."""
    written = {path: found for path in find(course) if (found := _docstrings(course, path))}
    texts = {path: found for path, found in written.items() if not path.endswith(".py")}
    if draft.workspace is not None:
        named = _students_files(course, texts)
        draft.submit(path for path in named if not is_named_as_test(path))
    own = [
        path
        for path in written
        if is_submitted(path, students_paths(draft), is_the_courses_too=True)
        if not is_named_as_test(path)
    ]
    carried = dict.fromkeys([*texts, *own])
    for path in carried:
        _add_items(draft, course, path, written[path], is_alone=False)
    if carried:
        draft.carried_over.append(
            f"The doctests of {some_of([*carried])} count too: 1 point for each text file or "
            "docstring, unless it states its points."
        )
    if others := [path for path in find(course) if path not in carried]:
        draft.not_carried_over.append(
            f"The examples in {some_of(others)}, which are in no docstring of a file that students hand in."
        )


def _docstrings(course: Course, path: str) -> list[Docstring]:
    try:
        return docstrings_in(path, course.files[path])
    except InputError as error:
        raise InputError(f"{course.root}/{error}") from None


def _students_files(course: Course, written: dict[str, list[Docstring]]) -> list[str]:
    """Returns the modules that have examples, and those that a text file's examples import.

    A module that only other modules' examples import is the course's, such as one that checks style.
    """
    by_modules: set[str] = set()
    by_texts: set[str] = set()
    for path, found in written.items():
        code = "".join(example.source for one in found for example in one.examples)
        names = re.findall(r"(?:\bfrom |\bimport |__import__\(['\"])([\w.-]+)", code)
        imported = {one.replace(".", "/") + ".py" for one in names} - {path}
        if path.endswith(".py"):
            by_modules |= imported
        else:
            by_texts |= imported
    modules = [path for path in written if path.endswith(".py")]
    own = [path for path in modules if path not in by_modules] or modules
    return own + [path for path in course.files if path in by_texts and path not in own]


def _add_items(
    draft: Draft, course: Course, path: str, found: Sequence[Docstring], is_alone: bool
) -> None:
    is_module = path.endswith(".py")
    copy = _outline(course.python(path)) if is_module else course.text(path)
    files, options = (draft.carry(f"{_EXAMPLES}/{path}", copy.encode()),), _options(course, path)
    if is_module and re.search(r"(?m)^__test__ *=", course.text(path)):
        draft.add_manual(f"{path} __test__", 1, "only running the file shows what `__test__` holds")
    if skipped := [one.name for one in found if one.is_skipped]:
        draft.not_carried_over.append(f"{path} skips every example of {listing(skipped)}.")
    for one in (one for one in found if not one.is_skipped):
        is_plain = is_alone or one.name == PurePosixPath(path).name
        name = one.name if is_plain else f"{PurePosixPath(path).stem}.{one.name}"
        points = float(stated[1]) if (stated := _POINTS.search(one.text)) else 1
        suite = Suite(item="", runner="doctest", files=files, select=(one.name,), options=options)
        draft.add(name, points, suite)


def _outline(tree: ast.Module) -> str:
    """Returns a module with only its names and docstrings, since its code may be a solution."""

    def strip(node: ast.Module | ast.ClassDef | ast.FunctionDef | ast.AsyncFunctionDef) -> None:
        docstring = node.body[:1] if ast.get_docstring(node) else []
        inner = [*definitions(node)] if isinstance(node, ast.Module | ast.ClassDef) else []
        for one in inner:
            strip(one)
            one.decorator_list = []
        with_examples = [one for one in inner if ">>>" in ast.unparse(one)]
        node.body = [*docstring, *with_examples] or [ast.Pass()]

    strip(tree)
    return ast.unparse(tree) + "\n"


def _options(course: Course, path: str) -> tuple[str, ...]:
    """Returns the flags that the file gives to `testmod`, or that the course's commands set."""
    said = [
        text for one in course.find(*_SETS_OPTIONS) for text in _OPTIONS.findall(course.text(one))
    ]
    if path.endswith(".py"):
        nodes = ast.walk(course.python(path))
        said += [ast.unparse(one) for one in nodes if _names_a_flag(one)]
    words = set(re.findall(r"\w+", " ".join(said)))
    flags = doctest.OPTIONFLAGS_BY_NAME.items()
    return tuple(name for name, bit in flags if name in words and bit & doctest.COMPARISON_FLAGS)


def _names_a_flag(node: ast.AST) -> bool:
    return isinstance(node, ast.Attribute) and getattr(node.value, "id", "") == "doctest"
