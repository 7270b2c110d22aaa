"""What decided an answer: its `return`, the test that chose it, or that nothing matched."""

from collections.abc import Iterator

from grader.explain.history.dependencies import Dependencies
from grader.explain.history.evaluation import TESTS, UNKNOWN
from grader.explain.history.expressions import quoted_code
from grader.explain.history.slicing import Fact
from grader.explain.suspects.amounts import results_of
from grader.explain.suspects.inquiry import Inquiry, Sign
from grader.explain.suspects.roles import relays_of
from grader.source.tree import BLOCKS

_KINDS = {
    bool: "a truth value",
    int: "a number",
    float: "a number",
    str: "a string",
    list: "a list",
    tuple: "a tuple",
    dict: "a dict",
}


def result_signs(inquiry: Inquiry) -> Iterator[Sign]:
    run = inquiry.failed.dependencies
    if run is None:
        return
    for fact in inquiry.facts:
        if fact.kind == "result":
            yield from _leaves_code_behind(inquiry, run, fact)
        if fact.kind in ("result", "printed") and not fact.focus:
            yield from _decides(inquiry, run, fact)
    if inquiry.facts and inquiry.facts[0].kind == "result":
        yield from _other_kind(inquiry, inquiry.facts[0])
        yield from _nothing_matched(inquiry, run, inquiry.facts[0])


def _leaves_code_behind(inquiry: Inquiry, run: Dependencies, fact: Fact) -> Iterator[Sign]:
    """Finds a `return` with statements after it in its own block."""
    own = run.statement(fact.step)
    if own.jump != "return" or not own.node.parent or own.node.parent.type not in BLOCKS:
        return
    later = inquiry.outline.statements.get(own.number + 1)
    if later and later.node.parent == own.node.parent and later.jump != "break":
        text = f"A `return` ends the function, so line {later.line} can never run."
        yield Sign("dead-code", own, 1, fact, text)


def _other_kind(inquiry: Inquiry, fact: Fact) -> Iterator[Sign]:
    right, own = results_of(inquiry.failed)
    if UNKNOWN in (right, own) or inquiry.outline.is_typed:
        return
    due, given = _KINDS.get(type(right)), _KINDS.get(type(own))
    if due and given and due != given:
        text = f"That is {given}, and {due} is due."
        yield Sign("other-kind", inquiry.statement_of(fact), 1, fact, text)


def _decides(inquiry: Inquiry, run: Dependencies, fact: Fact) -> Iterator[Sign]:
    """Finds the comparison that a fixed answer follows from."""
    own, user = run.statement(fact.step), fact.led_to
    if user and not (user.is_passing or user.kind in ("test", "kept")):
        return
    if own.jump == "return" and own.work.word in (*TESTS, "&&", "||"):
        yield Sign("decides", own, 1, fact)
    elif fact.kind == "printed" or (own.jump == "return" and not own.work.names()):
        step = run.branch_of(fact.step)
        if step is None and fact.step > run.entry(fact.step):
            step = run.starts[fact.step - 1]
        test = own if step is None else run.statement(step)
        if test.is_test and not test.site.is_round and test.number not in relays_of(inquiry):
            yield Sign("decides", test)


def _nothing_matched(inquiry: Inquiry, run: Dependencies, result: Fact) -> Iterator[Sign]:
    """Finds the result that is left when a search finds nothing, as it does in no passing test."""
    own, loop = run.statement(result.step), run.statement(result.step - 1)
    if own.jump != "return" or not loop.site.is_round or loop.holds(own):
        return
    tests = [one for one in inquiry.branch(loop, True) if one.is_test and not one.site.is_round]
    if len(tests) != 1 or inquiry.branch(test := tests[0], False):
        return
    if not (body := inquiry.branch(test, True)) or inquiry.trace.has_run(body[0].start):
        return
    searching = [one for one in inquiry.passing if one.has_run(test.number)]
    if searching and all(one.has_run(body[0].start) for one in searching):
        text = (
            f"No round of the loop on line {loop.line} finds {quoted_code(test.work.code)} true, "
            "and this is what comes back when nothing matches."
        )
        yield Sign("nothing-matched", own, 1, result, text)
