"""Reads a `pom.xml` and a command of Maven's, and picks tests as Surefire does."""

import posixpath
import re
from collections.abc import Iterator, Mapping, Sequence
from fnmatch import fnmatchcase
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from grader.author.importers.builds.java_project import (
    Dependency,
    Filter,
    JavaProject,
    class_of,
    fits_path,
    method_of,
    release_flags,
    tag_filter,
)
from grader.author.importers.course import text_of
from grader.author.importers.draft import NotCarriedOver
from grader.author.importers.shell import Words, option_values
from grader.errors import InputError
from grader.languages.java.suites.written_tests import JunitTest

POM = "pom.xml"
TEST_GOALS = {"test", "package", "verify", "install", "surefire:test"}
BUILD_GOALS = {"clean", "validate", "compile", "test-compile", "dependency:resolve"}
_USUAL_NAMES = ("Test*", "*Test", "*Tests", "*TestCase")
_SETTINGS = ("test", "includes/*", "excludes/*", "groups", "excludedGroups", "testFailureIgnore")
_ONLY_FOR_SHOW = re.compile(
    r"-(?:[qBeXUoV]|ntp|fae|-quiet|-batch-mode|-errors|-offline|-no-transfer-progress)"
    r"|-D(?:(?:surefire\.)?(?:failIfNo\w+|useFile|printSummary|trimStackTrace)|style\.color"
    r"|org\.slf4j\.[\w.]+|\w+\.skip|file\.encoding)(?:=.*)?"
)
_PLUGINS_WITH_NO_SAY = re.compile(
    r"maven-(?:compiler|surefire(?:-report)?|jar|clean|resources|install|deploy|site|javadoc|source"
    r"|shade|assembly|dependency|project-info-reports)-plugin|(?:exec|javafx)-maven-plugin"
)


class Pom:
    def __init__(self, path: str, data: bytes) -> None:
        """Parses a `pom.xml`. Raises `InputError`."""
        text = text_of(data)
        if "<!ENTITY" in text:
            raise InputError(f"{path}: this defines entities, which are not read")
        try:
            self.root = ElementTree.fromstring(text)
        except ElementTree.ParseError as error:
            cause = str(error).partition(":")[0]
            raise InputError(f"{path}:{error.position[0]}: this is not XML: {cause}") from None
        for element in self.root.iter():
            element.tag = element.tag.rpartition("}")[2]
        self.properties = {"basedir": ".", "project.basedir": "."}
        self.properties["project.version"] = self.text("version") or self.text("parent/version")
        self.properties |= {one.tag: one.text or "" for one in self.root.iterfind("properties/*")}

    def text(self, path: str, element: Element | None = None) -> str:
        return "".join(self.texts(path, element)[:1])

    def texts(self, path: str, element: Element | None = None) -> list[str]:
        """Returns the texts at a path, with the properties in them written out."""
        found = (self.root if element is None else element).iterfind(path)
        return [self._expand(self._expand(one.text or "")).strip() for one in found]

    def setting(self, plugin: str, path: str) -> list[str]:
        return self.texts(f"{_plugin(plugin)}/configuration/{path}")

    def dependencies(self, for_tests: bool) -> Iterator[Dependency]:
        """Yields the project's own, or else those that it passes on to its users."""
        for one in self.root.iterfind("dependencies/dependency"):
            group, artifact, version, scope, optional = (
                self.text(key, one)
                for key in ("groupId", "artifactId", "version", "scope", "optional")
            )
            managed = (
                self.text("version", other)
                for other in self.root.iterfind("dependencyManagement//dependency")
                if self.text("artifactId", other) == artifact
            )
            is_passed_on = scope in ("", "compile", "runtime") and optional != "true"
            if scope != "system" and (for_tests or is_passed_on):
                yield Dependency(group, artifact, version or next(managed, ""))

    def _expand(self, text: str) -> str:
        return re.sub(r"\$\{([^}]*)\}", lambda found: self.properties.get(found[1], found[0]), text)


