"""Weighs the signs, and puts the statement that they single out first among a failure's places."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from grader.explain.failed_run import FailedRun
from grader.explain.history.outline import Statement
from grader.explain.probed import Test
from grader.explain.search_record import SearchRecord
from grader.explain.suspects.answers import answer_signs
from grader.explain.suspects.bad_values import with_source
from grader.explain.suspects.branches import branch_signs
from grader.explain.suspects.coverage import coverage_signs, edit_signs
from grader.explain.suspects.doubted import doubted_edit_signs
from grader.explain.suspects.inquiry import Inquiry, Sign
from grader.explain.suspects.loop_ends import loop_end_signs
from grader.explain.suspects.origins import origin_signs
from grader.explain.suspects.paths import path_signs
from grader.explain.suspects.results import result_signs
from grader.explain.suspects.roles import role_signs
from grader.explain.suspects.rounds import round_signs
from grader.explain.suspects.surprises import surprise_signs
from grader.explain.suspects.texts import text_signs
from grader.explain.suspects.values import value_signs
from grader.explain.suspects.wasted import waste_signs
from grader.explain.suspects.words import place_of_statement
from grader.explain.tracing import Traced
from grader.results.findings import Failure

WEIGHTS = {
    # What the statement is.
    "loop": 1.1,
    "plain-loop": 0.6,
    "test": 0.2,
    "count": 0.7,
    "calculation": 0.4,
    "constant": 0.0,
    "print": 0.6,
    "jump": -0.2,
    "input": -0.6,
    "relay": -0.9,
    "copy": -0.8,
    "idle": -1.0,
    "chosen": 0.7,
    "long": 1.0,
    # How it lies on the way to the wrong output.
    "on-the-way": 1.4,
    "near": 0.6,
    "in-helper": 0.5,
    "first-time": 1.0,
    "no-rounds": 0.8,
    "no-return": 2.0,
    # What it decided.
    "decides": 1.0,
    "would-answer": 1.5,
    "comes-first": 3.0,
    "no-branch": 5.5,
    "nothing-matched": 4.0,
    "dead-code": 4.0,
    "other-kind": 2.0,
    # What a loop did with its items.
    "takes-each": -0.5,
    "ends-early": 2.0,
    "passed-over": 3.0,
    "let-through": 2.5,
    "miscounts": 1.5,
    "never-varies": 2.0,
    "with-itself": 4.0,
    "every-order": 5.0,
    # What other tests, and edits, say.
    "failing-run-it": 2.2,
    "failing-go-so": 1.0,
    "never": 1.2,
    "edit-helps": 2.0,
    "edit-mends": 1.0,
    "edit-passes": 4.0,
    # Its values.
    "tie": 1.3,
    "replaced": 2.0,
    "lost": 0.6,
    "left-over": 2.5,
    "never-beaten": 4.0,
    "last-group": 4.0,
    "used-up": 4.0,
    "starts-again": 4.0,
    "surprise": 3.5,
    "wiped": 4.0,
    "overwritten": 1.5,
    "never-used": 4.0,
    "hole": 4.0,
    # Where the wrong part of a value came from.
    "made-it": 1.5,
    "ordered": 3.5,
    "carries": -1.5,
    "shown-right": -3.0,
    # The wrong text.
    "form": 5.0,
    "extra": 9.0,
    "never-printed": 9.0,
    "own-words": 3.5,
    "works-it-out": 0.4,
    "passes-on": -1.2,
    "other-amount": 1.1,
}
"""Each adds to the logarithm of the odds that a statement is the one to correct."""

_LEAST_SHARE, _SURE_SHARE = 0.05, 0.9
_UNSURE = "This line may be right: it is only the best place to start looking."
_SOURCES = (
    role_signs,
    path_signs,
    coverage_signs,
    edit_signs,
    doubted_edit_signs,
    value_signs,
    text_signs,
    loop_end_signs,
    surprise_signs,
    origin_signs,
    waste_signs,
    branch_signs,
    round_signs,
    result_signs,
    answer_signs,
)
_SYMPTOMS = {"printed", "result", "function"}


class Suspect(NamedTuple):
    statement: Statement
    signs: list[Sign]
    """The heaviest first."""
    share: float
    """Its part of all statements' odds, which is about its chance of being the line to correct."""


def with_suspect(
    failure: Failure, failed: FailedRun, tests: Mapping[Test, Traced], record: SearchRecord
) -> Failure:
    """Returns the failure with a first place, unless it has a better one or none stands out."""
    kinds, trace = {one.kind for one in failure.places}, failed.traced.trace
    if failed.is_wording or failed.game.needs_harness:
        return failure
    if not kinds <= _SYMPTOMS:
        return with_source(failure, failed, tests)
    if trace is None or not failed.is_repeated:
        return failure
    traces = {test: one.trace for test, one in tests.items() if one.trace}
    inquiry = Inquiry(failed, trace, traces, record)
    # With nothing to go back from, the signs would only tell what the program is like.
    has_start = inquiry.facts or failed.difference or failed.game.call
    if not has_start or (failed.played.ending.is_abnormal and not failure.places):
        return failure
    if (found := suspect_of(inquiry)) is None:
        return failure
    statement, signs, share = found
    if statement is inquiry.printer and "printed" in kinds and not any(one.text for one in signs):
        return failure
    place = place_of_statement(inquiry, statement, signs)
    if share < _SURE_SHARE:
        place = replace(place, text=f"{place.text} {_UNSURE}")
    printers = (one for one in failure.places if one.kind == "printed" and one.line != place.line)
    return replace(failure, places=(place, *printers) if inquiry.has_wrong_text else (place,))


def suspect_of(inquiry: Inquiry) -> Suspect | None:
    """Returns the likeliest statement, if it stands out."""
    signs = defaultdict[int, list[Sign]](list)
    for sign in (one for source in _SOURCES for one in source(inquiry)):
        signs[inquiry.whole(sign.statement).number].append(sign)
    odds = {one.number: math.exp(_score(signs[one.number])) for one in inquiry.statements}
    if not odds:
        return None
    best = max(odds, key=lambda number: odds[number])
    share = odds[best] / sum(odds.values())
    if share < _LEAST_SHARE:
        return None
    heaviest_first = sorted(signs[best], key=lambda one: -WEIGHTS[one.name])
    return Suspect(inquiry.outline[best], heaviest_first, share)


def _score(signs: Sequence[Sign]) -> float:
    """Adds up the weights. Of signs with one name, only the strongest counts."""
    strongest = {one.name: one.strength for one in sorted(signs, key=lambda one: one.strength)}
    return sum(WEIGHTS[name] * strength for name, strength in strongest.items())
