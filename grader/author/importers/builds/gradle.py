"""Reads the usual settings of a `build.gradle`, in Groovy or Kotlin, and a command of Gradle's."""

import posixpath
import re
from collections.abc import Iterator, Mapping, Sequence
from fnmatch import fnmatchcase
from pathlib import Path

from grader.author.importers.builds.java_project import (
    Dependency,
    Filter,
    JavaProject,
    class_of,
    fits_path,
    method_of,
    release_flags,
    tag_filter,
    without_comments,
)
from grader.author.importers.course import Course, text_of
from grader.author.importers.draft import NotCarriedOver
from grader.author.importers.shell import Words, option_values
from grader.author.importers.toml_files import read_toml, table_at
from grader.errors import InputError
from grader.languages.java.suites.written_tests import JunitTest

SCRIPTS = ("build.gradle", "build.gradle.kts")
TEST_TASKS = {"test", "check", "build"}
_BUILD_TASKS = {
    "clean",
    "cleanTest",
    "assemble",
    "classes",
    "testClasses",
    "compileJava",
    "wrapper",
}
_CATALOG = "gradle/libs.versions.toml"
_ONLY_FOR_SHOW = re.compile(
    r"-[qisS]|--(?:quiet|info|stacktrace|offline|no-daemon|continue|rerun(?:-tasks)?|fail-fast"
    r"|console=\w+|warning-mode=\w+|no-build-cache)"
)
_STRING = r"""(?:"[^"\n]*"|'[^'\n]*')"""
_TEST_BLOCK = (
    r"""(?:(?<![\w.])test|tasks\.test|tasks\.(?:named|getByName)(?:<Test>)?\(["']test["'][^)]*\)"""
    r"|tasks\.withType(?:\(Test\)|<Test>(?:\(\))?)(?:\.configureEach)?)"
)
_CONFIGURATION = r"(?:test)?(?:[iI]mplementation|[cC]ompile(?:Only)?|[rR]untime(?:Only)?|api)"


def script_in(files: Mapping[str, bytes], folder: str = ".") -> str | None:
    """Returns the build script of a project, or of the one subproject that has its sources."""
    top = "" if folder == "." else f"{folder}/"
    inner = [
        path
        for path in files
        if re.fullmatch(rf"{re.escape(top)}[^/]+/build\.gradle(?:\.kts)?", path)
        and not path.startswith(f"{top}buildSrc/")
    ]
    has_settings = any(one.startswith(f"{top}settings.gradle") for one in files)
    if has_settings and len(inner) == 1 and not any(one.startswith(f"{top}src/") for one in files):
        return inner[0]
    return next((top + name for name in SCRIPTS if top + name in files), None)


def gradle_project(files: Mapping[str, bytes], folder: str = ".") -> JavaProject:
    """Reads a folder's build script. Raises `InputError` if it is broken, `NotCarriedOver` if absent."""
    path = script_in(files, folder)
    if path is None:
        raise NotCarriedOver("the course has no build.gradle for one project")
    text = without_comments(text_of(files[path]))
    _check_braces(path, text)
    sets = _blocks(text, "sourceSets")

    def folders(kind: str) -> list[str]:
        own = _blocks(sets, kind) + "\n".join(re.findall(rf"\b{kind}\.(java\b.*)", text))
        own = _blocks(own, "java") or re.sub(r"resources\s*\{[^}]*\}|.*resources\..*", "", own)
        named = _values(own, r"(?:setS|s)rcDirs?")
        usual = [] if re.search(r"srcDirs\s*=|setSrcDirs", own) else [f"src/{kind}/java"]
        return [posixpath.normpath(posixpath.join(path, "..", one)) for one in (*usual, *named)]

    release = re.search(r"(?:JavaLanguageVersion\.of|options\.release(?:\.set)?)\W+(\d+)", text)
    source = re.search(r"sourceCompatibility\W+(?:JavaVersion\.VERSION_)?([\d._]+)", text)
    flags = release_flags(release[1] if release else "", source[1] if source else "")
    dependencies = list(_dependencies(text, files))
    project = JavaProject(files, path, folders("main"), folders("test"), flags, dependencies)
    settings = _blocks(text.replace(sets, "") if sets else text, _TEST_BLOCK)
    project.filters = _filters(settings, text)
    if re.search(r"\bif\b[^\n]*\{[^}]*\b(?:in|ex)clude", settings):
        project.refusal = f"{path} picks its tests by a condition, which only Gradle can tell"
    if found := re.search(
        r"\b(?:systemPropert(?:y|ies)|environment|jvmArgs|workingDir)\b", settings
    ):
        project.not_carried_over.append(
            f"{path} gives the tests {found[0]}, which the grader does not."
        )
    for plugin in dict.fromkeys(re.findall(r"\b(?:checkstyle|pmd|spotbugs|spotless)\b", text)):
        project.not_carried_over.append(f"{path} runs {plugin}, which the grader does not.")
    return project


def gradle_tests(project: JavaProject, names: Sequence[str] = ()) -> list[JunitTest]:
    """Returns the tests that Gradle runs, with these values of `--tests`."""
    return project.chosen([*project.filters, _name_filter(names, [])])


