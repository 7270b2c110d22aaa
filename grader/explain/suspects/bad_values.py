"""Goes from where a bad value stops or spoils a run to the line that it came from."""

from collections.abc import Mapping

from msgspec.structs import replace

from grader.explain.failed_run import FailedRun
from grader.explain.history.dependencies import Dependencies
from grader.explain.history.expressions import quoted_code
from grader.explain.history.outline import function_name
from grader.explain.history.slicing import Fact
from grader.explain.history.telling import place_of_fact, slice_of
from grader.explain.probed import Test
from grader.explain.suspects.words import SUSPECT
from grader.explain.tracing import Traced
from grader.results.findings import Failure, Place
from grader.text import listing, shorten

_VALUE_ROOM = 48


def with_source(failure: Failure, failed: FailedRun, tests: Mapping[Test, Traced]) -> Failure:
    """Returns a crash or a read of an unset variable, with the line behind it as its first place."""
    kinds = [one.kind for one in failure.places]
    if kinds not in (["crash"], ["unset"], ["unset", "printed"]) or not slice_of(failed):
        return failure
    run = failed.dependencies
    assert run is not None
    place = _call_behind(failed, run, tests) if kinds == ["crash"] else _test_behind(failed, run)
    return replace(failure, places=(place, *failure.places)) if place else failure


def _test_behind(failed: FailedRun, run: Dependencies) -> Place | None:
    """Returns the last test that kept a variable from getting its first value."""
    kept = [
        (fact, name)
        for fact in slice_of(failed)
        if fact.kind == "kept" and fact.target and fact.led_to
        for name in _unset_in(run, fact.led_to)
        if fact.target.work.is_plain_store and fact.target.work.parts[0].code == name
    ]
    if not kept:
        return None
    fact, name = max(kept, key=lambda one: one[0].step)
    place = place_of_fact(failed, fact)
    text = f"{place.text} After that, {quoted_code(name)} still has no value."
    return replace(place, text=text, kind=SUSPECT)


def _unset_in(run: Dependencies, fact: Fact) -> list[str]:
    read = (fact.focus or run.seen(fact.step)).walk() if fact.kind != "write" else ()
    return [one.label for one in read if one.kind == "name" and one.value and not one.value.is_set]


def _call_behind(
    failed: FailedRun, run: Dependencies, tests: Mapping[Test, Traced]
) -> Place | None:
    """Returns the call of a function that stops here, though it passes all the tests of its own."""
    step = slice_of(failed)[0].step
    name, frame = function_name(run.statement(step)), run.frame(step)
    caller = run.callers.get(frame.number)
    if caller is None or run.frame(caller).function == frame.function:
        return None
    own = [test for test, one in tests.items() if _starts_in(run, one, name)]
    if not own or any(test.wrong for test in own):
        return None
    given = [shorten(one.text, _VALUE_ROOM) for one in run.call(frame.number).given if one]
    if not given:
        return None
    site = run.statement(caller).site
    text = (
        f"This calls {quoted_code(name)} with {listing(given)}, and that call stops on line "
        f"{run.statement(step).line}. Where a test calls it directly, it is right."
    )
    return failed.subject.place(site.source, site.line, text, SUSPECT, caller)


def _starts_in(run: Dependencies, traced: Traced, name: str) -> bool:
    """Says whether a test calls one function, and runs no other."""
    trace, statements = traced.trace, run.outline.statements.values()
    ran = {function_name(one) for one in statements if trace and trace.has_run(one.number)}
    return bool(traced.played.game.call) and ran - {""} == {name}
