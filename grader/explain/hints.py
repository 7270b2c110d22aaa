"""The words for edits that have been proved to repair a program."""

from collections.abc import Iterator, Sequence

from tree_sitter import Node

from grader.explain.edits.kinds import KINDS, MOVES, OF_TEXT
from grader.explain.probed import Subject
from grader.languages.source import Edit
from grader.results.findings import EDIT, Place
from grader.source.tree import LOOPS, STATEMENTS, around, children, line_of
from grader.text import listing, shorten


def hints_for(
    subject: Subject, edits: Sequence[Edit], wider: Sequence[Edit], shows_edit: bool
) -> Iterator[Place]:
    """Yields a place for each edit of one repair. With `shows_edit`, it gives the edit away.

    `wider` are edits that mend the same slips in further places, which are then named.
    """
    lines = sorted({line for edit in edits for line in _lines(edit)})
    for edit in sorted(edits, key=lambda one: (one.kind == "text", _lines(one))):
        line = _lines(edit)[0]
        others = [f"line {one}" for one in lines if one != line]
        start = (
            f"Changes here and on {listing(others)} are" if others else "A change on this line is"
        )
        if edit.kind in MOVES:
            alone = "One addition is" if edit.kind == "once-more" else "A move is"
            text = f"{start if edits[1:] else alone} enough to pass this test: {_move(edit)}."
        elif edit.kind == "guard" and not others:
            text = f"An addition before this line is enough to pass this test: {KINDS[edit.kind]}."
        elif _adds_a_last_return(edit):
            text = (
                f"{start if edits[1:] else 'One more line is'} enough to pass this test: "
                "a `return` is missing at the very end of this function."
            )
        else:
            text = f"{start} enough to pass this test: {KINDS[edit.kind]}."
        if more := _shown(edit) if shows_edit else _piece(edit):
            text += f" {more}"
        if alike := sorted(_lines_alike(edit, wider).difference(lines)):
            named = listing([str(one) for one in alike])
            text += f" Check {'lines' if alike[1:] else 'line'} {named} for the same."
        yield subject.place(edit.source, line, text, f"{EDIT}{edit.kind}")


def _lines_alike(edit: Edit, wider: Sequence[Edit]) -> set[int]:
    """Returns the lines with the same slip. A comparison in another loop does another job."""
    own = (one for one in wider if one.source is edit.source and edit.changes[0] in one.changes)
    return {
        line_of(node)
        for one in own
        for node in (one.node, *one.related)
        if edit.kind != "comparison" or around(node, LOOPS) == around(edit.node, LOOPS)
    }


def _adds_a_last_return(edit: Edit) -> bool:
    return edit.kind == "return" and edit.changes[0].start == edit.changes[0].end


def _move(edit: Edit) -> str:
    last, target = edit.related
    first, end = line_of(edit.node), last.end_point[0] + 1
    moved = f"lines {first} {'and' if end == first + 1 else 'to'} {end}"
    if first == end:
        moved = "this line" if line_of(target) != first else _quoted(edit.source.of(edit.node))
    other = f"line {line_of(target)}"
    if edit.kind != "place":
        is_taken_in = edit.kind in ("move-in", "braces") and target.end_byte <= edit.node.start_byte
        keyword = _last_keyword(target) if is_taken_in else target.children[0]
        word = _quoted(edit.source.of(keyword))
        is_loop = target.type in LOOPS and keyword == target.children[0]
        other = f"the {word}{' loop' if is_loop else ''} of line {line_of(keyword)}"
    return f"{moved} {MOVES[edit.kind].replace('{}', other)}"


def _last_keyword(statement: Node) -> Node:
    """Returns the word that starts a statement's last branch, such as its `else`."""
    if not (others := statement.children_by_field_name("alternative")):
        return statement.children[0]
    is_clause = others[-1].type.endswith("_clause")
    body = children(others[-1])[-1] if is_clause else others[-1]
    if body.type == "if_statement":
        return _last_keyword(body)
    if is_clause:
        return others[-1].children[0]
    return next(one for one in statement.children if one.type == "else")


def _piece(edit: Edit) -> str:
    """Returns a sentence on which part of its line an edit means, if it means only a part."""
    source, node = edit.source, edit.node
    if edit.kind in ("reset", "restart", "first-item", "step", "no-start"):
        return f"Look at {_quoted(edit.changes[0].text.split()[0])}."
    if edit.kind in (*OF_TEXT, *MOVES) or node.type in STATEMENTS:
        return ""
    line = source.text.split("\n")[line_of(node) - 1]
    if line.count(source.of(node)) > 1 and len(edit.changes) == 1 and node.parent:
        return f"Look at the {_quoted(source.of(node))} in {_quoted(source.of(node.parent))}."
    return f"Look at {_quoted(source.of(node))}{' and the others like it' if edit.related else ''}."


def _quoted(text: str) -> str:
    line = " ".join(text.encode("latin-1").decode(errors="replace").split("\n")).strip()
    return f"`{shorten(line, 120)}`"


def _lines(edit: Edit) -> list[int]:
    """Returns the lines that an edit changes, the main one first."""
    first = edit.changes[0]
    if edit.kind in ("return", "line-break") and first.start == first.end:
        return [edit.node.end_point[0] + 1]
    if edit.kind in MOVES or not (edit.related or edit.kind == "text"):
        return [line_of(edit.node)]
    return list(
        dict.fromkeys(edit.source.text.count("\n", 0, one.start) + 1 for one in edit.changes)
    )


def _shown(edit: Edit) -> str:
    said = []
    for start, end, text in edit.changes:
        old, line = edit.source.text[start:end], edit.source.text.count("\n", 0, start) + 1
        if not old:
            is_after = edit.source.text[:start].rpartition("\n")[2].strip()
            said.append(f"Add {_quoted(text)} {'after' if is_after else 'before'} line {line}.")
        elif text in ("", edit.source.syntax.removing(edit.source, edit.node).text):
            said.append(f"Remove {_quoted(old)}.")
        else:
            said.append(f"Write {_quoted(text)} for {_quoted(old)}.")
    return " ".join(said)
