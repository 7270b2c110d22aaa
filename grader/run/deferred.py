"""A sequence that is worked out only if it is looked at."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar

T = TypeVar("T")


class Deferred(Sequence[T]):
    """A sequence that is made on first use. It compares and hashes as the tuple of its items."""

    __slots__ = ("_items", "_length", "_make")

    def __init__(self, make: Callable[[], Sequence[T]], length: int | None = None) -> None:
        self._make, self._length = make, length
        self._items: tuple[T, ...] | None = None

    def _made(self) -> tuple[T, ...]:
        if self._items is None:
            self._items = tuple(self._make())
        return self._items

    def __len__(self) -> int:
        return len(self._made()) if self._length is None else self._length

    def __getitem__(self, at: Any) -> Any:
        return self._made()[at]

    def __iter__(self) -> Iterator[T]:
        return iter(self._made())

    def __eq__(self, other: object) -> bool:
        return self._made() == (other._made() if isinstance(other, Deferred) else other)

    def __hash__(self) -> int:
        return hash(self._made())

    def __add__(self, other: Sequence[T]) -> tuple[T, ...]:
        return (*self, *other)

    def __repr__(self) -> str:
        return repr(self._made())
