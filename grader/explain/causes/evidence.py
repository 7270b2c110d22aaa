"""A failing run as the finders of causes see it."""

import functools
import math
import re
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from tree_sitter import Node

from grader.explain.causes.moment import Moment
from grader.explain.failed_run import FailedRun
from grader.explain.history.dependencies import Dependencies
from grader.explain.history.outline import Statement
from grader.explain.probed import Test
from grader.languages.source import Source
from grader.run.transcript import Transcript
from grader.source.tree import LOOPS, heads_of, walk

_RUNS_AT_EACH_END = 25
_OTHER_RUNS = 4


class Found(NamedTuple):
    """A mistake, and what it did in this run."""

    at: Moment
    text: str
    node: Node | None = None
    """Where it is, if that is not in the statement that ran."""


class Evidence:
    """A recorded run. `relevant` has the steps that the wrong output depends on."""

    def __init__(
        self,
        failed: FailedRun,
        dependencies: Dependencies,
        relevant: set[int],
        tests: Sequence[Test] = (),
        played: Transcript | None = None,
    ) -> None:
        self.failed, self.dependencies, self.relevant = failed, dependencies, relevant
        self._tests, self.played = tests, played or failed.played
        self.steps = dependencies.steps
        self.at = functools.cache(functools.partial(Moment, dependencies))
        ran = sorted(site for site, runs in dependencies.runs.items() if runs)
        self.statements = [dependencies.outline[site] for site in ran]
        self._owners = {node: one for one in self.statements for node in _nodes_of_site(one)}

    @functools.cached_property
    def passing(self) -> list["Evidence"]:
        """The runs of a few tests that pass, to hold this one against. They are recorded on first use."""
        return self._runs_of([one for one in self._tests if not one.wrong])

    @functools.cached_property
    def failing(self) -> list["Evidence"]:
        """Likewise, of other tests that fail."""
        others = (one for one in self._tests if one.played.game != self.played.game)
        return self._runs_of([one for one in others if one.wrong])

    def _runs_of(self, tests: Sequence[Test]) -> list["Evidence"]:
        tests = tests[:: math.ceil(len(tests) / _OTHER_RUNS) or 1]
        recordings = self.failed.program.record([one.played.game for one in tests])
        runs = []
        for test, recording in zip(tests, recordings, strict=True):
            if recording:
                run = Dependencies(self.dependencies.outline, recording)
                runs.append(Evidence(self.failed, run, set(run.starts), played=test.played))
        return runs

    def bears_on_output(self, at: Moment) -> bool:
        """Says whether the wrong output depends on a step, or on a place that it stores in."""
        seen, chosen = self.dependencies.seen, self.next_step(at)
        # A test that only chooses what one item gets matters no more than that item.
        if chosen and self.dependencies.branch_of(chosen.step) == at.step:
            work = chosen.statement.work
            if work.kind == "assignment" and work.parts[0].kind == "item":
                at = chosen
        if at.step in self.relevant or self.stops_at(at):
            return True
        stored = {one.parts[0].cell for one in seen(at.step).walk() if one.kind == "assignment"}
        later = (one for step in self.relevant if step > at.step for one in seen(step).walk())
        return any(one.cell and one.cell in stored for one in later)

    def nodes(self, types: Collection[str]) -> Iterator[tuple[Source, Node]]:
        """Yields the nodes of these types in the statements that ran."""
        return ((one.site.source, node) for node, one in self._owners.items() if node.type in types)

    def moments(self, node: Node) -> Iterator[Moment]:
        """Yields steps that worked a node out, and on which the wrong output depends."""
        runs = self.dependencies.runs[self._owners[node].number]
        return self._reaching(node, [one for one in runs if one in self.relevant])

    def is_relevant(self, node: Node) -> bool:
        """Says whether the wrong output depends on any run of a node's statement."""
        return not self.relevant.isdisjoint(self.dependencies.runs[self._owners[node].number])

    def all_moments(self, node: Node) -> Iterator[Moment]:
        """Yields steps that worked a node out, if it ran at all."""
        owner = self._owners.get(node)
        return self._reaching(node, [*self.dependencies.runs[owner.number]]) if owner else iter(())

    def earlier_moments(self, node: Node) -> Iterator[Moment]:
        """Yields steps that worked a node out before the output went wrong.

        A mistake that fails to store a value is no part of that value's history.
        """
        runs, last = self.dependencies.runs[self._owners[node].number], self.last_step
        return self._reaching(node, [one for one in runs if one <= last])

    def _reaching(self, node: Node, runs: list[int]) -> Iterator[Moment]:
        owner = self._owners[node]
        if owner.node.type == "for_statement" and not owner.site.is_round:
            runs = [one for one in runs if not self._moves_the_counter(owner, one)]
        runs.sort(key=self.dependencies.end)  # An inner call is over first.
        del runs[_RUNS_AT_EACH_END:-_RUNS_AT_EACH_END]
        return (at for at in map(self.at, runs) if at.reaches(node))

    def _moves_the_counter(self, loop: Statement, step: int) -> bool:
        """Says whether a `for` loop's own site runs after a step of its body or its test."""
        if step == 0 or self.steps[step - 1].kind == "return":
            return False
        return loop.holds(self.dependencies.statement(step - 1))

    @functools.cached_property
    def last_step(self) -> int:
        """The last step on which the wrong output depends."""
        return max(map(self.dependencies.end, self.relevant))

    def later_use(self, at: Moment, name: str) -> Moment | None:
        """Returns the next step of the same call that is relevant, and names a variable."""
        frame = self.dependencies.frame(at.step).number
        for step in sorted(one for one in self.relevant if one > at.step):
            statement = self.dependencies.statement(step)
            names = statement.work.names() | self.dependencies.outline[statement.start].work.names()
            if self.dependencies.frame(step).number == frame and name in names:
                return self.at(step)
        return None

    def stops_at(self, at: Moment) -> bool:
        """Says whether the program crashed in this step."""
        # An error goes up through the calls that wait, and each of those is a further step.
        is_last = all(one.kind != "statement" for one in self.steps[at.step + 1 :])
        trace = self.failed.traced.trace
        is_there = self.dependencies.starts[-1] == at.step or (
            is_last and trace is not None and trace.stopped_at == at.statement.number
        )
        return is_there and self.dependencies.recording.is_whole and self.played.ending.is_abnormal

    def matters(self, at: Moment, name: str) -> bool:
        """Says whether it matters that a step left a variable wrong."""
        return self.stops_at(at) or at.step in self.relevant or bool(self.later_use(at, name))

    def next_step(self, at: Moment) -> Moment | None:
        """Returns the statement that ran next in the same call."""
        following = self.dependencies.end(at.step) + 1
        is_there = following < len(self.steps) and self.steps[following].kind == "statement"
        is_same = is_there and self.steps[following].stack[-1].number == self.frame_of(at)
        return self.at(following) if is_same else None

    def changed_by(self, at: Moment) -> set[str]:
        """Returns the variables, of its own call or any that waits for it, that a step changed."""
        following = min(self.dependencies.end(at.step) + 1, len(self.steps) - 1)
        return {
            name
            for old, new in zip(
                self.steps[at.step].stack, self.steps[following].stack, strict=False
            )
            for name, value in old.variables.items()
            if value != new.variables.get(name, value)
        }

    def frame_of(self, at: Moment) -> int:
        return self.dependencies.frame(at.step).number

    @property
    def is_fraction_due(self) -> bool:
        due, _ = self.failed.differing
        return re.search(r"\.\d*[1-9]", due) is not None


def _nodes_of_site(statement: Statement) -> Iterator[Node]:
    """Yields what a site works out, and its statement. No site has the update of a `for`."""
    node, heads = statement.node, heads_of(statement.node)
    if node.type in LOOPS:
        names = ("condition",) if statement.site.is_round else ("initializer", "init", "right")
        heads = [one for name in names for one in node.children_by_field_name(name)]
    if statement.site.is_round or node.type not in LOOPS:
        yield node
    for head in heads:
        yield from walk(head)
