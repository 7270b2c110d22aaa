"""What each step of a recording read and wrote, what chose it, and what it kept from happening.

One pass over the recording finds the calls and the changes of value. All else is worked out for
the steps that are asked about. A step is an index into `Recording.steps`, and stands for the whole
statement that starts there, with what it does after its calls.
"""

import bisect
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from grader.explain.history.evaluation import Call, Cell, Evaluation, Seen, inside
from grader.explain.history.outline import Outline, Statement, parameters_of, targets_of
from grader.languages.recording import Frame, Recording, Value
from grader.source.tree import LOOPS

_MAX_STORES_TRIED = 100
_MAX_CALLERS = 3


class Write(NamedTuple):
    """A value that is put into a variable, or into a part of one."""

    step: int
    time: int
    """The step during which it happened: after a call, that is later than `step`."""
    label: str
    before: Value | None
    after: Value | None
    kind: str = "change"
    """`store` if an assignment names it; or `argument`, a loop's `counter`, or any other `change`."""
    store: Seen | None = None


class Kept(NamedTuple):
    """The runs of one test or jump that led away from a statement."""

    steps: Sequence[int]
    target: Statement


class Dependencies:
    def __init__(self, outline: Outline, recording: Recording) -> None:
        self.outline, self.recording, self.steps = outline, recording, recording.steps
        self.runs = defaultdict[int, list[int]](list)
        """The steps at which each site ran."""
        self.starts: list[int] = []
        """For each step, the one at which its statement started."""
        self.callers: dict[int, int] = {}
        """For each frame's number, the step that called it."""
        self._ends, self._entries = dict[int, int](), dict[int, int]()
        self._returns, self._called = dict[int, int](), defaultdict[int, list[int]](list)
        self._at, self._within = (defaultdict[Cell, list[Write]](list) for _ in range(2))
        self._seen, self._updates = dict[int, Seen](), set[int]()
        self._find_calls()
        for time, step in enumerate(self.steps):
            if (after := self.recording.stack_after(time)) is not step.stack:
                self._find_changes(time, step.stack, after)

    def statement(self, step: int) -> Statement:
        return self.outline[self.steps[step].site]

    def frame(self, step: int) -> Frame:
        return self.steps[step].stack[-1]

    def end(self, step: int) -> int:
        """Returns the step at which a statement went on after its last call."""
        return self._ends.get(step, step)

    def entry(self, step: int) -> int:
        """Returns the first step of the call that a step is in."""
        return self._entries[self.frame(step).number]

    def runs_between(self, site: int, start: int, end: int) -> list[int]:
        runs = self.runs[site]
        return runs[bisect.bisect_left(runs, start) : bisect.bisect_left(runs, end)]

    def last_run(self, site: int, step: int) -> int | None:
        """Returns the last run of a site before a step, in the same call."""
        runs, frame, entry = self.runs[site], self.frame(step).number, self.entry(step)
        for at in reversed(range(bisect.bisect_left(runs, entry), bisect.bisect_left(runs, step))):
            if self.frame(runs[at]).number == frame:
                return runs[at]
        return None

    def rounds(self, step: int) -> list[int]:
        """Returns the rounds of a loop so far, given one of them."""
        site, frame = self.steps[step].site, self.frame(step).number
        runs = self.runs_between(site, self.last_run(site - 1, step) or 0, step + 1)
        return [one for one in runs if self.frame(one).number == frame]

    def last_round(self, step: int) -> int | None:
        """Returns the test that ends the loop of which a step is a round; None if none does."""
        site, frame = self.steps[step].site, self.frame(step).number
        later = self.runs_between(site - 1, step, len(self.steps))
        end = next((one for one in later if self.frame(one).number == frame), len(self.steps))
        own = (one for one in self.runs_between(site, step, end) if self.frame(one).number == frame)
        return next((one for one in own if self.steps[one].outcome is False), None)

    def calls(self, step: int) -> list[Call]:
        return [self.call(frame) for frame in self._called[step]]

    def call(self, frame: int) -> Call:
        first, returns = self._entries[frame], self._returns.get(frame)
        own = self.frame(first)
        given = [own.variables.get(name) for name in parameters_of(self.statement(first))]
        result = None if returns is None else self.steps[returns].returned
        return Call(own.function.split("::")[-1].split(".")[-1], first, returns, result, given)

    def seen(self, step: int) -> Seen:
        """Returns what a step worked out, with the values."""
        if step not in self._seen:
            self._seen[step] = self.evaluation(step).of(self.statement(step).work)
        return self._seen[step]

    def evaluation(self, step: int) -> Evaluation:
        """Returns what works expressions out with the values that a step had."""
        end = self.end(step)
        after = self.recording.stack_after(end)
        if hidden := self._counters_after(end) & self.statement(step).changes:
            # The loop has already moved them on, so what the statement stored is not known.
            known = {k: v for k, v in after[-1].variables.items() if k not in hidden}
            after = (*after[:-1], after[-1]._replace(variables=known))
        stacks = self.steps[step].stack, self.steps[end].stack, after
        return Evaluation(self.outline, stacks, self.calls(step))

    def chosen_by(self, step: int) -> int | None:
        """Returns the run of the nearest test that a step stands under, in its own function."""
        guard = self.statement(step).guard
        return guard and self.last_run(guard.site, step)

    def branch_of(self, step: int) -> int | None:
        """Returns the run of that nearest test, if it is an `if` or a `switch` and no loop."""
        test = self.chosen_by(step)
        return None if test is None or self.statement(test).site.is_round else test

    def last_write(self, cell: Cell, value: Value | None, before: int) -> Write | None:
        """Returns the last write to a cell or a part of it before a step. It may have changed nothing."""
        lists = [self._at[cell[:size]] for size in range(1, len(cell) + 1)]
        lists += [self._within[cell], self._within[inside(cell, value)]]
        found = (
            one[at - 1]
            for one in lists
            if (at := bisect.bisect_left(one, before, key=lambda write: write.time))
        )
        last = max(found, key=lambda write: write.time, default=None)
        if last and last.kind in ("argument", "counter"):
            return self._store_in(cell, last.time + 1, before) or last
        return self._store_in(cell, last.time if last else 0, before) or self._named(last, cell)

    def argument_of(self, write: Write) -> Seen | None:
        """Returns the argument that a parameter was given."""
        entered = write.time + 1
        for seen in self.seen(write.step).walk():
            if seen.call and seen.call.first == entered:
                named = (one for one in seen.parts if one.kind == "keyword")
                if found := next(
                    (one for one in named if one.expression.word == write.label), None
                ):
                    return found.parts[0]
                names, given = parameters_of(self.statement(entered)), seen.parts
                if seen.kind == "method" and names[:1] != ["self"]:
                    given = given[1:]
                return dict(zip(names, given, strict=False)).get(write.label)
        return None

    def kept_from(
        self, target: Statement, start: int, end: int, callers: int = _MAX_CALLERS
    ) -> list[Kept]:
        """Returns the tests and jumps between two steps that led away from a statement.

        If its own function has none, it looks in that many of the functions that lead to it.
        """
        found = []
        for guard in self.outline.guards_of(target):
            runs = self.runs_between(guard.site, start, end)
            if guard.outcome is None:
                runs = [] if self.runs_between(target.number, start, end) else runs
            else:
                runs = [one for one in runs if self.steps[one].outcome is (not guard.outcome)]
            found.append(Kept(runs, target))
        for jump in self.outline.statements.values():
            if jump.jump and self._skips(jump, target):
                found.append(Kept(self.runs_between(jump.number, start, end), target))
        found = [one for one in found if one.steps]
        if target.function and callers and not found:
            for caller in self.outline.callers_of(target)[:_MAX_CALLERS]:
                if caller.function != target.function:
                    found += self.kept_from(caller, start, end, callers - 1)
        return found

    def _skips(self, jump: Statement, target: Statement) -> bool:
        is_beside = jump.function == target.function and jump.site.source is target.site.source
        if not is_beside or jump is target:
            return False
        is_later, loops = target.number > jump.number, self.outline.loops_around(jump)
        if jump.jump in ("break", "continue"):
            return bool(loops) and loops[0].holds(target) and (is_later or jump.jump == "break")
        return is_later or any(loop.holds(target) for loop in loops)

    def _named(self, write: Write | None, cell: Cell) -> Write | None:
        """Returns a change of a part or through a pointer under the name that its statement gives it."""
        if write is None:
            return None
        for one in self.seen(write.step).walk():
            target = one.parts[0] if one.kind == "address" else None
            if target and target.path and target.cell == cell:
                after = target.path.value_in(self.recording.stack_after(write.time))
                return write._replace(label=target.label, before=target.value, after=after)
        stores = [one for one in self._stores(write.step) if one.before != one.after]
        if len(stores) > 1:  # Such as the item and the index of `out[n++] = c`.
            own = [one for one in stores if one.store and one.store.parts[0].cell == cell]
            stores = own or [one for one in stores if one.label.startswith(f"{write.label}[")]
        if len(stores) != 1:
            return write
        if (stores[0].before, stores[0].after) == (write.before, write.after):
            return stores[0]._replace(label=write.label)
        is_part = stores[0].label.startswith(tuple(write.label + one for one in ("[", ".", "->")))
        return stores[0] if is_part else write

    def _store_in(self, cell: Cell, start: int, end: int) -> Write | None:
        """Returns the last assignment to a cell among those that ended between two steps."""
        if start >= end:
            return None
        owner = cell[0]
        name = owner[1].split(".")[-1] if isinstance(owner, tuple) and len(cell) == 1 else ""
        steps = [self.starts[start]]
        for site in self.outline.storing.get(name, ()):
            last = bisect.bisect_left(self.runs[site], end)
            first = bisect.bisect_left(self.runs[site], start)
            steps += self.runs[site][max(first, last - _MAX_STORES_TRIED) : last]
        for step in sorted(steps, key=self.end, reverse=True)[:_MAX_STORES_TRIED]:
            for write in self._stores(step):
                if write.store and write.store.parts[0].cell == cell and write.time < end:
                    return write
        return None

    def _stores(self, step: int) -> Iterator[Write]:
        statement = self.statement(step)
        takes_item = statement.site.is_round and statement.work.kind == "together"
        has_no_item = takes_item and self.steps[step].outcome is False
        if has_no_item or step in self._updates or not any(targets_of(statement.work)):
            return
        for one in self.seen(step).walk():
            if one.kind == "assignment":
                target, kind = one.parts[0], "counter" if takes_item else "store"
                yield Write(step, self.end(step), target.label, target.value, one.value, kind, one)

    def _counters_after(self, time: int) -> frozenset[str]:
        """Returns the variables that a loop moves on between a step and the next."""
        if time + 1 == len(self.steps) or self.steps[time + 1].kind != "statement":
            return frozenset()
        following = self.statement(time + 1)
        is_start = self.steps[time].site + 1 == following.number and following.work.code
        return frozenset() if is_start and time not in self._updates else following.counters

    def _find_calls(self) -> None:
        running: dict[int, int] = {}
        for at, step in enumerate(self.steps):
            frame = step.stack[-1].number
            if frame not in self._entries:
                self._entries[frame] = at
                caller = running.get(step.stack[-2].number) if len(step.stack) > 1 else None
                if caller is not None and self.starts[at - 1] == caller:
                    self.callers[frame] = caller
                    self._called[caller].append(frame)
            if step.kind == "statement":
                if frame in running and self._is_update(step.site, running[frame]):
                    self._updates.add(at)
                else:
                    self.runs[step.site].append(at)
                running[frame] = at
            elif step.kind == "resume":
                self._ends[running[frame]] = at
            else:
                self._returns[frame] = at
                is_resumed = [one.kind for one in self.steps[at + 1 : at + 2]] == ["resume"]
                if frame in self.callers and not is_resumed:  # A test called it, not the program.
                    self._called[self.callers.pop(frame)].remove(frame)
            self.starts.append(running[frame])

    def _is_update(self, site: int, previous: int) -> bool:
        """Says whether a `for` loop's own site runs for its `i++`, and not for its start."""
        own, last = self.outline[site], self.statement(previous)
        return own.node.type in LOOPS and not own.site.is_round and own.holds(last)

    def _find_changes(self, time: int, before: Sequence[Frame], after: Sequence[Frame]) -> None:
        counters = self._counters_after(time)
        for depth, frame in enumerate(after):
            old = before[depth] if depth < len(before) else None
            if old is frame:
                continue
            is_new = old is None or old.number != frame.number
            known = {} if old is None or is_new else old.variables
            for name, value in frame.variables.items():
                if (was := known.get(name)) is value:
                    continue
                home = self.outline.home_of(frame, name)
                if was is None and home[0] != frame.number:  # It has only come into sight.
                    continue
                step, kind = self.starts[time], "argument" if is_new else "change"
                if name in counters and frame is after[-1]:
                    step, kind = time + 1, "counter"
                write = Write(step, time, name, was, value, kind)
                self._note(write, (home,), was, value, ())

    def _note(
        self, write: Write, cell: Cell, old: Value | None, new: Value | None, around: Iterable[Cell]
    ) -> None:
        """Files a write under each cell whose value it changed, and under those around them."""
        if old == new:
            return
        if old and new and old.identity == new.identity and (old.parts or new.parts):
            olds, news, whole = dict(old.parts), dict(new.parts), inside(cell, new)
            if olds != news:
                for label in olds | news:
                    if olds.get(label) is not news.get(label):
                        part = (*whole, label)
                        self._note(write, part, olds.get(label), news.get(label), (*around, whole))
                return
        self._at[cell].append(write)
        for whole in around:
            self._within[whole].append(write)
        self._note_made(write, new)

    def _note_made(self, write: Write, value: Value | None) -> None:
        if value is None or (value.identity and self._at[value.identity,]):
            return
        if value.identity:
            self._at[value.identity,].append(write)
        for _, part in value.parts:
            if part.parts or part.identity:
                self._note_made(write, part)
