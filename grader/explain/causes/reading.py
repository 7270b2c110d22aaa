"""What was read, against what was typed."""

import itertools
from collections.abc import Callable, Iterator

from grader.explain.causes.evidence import Evidence, Found
from grader.explain.causes.moment import Moment
from grader.explain.causes.shapes import called, operands
from grader.explain.causes.typed_input import Read, TypedInput, typed_input
from grader.explain.history.outline import Statement
from grader.source.tree import LETTERS, NUMBERS, STRINGS, condition_of, own_nodes, text_of
from grader.text import count, shorten, visible

_CONSTANTS = {*NUMBERS, *LETTERS, *STRINGS, "unary_expression", "unary_operator"}


def _input_of(run: Evidence) -> TypedInput | None:
    return typed_input(run.dependencies, run.played)


def _in_no_passing_test(run: Evidence, happens: Callable[[TypedInput], object]) -> bool:
    return all((typed := _input_of(one)) and not happens(typed) for one in run.passing)


def _shown(text: str) -> str:
    return f'"{visible(shorten(" ".join(text.split()), 30))}"'


def line_cut(run: Evidence) -> Iterator[Found]:
    # A program may read a long line in pieces, or want only its start.
    if (found := _first_cut(run)) and not any(map(_first_cut, run.passing)):
        yield found


def _first_cut(run: Evidence) -> Found | None:
    if (typed := _input_of(run)) is None:
        return None
    for read in typed.reads:
        at, rest = run.at(read.step), typed.rest_of_line(read)
        if rest and any(called(one) == "fgets" for one in own_nodes(at.statement.node)):
            text = f"This has room for only {count(read.end - read.start, 'character')}"
            return Found(at, f"{text} of the line, so it leaves out {_shown(rest)}.")
    return None


def read_fails(run: Evidence) -> Iterator[Found]:
    typed = _input_of(run)
    if not typed or not (read := typed.reads[-1]).has_failed:
        return
    at = run.at(read.step)
    # A program that looks at the result of a read, or catches its error, expects it to fail.
    work = at.statement.work
    is_unchecked = at.statement.node.type == "expression_statement" and work.kind != "assignment"
    is_used = any(run.matters(at, name) for name in work.names())
    if run.played.ending.is_stopped or not (run.stops_at(at) or (is_unchecked and is_used)):
        return
    if not _in_no_passing_test(run, lambda other: other.reads[-1].has_failed):
        return
    why = "the input has run out"
    if typed.unread:
        why = f"what comes next, {_shown(typed.unread.split()[0])}, is not what it asks for"
    loop = _counted_loop(run, at)
    if loop and not typed.unread and (rounds := _rounds_so_far(run, loop, at)) > 1:
        text = f"In round {rounds} of this loop, the read on line {at.statement.line} fails"
        yield Found(at, f"{text}: {why}.", loop.node)
    else:
        yield Found(at, f"This read fails: {why}.")


def input_left(run: Evidence) -> Iterator[Found]:
    typed = _input_of(run)
    if not (typed and _leaves_some(typed)) or run.played.ending.is_abnormal:
        return
    ran = {one.node for one in run.statements}
    readers = (one for one in run.dependencies.outline.statements.values() if one.reads_input)
    # A program may rightly stop early, and one test may have more input than it needs.
    if any(one.node not in ran for one in readers) or not _is_read_by_count(run, typed):
        return
    others = (_input_of(one) for one in run.failing)
    if not any(one and _leaves_some(one) for one in others):
        return
    if not _in_no_passing_test(run, _leaves_some):
        return
    left = f"The program ends with {_shown(typed.unread)} unread."
    for read, following in itertools.zip_longest(typed.reads, typed.reads[1:]):
        at, taken = run.at(read.step), typed.taken_by(read)
        if "\n" in taken and typed.rest_of_line(read):
            yield Found(
                at, f"This takes {_shown(taken)} from more than one line of the input. {left}"
            )
        loop = _counted_loop(run, at)
        if loop and _ends_loop(run, loop, following) and (rest := typed.rest_of_line(read)):
            text = (
                f"This loop stops reading after {_shown(taken)}, but that line of the input goes on"
            )
            yield Found(at, f"{text} with {_shown(rest)}. {left}", loop.node)
    at = run.at(typed.reads[-1].step)
    loop = _counted_loop(run, at)
    text = f"The last read, on line {at.statement.line}, takes {_shown(typed.taken_by(typed.reads[-1]))}."
    yield Found(at, f"{text} {left}", loop.node if loop else None)


