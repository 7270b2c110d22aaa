"""The table of files that `grader check` can write. Each row is one of its flags."""

import importlib
from typing import NamedTuple


class Format(NamedTuple):
    help: str
    renderer: str
    """`module:function`, from results to a file's content. It is imported only if asked for."""

    def render(self, results: object) -> str | bytes:
        module, _, function = self.renderer.partition(":")
        content: str | bytes = getattr(importlib.import_module(module), function)(results)
        return content


FORMATS = {
    "json": Format("write the results", "grader.results.stored:encode_results"),
    "html": Format("write the report", "grader.report.html:render_only_student"),
    "junit": Format("write JUnit XML", "grader.report.junit:render_junit"),
    "gradescope": Format(
        "write Gradescope's results.json", "grader.report.platforms:render_gradescope"
    ),
    "classroom50": Format(
        "write Classroom 50's result.json", "grader.report.platforms:render_classroom50"
    ),
}
