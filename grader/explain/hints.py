"""The words for edits that have been proved to repair a program."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from grader.explain.edits.kinds import KINDS
from grader.explain.probed import Subject
from grader.languages.source import Edit
from grader.results.findings import EDIT, Place
from grader.source.tree import line_of
from grader.text import listing, shorten


def hints_for(subject: Subject, edits: Sequence[Edit], shows_edit: bool) -> Iterator[Place]:
    lines = sorted({line for edit in edits for line in _lines(edit)})
    for edit in sorted(edits, key=lambda one: (one.kind == "text", _lines(one))):
        line = _lines(edit)[0]
        others = [f"line {one}" for one in lines if one != line]
        start = (
            f"Changes here and on {listing(others)} are" if others else "A change on this line is"
        )
        text = f"{start} enough to fix this: {KINDS[edit.kind]}."
        if shows_edit:
            text += f" {_shown(edit)}"
        yield Place(subject.shown_name(edit.source.name), line, text, f"{EDIT}{edit.kind}")


def with_hints(hints: Sequence[Place], places: Sequence[Place]) -> tuple[Place, ...]:
    """Returns the places with the hints first.

    What a crash or a loop shows is kept, and joins a hint on its line.
    """
    merged = {(one.file, one.line): one for one in hints}
    for place in (one for one in places if one.kind not in ("end", "result", "origin")):
        hint = merged.setdefault((place.file, place.line), place)
        if hint is not place and place.kind in ("crash", "loop"):
            merged[place.file, place.line] = replace(hint, text=f"{place.text} {hint.text}")
    return tuple(merged.values())


def _lines(edit: Edit) -> list[int]:
    """Returns the lines that an edit changes, the main one first."""
    first = edit.changes[0]
    if edit.kind in ("return", "line-break") and first.start == first.end:
        return [edit.node.end_point[0] + 1]
    if edit.kind != "text":
        return [line_of(edit.node)]
    return list(
        dict.fromkeys(edit.source.text.count("\n", 0, one.start) + 1 for one in edit.changes)
    )


def _shown(edit: Edit) -> str:
    def quoted(text: str) -> str:
        line = text.encode("latin-1").decode(errors="replace").replace("\n", " ").strip()
        return f"`{shorten(line, 120)}`"

    said = []
    for start, end, text in edit.changes:
        old, line = edit.source.text[start:end], edit.source.text.count("\n", 0, start) + 1
        if not old:
            is_after = edit.source.text[:start].rpartition("\n")[2].strip()
            said.append(f"Add {quoted(text)} {'after' if is_after else 'before'} line {line}.")
        elif text == edit.source.syntax.removing(edit.source, edit.node).text:
            said.append(f"Remove {quoted(old)}.")
        else:
            said.append(f"Write {quoted(text)} for {quoted(old)}.")
    return " ".join(said)
