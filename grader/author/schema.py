"""The JSON Schema of specs and the reference page, both made from the model."""

import json
from typing import Any

import msgspec

from grader.languages import LANGUAGES, NAMES
from grader.spec.model import Spec

_INTRODUCTION = """\
# Spec reference

This page lists every key of a spec. The first table has the top-level keys, and links to the tables
for what they hold. `grader schema --markdown` writes this page, and `grader schema` writes the JSON
Schema for editors.

A spec is at most 1 MB and 20 levels deep, and a file that it names at most 64 MB. Every value is read as text
until its key says otherwise, so `0123`, `no` and `1.10` stay as written. `null` leaves out a key
that has no default; a tag such as `!!binary` is refused.
"""
_TYPES = {"string": "text", "integer": "whole number", "boolean": "true or false"}


def json_schema() -> str:
    schema = {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        **_schema(),
    }
    return json.dumps(_loosened(schema), indent=1) + "\n"


def _schema() -> dict[str, Any]:
    """Returns the spec's schema with the languages' names, which its types do not know."""
    schema = msgspec.json.schema(Spec)
    keys = schema["$defs"]["Spec"]["properties"]
    del keys["language"]["type"]
    keys["language"]["enum"], keys["languages"]["items"] = list(NAMES), {"enum": list(LANGUAGES)}
    return schema


def _loosened(part: Any) -> Any:
    """Lets text be a number or a boolean too, since an editor reads `3835` as a number."""
    if isinstance(part, dict):
        return {
            k: ["string", "number", "boolean"] if (k, v) == ("type", "string") else _loosened(v)
            for k, v in part.items()
        }
    return [_loosened(one) for one in part] if isinstance(part, list | tuple) else part


def reference_page() -> str:
    lines = [_INTRODUCTION]
    for name, node in _schema()["$defs"].items():
        lines += [
            f"## {name}\n",
            f"{node['description']}\n",
            "| Key | Value | Default | Meaning |",
            "| --- | --- | --- | --- |",
        ]
        for key, field in node["properties"].items():
            default = "required" if key in node["required"] else _default(field.get("default"))
            lines.append(f"| `{key}` | {_kind(field)} | {default} | {field['description']} |")
        lines.append("")
    return "\n".join(lines)


def _default(value: object) -> str:
    is_plain = isinstance(value, str | int | float | tuple | list) and value not in ("", (), [])
    return f"`{json.dumps(value)}`" if is_plain else ""


def _kind(field: dict[str, Any]) -> str:
    if "$ref" in field:
        name = field["$ref"].rpartition("/")[2]
        return f"[{name}](#{name.lower()})"
    if "anyOf" in field:
        return " or ".join(_kind(one) for one in field["anyOf"] if one.get("type") != "null")
    if "enum" in field:
        return ", ".join(f"`{value}`" for value in field["enum"])
    if field["type"] == "array":
        return f"list of {_kind(field['items'])}"
    if field["type"] == "object":
        return f"names, each with {_kind(field['additionalProperties'])}"
    return _TYPES.get(field["type"], str(field["type"]))
