"""Writes a spec as YAML that a person can go on editing."""

from collections.abc import Mapping

import msgspec
import yaml


class _Dumper(yaml.SafeDumper):
    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, indentless=False)

    def ignore_aliases(self, data: object) -> bool:
        return True

    def analyze_scalar(self, scalar: str) -> yaml.emitter.ScalarAnalysis:
        # PyYAML shuns blocks with spaces at a line's end, though they read back exactly.
        analysis: yaml.emitter.ScalarAnalysis = super().analyze_scalar(scalar)
        analysis.allow_block = scalar.replace("\n", "").isprintable() and bool(scalar.strip())
        return analysis


_Dumper.add_representer(
    str,
    lambda dumper, text: dumper.represent_scalar(
        "tag:yaml.org,2002:str", text, "|" if "\n" in text else None
    ),
)
_Dumper.add_representer(
    float,
    lambda dumper, number: (
        dumper.represent_int(int(number)) if number.is_integer() else dumper.represent_float(number)
    ),
)
_Dumper.add_representer(tuple, _Dumper.represent_list)


def to_yaml(value: object, comments: Mapping[str, str] | None = None) -> str:
    """Returns a value as YAML, with `comments` above the top-level keys that they name."""
    sections: list[str] = []
    for key, content in msgspec.to_builtins(value).items():
        comment = (comments or {}).get(key, "")
        text = yaml.dump(
            {key: content}, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=100
        )
        gap = "\n" if sections and (comment or text.count("\n") > 1) else ""
        sections.append(
            gap
            + "".join(f"# {line}\n" for line in comment.splitlines())
            + text.removesuffix("...\n")
        )
    return "".join(sections)
