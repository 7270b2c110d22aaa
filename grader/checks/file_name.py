"""`check: file-name`."""

from collections.abc import Collection
from pathlib import PurePosixPath

from grader.judge.check import BuiltSubmission, Check
from grader.judge.engine_verdict import EngineVerdict
from grader.languages.notebooks.cells import is_notebook
from grader.spec.document import Problems


class FileName(Check):
    def problems(self) -> Problems:
        for index, item in enumerate(self.spec.rubric):
            if item.check == "file-name" and not (self.spec.file or self.spec.programs):
                yield (
                    ("rubric", index),
                    f'"{item.id}" checks the file name, but the spec has no "file"; add one',
                )

    def decides(self) -> Collection[str]:
        return self.spec.checked_by("file-name")

    def inspect(self, work: BuiltSubmission, verdict: EngineVerdict) -> None:
        submission, wanted = work.submission, self.spec.file
        if not submission.programs:
            return
        for item in self.decides():
            name = PurePosixPath(
                submission.path if submission.project else submission.programs[0]
            ).name
            if is_notebook(submission.path):  # words.ipynb will do for words.py.
                suffix = PurePosixPath(str(wanted)).suffix
                name = PurePosixPath(submission.path).with_suffix(suffix).name
            verdict.passed(
                item, "the file was renamed after hand-in" if submission.is_renamed else ""
            )
            if name != wanted and not submission.is_renamed:
                verdict.fail(item, f'The file is named "{name}", and must be "{wanted}".')
