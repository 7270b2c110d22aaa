"""Prints values as languages/values.py reads them."""

import os
from typing import Any

from .running import FOLDER

_MAX_DEPTH = 100
_ESCAPES = {
    code: f"\\u{code:04x}" for code in (*range(32), ord('"'), ord("\\"), *range(0xD800, 0xE000))
}


def written(kind: str, text: str = "", items: Any = ()) -> str:
    return f'["{kind}","{text.translate(_ESCAPES)}",[{",".join(items)}]]'


def as_json(value: Any, around: tuple[int, ...] = ()) -> str:
    """`around` are the containers that it is in."""

    def each(items: Any) -> list[str]:
        return [as_json(item, (*around, id(value))) for item in items]

    kind = type(value)
    if id(value) in around or len(around) > _MAX_DEPTH:
        return written("other", "...")
    if value is None or kind is bool:
        return written("null") if value is None else written("truth", str(int(value)))
    for plain, name in (int, "whole"), (float, "real"):
        if isinstance(value, plain):
            return written(name, repr(plain(value)))
    if isinstance(value, str):
        return written("text", str.__str__(value))
    if isinstance(value, dict):
        return written("map", "", each(value.items()))
    for container in (list, tuple, set, frozenset):
        if isinstance(value, container):
            items = each(value)
            name = container.__name__.removeprefix("frozen")
            return written(name, "", sorted(items) if name == "set" else items)
    if kind.__name__ in ("Decimal", "Fraction"):
        return written("real", repr(float(value)))
    return _other(value, each)


def _other(value: Any, each: Any) -> str:
    kind: Any = type(value)
    slots = {name: getattr(value, name, None) for name in getattr(kind, "__slots__", ())}
    fields = getattr(value, "__dict__", slots or None)
    is_plain = (
        type(kind) is type
        or kind.__repr__ is object.__repr__
        or hasattr(kind, "__dataclass_fields__")
    )
    if is_plain and fields is not None and not callable(value):
        named = zip(fields, each(fields.values()), strict=True)
        return written("object", kind.__name__, [written("field", str(k), [v]) for k, v in named])
    text = repr(value)
    return written("opaque", f"a {kind.__name__}") if " at 0x" in text else written("other", text)


def as_raised(error: BaseException) -> str:
    """Its message, the last of the program's lines that it passed, and the names of its kinds."""
    file, line, trace = "", 0, error.__traceback__
    while trace:
        name = trace.tb_frame.f_code.co_filename.removeprefix(FOLDER)
        if name[:1] not in "/<":
            file, line = os.path.normpath(name), trace.tb_lineno
        trace = trace.tb_next
    names = [kind.__name__ for kind in type(error).__mro__]
    return as_json([str(error)[:1000], file, line, *names])