def _leaves_some(typed: TypedInput) -> bool:
    return bool(typed.unread) and not typed.reads[-1].has_failed


def _is_read_by_count(run: Evidence, typed: TypedInput) -> bool:
    """Says whether the last read is in no loop, or in loops that count and run to their ends."""
    step = typed.reads[-1].step
    statement = run.dependencies.statement(step)
    loops = run.dependencies.outline.loops_around(statement)
    for loop in loops:
        last = run.dependencies.last_run(loop.number, step)
        if not _counts(run, loop) or last is None or run.dependencies.last_round(last) is None:
            return False
    return not statement.is_test


def _counts(run: Evidence, loop: Statement) -> bool:
    """Says whether a loop's test looks at nothing that the loop reads."""
    readers = (one for one in run.dependencies.outline.within(loop) if one.reads_input)
    return not loop.reads_input and not any(one.changes & loop.work.names() for one in readers)


def _counted_loop(run: Evidence, at: Moment) -> Statement | None:
    loop = run.dependencies.outline.innermost_loop(at.statement)
    return loop if loop and _counts(run, loop) else None


def _rounds_so_far(run: Evidence, loop: Statement, at: Moment) -> int:
    last = run.dependencies.last_run(loop.number, at.step)
    return 0 if last is None else len(run.dependencies.rounds(last))


def _ends_loop(run: Evidence, loop: Statement, following: Read | None) -> bool:
    return following is None or not loop.holds(run.dependencies.statement(following.step))


def end_mark_used(run: Evidence) -> Iterator[Found]:
    dependencies = run.dependencies
    for loop in (one for one in run.statements if one.site.is_round):
        condition = condition_of(loop.node)
        pair = condition and operands(condition, "!=", ">", ">=")
        if not pair or pair[0].type != "identifier" or pair[1].type not in _CONSTANTS:
            continue
        name = text_of(pair[0])
        for end in (
            one for one in dependencies.runs[loop.number] if run.steps[one].outcome is False
        ):
            mark = run.at(end).value(pair[0])
            for at in _after_the_read(run, loop, name, end):
                total = _total_of(at.statement, name)
                is_changed = at.step in run.relevant and total in run.changed_by(at)
                if mark and is_changed and not _is_taken_off(run, loop, total):
                    text = (
                        f"In the last round, `{name}` is {mark.text}, which ends the loop on line"
                    )
                    yield Found(
                        at, f"{text} {loop.line}. But first this line works it into `{total}`."
                    )


def _after_the_read(run: Evidence, loop: Statement, name: str, end: int) -> list[Moment]:
    """Returns the steps between the read of a variable and the test that then ends a loop."""
    found: list[Moment] = []
    for at in map(run.at, reversed(range(end))):
        if at.statement is loop or not loop.holds(at.statement):
            break
        if at.statement.reads_input and name in at.statement.work.names():
            return found[::-1]
        if name in at.statement.changes:
            break
        found.append(at)
    return []


def _total_of(statement: Statement, name: str) -> str:
    """Returns the variable that a statement works another into, as in `sum += name`."""
    work = statement.work
    if work.kind != "assignment" or len(work.parts) != 2 or work.parts[0].kind != "name":
        return ""
    total, names = work.parts[0].code, work.parts[1].names()
    return total if name in names and (work.word != "=" or total in names) else ""


def _is_taken_off(run: Evidence, loop: Statement, total: str) -> bool:
    """Says whether the program corrects a total after the loop, and so may allow for the mark."""
    later = (one for one in run.statements if one.number > loop.number and not loop.holds(one))
    return any(
        one.word.startswith(("-", "+")) and one.parts[0].code == total
        for statement in later
        for one in statement.work.walk()
        if one.kind in ("binary", "assignment")
    )
