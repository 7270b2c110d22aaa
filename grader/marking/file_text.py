"""Writes a marker's file as YAML, keeping the `# notes` that they typed into it.

Each note is written on a line of its own, above the entry that it stood in or before.
"""

from collections import defaultdict
from collections.abc import Iterator

import msgspec
import yaml

from grader.results.overrides import FORMAT, MarkFile

SECTIONS = ("comments", "groups", "students", "meanings")

_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_DUMPER = getattr(yaml, "CSafeDumper", yaml.SafeDumper)

Place = tuple[str, ...]
"""A section and a key in it; a section alone; or nothing, for the end of the file."""


def file_text(file: MarkFile, earlier: str) -> str:
    """Returns the text of a file, with the notes that its earlier text holds."""
    plain = msgspec.json.decode(msgspec.json.encode(file))
    sections = {name: dict(sorted(plain[name].items())) for name in SECTIONS if name in plain}
    text = yaml.dump(
        {"format": FORMAT, **sections},
        Dumper=_DUMPER,
        allow_unicode=True,
        sort_keys=False,
        default_flow_style=None,
        width=1 << 20,
    )
    if "#" not in earlier:
        return text
    notes, lines = _notes(earlier), text.splitlines(keepends=True)
    for place, first, _ in _entries(text):
        indent = "  " * (len(place) - 1)
        lines[first] = "".join(f"{indent}{note}\n" for note in notes.pop(place, ())) + lines[first]
    # A note outlives its entry.
    return "".join(lines) + "".join(f"{note}\n" for some in notes.values() for note in some)


def _notes(text: str) -> dict[Place, list[str]]:
    entries, notes = list(_entries(text)), defaultdict(list)
    for number, note in _notes_by_line(text):
        place = next((place for place, _, last in entries if number <= last), ())
        notes[place].append(note)
    return notes


def _entries(text: str) -> Iterator[tuple[Place, int, int]]:
    """Yields each heading and each entry, with the numbers of its first and last lines."""
    root = yaml.compose(text, _LOADER)
    if not isinstance(root, yaml.MappingNode):
        return
    for key, value in root.value:
        yield (key.value,), key.start_mark.line, key.start_mark.line
        if not isinstance(value, yaml.MappingNode):
            continue
        for name, entry in value.value:
            yield (key.value, name.value), name.start_mark.line, _last_line(entry)


def _last_line(node: yaml.Node) -> int:
    """Returns where a value ends. A block's own end lies past the notes that follow it."""
    if isinstance(node, yaml.MappingNode) and node.value:
        return _last_line(node.value[-1][1])
    if isinstance(node, yaml.SequenceNode) and node.value:
        return _last_line(node.value[-1])
    line = int(node.end_mark.line)
    return line - 1 if node.end_mark.column == 0 else line


def _notes_by_line(text: str) -> Iterator[tuple[int, str]]:
    """Yields each `#` and the rest of its line, unless it lies within a text."""
    lines = text.splitlines()
    starts = dict.fromkeys(range(len(lines)), 0)
    for token in yaml.scan(text, _LOADER):
        if isinstance(token, yaml.ScalarToken):
            first, last = token.start_mark.line, token.end_mark.line
            # A block of text may have a note beside the sign that opens it.
            if token.style in ("|", ">"):
                first += 1
            for number in range(first, last):
                starts[number] = len(lines[number])
            starts[last] = token.end_mark.column
    for number, line in enumerate(lines):
        if (at := line.find("#", starts[number])) >= 0:
            yield number, line[at:].rstrip()