def maven_project(files: Mapping[str, bytes], folder: str = ".") -> JavaProject:
    """Reads a folder's `pom.xml`. Raises `InputError` if it is broken, `NotCarriedOver` if absent."""
    path = posixpath.normpath(f"{folder}/{POM}")
    if path not in files:
        raise NotCarriedOver(f"the course has no {path}")
    pom = Pom(path, files[path])

    def folders(key: str, usual: str) -> list[str]:
        return [posixpath.normpath(f"{folder}/{pom.text(f'build/{key}') or usual}")]

    def compiler(key: str) -> str:
        own = pom.setting("compiler", key) or pom.texts(f"properties/maven.compiler.{key}")
        return "".join(own[-1:])

    project = JavaProject(
        files,
        path,
        folders("sourceDirectory", "src/main/java"),
        folders("testSourceDirectory", "src/test/java"),
        release_flags(compiler("release"), compiler("source")),
        list(pom.dependencies(for_tests=True)),
    )
    if "--enable-preview" in pom.setting("compiler", "compilerArgs/*"):
        project.flags = [*project.flags, "--enable-preview"]
    if pom.texts("modules/module"):
        project.refusal = f"{path} has modules; move each in by itself"
    for plugin in pom.root.iterfind("build/plugins/plugin[executions]"):
        if not _PLUGINS_WITH_NO_SAY.fullmatch(name := pom.text("artifactId", plugin)):
            project.not_carried_over.append(f"{path} runs {name}, which the grader does not.")
    resources = pom.texts("build/*/resource/directory")
    resources += pom.texts("build/*/testResource/directory")
    for name in resources:
        if not re.fullmatch(r"(?:\./)?src(?:/(?:main|test)/(?:resources|java))?/?", name):
            project.not_carried_over.append(
                f"{path} puts {name} on the class path, which the grader does not."
            )
    for key in ("argLine", "systemPropertyVariables", "environmentVariables"):
        if pom.setting("surefire", key):
            project.not_carried_over.append(
                f"{path} gives the tests {key}, which the grader does not."
            )
    return project


def maven_tests(
    project: JavaProject, properties: Mapping[str, str] | None = None
) -> list[JunitTest]:
    """Returns the tests that Surefire runs.

    With a command's `-D` properties, it returns only those that can make that command fail.
    """
    pom, given = Pom(project.path, project.files[project.path]), properties or {}
    executions = pom.root.findall(f"{_plugin('surefire')}/executions/execution")
    has_usual = all(pom.text("id", one) != "default-test" for one in executions)
    chosen = set[JunitTest]()
    for execution in [*([None] if has_usual else []), *executions]:
        settings = {
            key: (pom.texts(f"configuration/{key}", execution) if execution is not None else [])
            or pom.setting("surefire", key)
            or ([given[key]] if key in given else [])
            for key in _SETTINGS
        }
        if properties is not None and settings["testFailureIgnore"] == ["true"]:
            continue
        if settings["test"]:
            by_name = _name_filter(settings["test"], [])
        else:
            unwanted = settings["excludes/*"] or ["*$*"]
            by_name = _name_filter(settings["includes/*"] or _USUAL_NAMES, unwanted)
        by_tag = tag_filter(settings["groups"], settings["excludedGroups"])
        chosen.update(project.chosen([by_name, by_tag]))
    return [test for test in project.tests if test in chosen]


def _plugin(name: str) -> str:
    return f"build//plugin[artifactId='maven-{name}-plugin']"


def read_command(words: Words) -> tuple[str, set[str], dict[str, str]]:
    """Returns a command's folder, its goals and its properties. Raises `NotCarriedOver`."""
    poms, others = option_values(words[1:], "-f", "--file")
    defined, others = option_values(others, "-D", "--define")
    goals, properties = set[str](), {}
    for word in (*others, *(f"-D{one}" for one in defined)):
        name, _, value = word.removeprefix("-D").partition("=")
        if name in ("skipTests", "maven.test.skip"):
            properties["skipTests"] = value or "true"
        elif word.startswith("-D") and name in ("test", "groups", "excludedGroups"):
            properties[name] = value
        elif word in TEST_GOALS | BUILD_GOALS:
            goals.add(word)
        elif not _ONLY_FOR_SHOW.fullmatch(word):
            raise NotCarriedOver(f'Maven is not run, and "{word}" is not a choice of JUnit tests')
    if properties.get("skipTests") == "true":
        goals -= TEST_GOALS
    return "".join(poms[-1:]).removesuffix(POM) or ".", goals, properties


def _name_filter(includes: Sequence[str], excludes: Sequence[str]) -> Filter:
    if any("%regex" in one for one in (*includes, *excludes)):
        raise NotCarriedOver("it picks its tests with %regex")
    written = [part.strip() for one in includes for part in one.split(",") if part.strip()]
    wanted = [one for one in written if not one.startswith("!")] or ["*"]
    unwanted = [one[1:] for one in written if one.startswith("!")]
    unwanted += [part.strip() for one in excludes for part in one.split(",") if part.strip()]
    return lambda test: (
        any(_fits(test, one) for one in wanted) and not any(_fits(test, one) for one in unwanted)
    )


def _fits(test: JunitTest, pattern: str) -> bool:
    kind, _, methods = pattern.partition("#")
    # A `@Nested` class runs with the class around it, unless it is named itself.
    names = [test.owner, class_of(test)] if re.search(r"\$\w", kind) else [test.owner]
    has_class = any(fits_path(name, f"**/{kind or '*'}") for name in names)
    wanted = [re.sub(r"[\[(].*", "", one) for one in (methods or "*").split("+")]
    return has_class and any(fnmatchcase(method_of(test), one) for one in wanted)
