"""Gathers the edits that are worth trying, the likeliest first.

An edit's rank is its own weight, which says how common that mistake is, times the suspicion of
its statement, which is high where failing games run it and passing ones do not.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from grader.explain.edits.alike import alike_edits
from grader.explain.edits.expressions import expression_edits, sign_edits
from grader.explain.edits.moves import move_edits
from grader.explain.edits.nested_loops import outer_counter_edits
from grader.explain.edits.statements import function_edits, line_break_edits, statement_edits
from grader.explain.edits.texts import spacing_edits, text_edits
from grader.explain.ochiai import ochiai, through
from grader.explain.probed import Subject, Test
from grader.explain.tracing import Traced
from grader.explain.turn_text import turn_text
from grader.explain.uninitialised import first_sizes_an_array
from grader.languages.source import Edit, Source
from grader.output.differences import differences
from grader.run.transcript import Ending
from grader.source.tree import above
from grader.text import decode

_NEGATIVE = re.compile(r"-\d")
_MAX_SITES = 120
_MAX_TEXT_PRINTS = 12
_LEAST_SUSPICION = 0.25
_SUSPICION_IF_RUN = 0.5
_SUSPICION_OF_A_CRASH = 0.25


class Candidate(NamedTuple):
    edit: Edit
    site: int
    needs: int
    """It has no effect on a game that does not run this site."""


def ranked_edits(subject: Subject, traces: Mapping[Test, Traced]) -> list[Candidate]:
    """Returns as many edits as the language allows, no two of which give the same source."""
    suspicion = _suspicion(subject, traces)
    likeliest = sorted(suspicion, key=lambda number: -suspicion[number])[:_MAX_SITES]
    numbers = {(subject.sites[n - 1].source, subject.sites[n - 1].statement): n for n in likeliest}
    edits = [*_text_edits(subject, traces)]
    edits += _all_typos_at_once(edits)
    printers = {
        one.site for t, (_, trace, _) in traces.items() if trace and t.wrong for one in trace.prints
    }
    for site in filter(None, map(subject.site, sorted(printers)[:_MAX_TEXT_PRINTS])):
        edits += [
            *spacing_edits(site.source, site.statement),
            *line_break_edits(site.source, site.statement),
        ]
    has_minus = any(map(_has_a_minus_too_many, traces))
    for source, statement in numbers:
        edits += [*expression_edits(source, statement), *statement_edits(source, statement)]
        edits += [*move_edits(source, statement), *outer_counter_edits(source, statement)]
        if has_minus:
            edits += sign_edits(source, statement)
    edits += [*alike_edits(edits)]
    for source in subject.sources:
        edits += [edit for one in source.functions for edit in function_edits(source, one)]
        unset = (one for one in source.variables if one.is_unset and not first_sizes_an_array(one))
        edits += [edit for one in unset for edit in subject.syntax.starting_values(source, one)]
    found = []
    for edit in edits:
        nodes = (edit.node, *above(edit.node))
        if sites := [number for node in nodes if (number := numbers.get((edit.source, node)))]:
            found.append(Candidate(edit, sites[0], sites[-1 if edit.related else 0]))
    found.sort(key=lambda one: -one.edit.weight * suspicion[one.site])
    distinct: dict[tuple[Source, str], Candidate] = {}
    for one in found:
        if len(distinct) == subject.syntax.max_edits:
            break
        source = one.edit.source
        text = source.changed(one.edit.changes)
        if text != source.text:
            distinct.setdefault((source, text), one)
    return list(distinct.values())


def _has_a_minus_too_many(test: Test) -> bool:
    """Says whether a test printed more negative numbers than were due."""
    return any(
        len(_NEGATIVE.findall(decode(b"".join(test.played.outputs[turn : turn + 1]))))
        > len(_NEGATIVE.findall(expected or ""))
        for turn, expected in test.wrong.values()
    )


def _all_typos_at_once(edits: Sequence[Edit]) -> list[Edit]:
    """Joins the slight edits of text into one, since a typo is often made in several messages."""
    firsts = list({one.node: one for one in reversed(edits) if one.weight > 1}.values())[::-1]
    changes = tuple(
        change for one in firsts if one.source is firsts[0].source for change in one.changes
    )
    return [firsts[0]._replace(changes=changes, weight=1)] if firsts[1:] else []


def _suspicion(subject: Subject, traces: Mapping[Test, Traced]) -> dict[int, float]:
    """Returns the suspicion of each site: high if the failing games run it, and no others."""
    failing = [one.trace for test, one in traces.items() if one.trace and test.wrong]
    passing = [one.trace for test, one in traces.items() if one.trace and not test.wrong]
    crashes = {
        one.trace.stopped_at
        for one in traces.values()
        if one.trace and one.played.ending is Ending.CRASHED
    }
    found = {}
    for number, site in enumerate(subject.sites, 1):
        if site.is_round:
            continue
        measure = ochiai(through(number), failing, passing)
        found[number] = _LEAST_SUSPICION + (measure + _SUSPICION_IF_RUN if measure else 0)
        if number in crashes:
            found[number] += _SUSPICION_OF_A_CRASH
    return found


def _text_edits(subject: Subject, traces: Mapping[Test, Traced]) -> Iterator[Edit]:
    for test, (game, trace, _) in traces.items():
        for wrong in dict.fromkeys(test.wrong.values()):
            if not (trace and (shown := turn_text(game, wrong))):
                continue
            found, tried = differences(shown.due, shown.printed), dict[int, int]()
            for number, start, end in trace.prints:
                span, site = range(start - shown.start, end - shown.start), subject.site(number)
                is_touched = any(
                    one.printed.start <= span.stop and span.start <= one.printed.stop
                    for one in found[:50]
                )
                if site and span.start >= 0 and span.stop <= len(shown.printed) and is_touched:
                    tried[number] = tried.get(number, 0) + 1
                    if tried[number] <= 2 and len(tried) <= _MAX_TEXT_PRINTS:
                        yield from text_edits(
                            site.source, site.statement, span, shown.printed, shown.due, found
                        )
