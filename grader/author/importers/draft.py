"""The spec that an importer is building, and what it has to tell the instructor."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from msgspec.structs import replace

from grader.errors import InputError
from grader.spec.model import Item
from grader.spec.tests import ScriptedCall, ScriptedGame, Suite

WORKSPACE = "course"
"""The workspace's folder, beside the new spec."""


class NotCarriedOver(InputError):
    """A step has a meaning that no suite has. The text is the reason."""


def as_id(name: str) -> str:
    return re.sub(r"[^\w.-]+", "-", name).lstrip(".-")[:70] or "test"


@dataclass
class Draft:
    """What an importer makes of a course. Whatever it leaves unset is worked out from the course."""

    rubric: list[Item] = field(default_factory=list)
    games: list[ScriptedGame] = field(default_factory=list)
    calls: list[ScriptedCall] = field(default_factory=list)
    suites: list[Suite] = field(default_factory=list)
    language: str | None = None
    workspace: dict[str, bytes] | None = None
    """The course's side of a project, starters included, by the paths that a project has."""
    submitted: list[str] = field(default_factory=list)
    """The paths that students write."""
    editable: list[str] = field(default_factory=list)
    """The course's files that students may change, and need not hand in."""
    setup: list[str] = field(default_factory=list)
    """Shell lines that build the workspace."""
    files: dict[str, bytes] = field(default_factory=dict)
    """Further files, by their paths beside the spec."""
    reference: dict[str, bytes] = field(default_factory=dict)
    """A solution, by the paths that a hand-in has."""
    packages: list[str] = field(default_factory=list)
    """Python packages, as lines of a `requirements.txt`."""
    system_packages: list[str] = field(default_factory=list)
    """What the course installs with apt."""
    flags: list[str] = field(default_factory=list)
    keys: dict[str, Any] = field(default_factory=dict)
    """Any other keys of the spec, such as `title`, `file`, `compare` or `build`."""
    carried_over: list[str] = field(default_factory=list)
    """Sentences on what was carried over."""
    not_carried_over: list[str] = field(default_factory=list)
    """Sentences on what was not, each with the reason."""

    def add(
        self, name: str, points: float, *tests: ScriptedGame | ScriptedCall | Suite, **keys: Any
    ) -> str:
        """Adds an item with the course's name for it, and returns its id.

        Each test's `item` is set to it. `keys` are further keys of the item.
        """
        taken = {item.id.lower() for item in self.rubric}
        first = as_id(name).rstrip("-.") or "test"
        ids = (f"{first}-{n}" if n > 1 else first for n in range(1, len(taken) + 2))
        chosen = next(one for one in ids if one.lower() not in taken)
        keys = {"title": "" if name == chosen else name, **keys}
        self.rubric.append(Item(id=chosen, points=points, **keys))
        for test in tests:
            if isinstance(test, Suite):
                self.suites.append(replace(test, item=chosen))
            elif isinstance(test, ScriptedCall):
                self.calls.append(replace(test, item=chosen))
            else:
                self.games.append(replace(test, item=chosen))
        return chosen

    def add_manual(self, name: str, points: float, why: str) -> str:
        """Adds an item for a person to mark, in place of a test that cannot be carried over."""
        self.not_carried_over.append(f'"{name}" is left for you to mark: {why.rstrip(".")}.')
        return self.add(name, points, check="manual")

    def carry(self, path: str, data: bytes) -> str:
        """Puts a file beside the spec, and returns its path."""
        self.files[path] = data
        return path

    def submit(self, paths: Iterable[str]) -> None:
        self.submitted += [one for one in dict.fromkeys(paths) if one not in self.submitted]
