"""Turns YAML text into typed values, and notes the line of each value and of each mistake.

Scalars stay text until the type that they belong to is known, so YAML never turns `0123` into 83,
`no` into false or `1.10` into 1.1.
"""

import functools
import re
from collections.abc import Callable
from typing import Any, TypeVar

import msgspec
import yaml
from msgspec import inspect as types

from grader.text import shorten, suggest

MAX_DEPTH = 20

T = TypeVar("T")
_Keys = tuple[str | int, ...]

_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_TRUTH = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_PLAIN_TAG = re.compile(r"tag:yaml.org,2002:(?:str|int|float|bool|null|timestamp|seq|map)")
_BAD = object()
_type_info: Callable[[Any], types.Type] = functools.cache(types.type_info)


class UnreadableYaml(Exception):
    """A mistake after which nothing more can be read."""

    def __init__(self, line: int, message: str) -> None:
        super().__init__(message)
        self.line = line


class TypedReader:
    """Reads one text. Its value is of no use if `problems` holds any."""

    def __init__(self, max_values: int) -> None:
        self.problems: list[tuple[int, str]] = []
        self.lines: dict[_Keys, int] = {}
        self._values, self._max_values = 0, max_values

    def read(self, text: str, model: type[T], newest_format: int) -> T:
        """Returns the text's value. Raises `UnreadableYaml`."""
        root = self._parse(text)
        self._check_format(root, newest_format)
        value: T = self._convert(root, _type_info(model), ())
        return value

    def _parse(self, text: str) -> yaml.Node:
        pasted = re.search(r"^ *(?:[\w-]+:)?\xa0", text, re.M)
        try:
            self._check_depth(text)
            root: yaml.Node | None = yaml.compose(text, _LOADER)
        except yaml.MarkedYAMLError as error:
            line = error.problem_mark.line + 1 if error.problem_mark else 1
            raise UnreadableYaml(line, _explain_syntax(error, text, line, bool(pasted))) from None
        except yaml.reader.ReaderError as error:
            line = text.encode().count(b"\n", 0, error.position) + 1
            raise UnreadableYaml(line, "this line holds a control character; delete it") from None
        if root is None:
            raise UnreadableYaml(1, "the file is empty")
        return root

    def _check_depth(self, text: str) -> None:
        depth = 0
        for event in yaml.parse(text, _LOADER):
            if isinstance(event, yaml.CollectionStartEvent):
                depth += 1
            elif isinstance(event, yaml.CollectionEndEvent):
                depth -= 1
            if depth > MAX_DEPTH:
                line = event.start_mark.line + 1 if event.start_mark else 1
                raise UnreadableYaml(line, f"nested over {MAX_DEPTH} levels deep")

    def _check_format(self, root: yaml.Node, newest: int) -> None:
        """Raises if the file's format is newer than this grader's.

        This comes first, since a newer file's unknown keys are not its author's mistakes.
        """
        if not isinstance(root, yaml.MappingNode):
            return
        for key, value in root.value:
            if key.value == "format" and value.value not in map(str, range(1, newest + 1)):
                raise UnreadableYaml(
                    key.start_mark.line + 1,
                    f"this grader reads format {newest}; correct the number or upgrade the grader",
                )

    def _convert(self, node: yaml.Node, kind: types.Type, place: _Keys) -> Any:
        self.lines.setdefault(place, node.start_mark.line + 1)
        self._values += 1
        if self._values > self._max_values or len(place) > MAX_DEPTH:
            raise UnreadableYaml(
                self.lines[place], f"aliases expand to over {self._max_values:,} values"
            )
        if isinstance(kind, types.Metadata):
            return self._convert(node, kind.type, place)
        if not _PLAIN_TAG.fullmatch(node.tag):
            tag = node.tag.replace("tag:yaml.org,2002:", "!!")
            return self._bad(
                place, f"has the tag {shorten(tag, 40)}, which is not read; write plain text"
            )
        if isinstance(kind, types.UnionType):
            if kind.includes_none and _is_null(node):
                return None
            options = [one for one in kind.types if not isinstance(one, types.NoneType)]
            fitting = [one for one in options if isinstance(node, _shape(one)[0])]
            return self._convert(node, (fitting or options)[0], place)
        shape, advice = _shape(kind)
        if not isinstance(node, shape):
            return self._bad(place, f"should be {advice}")
        if isinstance(kind, types.StructType):
            return self._struct(node, kind, place)
        if isinstance(kind, types.DictType):
            entries = self._entries(node, place).items()
            return {key: self._convert(v, kind.value_type, (*place, key)) for key, v in entries}
        if isinstance(kind, types.VarTupleType):
            if len(node.value) < (kind.min_length or 0):
                return self._bad(place, "is empty")
            values = enumerate(node.value)
            return tuple(self._convert(v, kind.item_type, (*place, i)) for i, v in values)
        try:
            return _scalar(node.value, kind)
        except ValueError as error:
            return self._bad(place, f'is "{shorten(node.value, 40)}", {error}')

    def _complain(self, place: _Keys, message: str) -> None:
        self.problems.append((self.lines[place], message))

    def _bad(self, place: _Keys, problem: str) -> object:
        keys = [key for key in place if isinstance(key, str)]
        self._complain(place, f'"{keys[-1]}" {problem}' if keys else f"the file {problem}")
        return _BAD

    def _entries(self, node: yaml.Node, place: _Keys) -> dict[str, yaml.Node]:
        entries: dict[str, yaml.Node] = {}
        for key, value in node.value:
            line = key.start_mark.line + 1
            if not isinstance(key, yaml.ScalarNode):
                self.problems.append((line, "a key must be plain text; put this line in quotes"))
            elif key.value in entries:
                first = self.lines[(*place, key.value)]
                self.problems.append(
                    (line, f'duplicate key "{key.value}"; keep this one or that on line {first}')
                )
            else:
                self.lines[(*place, key.value)] = line
                entries[key.value] = value
        return entries

    def _struct(self, node: yaml.Node, kind: types.StructType, place: _Keys) -> Any:
        fields = {field.encode_name: field for field in kind.fields}
        entries = self._entries(node, place)
        values, before, hints = {}, len(self.problems), ""
        for key, value in entries.items():
            if key in fields:
                values[fields[key].name] = self._convert(value, fields[key].type, (*place, key))
            else:
                hint = suggest(key, fields)
                hints += hint
                self._complain((*place, key), f'unknown key "{shorten(key, 40)}"{hint}')
        for key, field in fields.items():
            if field.required and key not in entries and f'"{key}"' not in hints:
                self._complain(place, f'missing key "{key}"; add it')
        if len(self.problems) > before:
            return _BAD
        struct: type[msgspec.Struct] = kind.cls
        return struct(**values)


