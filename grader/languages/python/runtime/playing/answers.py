"""Prints values as languages/values.py reads them."""

import enum
import os
import sys
from collections.abc import Iterable
from typing import Any, NamedTuple

from ..running import FOLDER, is_own_code
from .leftovers import is_own_class

_ESCAPES = {
    code: f"\\u{code:04x}" for code in (*range(32), ord('"'), ord("\\"), *range(0xD800, 0xE000))
}


class Field(NamedTuple):
    name: str
    value: Any


def as_json(value: Any) -> str:
    """Returns a whole value. It does not recurse, since a linked list is as deep as it is long."""
    parts: list[str] = []
    stack: list[tuple[Any, str, Any]] = [(None, "", iter([value]))]
    objects, entered_at = 0, dict[int, int]()
    while stack:
        container, container_kind, items = stack[-1]
        for item in items:
            if id(item) in entered_at:
                kind, text, inner = "cycle", str(objects - entered_at[id(item)]), None
            else:
                kind, text, inner = _described(item)
            comma = "," if parts and parts[-1] == "]]" else ""
            parts.append(f'{comma}["{kind}","{text.translate(_ESCAPES)}",[')
            if inner is not None:
                entered_at[id(item)] = objects
                if kind == "object":
                    objects += 1
                stack.append((item, kind, iter(inner)))
                break
            parts.append("]]")
        else:
            stack.pop()
            entered_at.pop(id(container), None)
            if container_kind == "object":
                objects -= 1
            parts.append("]]")
    return "".join(parts[:-1])


def _described(value: Any) -> tuple[str, str, Iterable[Any] | None]:
    """Returns a value's kind, its text, and its items if it is a container."""
    kind = type(value)
    if value is None:
        return "null", "", None
    if kind is bool:
        return "truth", str(int(value)), None
    if isinstance(value, int):
        return "whole", int.__repr__(value), None
    if isinstance(value, float):
        return "real", float.__repr__(value), None
    if isinstance(value, str):
        return "text", str.__str__(value), None
    if kind is Field:
        return "field", value.name, [value.value]
    if isinstance(value, dict):
        return "map", "", value.items()
    if isinstance(value, list | tuple):
        return "list" if isinstance(value, list) else "tuple", "", value
    if isinstance(value, set | frozenset):
        return "set", "", value
    return _described_instance(value)


def _described_instance(value: Any) -> tuple[str, str, Iterable[Any] | None]:
    kind: Any = type(value)
    is_library = not is_own_class(kind)
    if isinstance(value, enum.Enum):
        return "other", enum.Enum.__repr__(value), None
    if is_library and kind.__name__ in ("Decimal", "Fraction"):
        return "real", _real(value), None
    if is_library and (described := _described_numerical(value)):
        return described
    # A student's __repr__ may show anything, so their objects are known by their fields.
    has_fields = hasattr(value, "__dict__") or hasattr(kind, "__slots__")
    shows_nothing = kind.__repr__ is object.__repr__ and not callable(value)
    if not is_library or (has_fields and shows_nothing):
        return "object", kind.__name__, _fields(value)
    text = repr(value)
    # A chart, say, shows as "<Axes: >" whatever is drawn on it.
    is_summary = text.startswith("<") and _package(kind) not in sys.stdlib_module_names
    if " at 0x" in text or "..." in text or is_summary:
        article = "an" if kind.__name__[:1].lower() in "aeio" else "a"
        return "opaque", f"{article} {kind.__name__}", None
    return "other", text, None


def _described_numerical(value: Any) -> tuple[str, str, Iterable[Any] | None] | None:
    """Describes an array, a table or a number of numpy's. Their own text leaves out much."""
    kind = type(value)
    name = f"{_package(kind)}.{kind.__name__}"
    if name == "pandas.DataFrame":
        columns = [(label, _cells(column)) for label, column in value.items()]
        return "table", "DataFrame", [columns, value.index.tolist()]
    if name == "pandas.Series":
        return "table", "Series", [_cells(value), value.index.tolist()]
    if name == "pandas.NAType":
        return "real", "nan", None
    if name == "numpy.float32":
        return "single", str(value), None
    if name == "numpy.ndarray" and value.ndim and value.dtype == "float32":
        return "list", "", value
    if _package(kind) == "scipy" and hasattr(kind, "toarray"):
        return _described(value.toarray())
    if hasattr(kind, "tolist") and type(plain := value.tolist()) is not kind:
        return _described(plain)
    return None


def _cells(series: Any) -> Any:
    """Returns a column's values. `tolist` would pass single precision off as double."""
    return series.to_numpy() if series.dtype == "float32" else series.tolist()


def _package(kind: type) -> str:
    return str(kind.__module__).partition(".")[0]


def _fields(value: Any) -> list[Field]:
    fields = [Field(str(name), one) for name, one in getattr(value, "__dict__", {}).items()]
    for kind in reversed(type(value).__mro__):
        if "__slots__" not in vars(kind):
            continue
        for name, slot in vars(kind).items():
            if type(slot).__name__ == "member_descriptor":
                fields.append(Field(name, getattr(value, name, None)))
    # A base such as `date` or `Exception` has its state in no field, but in its text.
    base = next(
        one for one in type(value).__mro__ if "__repr__" in vars(one) and not is_own_class(one)
    )
    if base is not object:
        fields.append(Field(base.__name__, vars(base)["__repr__"](value)))
    return fields


def _real(number: Any) -> str:
    """Returns a number's text. A Decimal or a Fraction may be too large for a float."""
    try:
        return repr(float(number)) if hasattr(number, "denominator") else str(number)
    except OverflowError:
        return str(int(number))


def as_raised(error: BaseException) -> str:
    """Returns an error's message, the program's last line that it passed, and its kinds' names."""
    file, line, trace = "", 0, error.__traceback__
    while trace:
        if is_own_code(name := trace.tb_frame.f_code.co_filename):
            file, line = os.path.normpath(name.removeprefix(FOLDER)), trace.tb_lineno
        trace = trace.tb_next
    names = [kind.__name__ for kind in type(error).__mro__]
    return as_json([str(error)[:1000], file, line, *names])
