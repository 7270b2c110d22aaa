"""The tests that kept the due answer from being given: no branch was taken, or another one was."""

import re
from collections.abc import Iterator

from grader.explain.history.dependencies import Dependencies
from grader.explain.history.evaluation import UNKNOWN, Evaluation, Seen
from grader.explain.history.outline import Statement
from grader.explain.history.prints import numbers_of, texts_of, words_of
from grader.explain.history.slicing import Fact
from grader.explain.suspects.amounts import results_of
from grader.explain.suspects.inquiry import Inquiry, Sign
from grader.explain.suspects.roles import relays_of
from grader.explain.suspects.texts import is_prompt, unwritten
from grader.explain.turn_text import NUMBER
from grader.text import listing

_MAX_RUNS = 40


def branch_signs(inquiry: Inquiry) -> Iterator[Sign]:
    run = inquiry.failed.dependencies
    if run is None:
        return
    for test in inquiry.statements:
        if test.is_test and not test.site.is_round and (steps := run.runs[test.number]):
            yield from _no_branch(inquiry, run, test, steps)
            yield from _no_case(inquiry, run, test, steps)
            step = _last_in_time(inquiry, run, steps)
            if step is not None and test.number not in relays_of(inquiry):
                yield from _would_answer(inquiry, run, test, step)
                yield from _comes_first(inquiry, run, test, step)


def none_holds(inquiry: Inquiry, run: Dependencies, step: int) -> list[int]:
    """Returns the false tests in a row that end at a step, if no `else` or other `if` follows."""

    def is_false(at: int) -> bool:
        return _is_if(run.statement(at)) and run.steps[at].outcome is False

    test, after = run.statement(step), run.end(step) + 1
    if not is_false(step) or inquiry.branch(test, False):
        return []
    if after < len(run.steps) and run.steps[after].kind == "statement":
        following = run.statement(after)
        if _is_if(following) and following.guard == test.guard and following is not test:
            return []
    steps = [step]
    while (first := steps[0]) > run.entry(step) and is_false(run.starts[first - 1]):
        steps.insert(0, run.starts[first - 1])
    # An `if` just before these may have taken the case.
    earlier = run.statement(first).node.prev_named_sibling
    while earlier and earlier.type == "comment":
        earlier = earlier.prev_named_sibling
    if earlier and earlier.type == "if_statement" and first > run.entry(step):
        return []
    return steps


def no_branch_words(run: Dependencies, steps: list[int]) -> str:
    """Returns words such as "None of the tests on lines 3 to 7 holds, and no `else` follows"."""
    first, last = (run.statement(steps[at]).line for at in (0, -1))
    if first == last:
        return "There is no `else`"
    return f"None of the tests on lines {first} to {last} holds, and no `else` follows"


def _is_if(statement: Statement) -> bool:
    return statement.is_test and not statement.site.is_round


def _last_in_time(inquiry: Inquiry, run: Dependencies, steps: list[int]) -> int | None:
    """Returns the last run of a test at which the answer was still to be given."""
    if not (text := inquiry.failed.text):
        return steps[-1]
    line = text.start + text.printed.rfind("\n", 0, inquiry.gap.start - text.start) + 1
    in_time = (one for one in reversed(steps) if line <= run.steps[one].printed < inquiry.gap.stop)
    return next(in_time, None)


def _at_the_gap(inquiry: Inquiry, run: Dependencies, steps: list[int]) -> list[int]:
    return [one for one in steps if run.steps[one].printed in inquiry.gap][:_MAX_RUNS]


def _no_branch(
    inquiry: Inquiry, run: Dependencies, test: Statement, runs: list[int]
) -> Iterator[Sign]:
    """Finds tests that choose what to print, and chose nothing just where some text is missing."""
    missing = inquiry.amounts.missing
    if not (missing and any(one.prints for one in inquiry.branch(test, True))):
        return
    # Outside a loop, a space or a sign that is missing belongs to some print.
    if not (inquiry.outline.innermost_loop(test) or any(map(str.isalnum, missing))):
        return
    for step in _at_the_gap(inquiry, run, runs):
        if (steps := none_holds(inquiry, run, step)) and _choose_answers(inquiry, run, steps):
            strength = 1 if steps[1:] else 0.5
            # If a branch has the due answer, its test should have held, and no `else` is lacking.
            due = (s for one in steps for s in _would_answer(inquiry, run, run.statement(one), one))
            text = (
                f"{no_branch_words(run, steps)}, so nothing is printed here. {unwritten(inquiry)}"
            )
            plain = Sign("", test, 1, Fact("test", step), text.strip())
            yield next(due, plain)._replace(name="no-branch", strength=strength)
            return


