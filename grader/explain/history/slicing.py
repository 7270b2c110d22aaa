"""Follows a wrong value back through a recording, and gives the facts that it rests on.

Each fact has a distance from the failure. A value that is only passed on adds almost none, and an
index or an outer test adds more than an operand does. The nearest facts are found first, and the
runs of one statement are one fact, so the work is bounded however long the run was.
"""

import dataclasses
import heapq
import itertools
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from grader.explain.history.dependencies import Dependencies, Kept, Write
from grader.explain.history.evaluation import Cell, Seen, deciding
from grader.explain.history.outline import Statement
from grader.explain.history.trail import Trail
from grader.explain.history.wrong_part import Mismatch
from grader.languages.recording import Value

_MAX_FACTS, _MAX_DISTANCE, _MAX_CHAIN = 60, 9, 300
_PASSING, _NEAR, _ASIDE, _FAR = 0.1, 1.0, 1.6, 2.5
_MANY_TESTS = 3


@dataclasses.dataclass(eq=False)
class Fact:
    """Something that happened in the run, and that the failure depends on.

    Its kind is one of: printed, result, left (what a function leaves in an argument), write, input,
    argument, test (that chose a later fact), kept (a test that led away from `target`), jump (that
    did), loop (its last test), round (of a loop that goes on), endless, crash.
    """

    kind: str
    step: int
    distance: float = 0
    led_to: "Fact | None" = None
    repeats: Sequence[int] = ()
    """All the steps at which it happened, in order, if they are known. The last is `step`."""
    writes: Sequence[Write] = ()
    focus: Seen | None = None
    """The part of the statement that matters, if not all does."""
    target: Statement | None = None
    is_passing: bool = False
    """It only passes a value on."""


@dataclasses.dataclass
class Start:
    """Where a failure shows."""

    facts: list[Fact]
    moment: int
    turn: int = 0
    """The first step of the wrong turn."""
    is_short: bool | None = None
    """Whether the wrong number is less than the one that is due."""
    mismatch: Mismatch | None = None
    trail: Trail | None = None
    """Where the wrong part of the value came from."""


def sliced(run: Dependencies, start: Start) -> list[Fact]:
    """Returns the facts that a failure rests on, the nearest first."""
    slicer, found, order = _Slicer(run, start), dict[object, Fact](), itertools.count()
    first = [*start.facts, *slicer.along_the_trail()]
    queue = sorted((one.distance, next(order), one) for one in first)
    while queue and len(found) < _MAX_FACTS:
        *_, fact = heapq.heappop(queue)
        key = fact.kind, fact.step, *(one.label for one in fact.writes[-1:])
        if key in found or fact.distance > _MAX_DISTANCE:
            continue
        found[key] = fact
        for earlier in slicer.behind(fact):
            earlier.distance += fact.distance
            earlier.led_to = fact
            heapq.heappush(queue, (earlier.distance, next(order), earlier))
    return list(found.values())


def kept_facts(run: Dependencies, kept: Iterable[Kept], turn: int, distance: float) -> list[Fact]:
    """Makes facts of the tests and jumps that kept some statements from running."""
    facts = []
    for steps, target in {run.steps[one.steps[0]].site: one for one in kept}.values():
        steps = [one for one in steps if one >= turn] or steps
        last, statement = steps[-1], run.statement(steps[-1])
        if statement.site.is_round:
            further = 0 if len(run.rounds(last)) == 1 else _NEAR / 2
            facts.append(Fact("loop", last, distance + further, target=target))
        else:
            kind = "kept" if statement.is_test else "jump"
            facts.append(Fact(kind, last, distance, repeats=steps, target=target))
    tests = sorted((one for one in facts if one.kind == "kept"), key=lambda one: one.step)
    alike = {(run.frame(one.step).number, run.steps[one.step].outcome) for one in tests}
    if len(tests) >= _MANY_TESTS and [outcome for _, outcome in alike] == [False]:
        tests[-1].repeats = [one.step for one in tests]
        facts = [one for one in facts if one not in tests[:-1]]
    return facts


