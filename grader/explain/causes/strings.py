"""C's strings: the '\\0' that ends one, and the line break that fgets keeps."""

from collections.abc import Iterator

from tree_sitter import Node

from grader.explain.causes.evidence import Evidence, Found
from grader.explain.causes.formats import fields_of
from grader.explain.causes.shapes import arguments, called, operands, quoted, type_of
from grader.explain.history.evaluation import inside
from grader.languages.recording import MAX_PARTS, Value
from grader.source.tree import BINARY, CALLS, SUBSCRIPTS, text_of

_STRINGS_READ = {
    **dict.fromkeys(("puts", "fputs", "strlen", "strchr", "atoi"), (0,)),
    **dict.fromkeys(("strcmp", "strcat", "strstr"), (0, 1)),
    "strcpy": (1,),
}
_MAX_LETTERS = 12


def _strings_read(run: Evidence) -> list[tuple[Node, Node]]:
    """Returns each call or `<<` that reads an array as a string, with that array."""
    read = [(o.call, o.value) for o in fields_of(run, "printf") if o.value and o.code[0] == "%s"]
    for _, call in run.nodes(CALLS):
        places = _STRINGS_READ.get(called(call), ())
        read += [(call, one) for place, one in enumerate(arguments(call)) if place in places]
    for source, node in run.nodes(BINARY):
        if (pair := operands(node, "<<")) and type_of(source, pair[1]) == "char[]":
            read.append((node, pair[1]))
    return read


def string_not_ended(run: Evidence) -> Iterator[Found]:
    for call, string in _strings_read(run):
        for at in run.moments(call):
            value = at.value(string)
            letters = _letters_before_a_gap(value) if value else []
            if letters:
                held = ", ".join(letters[:_MAX_LETTERS])
                if len(letters) > _MAX_LETTERS:
                    held += ", …"
                text = f"Here {quoted(string)} is used as a string. It holds {held}"
                yield Found(
                    at, f"{text}, but no '\\0' was stored in place {len(letters)} to end it."
                )


def string_ends_early(run: Evidence) -> Iterator[Found]:
    dependencies = run.dependencies
    for call, string in _strings_read(run):
        for at in run.moments(call):
            seen = at.seen(string)
            if not (seen and seen.cell and seen.value):
                continue
            parts, whole = seen.value.parts, inside(seen.cell, seen.value)
            end = next((n for n, (_, one) in enumerate(parts) if one.text == r"'\0'"), len(parts))
            if len(pair := parts[end : end + 2]) < 2 or pair[1][1].text in (r"'\0'", "?"):
                continue
            zero, letter = (dependencies.last_write((*whole, k), v, at.step) for k, v in pair)
            if not (zero and letter and zero.store):
                continue
            # A '\0' that is stored on purpose cuts a string short. This one was copied as a letter.
            copy, source = run.at(zero.step), zero.store.parts[-1]
            goes_on = dependencies.runs_between(copy.statement.number, zero.step + 1, at.step)
            if source.kind == "item" and goes_on and letter.step > zero.step:
                yield Found(
                    copy,
                    f"This copies the '\\0' in `{source.label}` to `{zero.label}`. So on line "
                    f"{at.statement.line}, {quoted(string)} ends before its {pair[1][1].text}.",
                )


def _letters_before_a_gap(array: Value) -> list[str]:
    """Returns the first letters, if an unset place follows them and no letter follows that."""
    stored = [(label, one.text) for label, one in array.parts if one.is_set]
    is_one_run = [label for label, _ in stored] == [f"[{at}]" for at in range(len(stored))]
    letters = [text for _, text in stored]
    is_open = not array.text.startswith('"') and r"'\0'" not in letters
    return letters if is_one_run and is_open and len(letters) < MAX_PARTS else []


def line_break_kept(run: Evidence) -> Iterator[Found]:
    lines = {
        text_of(one)
        for _, call in run.nodes(CALLS)
        if called(call) == "fgets"
        for one in arguments(call)[:1]
    }
    if not lines:
        return
    for source, node in run.nodes({*CALLS, *BINARY}):
        pair = arguments(node) if called(node) == "strcmp" else operands(node, "==", "!=")
        # A program that looks for line breaks allows for them.
        if not pair or len(pair) != 2 or r"'\n'" in source.text:
            continue
        if node.type in BINARY and any(one.type not in SUBSCRIPTS for one in pair):
            continue
        for at in run.moments(node):
            texts = [value.text if (value := at.value(one)) else text_of(one) for one in pair]
            for one, text, other in zip(pair, texts, texts[::-1], strict=True):
                is_letter = text == r"'\n'" != other
                if is_letter or (text != other and text.replace(r'\n"', '"') == other):
                    yield Found(at, f"Here {quoted(one)} is {text}, and is compared with {other}.")
