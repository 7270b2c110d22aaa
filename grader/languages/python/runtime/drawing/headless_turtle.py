"""Loads Python's own `turtle` over `headless_tk`, without its animation."""

import functools
import importlib.machinery
import os
import sys
from collections.abc import Callable
from typing import Any

from . import headless_tk

screens: list[Any] = []
"""Every screen that the program has opened."""
on_work: Callable[[int], None] = lambda steps: None  # noqa: E731
"""Is told of each move and each frame."""
_STEPS_IN_A_FRAME = 10


def load(module: Any) -> None:
    """Fills a module with the standard one's contents. The program's own tkinter stays as it is."""
    path = os.path.join(os.path.dirname(os.__file__), "turtle.py")  # noqa: PTH118, PTH120
    real = sys.modules.pop("tkinter", None)
    sys.modules["tkinter"] = headless_tk
    try:
        importlib.machinery.SourceFileLoader("turtle", path).exec_module(module)
    finally:
        del sys.modules["tkinter"]
        if real:
            sys.modules["tkinter"] = real
    _stop_animation(module)


def _stop_animation(turtle: Any) -> None:
    """Makes each move at once, and leaves the painting to `finish`. Positions stay the same."""
    pen, screen = vars(turtle.RawTurtle), vars(turtle.TurtleScreen)
    open_screen, update = screen["__init__"], screen["update"]

    @functools.wraps(open_screen)
    def opened(self: Any, *arguments: Any, **named: Any) -> None:
        open_screen(self, *arguments, **named)
        screens.append(self)

    @functools.wraps(update)
    def frame(self: Any) -> None:
        on_work(_STEPS_IN_A_FRAME)

    def check_is_open(self: Any) -> None:
        self.screen._incrementudc()  # noqa: SLF001

    changes = {name: _at_once(pen[name]) for name in ("_goto", "_rotate", "_undogoto")}
    for name, method in {**changes, "_update": check_is_open}.items():
        setattr(turtle.RawTurtle, name, method)
    turtle.TurtleScreen.__init__, turtle.TurtleScreen.update = opened, frame


def _at_once(move: Callable[[Any, Any], None]) -> Callable[[Any, Any], None]:
    def moved(self: Any, where: Any) -> None:
        state = vars(self)
        speed, state["_speed"] = state["_speed"], 0
        try:
            move(self, where)
        finally:
            state["_speed"] = speed
        on_work(1)

    return moved


def finish(screen: Any) -> None:
    """Paints the lines that the turtles are still drawing, and the turtles themselves."""
    state = vars(screen)
    before = {name: state[name] for name in ("_tracing", "_updatecounter")}
    state.update(_tracing=1, _updatecounter=0)
    for one in screen.turtles():
        if len(one.currentLine) > 1:
            pen = one.pen()
            screen._drawline(one.currentLineItem, one.currentLine, pen["pencolor"], pen["pensize"])  # noqa: SLF001
        one._drawturtle()  # noqa: SLF001
    state.update(before)