class _Slicer:
    """Each method yields facts with their distances from the one that is being followed."""

    def __init__(self, run: Dependencies, start: Start) -> None:
        self._run, self._start = run, start
        self._followed: set[tuple[Cell, int]] = set()

    def along_the_trail(self) -> Iterator[Fact]:
        """Yields the steps that put the wrong part in its place, and that made it."""
        trail = self._start.trail
        if trail is None or len(trail.hops) == 1:
            return
        step, write, cell = trail.hops[1]
        if write and write.kind in ("store", "change") and cell and len(cell) > 1:
            is_sum = write.store and builds_on(write, cell, None)
            if not (is_sum or self._run.statement(step).reads_input):
                yield Fact("write", step, _NEAR - _PASSING, self._start.facts[0], [step], [write])
        if trail.end != "made":
            return
        step, write, cell = trail.hops[-1]
        if write and cell and write.kind in ("store", "change"):
            value = write.store.value if write.store else None
            found = self._held(cell, value, write.label, write.time + 1, _NEAR)
        elif self._run.statement(step).jump == "return":
            found = iter([Fact("result", step, _NEAR)])
        elif write is None and step + 1 < len(self._run.steps):
            found = self._loop(self._run.end(step) + 1, _NEAR)
        else:
            return
        for fact in found:
            fact.led_to = self._start.facts[0]
            yield fact

    def behind(self, fact: Fact) -> Iterator[Fact]:
        """Yields the facts that one rests on directly."""
        run, step = self._run, fact.step
        if fact.kind == "input" or (fact.kind == "round" and run.statement(step).counters):
            return
        if fact.kind == "left" and fact.focus:
            yield from self._value(fact.focus, step, _NEAR)
            return
        if fact.kind in ("test", "kept", "loop", "round", "endless"):
            yield from self._tested(step, _ASIDE if fact.kind == "loop" else _NEAR)
            if fact.kind == "test":
                yield from self._outer(step, _NEAR)
            return
        values = [] if fact.kind == "jump" else list(self._operands(fact))
        yield from values
        if fact.kind == "result":
            yield from self._other_returns(step, _FAR if values else _NEAR)
        # Where the value is a constant or a count, the test that chose it is all there is to it.
        weight = _ASIDE if values else _NEAR
        if (test := run.branch_of(step)) is not None:
            yield from self._tested(test, weight)
            yield from self._outer(test, weight)
        else:
            yield from self._outer(step, weight)

    def _operands(self, fact: Fact) -> Iterator[Fact]:
        distance = _PASSING if fact.is_passing else _NEAR
        if not fact.writes or fact.focus:
            yield from self._value(fact.focus or self._run.seen(fact.step), fact.step, distance)
            return
        for write in dict.fromkeys([fact.writes[-1], fact.writes[0]]):
            if write.store is None:
                seen = self._run.seen(write.step)
                given = seen.parts[1:] if seen.kind == "method" else [seen]
                for one in given:
                    yield from self._value(one, write.step, distance)
                continue
            target, *values = write.store.parts
            for one in values:
                yield from self._value(one, write.step, distance, target.cell)
            yield from self._indexes(target, write.step, _FAR)

    def _tested(self, step: int, distance: float) -> Iterator[Fact]:
        seen, outcome = self._run.seen(step), self._run.steps[step].outcome
        if seen.kind == "together":  # A loop over items: they were worked out at its start.
            step = self._run.last_run(self._run.steps[step].site - 1, step) or step
            seen, outcome = self._run.seen(step), None
        yield from self._value(seen if outcome is None else deciding(seen, outcome), step, distance)

    def _outer(self, step: int, distance: float) -> Iterator[Fact]:
        """Yields the test or loop that a step stands under, or that the call of its function does."""
        run = self._run
        if (test := run.chosen_by(step)) is None:
            if (caller := run.callers.get(run.frame(step).number)) is not None:
                yield from self._outer(caller, distance + _NEAR)
        elif run.statement(test).site.is_round:
            yield from self._loop(test, distance + _NEAR / 2)
        else:
            yield Fact("test", test, distance)

    def _loop(self, one_round: int, distance: float) -> Iterator[Fact]:
        last = self._run.last_round(one_round)
        if last is not None and last <= self._start.moment:
            yield Fact("loop", last, distance)
        else:
            loop = self._run.statement(one_round)
            if loop.counters:
                yield Fact("round", one_round, distance + _NEAR)
            elif loop.work.code or loop.work.parts:
                yield Fact("round", one_round, distance, is_passing=loop.work.kind == "literal")

    def _other_returns(self, step: int, distance: float) -> Iterator[Fact]:
        run, own = self._run, self._run.statement(step)
        spoken = {one.site for one in run.outline.guards_of(own)}
        kept = (
            one
            for other in run.outline.statements.values()
            if other.jump == "return" and other.function == own.function and other is not own
            for one in run.kept_from(other, run.entry(step), step + 1, callers=0)
        )
        frame = run.frame(step).number
        local = (
            Kept([at for at in steps if run.frame(at).number == frame], target)
            for steps, target in kept
            if run.steps[steps[0]].site not in (*spoken, own.number)
        )
        yield from kept_facts(run, (one for one in local if one.steps), 0, distance)

    def _value(
        self, seen: Seen, step: int, distance: float, own: Cell | None = None
    ) -> Iterator[Fact]:
        """Yields what an expression's value came from, but for the cell that it is stored in."""
        if seen.call and seen.call.returns is not None:
            returning = self._run.starts[seen.call.returns]
            statement = self._run.statement(returning)
            is_bare = statement.jump == "return" and statement.work.kind in ("name", "call")
            is_passing = is_bare and not (statement.guard or statement.work.kind == "call")
            # However deep a recursion goes, handing its answer back up is one step.
            if is_bare and statement is self._run.statement(step):
                distance = 0
            yield Fact("result", returning, distance, is_passing=is_passing)
        elif seen.cell is None:
            # A comprehension makes many calls, of which the last stands for all.
            calls = [one for one in self._run.calls(step) if one.function == seen.expression.word]
            if calls and calls[-1].returns is not None:
                yield Fact("result", self._run.starts[calls[-1].returns], distance + _NEAR)
            for part in seen.parts[1:] if seen.expression.is_plain_store else seen.parts:
                yield from self._value(part, step, distance, own)
        else:
            if seen.cell != own and not seen.is_fresh:
                yield from self._held(seen.cell, seen.value, seen.expression.root, step, distance)
            yield from self._indexes(seen, step, distance + _ASIDE)

    def _indexes(self, seen: Seen, step: int, distance: float) -> Iterator[Fact]:
        while seen.parts:
            for index in seen.parts[1:]:
                yield from self._value(index, step, distance)
            seen = seen.parts[0]

    def _held(
        self, cell: Cell, value: Value | None, name: str, step: int, distance: float
    ) -> Iterator[Fact]:
        """Yields the writes that made what a cell held at a step, and the tests that kept others away."""
        if (cell, step) in self._followed:
            return
        self._followed.add((cell, step))
        chain = self._chain(cell, value, step)
        by_site = defaultdict[tuple[int, str], list[Write]](list)
        for write in chain:
            by_site[self._run.steps[write.step].site, write.kind].insert(0, write)
        for order, writes in enumerate(by_site.values()):
            yield from self._written(writes, distance + min(order, 2) / 4, len(chain) < _MAX_CHAIN)
        if not chain or chain[0].kind != "counter":
            yield from self._not_written(cell, value, name, chain, step, distance)

    def _chain(self, cell: Cell, value: Value | None, step: int) -> list[Write]:
        """Returns the writes that add up to a value, from the last back to one that starts afresh."""
        chain: list[Write] = []
        before = step
        while len(chain) < _MAX_CHAIN and (write := self._run.last_write(cell, value, before)):
            chain.append(write)
            if not builds_on(write, cell, value):
                break
            before = write.time
        return chain

    def _written(self, writes: list[Write], distance: float, is_whole: bool) -> Iterator[Fact]:
        run, last = self._run, writes[-1]
        statement = run.statement(last.step)
        repeats = [one.step for one in writes] if is_whole else []
        if last.kind == "counter":
            yield from self._loop(last.step, distance + _NEAR / 2)
        elif last.kind == "argument":
            if given := run.argument_of(last):
                is_passing = given.kind in ("name", "item", "field", "address", "call")
                distance = distance - _NEAR + _PASSING if is_passing else distance
                distance = max(distance, _PASSING)
                yield Fact(
                    "argument",
                    last.step,
                    distance,
                    writes=writes,
                    focus=given,
                    is_passing=is_passing,
                )
        elif statement.node.type == "for_statement" and not statement.is_test:
            first_round = run.end(last.step) + 1
            if first_round < len(run.steps):
                yield from self._loop(first_round, distance + _NEAR / 2)
        elif statement.reads_input and not run.calls(last.step):
            yield Fact("input", last.step, distance + _NEAR, repeats=repeats, writes=writes)
        else:
            is_passing = len(writes) == 1 and _stores_a_result(last)
            if odd := next((one for one in writes if _reads_unset(one)), None):
                yield Fact("write", odd.step, distance - _PASSING, repeats=[odd.step], writes=[odd])
            yield Fact(
                "write", last.step, distance, repeats=repeats, writes=writes, is_passing=is_passing
            )

    def _not_written(
        self,
        cell: Cell,
        value: Value | None,
        name: str,
        chain: list[Write],
        step: int,
        distance: float,
    ) -> Iterator[Fact]:
        """Yields the tests and jumps that kept other stores away from a cell."""
        run, function = self._run, self._run.statement(step).function
        is_local = isinstance(cell[0], tuple) and cell[0][0] != 0
        targets = [
            one
            for one in run.outline.statements.values()
            if name in one.changes
            and (one.function == function or not is_local)
            and not (one.is_test or one.node.type == "for_statement")
            and not (one.reads_input and chain)
            and not _stores_just(one, value)
        ]
        if len(cell) > 1:  # A store that was kept away may have been for another item.
            distance += _FAR
        floor = run.entry(step) if is_local else 0
        last, first = (max(chain[at].time + 1, floor) if chain else floor for at in (0, -1))
        is_short = self._start.is_short
        windows = [(last, _FAR if is_short is False and len(chain) > 1 else _PASSING)]
        if first < last:
            windows.append((first, _PASSING if is_short else _FAR))
        for since, further in reversed(windows):
            kept = (one for target in targets for one in run.kept_from(target, since, step))
            if is_local:
                kept = (own for one in kept if (own := self._in_call(one, step)).steps)
            yield from kept_facts(run, kept, self._start.turn, distance + further)

    def _in_call(self, kept: Kept, step: int) -> Kept:
        """Leaves out a function's other calls than that of a step: each has its own variables."""
        own = self._run.frame(step)
        frames = ((one, self._run.frame(one)) for one in kept.steps)
        steps = [
            at for at, one in frames if one.number == own.number or one.function != own.function
        ]
        return kept._replace(steps=steps)


def _stores_just(statement: Statement, value: Value | None) -> bool:
    """Says whether a statement stores a constant that is this value, and so would have changed nothing."""
    work = statement.work
    return bool(value and work.word == "=" and work.parts[-1].code == value.text)


def _stores_a_result(write: Write) -> bool:
    """Says whether a write stores just what one of the program's functions returned."""
    store = write.store
    return bool(store and store.expression.is_plain_store and store.parts[-1].call)


def _reads_unset(write: Write) -> bool:
    if (store := write.store) is None:
        return False
    read = store.parts[1:] if store.expression.is_plain_store else store.parts
    return any(one.value and not one.value.is_set for part in read for one in part.walk())


def builds_on(write: Write, cell: Cell, value: Value | None) -> bool:
    """Says whether what a cell held before a write still counts after it."""
    if write.kind in ("argument", "counter"):
        return False
    has_parts = bool(value and (value.parts or value.identity))
    if write.store is None:
        return has_parts and write.before is not None and write.after is not None
    target, *given = write.store.parts
    if has_parts and target.cell != cell and target.kind != "name":
        return True
    reads_itself = any(one.cell == target.cell for part in given for one in part.walk())
    return reads_itself or write.store.expression.word != "="
