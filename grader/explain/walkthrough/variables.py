"""The variables of a walkthrough. Each value is kept once, however many steps show it."""

from collections.abc import Sequence

from grader.languages.recording import Frame, Value
from grader.results.walkthrough import Shown
from grader.text import count, shorten, visible

_MAX_FRAMES = 8
_MAX_VARIABLES = 60
_MAX_ROWS = 12
"""Of a table, or of anything else whose parts have parts."""
_MAX_DEPTH = 4
_MAX_TEXT = 120


class VariableTable:
    def __init__(self, max_items: int) -> None:
        self._max_items = max_items
        self.shown: dict[Shown, int] = {}
        # By address: the recording outlives this table, and its steps share what has not changed.
        self._known: dict[tuple[int, str, int], int] = {}

    def stack(self, frames: Sequence[Frame]) -> tuple[int, ...]:
        """Returns the frames' indexes. Of a deep stack, the middle is left out."""
        if len(frames) <= _MAX_FRAMES:
            return tuple(map(self._frame, frames))
        outer, inner = frames[:2], frames[3 - _MAX_FRAMES :]
        gap = self._gap(f"… {count(len(frames) - len(outer) - len(inner), 'more call')} …")
        return *map(self._frame, outer), gap, *map(self._frame, inner)

    def _frame(self, frame: Frame) -> int:
        if (key := (id(frame), "", 0)) not in self._known:
            named = list(frame.variables.items())
            parts = [self._value(name, value, 1) for name, value in named[-_MAX_VARIABLES:]]
            if left_out := named[:-_MAX_VARIABLES]:
                parts.insert(0, self._gap(f"… {count(len(left_out), 'more variable')} …"))
            shown = Shown(_text(frame.function), "", tuple(parts), frame.number)
            self._known[key] = self._index(shown)
        return self._known[key]

    def _value(self, name: str, value: Value, depth: int) -> int:
        if (key := (id(value), name, depth)) not in self._known:
            parts = self._parts(value, depth) if depth < _MAX_DEPTH and self._max_items else ()
            # Beside its parts, only a string's text tells any more.
            text = "" if parts and not value.text.startswith('"') else _text(value.text)
            is_unset = not (value.is_set or parts)
            shown = Shown(_text(name), text, parts, value.identity, "unset" if is_unset else "")
            self._known[key] = self._index(shown)
        return self._known[key]

    def _parts(self, value: Value, depth: int) -> tuple[int, ...]:
        most = self._max_items
        if depth > 1 or any(part.parts for _, part in value.parts):
            most = min(most, _MAX_ROWS)
        kept, rest = value.parts[:most], "…" if value.parts[most:] else ""
        if value.parts and value.parts[0][0] == "[0]":
            # A large array is mostly never used.
            used = max(
                (at for at, (_, one) in enumerate(value.parts, 1) if _is_used(one)), default=0
            )
            if used + 4 < len(value.parts) and used + 2 <= most:
                kept, rest = value.parts[: used + 2], "…"
        parts = tuple(self._value(label, part, depth + 1) for label, part in kept)
        return (*parts, self._gap(rest)) if parts and rest else parts

    def _gap(self, text: str) -> int:
        return self._index(Shown("", text, state="gap"))

    def _index(self, shown: Shown) -> int:
        return self.shown.setdefault(shown, len(self.shown))


def _is_used(value: Value) -> bool:
    return any(_is_used(part) for _, part in value.parts) if value.parts else value.is_set


def _text(text: str) -> str:
    return shorten(visible(text), _MAX_TEXT)
