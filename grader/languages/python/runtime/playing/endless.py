"""Stops a `while` loop whose whole state repeats; what endless.c does for C.

The loop must be pure: it calls nothing but a few built-in functions, and names only plain data. If
that data is the same at the start of two rounds, it will be at the start of all. Otherwise the
limit decides, so marks never depend on this.
"""

import atexit
import contextlib
import functools
import os
import signal
import sys
from collections.abc import Callable
from types import FrameType
from typing import Any

from .leftovers import is_own

SECONDS, ROUNDS, MAX_VALUES = 0.05, 60, 300
PURE = (len, abs, int, float, str, bool, min, max, sum, round, ord, chr, range)
SIMPLE = (int, float, str, bool, type(None))


def watch_loops(stop: Callable[[], object]) -> None:
    tried: set[object] = set()

    def tick(_: int, frame: FrameType | None) -> None:
        if not (frame and frame.f_lineno and is_own(frame.f_globals.get("__file__"))):
            return
        is_alone = "threading" not in sys.modules and not signal.getitimer(signal.ITIMER_REAL)[0]
        # Each line is tried once, so that a slow program keeps its time.
        if is_alone and (frame.f_code, frame.f_lineno) not in tried:
            tried.add((frame.f_code, frame.f_lineno))
            with contextlib.suppress(Exception):  # It would be raised in the student's code.
                if loop := pure_loop(frame):
                    tried.update((frame.f_code, line) for line in loop[0])
                    follow(frame, *loop, stop)

    signal.signal(signal.SIGVTALRM, tick)
    signal.siginterrupt(signal.SIGVTALRM, False)  # Compiled code may not retry a system call.
    signal.setitimer(signal.ITIMER_VIRTUAL, SECONDS, SECONDS)
    # The timer outlives its handler at exit and in a new program, where a tick would kill.
    atexit.register(signal.setitimer, signal.ITIMER_VIRTUAL, 0)
    for name in ("execv", "execve"):
        setattr(os, name, functools.partial(without_timer, getattr(os, name)))


def without_timer(function: Callable[..., object], *arguments: object, **named: object) -> object:
    signal.setitimer(signal.ITIMER_VIRTUAL, 0)
    return function(*arguments, **named)


@functools.cache
def tree_of(name: str) -> Any:
    import ast

    with open(name, "rb") as file:  # noqa: PTH123
        return ast.parse(file.read())


def pure_loop(frame: FrameType) -> tuple[range, int, list[str]] | None:
    """Returns the lines, the body's first line and the names of the outermost loop around a frame."""
    import ast

    tree = tree_of(frame.f_code.co_filename)
    impure = (
        ast.Attribute, ast.Import, ast.ImportFrom, ast.Yield, ast.YieldFrom, ast.Await, ast.Lambda,
        ast.FunctionDef, ast.ClassDef, ast.comprehension, ast.Is, ast.IsNot,
    )  # fmt: skip
    for loop in (one for one in ast.walk(tree) if isinstance(one, ast.While)):
        start, last, inside = loop.body[0], loop.body[-1].end_lineno or 0, [*ast.walk(loop)]
        # A round must start with a line of its own, which is run once in it.
        head = start.test if isinstance(start, ast.If) else start
        is_plain = head.end_lineno == start.lineno > loop.lineno and not hasattr(head, "body")
        is_pure = not any(isinstance(one, impure) for one in inside)
        if is_plain and is_pure and loop.lineno <= frame.f_lineno <= last:
            names = [one.id for one in inside if isinstance(one, ast.Name)]
            return range(loop.lineno, last + 1), start.lineno, names
    return None


def follow(
    frame: FrameType, lines: range, first: int, names: list[str], stop: Callable[[], object]
) -> None:
    seen: list[object] = []

    def on_event(frame: FrameType, event: str, _: object) -> Any:
        if event == "line" and frame.f_lineno == first:
            scope = {**frame.f_builtins, **frame.f_globals, **frame.f_locals}
            state = frozen([scope[name] for name in names if name in scope], [], {})
            if state is not None and state in seen:
                sys.settrace(None)
                stop()
            seen.append(state)
        if (
            event != "line"
            or frame.f_lineno not in lines
            or None in seen[-1:]
            or len(seen) > ROUNDS
        ):
            sys.settrace(None)
        return on_event

    frame.f_trace = on_event
    sys.settrace(lambda *_: None)


def frozen(value: Any, parts: list[object], lists: dict[int, int]) -> list[object] | None:
    """Returns plain data as a flat list that also shows shared lists; None for anything else."""
    if type(value) in SIMPLE or type(value) is range or any(value is one for one in PURE):
        parts.append((type(value), value.hex() if type(value) is float else value))
    elif id(value) in lists:
        parts.append(lists[id(value)])
    elif type(value) in (list, tuple, dict) and len(parts) + len(value) < MAX_VALUES:
        lists[id(value)] = len(parts)
        parts.append((type(value), len(value)))
        items = [*value, *value.values()] if type(value) is dict else value
        if any(frozen(one, parts, lists) is None for one in items):
            return None
    else:
        return None
    return parts
