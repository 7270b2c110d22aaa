"""A YAML file, read into typed values with every mistake reported at its line."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TypeVar

from grader.errors import InputError, SpecError
from grader.files import read_text

MAX_BYTES = 1 << 20
MAX_VALUES = 100_000
MAX_PROBLEMS = 20

T = TypeVar("T")
Place = tuple[str | int, ...]
Problems = Iterator[tuple[Place, str]]


class Down(int):
    """A number of lines down the text at a place. It stands at the end of that place."""


class Document:
    """Collects the problems of one file, so that its author sees them all at once."""

    def __init__(
        self, path: Path, error: type[InputError] = SpecError, max_bytes: int = MAX_BYTES
    ) -> None:
        self.path = path
        self._error = error
        self._problems: list[tuple[int, str]] = []
        self._lines: dict[Place, int] = {}
        self._max_bytes, self._max_values = max_bytes, MAX_VALUES * max_bytes // MAX_BYTES

    def read(self, model: type[T], newest_format: int) -> T:
        try:
            text = read_text(self.path, self._max_bytes).rstrip("\x1a")
        except InputError as error:
            raise self._error(str(error)) from None
        return self._value_of(text, model, newest_format)

    def _value_of(self, text: str, model: type[T], newest_format: int) -> T:
        # Imported late, so that a spec which was read in an earlier run need not wait for YAML.
        from grader.spec.typed_yaml import TypedReader, UnreadableYaml

        reader = TypedReader(self._max_values)
        try:
            value = reader.read(text, model, newest_format)
        except UnreadableYaml as error:
            raise self._error(f"{self.path}:{error.line}: {error}") from None
        self._lines = reader.lines
        self._problems += reader.problems
        self.raise_problems()
        return value

    def complain(self, place: Place, message: str, lines_down: int = 0) -> None:
        while place and place not in self._lines:
            place = place[:-1]
        self._problems.append((self._lines.get(place, 1) + lines_down, message))

    def has(self, place: Place) -> bool:
        return place in self._lines

    def refuse(self, problems: Iterable[tuple[Place, str]]) -> None:
        """Records these problems, and raises if there are any by now.

        A `Down` in a place moves down its text.
        """
        for place, message in problems:
            self.complain(place, message, sum(one for one in place if isinstance(one, Down)))
        self.raise_problems()

    def raise_problems(self) -> None:
        if self._problems:
            first = sorted(set(self._problems))[:MAX_PROBLEMS]
            raise self._error("\n".join(f"{self.path}:{line}: {text}" for line, text in first))
