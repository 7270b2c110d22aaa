"""As much of tkinter as `turtle` uses, with no display. A canvas only remembers its items."""

import heapq
import itertools
import os
from collections.abc import Callable
from typing import Any

from .colours import as_hex

ROUND, SUNKEN, HORIZONTAL = "round", "sunken", "horizontal"
MAX_TIMERS = 500
"""An animation sets timers for ever, so the window is closed after this many."""
_SCREEN_WIDTH, _SCREEN_HEIGHT = 1920, 1080
_LETTER_WIDTH = 0.55
"""Of a font's height. Real fonts differ from one machine to the next."""


class TclError(Exception):
    pass


def _ignore(self: object, *arguments: Any, **named: Any) -> None:
    """Stands for a method that only matters on a display."""


class Widget:
    def __init__(self, master: Any = None, **options: Any) -> None:
        self.master, self._options = master, options

    def winfo_toplevel(self) -> Any:
        return self.master.winfo_toplevel() if self.master else self

    @property
    def tk(self) -> Any:
        return self.winfo_toplevel()

    def winfo_width(self) -> int:
        return int(self.tk.size[0])

    def winfo_height(self) -> int:
        return int(self.tk.size[1])

    def winfo_screenwidth(self) -> int:
        return _SCREEN_WIDTH

    def winfo_screenheight(self) -> int:
        return _SCREEN_HEIGHT

    def winfo_rgb(self, colour: str) -> tuple[int, ...]:
        if not (value := as_hex(colour)):
            raise TclError(f'unknown color name "{colour}"')
        return tuple(257 * one for one in bytes.fromhex(value[1:]))

    def cget(self, name: str) -> Any:
        return self._options.get(name, "")

    def config(self, **options: Any) -> None:
        self._options.update((name, one) for name, one in options.items() if one is not None)

    def after(self, milliseconds: float, function: Callable[[], object] | None = None) -> None:
        if function:
            root = self.tk
            heapq.heappush(root.timers, (root.now + milliseconds, next(root.order), function))

    def after_idle(self, function: Callable[[], object]) -> None:
        self.after(0, function)

    configure = config
    bind = unbind = focus_force = grid = grid_forget = pack = set = update = _ignore
    rowconfigure = columnconfigure = update_idletasks = _ignore


Frame = Scrollbar = Widget


class Tk(Widget):
    def __init__(self) -> None:
        super().__init__()
        self.size = _SCREEN_WIDTH // 2, _SCREEN_HEIGHT * 3 // 4
        self.timers: list[tuple[float, int, Callable[[], object]]] = []
        self.now, self.order, self.is_open = 0.0, itertools.count(), True

    def geometry(self, text: str) -> None:
        width, _, height = text.replace("-", "+").partition("+")[0].partition("x")
        if width and height:
            self.size = int(width), int(height)

    def mainloop(self) -> None:
        """Runs the timers without waiting for them, and returns as if the window were closed."""
        for _ in range(MAX_TIMERS):
            if self.timers and self.is_open:
                self.now, _, function = heapq.heappop(self.timers)
                function()

    def destroy(self) -> None:
        self.is_open = False

    quit = destroy
    title = call = protocol = wm_protocol = attributes = wm_attributes = _ignore
    resizable = lift = iconbitmap = iconphoto = minsize = maxsize = state = _ignore


class PhotoImage:
    """An image, of which only the name is kept."""

    def __init__(self, file: str = "", **options: Any) -> None:
        if file and not os.path.isfile(file):  # noqa: PTH113
            raise TclError(f'couldn\'t open "{file}": no such file or directory')
        self.file = str(file)

    def subsample(self, *steps: int) -> "PhotoImage":
        return self

    zoom = subsample
    blank = _ignore


class Item:
    __slots__ = ("coordinates", "kind", "options")

    def __init__(self, kind: str, coordinates: Any, options: dict[str, Any]) -> None:
        self.kind, self.coordinates, self.options = kind, _flat(coordinates), options


def _flat(values: Any) -> list[float]:
    return list(map(float, values[0] if len(values) == 1 else values))


