"""Turns a turtle's screen into the shapes of `results/pictures.py`."""

import json
from typing import Any

from .colours import as_hex
from .headless_tk import Item, font_of
from .headless_turtle import finish

_MAX_BYTES = 900_000
_FAR = 999_999
_MARGIN = 20
_MIN_SIDE = 200

Fields = dict[str, Any]


def picture_of(screen: Any) -> Fields | None:
    """Returns what a screen shows, or None if it is blank."""
    finish(screen)
    canvas = vars(screen.cv).get("_canvas", screen.cv)
    shapes, room, left_out = [], _MAX_BYTES, 0
    xs, ys = list[float](), list[float]()
    for number, item in canvas.items.items():
        if shape := _shape_of(item):
            room -= len(json.dumps(shape))
            if room < 0:
                left_out += 1
                continue
            shapes.append(shape)
            corners = canvas.bbox(number) if item.kind == "text" else item.coordinates
            for reach in (shape.get("width", 0) / 2, -shape.get("width", 0) / 2):
                xs += [one + reach for one in corners[::2]]
                ys += [one + reach for one in corners[1::2]]
    if not shapes:
        return None
    region = canvas.cget("scrollregion") or (0, 0, 0, 0)
    left, width = _span(xs, (region[0] + region[2]) / 2, canvas.winfo_width())
    top, height = _span(ys, (region[1] + region[3]) / 2, canvas.winfo_height())
    return {
        "shapes": shapes,
        "box": [left, top, width, height],
        "background": as_hex(str(canvas.cget("bg"))) or "#ffffff",
        "left_out": left_out,
    }


def _span(values: list[float], middle: float, window: int) -> tuple[int, int]:
    """Returns the start and the length of the part of the window that holds the drawing."""
    start = max(middle - window / 2, min(map(_near, values)) - _MARGIN)
    end = min(middle + window / 2, max(map(_near, values)) + _MARGIN)
    length = max(end - start, _MIN_SIDE)
    return round(_near((start + end - length) / 2)), round(_near(length))


def _near(value: float) -> float:
    return max(-_FAR, min(_FAR, value))


def _shape_of(item: Item) -> Fields | None:
    options = item.options
    points = " ".join(
        f"{round(_near(one), 1) + 0.0:.1f}".removesuffix(".0") for one in item.coordinates
    )
    fill, outline = (as_hex(str(options.get(name, ""))) for name in ("fill", "outline"))
    width = round(max(_near(float(options.get("width", 1))), 1), 1)
    if item.kind == "line" and fill:
        return {"points": points, "stroke": fill, "width": width}
    if item.kind == "polygon" and (fill or outline):
        return {
            "points": points,
            "is_closed": True,
            "fill": fill,
            "stroke": outline,
            "width": width,
        }
    if item.kind == "text" and fill and str(options["text"]).strip():
        family, size, style = font_of(options.get("font"))
        return {
            "points": points,
            "fill": fill,
            "text": str(options["text"])[:1000].encode(errors="replace").decode(),
            "size": round(_near(size), 1),
            "anchor": {"sw": "start", "se": "end"}.get(options.get("anchor", ""), "middle"),
            "font": _generic(family.lower()),
            "is_bold": "bold" in style,
            "is_italic": "italic" in style,
        }
    if file := getattr(options.get("image"), "file", ""):
        return {"points": points, "fill": "#808080", "text": f"[{file[-40:]}]", "size": 12}
    return None


def _generic(family: str) -> str:
    if family.startswith(("courier", "consol", "mono")):
        return "monospace"
    return "serif" if family.startswith(("times", "georgia", "serif")) else "sans-serif"
