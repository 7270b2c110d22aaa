"""A Java program's build, with its optional parts."""

import contextlib
from collections.abc import Mapping, Sequence

from grader.languages.caller import Caller, MakesCalls
from grader.languages.calls import CallCode
from grader.languages.java.javac_build import JavacBuild
from grader.languages.suites import RunsSuites, TestRun
from grader.spec.tests import Suite


class JavaBuild(JavacBuild, MakesCalls, RunsSuites):
    """Each part is imported late, so that only a spec that uses it waits for it."""

    def caller(self, calls: Sequence[CallCode]) -> Caller:
        from grader.languages.java.calling import java_caller

        return java_caller(self, calls)

    def test_run(
        self, suite: Suite, files: Mapping[str, bytes]
    ) -> contextlib.AbstractContextManager[TestRun]:
        from grader.languages.java.testing import junit_run

        return junit_run(self, suite, files)
