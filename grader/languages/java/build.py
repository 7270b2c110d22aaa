"""A Java program's build, with its optional part."""

from collections.abc import Sequence

from grader.languages.caller import Caller, MakesCalls
from grader.languages.calls import CallCode
from grader.languages.java.javac_build import JavacBuild


class JavaBuild(JavacBuild, MakesCalls):
    """The part is imported late, so that only a spec that uses it waits for it."""

    def caller(self, calls: Sequence[CallCode]) -> Caller:
        from grader.languages.java.calling import java_caller

        return java_caller(self, calls)
