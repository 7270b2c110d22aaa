"""Counts and records a program's steps, and tries edits to it; what probes and trace.c do for C."""

import json
import reprlib
import struct
import sys
from collections.abc import Callable
from types import FrameType
from typing import Any

from ..running import FOLDER

VALUES, MAX_PRINTS = 4, 4096
PLAIN = (int, float, str, bool, type(None), list, tuple, dict, set, range)
TABLE = ".grader-probes.json"


class Table:
    """What languages/python/syntax.py wrote: the edits, and the sites by line and by statement."""

    def __init__(self) -> None:
        with open(TABLE) as file:  # noqa: PTH123
            self.edits, self.files, self.statements = json.load(file)

    def edited(self, source: bytes, edits: tuple[int, ...]) -> bytes:
        changes = [change for edit in edits if edit for change in self.edits[edit - 1]]
        for start, end, text in sorted(changes, reverse=True):
            source = source[:start] + text.encode("latin-1") + source[end:]
        return source


class Tracer:
    def __init__(self, table: Table, max_steps: int, sites: int, stop: Callable[[], None]) -> None:
        self.files, self.max_steps, self.sites, self.stop = table.files, max_steps, sites, stop
        self.steps = self.current = self.returned = self.thrown_at = self.input_ended = 0
        self.latest: object = None
        self.last_steps, self.counts = [0] * sites, [0] * sites
        self.changed, self.values = [0] * (sites * VALUES), dict[int, str]()
        self.prints: list[bytes] = []

    def start(self) -> None:
        sys.settrace(self.on_call)

    def on_call(self, frame: FrameType, event: str, value: object) -> Any:
        lines = self.files.get(frame.f_code.co_filename.removeprefix(FOLDER))
        if lines is None:
            return None
        return self.line_watcher(lines) if self.sites else self.count

    def count(self, frame: FrameType, event: str, value: object) -> Any:
        self.steps += 1
        if self.steps > self.max_steps:
            self.stop()
        return self.count

    def line_watcher(self, lines: dict[str, Any]) -> Any:
        caller, previous = self.current, 0

        def on_event(frame: FrameType, event: str, value: Any) -> Any:
            nonlocal previous
            self.count(frame, event, value)
            if event == "line" and (entry := lines.get(str(frame.f_lineno))):
                for site, names, first, last in entry:
                    # A loop is entered only from outside its own lines.
                    if not first <= previous <= last:
                        self.visit(site, names, frame)
                previous = frame.f_lineno
            elif event == "return":
                self.returned, self.current = self.current, caller
            elif event == "exception" and value[1] is not self.latest:
                self.latest, self.thrown_at = value[1], self.current
            return on_event

        return on_event

    def visit(self, site: int, names: list[str], frame: FrameType) -> None:
        self.current, self.last_steps[site] = site, self.steps
        self.counts[site] += 1
        for slot, name in enumerate(names, site * VALUES):
            value = frame.f_locals.get(name, frame.f_globals.get(name, Table))
            text = described(value) if type(value) in PLAIN else ""
            if self.values.setdefault(slot, text) != text:
                self.values[slot], self.changed[slot] = text, self.steps

    def printed(self, end: int) -> None:
        if self.sites and len(self.prints) < MAX_PRINTS:
            self.prints.append(struct.pack("3I", self.current, self.steps, end))

    def finish(self) -> bytes:
        sys.settrace(None)
        if not self.sites:
            return b""
        at = self.thrown_at or self.current
        head = self.steps, at, self.returned, self.input_ended, len(self.prints), 0
        sites = (
            struct.pack("6I32x", last, count, *self.changed[site * VALUES :][:VALUES])
            for site, (last, count) in enumerate(zip(self.last_steps, self.counts, strict=True))
        )
        values = json.dumps(self.values).encode()
        return b"".join([struct.pack("6I", *head), *sites, *self.prints, values])


class Brief(reprlib.Repr):
    def repr_instance(self, x: object, level: int) -> str:
        """Spells an object without a student's own __repr__, which may do anything."""
        return repr(x) if type(x) in PLAIN else "…"


def described(value: Any) -> str:
    if type(value) is int and value.bit_length() > 256:
        return ""
    text = Brief().repr(value)
    return f"{text} (length {len(value)})" if "..." in text and hasattr(value, "__len__") else text
