"""The words for edits that have been proved to repair a program."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from grader.explain.edits.kinds import KINDS
from grader.explain.probed import Subject
from grader.languages.source import Edit, line_of
from grader.results.findings import EDIT, Place
from grader.text import shorten


def hints_for(subject: Subject, edits: Sequence[Edit], shows_edit: bool) -> Iterator[Place]:
    lines = {(edit.source, _line(edit)) for edit in edits}
    for edit in sorted(edits, key=_line):
        others = [
            f"line {line}" for source, line in lines if (source, line) != (edit.source, _line(edit))
        ]
        start = f"Changes here and on {others[0]} are" if others else "A change on this line is"
        text = f"{start} enough to fix this: {KINDS[edit.kind]}."
        if shows_edit:
            text += f" {_shown(edit)}"
        yield Place(subject.shown_name(edit.source.name), _line(edit), text, f"{EDIT}{edit.kind}")


def with_hints(hints: Sequence[Place], places: Sequence[Place]) -> tuple[Place, ...]:
    """The hints first. What a crash or a loop shows is kept, and joins a hint on its line."""
    merged = {(one.file, one.line): one for one in hints}
    for place in (one for one in places if one.kind not in ("end", "result")):
        hint = merged.setdefault((place.file, place.line), place)
        if hint is not place and place.kind in ("crash", "loop"):
            merged[place.file, place.line] = replace(hint, text=f"{place.text} {hint.text}")
    return tuple(merged.values())


def _line(edit: Edit) -> int:
    if edit.kind == "return" and not edit.source.text[edit.changes[0].start : edit.changes[0].end]:
        return edit.node.end_point[0] + 1
    is_about_the_whole = edit.kind != "text"
    return (
        line_of(edit.node)
        if is_about_the_whole
        else edit.source.text.count("\n", 0, edit.changes[0].start) + 1
    )


def _shown(edit: Edit) -> str:
    def quoted(text: str) -> str:
        return f"`{shorten(' '.join(text.encode('latin-1').decode(errors='replace').split(chr(10))).strip(), 120)}`"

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
