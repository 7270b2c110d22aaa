"""Keeps what a program draws, in a run that is made only for that and decides no mark."""

import base64
import contextlib
import functools
import importlib.util
import io
import json
import os
import sys
from typing import Any

from ..playing.waiting import Keyboard
from ..running import CHANNEL, FOLDER, Program
from . import headless_turtle
from .turtle_shapes import Fields, picture_of

FILE = ".grader-pictures"
_MAX_PICTURES = 9
"""One more than is shown, so that the grader can say that there were more."""
_MAX_IN_A_SUITE = 13
_MAX_STEPS = 200_000
"""An animation never ends. Counting its moves stops it at the same picture on every machine."""
_DOTS_PER_INCH, _MAX_DOTS = 100, 1400


class Album:
    """The figures that were shown or saved so far."""

    def __init__(self) -> None:
        self._charts: list[Fields] = []
        self._steps = 0
        self._savefig: Any = None
        self._told: list[Fields] = []

    def stop_endless_drawing(self) -> None:
        def count(steps: int) -> None:
            self._steps += steps
            if self._steps > _MAX_STEPS:
                self.save()
                os._exit(0)

        headless_turtle.on_work = count

    def watch_matplotlib(self) -> None:
        pyplot: Any = importlib.import_module("matplotlib.pyplot")
        self._savefig = savefig = pyplot.Figure.savefig

        @functools.wraps(savefig)
        def saved(figure: Any, *arguments: Any, **named: Any) -> Any:
            self._keep(figure, self._charts)
            return savefig(figure, *arguments, **named)

        def show(*arguments: Any, block: bool | None = None) -> None:
            # At home this returns once the windows are closed, so the next plot starts afresh.
            if block or (block is None and not pyplot.isinteractive()):
                for figure in _open_figures():
                    self._keep(figure, self._charts)
                pyplot.close("all")

        pyplot.Figure.savefig, pyplot.show = saved, show
        pyplot.Figure.show = lambda figure, warn=True: self._keep(figure, self._charts)

    def pictures(self) -> list[Fields]:
        """Returns the turtles' screens, the figures that were kept, and those that are open."""
        found = [*filter(None, map(picture_of, headless_turtle.screens[:_MAX_PICTURES]))]
        found += self._charts
        if self._savefig:
            for figure in _open_figures():
                self._keep(figure, found)
        return found[:_MAX_PICTURES]

    def of_test(self) -> str:
        """Returns, as JSON, the pictures that the last test of a suite has added or changed."""
        now = self.pictures() if len(self._told) < _MAX_IN_A_SUITE else []
        new = [one for one in now if one not in self._told]
        self._told += new
        self._charts, self._steps = [], 0
        return json.dumps({"pictures": new})

    def save(self) -> None:
        kept = {"pictures": self.pictures(), "was_stopped": self._steps > _MAX_STEPS}
        with open(FOLDER + FILE, "w") as file:  # noqa: PTH123
            json.dump(kept, file)

    def _keep(self, figure: Any, pictures: list[Fields]) -> None:
        if len(pictures) >= _MAX_PICTURES or not (figure.axes or figure.images or figure.texts):
            return
        image, dots = io.BytesIO(), min(_DOTS_PER_INCH, _MAX_DOTS / max(figure.get_size_inches()))
        # A figure that cannot be drawn is no picture, and the program's own `savefig` says why.
        with contextlib.suppress(Exception):
            options = {"format": "png", "bbox_inches": "tight", "metadata": {"Software": None}}
            self._savefig(figure, image, dpi=dots, transparent=False, **options)
            picture = {"png": base64.b64encode(image.getvalue()).decode(), "words": _words(figure)}
            if picture not in pictures:
                pictures.append(picture)


def _open_figures() -> list[Any]:
    """Returns them by number, without making any the current one."""
    managers = sys.modules["matplotlib._pylab_helpers"].Gcf.figs
    return [managers[number].canvas.figure for number in sorted(managers)]


def _words(figure: Any) -> str:
    """Returns a figure's titles and the labels of its axes."""
    texts = [one.get_text() for one in figure.texts]
    for axes in figure.axes:
        texts += [axes.get_title(), axes.get_xlabel(), axes.get_ylabel()]
    return "; ".join(dict.fromkeys(filter(None, texts)))[:300]


def open_album() -> Album:
    album = Album()
    album.stop_endless_drawing()
    if importlib.util.find_spec("matplotlib"):
        album.watch_matplotlib()
    return album


def keeping_pictures(program: Program, moves: int) -> Program:
    """Returns the program, made to save its pictures however it ends."""

    def run() -> None:
        album = open_album()

        def before_wait() -> None:
            if os.fstat(CHANNEL).st_size == moves:  # It may be stopped while it waits.
                album.save()

        Keyboard.before_wait = before_wait
        try:
            program()
        finally:
            album.save()

    return run
