"""Pointers to memory that has been freed, or that is used again for something else."""

from collections.abc import Iterator

from grader.explain.causes.evidence import Evidence, Found
from grader.explain.causes.moment import Moment
from grader.explain.causes.shapes import STORES, called, quoted, root_of, sides, sign_of, type_of
from grader.languages.recording import FREED
from grader.source.tree import FIELDS, SUBSCRIPTS, children, own_nodes, text_of


def used_after_free(run: Evidence) -> Iterator[Found]:
    found = [*_uses_in_statements(run), *_uses_in_updates(run)]
    for at, use, pointer in sorted(found, key=lambda one: one[0].step):
        if (line := _line_that_freed(run, at, pointer)) is not None:
            yield Found(
                at, f"Here {use} is used, but line {line} has freed what `{pointer}` points to."
            )


def _uses_in_statements(run: Evidence) -> Iterator[tuple[Moment, str, str]]:
    for _, node in run.nodes({*FIELDS, *SUBSCRIPTS, "pointer_expression"}):
        pointer = children(node)[0]
        if pointer.type == "identifier" and sign_of(node) not in ("&", "."):
            for at in run.moments(node):
                if at.value(pointer) == FREED:
                    yield at, quoted(node), text_of(pointer)


def _uses_in_updates(run: Evidence) -> Iterator[tuple[Moment, str, str]]:
    """Yields the uses in the step of a `for` loop, such as `p = p->next`."""
    for loop in (one for one in run.statements if one.counters):
        update = loop.node.child_by_field_name("update")
        pair = update and sides(update)
        if not pair or sign_of(pair[1]) != "->":
            continue
        pointer = root_of(pair[1])
        for step in run.relevant.intersection(run.dependencies.runs[loop.number]):
            if run.dependencies.frame(step - 1).variables.get(pointer) == FREED:
                yield run.at(step - 1), quoted(pair[1]), pointer


def _line_that_freed(run: Evidence, at: Moment, pointer: str) -> int | None:
    """Returns the line during which a variable came to point to freed memory, if that line frees."""
    depth = len(run.steps[at.step].stack) - 1
    for step in reversed(range(run.dependencies.entry(at.step), at.step)):
        stack = run.steps[step].stack
        if stack[depth].variables.get(pointer, stack[0].variables.get(pointer)) != FREED:
            statement = run.dependencies.statement(step)
            frees = any(
                called(one) in ("free", "realloc") or one.type == "delete_expression"
                for one in own_nodes(statement.node)
            )
            if frees:
                return statement.line
    return None


def string_shared(run: Evidence) -> Iterator[Found]:
    due = run.failed.text.due if run.failed.text else run.failed.due
    for source, store in run.nodes(STORES):
        pair = sides(store)
        if not pair or sign_of(store) != "=" or type_of(source, pair[1]) != "char[]":
            continue
        for at in run.earlier_moments(store):
            kept = at.value(pair[1])
            if not (kept and kept.identity and (text := kept.text.strip('"')) and text in due):
                continue
            for step in sorted(one for one in run.relevant if one > at.step):
                for one in run.dependencies.seen(step).walk():
                    now = one.value
                    if not now or now.identity != kept.identity or now.text == kept.text:
                        continue
                    is_by_pointer = one.expression.root == root_of(pair[0])
                    if is_by_pointer and run.at(step).statement.prints and text not in now.text:
                        yield Found(
                            at,
                            f"This makes {quoted(pair[0])} point to {quoted(pair[1])}, which holds "
                            f"{kept.text}. By line {run.at(step).statement.line}, both are {now.text}.",
                        )
