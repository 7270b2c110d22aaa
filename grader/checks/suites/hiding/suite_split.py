"""The result of splitting public suites from hidden ones."""

import dataclasses
from collections.abc import Collection, Mapping

from grader.spec.tests import Suite


@dataclasses.dataclass
class SuiteSplit:
    """What becomes of the files that public and hidden suites have in common."""

    changed: dict[str, bytes | None] = dataclasses.field(default_factory=dict)
    """By the spec's name for it, what is left of each file that held something hidden."""
    refused: dict[str, str] = dataclasses.field(default_factory=dict)
    """Why not, for each file that may hold something hidden and cannot be rid of it."""
    uncertain: list[str] = dataclasses.field(default_factory=list)
    """The places of what was left out, though a public test's result might depend on it."""
    public_names: set[str] = dataclasses.field(default_factory=set)
    """Of tests that can be named even if their files are refused."""

    for_all: set[str] = dataclasses.field(default_factory=set)
    """The files that any suite may depend on, though it does not list them: a workspace's."""

    def affects(self, suite: Suite) -> bool:
        return self._has_any(suite, [*self.changed, *self.refused])

    def refuses(self, suite: Suite) -> bool:
        return self._has_any(suite, self.refused)

    def left_of(self, files: Mapping[str, bytes]) -> dict[str, bytes]:
        return {name: data for name, data in {**files, **self.changed}.items() if data is not None}

    def _has_any(self, suite: Suite, names: Collection[str]) -> bool:
        return not suite.hidden and any(one in suite.files or one in self.for_all for one in names)
