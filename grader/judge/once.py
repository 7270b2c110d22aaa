"""Work that several checks need is done once."""

import functools
from collections.abc import Callable
from typing import Any, TypeVar

T = TypeVar("T")
Context = TypeVar("Context", bound="SharedWork")


class SharedWork:
    """A context that remembers what has been made from it."""

    @functools.cached_property
    def _made(self) -> dict[object, Any]:
        return {}

    def once(self: Context, make: Callable[[Context], T]) -> T:
        """Returns `make(self)`, and calls it only the first time."""
        if make not in self._made:
            self._made[make] = make(self)
        made: T = self._made[make]
        return made