def font_of(font: Any) -> tuple[str, float, str]:
    """Returns a font's family, its height in pixels and its style."""
    words = font.split() if isinstance(font, str) else [*map(str, font or ())]
    sizes = (int(one) for one in words[1:] if one.removeprefix("-").isdecimal())
    size = next(sizes, 0) or 10
    return "".join(words[:1]), size * 4 / 3 if size > 0 else -size, " ".join(words[1:])


class Canvas(Widget):
    def __init__(self, master: Any = None, **options: Any) -> None:
        super().__init__(master, **options)
        self.items: dict[int, Item] = {}
        """The lowest first."""
        self._numbers = itertools.count(1)

    def _create(self, kind: str, coordinates: Any, options: dict[str, Any]) -> int:
        self.items[number := next(self._numbers)] = Item(kind, coordinates, options)
        return number

    def create_line(self, *coordinates: Any, **options: Any) -> int:
        return self._create("line", coordinates, options)

    def create_polygon(self, *coordinates: Any, **options: Any) -> int:
        return self._create("polygon", coordinates, options)

    def create_text(self, *coordinates: Any, **options: Any) -> int:
        return self._create("text", coordinates, options)

    def create_image(self, *coordinates: Any, **options: Any) -> int:
        return self._create("image", coordinates, options)

    def coords(self, number: int, *coordinates: Any) -> list[float]:
        if (item := self.items.get(number)) and coordinates:
            item.coordinates = _flat(coordinates)
        return item.coordinates if item else []

    def itemconfigure(self, number: int, **options: Any) -> None:
        if item := self.items.get(number):
            item.options.update(options)

    def type(self, number: int) -> str | None:
        return self.items[number].kind if number in self.items else None

    def find_all(self) -> tuple[int, ...]:
        return tuple(self.items)

    def delete(self, number: Any) -> None:
        if number == "all":
            self.items.clear()
        self.items.pop(number, None)

    def tag_raise(self, number: int) -> None:
        if number in self.items:
            self.items[number] = self.items.pop(number)

    def tag_lower(self, number: int) -> None:
        if number in self.items:
            self.items = {number: self.items[number], **self.items}

    def bbox(self, number: int) -> tuple[int, int, int, int]:
        """Returns the box around a text."""
        item = self.items[number]
        (x, y), lines = item.coordinates, str(item.options["text"]).split("\n")
        size = font_of(item.options.get("font"))[1]
        width = max(map(len, lines)) * size * _LETTER_WIDTH
        left = x - width * {"sw": 0, "se": 1}.get(item.options.get("anchor", ""), 0.5)
        return round(left), round(y - size * len(lines)), round(left + width), round(y)

    def postscript(self, file: str = "", **options: Any) -> str:
        """Gives an empty page, so that a program that saves its drawing can go on."""
        page = "%!PS-Adobe-3.0 EPSF-3.0\n%%BoundingBox: 0 0 1 1\n"
        if file:
            with open(file, "w") as saved:  # noqa: PTH123
                saved.write(page)
        return "" if file else page

    itemconfig = itemconfigure
    tag_bind = tag_unbind = xview = yview = xview_moveto = yview_moveto = _ignore


def _ask(prompt: str) -> str | None:
    """Asks at the terminal what a dialog would. The end of the input cancels it."""
    try:
        return input(prompt if prompt[-1:].isspace() else f"{prompt} ")
    except (EOFError, OSError):
        return None


class Dialogs:
    """Stands for `tkinter.simpledialog`."""

    def askstring(self, title: str, prompt: str, **options: Any) -> str | None:
        return _ask(str(prompt))

    def askfloat(self, title: str, prompt: str, **options: Any) -> float | None:
        default, least, most = map(options.get, ("initialvalue", "minvalue", "maxvalue"))
        while (text := _ask(str(prompt))) is not None:
            try:
                number = float(text.strip() or str(default))
            except ValueError:
                continue
            if (least is None or number >= least) and (most is None or number <= most):
                return number
        return None if default is None else float(default)


simpledialog = Dialogs()
