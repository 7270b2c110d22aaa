"""What Maven, Gradle and plain javac projects have in common: tests, sources and libraries."""

import functools
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from grader.author.importers.builds.selecting import select_for
from grader.author.importers.draft import NotCarriedOver
from grader.checks.suites.runner import ListedTest
from grader.languages.java import Java
from grader.languages.java.suites.source import JavaSource
from grader.languages.java.suites.written_tests import JunitTest, written_tests
from grader.languages.literals import C_STYLE_COMMENTS, LITERAL
from grader.spec.tests import Suite

Filter = Callable[[JunitTest], bool]


class Dependency(NamedTuple):
    group: str
    artifact: str
    version: str

    def __str__(self) -> str:
        return ":".join(filter(None, self))


@dataclass
class JavaProject:
    files: Mapping[str, bytes]
    path: str = ""
    """Of its build file, if it has one."""
    source_folders: Sequence[str] = ()
    test_folders: Sequence[str] = ()
    flags: Sequence[str] = ()
    dependencies: Sequence[Dependency] = ()
    filters: list[Filter] = field(default_factory=list)
    """What the build file asks of a test before it runs."""
    not_carried_over: list[str] = field(default_factory=list)
    """Sentences on its settings that are not carried over."""
    refusal: str = ""
    """Why its tests cannot be told without running it."""

    @functools.cached_property
    def sources(self) -> list[JavaSource]:
        paths = (one for one in self.files if one.endswith(".java"))
        return [JavaSource(path, Java().clean(self.files[path])) for path in paths]

    @functools.cached_property
    def tests(self) -> list[JunitTest]:
        """All that the grader's runner would find. Those among the starters are never its own."""
        return written_tests([one for one in self.sources if not self.is_starter(one.path)])

    def is_starter(self, path: str) -> bool:
        return is_under(path, self.source_folders) and not is_under(path, self.test_folders)

    def chosen(self, filters: Iterable[Filter]) -> list[JunitTest]:
        """Returns the tests in the test folders that pass all these filters."""
        if self.refusal:
            raise NotCarriedOver(self.refusal)
        found = [t for t in self.tests if is_under(t.path, self.test_folders or ["."])]
        for keeps in filters:
            found = list(filter(keeps, found))
        return found

    def suite_of(self, wanted: Sequence[JunitTest]) -> Suite:
        """Returns a suite of just these tests. Raises `NotCarriedOver` if none of them would run."""
        if all(test.is_disabled for test in wanted):
            raise NotCarriedOver("it picks no JUnit test that the course has and runs")
        if len(wanted) == len(self.tests):
            return Suite(item="", runner="junit")

        def names_of(test: ListedTest) -> list[str]:
            kind, _, method = test.name.rpartition(".")
            return [kind.partition(".")[0], test.id.partition("#")[0], f"{kind}#{method}"]

        select = select_for([*map(_listed, wanted)], [*map(_listed, self.tests)], names_of)
        return Suite(item="", runner="junit", select=select)


def _listed(test: JunitTest) -> ListedTest:
    return ListedTest(test.id, test.name, test.names)


def is_under(path: str, folders: Iterable[str]) -> bool:
    return any(one == "." or path.startswith(f"{one}/") for one in folders)


def method_of(test: JunitTest) -> str:
    return test.id.partition("#")[2]


def class_of(test: JunitTest) -> str:
    """Returns the full name of a test's class, with `$` before a nested one."""
    nested = test.id.partition("#")[0][len(test.owner) :]
    return test.owner + nested.replace(".", "$")


def fits_path(name: str, pattern: str) -> bool:
    """Says whether a class's full name fits a pattern such as `**/*Test.java`."""
    parts = re.split(r"(\*\*/?|\*|\?)", re.sub(r"\.(?:java|class|\*)$", "", pattern))
    wild = {"**/": "(?:.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]"}
    written = "".join(wild.get(one) or re.escape(one.replace(".", "/")) for one in parts)
    return bool(re.fullmatch(written, name.replace(".", "/")))


def tag_filter(wanted: Sequence[str], unwanted: Sequence[str]) -> Filter:
    """Returns the filter for tags or categories. Raises `NotCarriedOver` for an expression of them."""

    def tags_in(texts: Sequence[str]) -> set[str]:
        if found := next((one for one in texts if re.search(r"[!&()]", one)), None):
            raise NotCarriedOver(f'the tags "{found}" are more than a list')
        tags = {tag.strip() for one in texts for tag in re.split("[,|]", one)} - {""}
        return tags | {tag.removesuffix(".class").rpartition(".")[2] for tag in tags}

    included, excluded = tags_in(wanted), tags_in(unwanted)
    return lambda test: bool(not included or included & test.labels) and not excluded & test.labels


def release_flags(release: str, source: str) -> list[str]:
    """Returns javac's flags. `source` limits only the language, and `release` the library too."""
    number = re.fullmatch(r"(?:1[._])?(\d{1,3})", release or source)
    if not number or int(number[1]) < 8:  # No JDK that the grader runs on has those.
        return []
    return [f"--release={number[1]}" if release else f"--source={number[1]}"]


def without_comments(code: str) -> str:
    """Returns Java, Groovy or Kotlin without its comments, with each line where it was."""

    def kept(found: re.Match[str]) -> str:
        return found[1] or "\n" * found[0].count("\n")

    return re.sub(f"({LITERAL})|{C_STYLE_COMMENTS}", kept, code, flags=re.S)
