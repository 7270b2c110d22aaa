"""Each rubric item as a pytest test."""

from __future__ import annotations  # An old pytest lacks the names of these types.

import functools
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest

from grader import InputError, StudentResult, load_spec
from grader.batch.grading import check_own_work
from grader.batch.settings import Settings
from grader.report.check_text import plain_item
from grader.report.github import defang
from grader.report.junit import outcome
from grader.spec.assignment import BUNDLED_PREFIX, bundled_names
from grader.text import visible


class RubricPlugin:
    def __init__(self, config: pytest.Config) -> None:
        name, seed = config.getini("grader_spec"), config.getini("grader_seed")
        self.path = config.rootpath / config.getini("grader_path")
        is_bundled = name in bundled_names() and not (config.rootpath / name / "spec.yaml").exists()
        is_bundled |= name.startswith(BUNDLED_PREFIX)
        try:
            self.assignment = load_spec(name if is_bundled else config.rootpath / name)
        except InputError as error:
            raise pytest.UsageError(str(error)) from None
        if not seed.isdecimal():
            raise pytest.UsageError(f'grader_seed is "{seed}", but should be a whole number')
        self._seed = int(seed)

    @functools.cached_property
    def student(self) -> StudentResult:
        """Grades the work.

        Unlike in `grader.check`, a missing program is a verdict and no error.
        """
        return check_own_work(self.assignment, self.path, Settings(self._seed)).students[0]

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection_modifyitems(
        self, session: pytest.Session, items: list[pytest.Item]
    ) -> None:
        """Adds the rubric's items, unless test files were named.

        It runs first, so that `-k` sees these too.
        """
        config = session.config
        if all(Path(one).is_dir() for one in config.getoption("file_or_dir") or ()):
            name = self.assignment.spec.name
            rubric = Rubric.from_parent(session, name=name, nodeid=name, plugin=self)
            items += session.genitems(rubric)


class Rubric(pytest.Collector):
    def __init__(self, *, plugin: RubricPlugin, **options: Any) -> None:
        super().__init__(**options)
        self.plugin = plugin

    def collect(self) -> Iterator[pytest.Item]:
        for item in self.plugin.assignment.spec.rubric:
            yield RubricItem.from_parent(self, name=item.id, plugin=self.plugin)


class RubricItem(pytest.Item):
    def __init__(self, *, plugin: RubricPlugin, **options: Any) -> None:
        super().__init__(**options)
        self.plugin = plugin

    def runtest(self) -> None:
        student = self.plugin.student
        item = next(item for item in student.items if item.id == self.name)
        if outcome(item) == "skipped":
            pytest.skip(defang(visible(f"not required: {item.title}")))
        if outcome(item) is not None:
            pytest.fail(plain_item(student, item), pytrace=False)

    def repr_failure(
        self, excinfo: pytest.ExceptionInfo[BaseException], style: object = None
    ) -> str:
        return defang(str(excinfo.value))

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.plugin.path, 0, self.name
