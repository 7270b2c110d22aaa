"""Pictures for a page. Each becomes the source of an `img`, in which a browser runs and fetches
nothing.
"""

import base64
from collections.abc import Iterable
from html import escape

from grader.results.pictures import Exhibit, Picture, Shape
from grader.results.stored import StudentResult
from grader.text import count, shorten, visible

_LINE_HEIGHT, _DESCENT = 1.15, 0.22


def shown_to(student: StudentResult) -> list[Exhibit]:
    return [one for one in student.exhibits if not one.is_withheld]


def heading(exhibits: Iterable[Exhibit]) -> str:
    return (
        "Pictures" if any(one.pictures or one.reference for one in exhibits) else "Runs to look at"
    )


def data_url(picture: Picture) -> str:
    kind, data = ("png", picture.png) if picture.png else ("svg+xml", as_svg(picture).encode())
    return f"data:image/{kind};base64,{base64.b64encode(data).decode()}"


def alt_text(picture: Picture) -> str:
    if picture.png:
        return f"A chart: {picture.words}" if picture.words else "A chart with no title or labels"
    texts = [one.text for one in picture.shapes if one.text]
    areas = sum(one.is_closed for one in picture.shapes)
    lines = len(picture.shapes) - areas - len(texts)
    words = f", which says: {shorten('; '.join(texts), 200)}" if texts else ""
    return f"A turtle drawing of {count(lines, 'stroke')} and {count(areas, 'filled shape')}{words}"


def as_svg(picture: Picture) -> str:
    left, top, width, height = picture.box
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="{left} {top} {width} {height}" '
        f'width="{width}" height="{height}" stroke-linecap="round" stroke-linejoin="round" '
        f'fill-rule="evenodd"><rect x="{left}" y="{top}" width="{width}" height="{height}" '
        f'fill="{picture.background or "#ffffff"}"/>{"".join(map(_element, picture.shapes))}</svg>'
    )


def _element(shape: Shape) -> str:
    if shape.text:
        return _text(shape)
    return (
        f'<path d="M{shape.points}{"z" if shape.is_closed else ""}" fill="{shape.fill or "none"}" '
        f'stroke="{shape.stroke or "none"}" stroke-width="{shape.width:g}"/>'
    )


def _text(shape: Shape) -> str:
    """Returns a text whose last line stands on its point, as in Tk."""
    style = (
        f'transform="translate({shape.points})" fill="{shape.fill}" font-size="{shape.size:g}" '
        f'font-family="{shape.font}" text-anchor="{shape.anchor}" xml:space="preserve" '
        f'font-weight="{"bold" if shape.is_bold else "normal"}" '
        f'font-style="{"italic" if shape.is_italic else "normal"}"'
    )
    lines = (
        f'<text y="{-shape.size * (_DESCENT + at * _LINE_HEIGHT):.1f}">{escape(visible(line))}</text>'
        for at, line in enumerate(reversed(shape.text.expandtabs().split("\n")))
    )
    return f"<g {style}>{''.join(lines)}</g>"
