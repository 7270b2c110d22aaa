"""The points in a program that a trace speaks of: each statement, and each round of a loop."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from tree_sitter import Node

from grader.languages.source import Source, SourceVariable
from grader.source.tree import ASSIGNMENTS, LOOPS, around, condition_of, heads_of, line_of, walk

VALUES = 4
"""How many values are recorded at one site."""


class Watched(NamedTuple):
    """A variable whose value a probe records, and the code that gives that value."""

    name: str
    kind: str
    code: str


class Site(NamedTuple):
    """A point with a probe. Its number is 1 more than its index; a round's follows its loop's."""

    source: Source
    statement: Node
    line: int
    values: Sequence[Watched]
    is_round: bool = False


def sites_of(sources: Iterable[Source]) -> list[Site]:
    sites = []
    for source in sources:
        for one in source.statements:
            test, heads = condition_of(one), heads_of(one)
            is_tested = one.type in LOOPS and test is not None
            values = _watched(source, [] if is_tested else heads, one)
            sites.append(Site(source, one, line_of(one), values))
            if one.type in LOOPS:
                values = _watched(source, [test] if test else [], test or one)
                sites.append(Site(source, one, line_of(test or one), values, True))
    return sites


def _watched(source: Source, parts: Sequence[Node], probe: Node) -> list[Watched]:
    read = {one.name: one for one in _read(source, parts)}
    known = source.visible(probe)
    measures = (
        (name, source.syntax.measure(one)) for name, one in read.items() if known.get(name) == one
    )
    return [Watched(name, *found) for name, found in measures if found][:VALUES]


def _read(source: Source, parts: Sequence[Node]) -> Iterator[SourceVariable]:
    for node in (node for part in parts for node in walk(part)):
        parent = node.parent
        if parent is None or (variable := source.variable(node)) is None:
            continue
        is_set = (
            parent.type in (*ASSIGNMENTS, "for_statement")
            and parent.child_by_field_name("left") == node
            and source.of(source.operator(parent)) in ("=", "")
        )
        is_given = source.of(parent).startswith("&") or source.of(node.prev_sibling) == ">>"
        if not (is_set or is_given or around(node, {"lambda", "lambda_expression"})):
            yield variable


def numbered_sites(sites: Iterable[Site], source: Source) -> list[tuple[int, Site]]:
    """Returns the sites of one file, each with its number."""
    return [(number, site) for number, site in enumerate(sites, 1) if site.source is source]
