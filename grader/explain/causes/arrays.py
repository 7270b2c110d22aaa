"""Places that an array does not have, and places and variables in which nothing was stored."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from grader.explain.causes.evidence import Evidence, Found
from grader.explain.causes.formats import fields_of
from grader.explain.causes.moment import Moment
from grader.explain.causes.shapes import (
    STORES,
    arguments,
    called,
    index_of,
    is_target,
    operands,
    quoted,
    sides,
    sign_of,
    type_of,
    user_of,
    uses,
)
from grader.languages.recording import MAX_PARTS, Value
from grader.source.tree import BINARY, CALLS, SUBSCRIPTS, around, children, line_of, text_of, walk
from grader.text import count, listing

_STRINGS_READ = {
    **dict.fromkeys(("puts", "fputs", "strlen", "strchr", "atoi"), (0,)),
    **dict.fromkeys(("strcmp", "strcat", "strstr"), (0, 1)),
    "strcpy": (1,),
}
_MAX_LETTERS = 12


def string_not_ended(run: Evidence) -> Iterator[Found]:
    read = [(o.call, o.value) for o in fields_of(run, "printf") if o.value and o.code[0] == "%s"]
    for _, call in run.nodes(CALLS):
        places = _STRINGS_READ.get(called(call), ())
        read += [(call, one) for place, one in enumerate(arguments(call)) if place in places]
    for source, node in run.nodes(BINARY):
        if (pair := operands(node, "<<")) and type_of(source, pair[1]) == "char[]":
            read.append((node, pair[1]))
    for call, string in read:
        for at in run.moments(call):
            value = at.value(string)
            letters = _letters_before_a_gap(value) if value else []
            if letters:
                held = ", ".join(letters[:_MAX_LETTERS]) + ", …" * (len(letters) > _MAX_LETTERS)
                text = f"Here {quoted(string)} is used as a string. It holds {held}"
                yield Found(
                    at, f"{text}, but no '\\0' was stored in place {len(letters)} to end it."
                )


def _letters_before_a_gap(array: Value) -> list[str]:
    """Returns the first letters, if an unset place follows them and no letter follows that."""
    stored = [(label, one.text) for label, one in array.parts if one.is_set]
    is_one_run = [label for label, _ in stored] == [f"[{at}]" for at in range(len(stored))]
    letters = [text for _, text in stored]
    is_open = not array.text.startswith('"') and r"'\0'" not in letters
    return letters if is_one_run and is_open and len(letters) < MAX_PARTS else []


def index_outside(run: Evidence) -> Iterator[Found]:
    for _, node in run.nodes(SUBSCRIPTS):
        user, array = user_of(node), children(node)[0]
        is_address = user.type == "pointer_expression" and sign_of(user) == "&"
        is_read_into = is_address and user.parent and called(user.parent.parent or user) == "scanf"
        if is_address and not is_read_into:
            continue
        is_store = is_target(node) or is_read_into
        if not (is_store or run.bears(node)):
            continue
        for at in run.earlier_moments(node):
            index, size = at.number(index_of(node)), _size_of(run, at, array)
            if isinstance(index, int) and size is not None and not 0 <= index < size:
                verb = "stores in" if is_store else "reads"
                has = f"places 0 to {size - 1}" if size else "no places"
                text = f"Here {quoted(node)} {verb} place {index}"
                yield Found(at, f"{text}, but {quoted(array)} has {has}.")


def _size_of(run: Evidence, at: Moment, array: Node) -> int | None:
    """Returns the size of an array or a vector, under whichever name it is reached."""
    if (value := at.value(array)) is None:
        return None
    if re.match(r"(std::)?vector<.*>$", type_of(at.source, array)):
        return len(value.parts) if len(value.parts) < MAX_PARTS and value.text != "…" else None
    depth = 0
    while array.type in SUBSCRIPTS:
        array, depth = children(array)[0], depth + 1
    whole = at.value(array)
    for frame in run.steps[at.step].stack if whole and whole.identity else ():
        for variable in at.source.variables:
            held = frame.variables.get(variable.name)
            is_it = held and whole and held.identity == whole.identity
            function = around(variable.node, {"function_definition"})
            owner = at.source.name_of(function) if function else ""
            if not is_it or variable.is_parameter or owner != frame.function:
                continue
            if (
                sum(
                    o.name == variable.name and around(o.node, {"function_definition"}) == function
                    for o in at.source.variables
                )
                > 1
            ):
                return None
            layers = (one for one in walk(variable.node) if one.type == "array_declarator")
            sizes = [text_of(one.child_by_field_name("size")) for one in layers][::-1]
            if depth < len(sizes):
                size = run.dependencies.outline.constants.get(sizes[depth], sizes[depth])
                if size.isdigit():
                    return int(size)
                # Of a large array, only the first places and those in use are recorded.
                return len(value.parts) if len(value.parts) < 8 else None
    return None


def place_never_set(run: Evidence) -> Iterator[Found]:
    for _, node in run.nodes(SUBSCRIPTS):
        user, array = user_of(node), children(node)[0]
        is_added_to = user.type in (*STORES, "update_expression") and children(user)[0] == node
        if (
            is_added_to
            or (user.type in SUBSCRIPTS and children(user)[0] == node)
            or sign_of(user) == "&"
        ):
            continue
        if not run.bears(node):
            continue
        for at in run.earlier_moments(node):
            seen, whole = at.seen(node), at.value(array)
            if not (seen and seen.value and whole) or seen.value.is_set:
                continue
            stored = [int(label[1:-1]) for label, one in whole.parts if one.is_set]
            # With gaps, it may be a table that wants a starting value in every place.
            if not stored or stored != [*range(stored[0], stored[-1] + 1)] or _is_updated(node):
                continue
            span = f"places {stored[0]} to {stored[-1]}" if stored[1:] else f"place {stored[0]}"
            text = (
                f"Here {quoted(node)} reads `{seen.label}`, but only {span} had been given a value"
            )
            if type_of(at.source, node) == "char" and at.number(index_of(node)) == len(stored):
                text += ", and no '\\0' follows"
            yield Found(at, f"{text}.")


def _is_updated(node: Node) -> bool:
    """Whether the array's own statement stores in what it reads, as `a[i] = a[i] + 1` does."""
    store = around(node, STORES)
    pair = sides(store) if store else None
    return pair is not None and text_of(pair[0]) == text_of(node)


