"""Java, on a JDK of release 17 or later."""

import re
from collections.abc import Sequence
from pathlib import Path

from grader.languages.build import Build, BuildableLanguage, Sources
from grader.languages.java.grammar import GRAMMAR, compact_methods
from grader.languages.java.hints import HINTS
from grader.languages.java.notation import JavaNotation
from grader.languages.language import Framework, Tools
from grader.languages.skimmer import Outline, Skimmer
from grader.run.machine import Machine
from grader.spec.model import Spec
from grader.text import decode, encoding_of

_SOURCE_FOLDERS = (("src", "main", "java"), ("src",))
_READS = re.compile(r"System\s*\.\s*(?:in|console)\b|\breadln\b|\barg(?:s|v|uments)\s*[\[.]\s*\w")


class JavaSkimmer(Skimmer):
    entry_point = r"\bvoid\s+main\s*\("
    statement = r"(?!(?:import|package|for|return)\b)(?![\w<>\[\], ]+ \w+ *[=;])\w[^{}]*;"
    links_sources = True
    definition = r"\b(?:class|interface|enum|record)\s+(\w+)|\bstatic\b[^;=(){}]*?(\w+)\s*\("

    def outline(self, source: bytes) -> Outline:
        """Returns an outline in which any name may be a use, since a class needs no import."""
        code = self.code_in(decode(source))
        own = re.findall(r"\b(?:class|interface|enum|record)\s+([\w$]+)", code)
        return Outline(
            frozenset(re.findall(r"[\w$]+", code)).difference(own, ["main"]),
            bool(re.search(self.entry_point, code)),
            bool(_READS.search(code)),
            bool(re.search(r"\bassert|\borg\.junit\b", code)),
        )

    def defined_in(self, source: bytes) -> set[str]:
        return super().defined_in(source) | compact_methods(source) - {"main"}

    def proper_path(self, path: str, source: bytes) -> str:
        """Returns the path in its package's folder, if it lies in Maven's or Gradle's sources."""
        above, sources, _ = path.partition("src/main/java/")
        if not sources:
            return path
        return above + sources + "/".join((*self._package(source), path.rpartition("/")[2]))

    def _package(self, source: bytes) -> tuple[str, ...]:
        declared = re.match(r"\s*package\s+([\w.]+)", self.code_in(decode(source)))
        return tuple(filter(None, declared[1].split("."))) if declared else ()

    def root(self, folder: Sequence[str], source: bytes) -> Sequence[str]:
        """Returns the folder above those of its package, and above an IDE's source folder."""
        package = self._package(source)
        for ending in (*(above + package for above in _SOURCE_FOLDERS), package):
            if ending and tuple(folder[-len(ending) :]) == ending:
                return folder[: -len(ending)]
        return super().root(folder, source)


class Java(BuildableLanguage):
    name = lexer = "java"
    title = "Java"
    frees_by_itself = True
    suffixes = (".java",)
    sample = b'class Sample { public static void main(String[] a) { System.out.println("ok"); } }'
    usual_stem = "Main"
    packages = ("openjdk-17-jdk-headless",)
    skimmer = JavaSkimmer()
    hints = HINTS
    grammar = GRAMMAR
    notation = JavaNotation()
    framework = Framework(
        "junit",
        test_definition=r"@[\w.]*(?:Test|TestFactory)\b",
        test_file=r".*\.java",
        packages=("junit4", "junit5", "libassertj-core-java"),
    )

    def find_tools(self, machine: Machine, spec: Spec) -> Tools:
        # Imported late, so that only a Java program waits for them.
        from grader.languages.java.jdk import find_jdk
        from grader.languages.java.suites.jars import system_jars

        has_suite = any(suite.runner == self.test_runner for suite in spec.suites)
        return find_jdk(machine, system_jars() if has_suite else [])

    def build(self, machine: Machine, spec: Spec, sources: Sources, folder: Path) -> Build:
        from grader.languages.java.build import JavaBuild

        return JavaBuild(self, machine, spec, sources, folder)

    def libraries(self, spec: Spec) -> Sequence[str]:
        return spec.build.jars

    def clean(self, source: bytes) -> bytes:
        """Returns the source in UTF-8, since javac refuses any byte that its encoding lacks."""
        source = super().clean(source)
        return source.decode(encoding_of(source), "replace").encode()