def read_command(words: Words) -> tuple[str, set[str], list[str]]:
    """Returns a command's folder, its tasks and its `--tests`. Raises `NotCarriedOver`."""
    folders, others = option_values(words[1:], "-p", "--project-dir")
    names, others = option_values(others, "--tests")
    skipped, others = option_values(others, "-x", "--exclude-task")
    _, others = option_values(others, "--console", "--warning-mode")
    tasks = {word.rpartition(":")[2] for word in others if not _ONLY_FOR_SHOW.fullmatch(word)}
    if unknown := sorted(tasks - TEST_TASKS - _BUILD_TASKS):
        raise NotCarriedOver(
            f'Gradle is not run, and "{unknown[0]}" is not a choice of JUnit tests'
        )
    return "".join(folders[-1:]) or ".", tasks - TEST_TASKS if "test" in skipped else tasks, names


def _filters(settings: str, script: str) -> list[Filter]:
    def values(*names: str) -> list[str]:
        return _values(settings, "|".join(names))

    wanted, unwanted = values("include"), values("exclude")
    filters = [
        _name_filter(values("includeTestsMatching"), values("excludeTestsMatching")),
        tag_filter(
            values("includeTags", "includeCategories"), values("excludeTags", "excludeCategories")
        ),
        lambda test: not wanted or any(fits_path(test.owner, one) for one in wanted),
        lambda test: not any(fits_path(test.owner, one) for one in unwanted),
    ]
    if "useJUnitPlatform" in script and "vintage" not in script:
        filters.append(lambda test: test.version == 5)
    return filters


def _name_filter(wanted: Sequence[str], unwanted: Sequence[str]) -> Filter:
    return lambda test: (
        any(_fits(test, one) for one in wanted or ["*"])
        and not any(_fits(test, one) for one in unwanted)
    )


def _fits(test: JunitTest, pattern: str) -> bool:
    """Says whether a test matches a pattern. One that starts with a capital names no package."""
    own = class_of(test)
    names = [test.owner, own, f"{own}.{method_of(test)}"]
    if pattern[:1].isupper():
        package = test.owner[: test.owner.rfind(".") + 1]
        names = [name.removeprefix(package) for name in names]
    return any(fnmatchcase(name, pattern.removesuffix("()")) for name in names)


def _dependencies(text: str, files: Mapping[str, bytes]) -> Iterator[Dependency]:
    variables = dict(re.findall(r"""(\w+)\s*=\s*["']([\w.-]+)["']""", text))
    for line in re.findall(rf"\b{_CONFIGURATION}[ (](?!\s*(?:platform|file|project))(.*)", text):
        line = re.sub(r"\$\{?(\w+)\}?", lambda found: variables.get(found[1], found[0]), line)
        strings = [one[1:-1] for one in re.findall(_STRING, line)]
        if alias := re.match(r"\s*libs\.([\w.]+)", line):
            strings = [_from_catalog(alias[1], files)]
        if re.match(r"\s*group\b", line):
            strings = [":".join(strings)]
        for written in strings:
            if ":" in written:
                group, artifact, *rest = written.split(":")
                yield Dependency(group, artifact, rest[0] if rest else "")


def _from_catalog(alias: str, files: Mapping[str, bytes]) -> str:
    catalog = read_toml(Course(Path(), files), _CATALOG) if _CATALOG in files else {}
    libraries = {
        re.sub("[-_]", ".", key): one for key, one in table_at(catalog, "libraries").items()
    }
    entry = libraries.get(alias, "")
    if not isinstance(entry, dict):
        return str(entry)
    version = entry.get("version", "")
    if isinstance(version, dict):
        version = table_at(catalog, "versions").get(str(version.get("ref")), "")
    module = entry.get("module") or f"{entry.get('group')}:{entry.get('name')}"
    return f"{module}:{version}"


def _braces(text: str, start: int = 0) -> Iterator[re.Match[str]]:
    return (one for one in re.compile(rf"{_STRING}|[{{}}]").finditer(text, start) if one[0] in "{}")


def _check_braces(path: str, text: str) -> None:
    opened = []
    for brace in _braces(text):
        if brace[0] == "{":
            opened.append(brace.start())
        elif opened:
            opened.pop()
    if opened:
        line = text.count("\n", 0, opened[-1]) + 1
        raise InputError(f'{path}:{line}: this "{{" is never closed')


def _blocks(text: str, name: str) -> str:
    """Returns what lies between the braces after each use of a name."""
    inside = []
    for found in re.finditer(rf"\b{name}\s*\{{", text):
        depth = 1
        for brace in _braces(text, found.end()):
            depth += 1 if brace[0] == "{" else -1
            if depth == 0:
                inside.append(text[found.end() : brace.start()])
                break
    return "\n".join(inside)


def _values(text: str, name: str) -> list[str]:
    """Returns the strings that a setting is given."""
    lists = re.findall(rf"\b(?:{name})\b(?:[\s=+(\[]|listOf)*((?:{_STRING}[\s,]*)+)", text)
    return [one[1:-1] for found in lists for one in re.findall(_STRING, found)]