def no_branch_sets(run: Evidence) -> Iterator[Found]:
    for source in run.run.subject.sources:
        for variable in (one for one in source.variables if one.is_unset and one.kind):
            named = list(uses(source, variable))
            stores = [user_of(one) for one in named if is_target(one)]
            reads = [one for one in named if not is_target(one)]
            # A flag that is only ever raised does want a starting value.
            is_chosen = len({text_of(children(one)[-1]) for one in stores}) > 1
            if not (is_chosen and reads) or reads[0].start_byte < stores[-1].end_byte:
                continue
            for _, read in (one for one in run.nodes({"identifier"}) if one[1] in reads):
                for at in run.moments(read):
                    if (
                        (value := at.value(read))
                        and not value.is_set
                        and sign_of(user_of(read)) != "&"
                    ):
                        lines = sorted({line_of(one) for one in stores})
                        where = (
                            f"{count(len(lines), 'line').split()[-1]} {listing([*map(str, lines)])}"
                        )
                        text = f"Line {at.statement.line} uses `{variable.name}`, which is set only on {where}"
                        yield Found(
                            at,
                            f"{text}. On this input, no test leads there.",
                            _first_test(stores[0]),
                        )


def _first_test(store: Node) -> Node:
    return around(store, {"if_statement", "switch_statement"}) or store