def _choose_answers(inquiry: Inquiry, run: Dependencies, steps: list[int]) -> bool:
    """Says whether some tests are there to choose an answer, and not to add a remark now and then."""
    tests = [run.statement(one) for one in steps]
    if any(any(_would_answer(inquiry, run, *pair)) for pair in zip(tests, steps, strict=True)):
        return True
    is_unanswered = inquiry.printer is None or is_prompt(inquiry, inquiry.printer)
    if is_unanswered and tests[1:]:
        return True
    is_repeated = inquiry.outline.innermost_loop(tests[0])
    traces = inquiry.traces if is_unanswered or is_repeated else inquiry.passing
    bodies = [one for test in tests for one in inquiry.branch(test, True)]
    return any(trace.has_run(one.start) for trace in traces for one in bodies)


def _no_case(
    inquiry: Inquiry, run: Dependencies, test: Statement, runs: list[int]
) -> Iterator[Sign]:
    """Finds a `switch` that prints in its cases, and took none just where some text is missing."""
    cases = inquiry.branch(test, None)
    if not (inquiry.amounts.missing and any(one.prints for one in cases)):
        return
    if re.search(r"\bdefault\b", test.site.source.of(test.node)):
        return
    for step in _at_the_gap(inquiry, run, runs):
        if run.statement(min(run.end(step) + 1, len(run.steps) - 1)) not in cases:
            text = "No `case` fits, and there is no `default`, so nothing is printed here."
            yield Sign("no-branch", test, 1, Fact("test", step), text)
            return


def _would_answer(
    inquiry: Inquiry, run: Dependencies, test: Statement, step: int
) -> Iterator[Sign]:
    """Finds a test whose other branch starts with the print or the `return` of what is due."""
    if (outcome := run.steps[step].outcome) is None:
        return
    for other in inquiry.branch(test, not outcome)[:1]:
        if does := _gives_what_is_due(inquiry, run, other, step):
            text = f"Line {other.line} would {does}, but runs only if this test is "
            text += f"{str(not outcome).lower()}."
            yield Sign("would-answer", test, 1, Fact("test", step), text)


def _comes_first(inquiry: Inquiry, run: Dependencies, test: Statement, step: int) -> Iterator[Sign]:
    """Finds a true test with a later one in its chain that holds too, and has the due answer."""
    later = test
    while run.steps[step].outcome and (otherwise := inquiry.branch(later, False)):
        later = otherwise[0]
        if not _is_if(later) or not (body := inquiry.branch(later, True)):
            return
        if not _worked_out(run, later, step).truth:
            continue
        is_unreached = not any(one.has_run(body[0].start) for one in inquiry.traces)
        if is_unreached or _gives_what_is_due(inquiry, run, body[0], step):
            text = (
                f"The test on line {later.line} would be true too, but it is never made: only the "
                "first branch that fits is taken."
            )
            yield Sign("comes-first", test, 1, Fact("test", step), text)
            return


def _gives_what_is_due(inquiry: Inquiry, run: Dependencies, other: Statement, step: int) -> str:
    """Returns words such as "return 3", if a statement would give the due answer at a step."""
    seen = _worked_out(run, other, step)
    if other.jump == "return":
        right, _ = results_of(inquiry.failed)
        is_outermost = run.frame(step).number == run.frame(len(run.steps) - 1).number
        is_due = right is not UNKNOWN and (type(seen.plain), seen.plain) == (type(right), right)
        return f"return {inquiry.failed.due}" if is_due and is_outermost else ""
    due, missing = inquiry.due_line, inquiry.amounts.missing
    if missing and not any(map(str.isalnum, missing)):
        return ""
    own = [word for text in texts_of(other) for word in text]
    if not (other.prints and due and " ".join(own) in " ".join(words_of(due))):
        return ""
    values = [one.value.text for one in seen.parts if one.value and one.kind != "text"]
    if not set(words_of(inquiry.failed.differing[0])) <= {*own, *words_of(" ".join(values))}:
        return ""
    numbers = NUMBER.findall(inquiry.failed.differing[0])
    if not set(numbers) <= {*values, *numbers_of(other)}:
        return ""
    if numbers:
        return f"print {listing(numbers)}"
    return "print the text that is due" if own and words_of(inquiry.failed.differing[0]) else ""


def _worked_out(run: Dependencies, statement: Statement, step: int) -> Seen:
    """Returns what another statement of the same function would work out at a step."""
    stack = run.steps[step].stack
    return Evaluation(run.outline, (stack, stack, stack), []).of(statement.work)