def _is_null(node: yaml.Node) -> bool:
    is_unquoted = isinstance(node, yaml.ScalarNode) and not node.style
    return is_unquoted and node.value in ("null", "Null", "NULL", "~", "")


def _shape(kind: types.Type) -> tuple[type[yaml.Node], str]:
    if isinstance(kind, types.Metadata):
        return _shape(kind.type)
    if isinstance(kind, types.StructType | types.DictType):
        return yaml.MappingNode, "a set of `key: value` lines"
    if isinstance(kind, types.VarTupleType):
        return yaml.SequenceNode, "a list, such as [a, b]"
    return yaml.ScalarNode, "one value; put text that holds brackets or colons in quotes"


def _scalar(text: str, kind: types.Type) -> object:
    if isinstance(kind, types.BoolType):
        if text.lower() not in _TRUTH:
            raise ValueError("but should be true or false")
        return _TRUTH[text.lower()]
    if isinstance(kind, types.LiteralType):
        if text not in kind.values:
            raise ValueError("which is unknown" + suggest(text, map(str, kind.values)))
        return text
    if isinstance(kind, types.IntType | types.FloatType):
        return _number(text, kind)
    assert isinstance(kind, types.StrType), kind
    if len(text) < (kind.min_length or 0):
        raise ValueError("but may not be empty")
    if kind.max_length and len(text) > kind.max_length:
        raise ValueError(f"which is over {kind.max_length} characters long")
    if kind.pattern and not re.fullmatch(kind.pattern, text):
        raise ValueError("but may hold only letters, digits, dots, hyphens and underscores")
    return text


def _number(text: str, kind: types.IntType | types.FloatType) -> float:
    whole = isinstance(kind, types.IntType)
    if not re.fullmatch(r"[-+]?\d{1,18}" if whole else r"[-+]?\d*\.?\d+([eE][-+]?\d\d?)?", text):
        raise ValueError("but should be a " + ("whole number" if whole else "number, such as 2.5"))
    number = int(text) if whole else float(text)
    if kind.gt is not None and number <= kind.gt:
        raise ValueError(f"but should be more than {kind.gt:g}")
    if kind.ge is not None and number < kind.ge:
        raise ValueError(f"but should be at least {kind.ge:g}")
    if kind.le is not None and number > kind.le:
        raise ValueError(f"but should be at most {kind.le:g}")
    return number


def _explain_syntax(error: yaml.MarkedYAMLError, text: str, line: int, pasted: bool) -> str:
    source = [*text.split("\n"), ""][line - 1]
    if re.match(r" *\t", source):
        return "this line is indented with a tab; use spaces"
    if pasted:
        return "the file holds no-break spaces, as pasted text does; retype them as ordinary ones"
    return f"not valid YAML ({error.problem}); check the indentation, and quote text with a colon"
