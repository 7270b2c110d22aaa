"""`check: manual`. A person's score comes in with the overrides."""

from collections.abc import Collection

from grader.judge.check import Check


class Manual(Check):
    def decides(self) -> Collection[str]:
        return self.spec.checked_by("manual")
