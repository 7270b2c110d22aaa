"""Says a fact of a run in a sentence. Each value in it was recorded, and none is calculated."""

import re
from collections.abc import Iterator, Mapping, Sequence

from grader.explain.history.dependencies import Dependencies, Write
from grader.explain.history.evaluation import Seen, deciding
from grader.explain.history.expressions import MAX_QUOTED, quoted_code
from grader.explain.history.outline import function_name, targets_of
from grader.explain.history.slicing import Fact
from grader.languages.literals import LITERAL
from grader.languages.recording import Value
from grader.text import listing, shared_length, shorten

_VALUE_ROOM, _MAX_VALUES, _MAX_LISTED = 48, 4, 6
_CLOSERS = {"(": ")", "[": "]", "{": "}"}
_TOKEN = re.compile(r"""(["'])(?:\\.|(?!\1).)*\1?|[][(){},]""")
_CHOSEN = ("printed", "result", "write", "jump")


def sentence_of(run: Dependencies, fact: Fact) -> str:
    words = _Words(run, fact)
    says = {
        "printed": words.printed,
        "result": words.result,
        "left": words.left,
        "write": words.write,
        "input": words.write,
        "argument": words.argument,
        "test": words.test,
        "kept": words.kept,
        "jump": words.jump,
        "loop": words.loop,
        "round": words.one_round,
        "endless": words.endless,
        "crash": words.crash,
    }
    text = says[fact.kind]()
    return f"{text[:1].upper()}{text[1:]}."


def reason_of(run: Dependencies, fact: Fact) -> int | None:
    """Returns the test that a fact's sentence gives as its reason.

    There is none if the statement has operands that the test does not show: those matter more.
    """
    test = run.branch_of(fact.step) if fact.kind in _CHOSEN and not fact.focus else None
    if test is None:
        return None
    own = [run.seen(fact.step)] if fact.kind == "result" else []
    if fact.writes and (store := fact.writes[-1].store):
        own = list(store.parts[1:])
    shown = {one.label for one in _operands(run.seen(test))} | {one.label for one in fact.writes}
    operands = (one for part in own for one in _operands(part) if one is not run.seen(fact.step))
    return test if all(one.label in shown for one in operands) else None


class _Words:
    def __init__(self, run: Dependencies, fact: Fact) -> None:
        self._run, self._fact, self._step = run, fact, fact.step
        self._statement = run.statement(fact.step)

    def printed(self) -> str:
        if (value := self._fact.focus) is None:
            return f"this text is printed{self._since() or self._in_round()}"
        if value is self._run.seen(self._step):
            return f"this line prints it{self._where(value)}"
        if value.value:
            return f"this prints {quoted_code(value.label)}, which {_is(value.value)}"
        return f"this prints {quoted_code(value.label)}{self._where(value)}"

    def result(self) -> str:
        run, name = self._run, quoted_code(function_name(self._statement))
        result = run.call(run.frame(self._step).number).result
        if self._statement.jump != "return":
            part = "loop" if self._statement.site.is_round else "line"
            return f"{name} ends after this {part}, with no `return`"
        text = f"{name} returns {_text(result)}" if result else f"{name} returns here"
        if focus := self._fact.focus:
            return f"{text}, in which {quoted_code(focus.label)} {_is(focus.value)}"
        seen = run.seen(self._step)
        where = "" if seen.kind == "name" else self._where(seen)
        return f"{text}{self._in_round()}{self._since() or where}"

    def left(self) -> str:
        name, value = quoted_code(function_name(self._statement)), self._fact.focus
        assert value is not None
        return f"when {name} ends, {quoted_code(value.label)} {_is(value.value)}"

    def write(self) -> str:
        writes, repeats = self._fact.writes, self._fact.repeats
        last = writes[-1]
        if len({one.step for one in writes}) == 1:
            if len(writes) == 1:
                where = "" if self._fact.kind == "input" else self._given(last)
                return _change(last) + (self._since() or where)
            code = self._statement.site.source.of(self._statement.node)
            first, *others = sorted(writes, key=lambda one: _first_use(one.label, code))
            if all(one.after and one.after.is_set for one in writes):
                rest = (f"{quoted_code(one.label)} to {_text(one.after)}" for one in others)
                return listing(
                    [f"{quoted_code(first.label)} is set to {_text(first.after)}", *rest]
                )
            return listing([_change(one) for one in (first, *others)])
        times = _times(len(repeats)) if repeats else "many times"
        # Of the stores in a list's items, only those that changed something are counted.
        is_whole = len({one.label for one in writes}) > 1 or last.store is None
        does = f"changes {quoted_code(last.label.partition('[')[0])}" if is_whole else "runs"
        rounds = self._for(repeats)
        text = f"this {does} {times}{rounds}"
        if repeats and not (rounds or is_whole) and self._is_stretch(repeats):
            text = f"in one stretch, {text}"
        if len({one.label for one in writes}) > 1:
            return f"{text}. The last time, {_change(last)}{self._since() or self._given(last)}"
        afters = [_text(one.after) for one in writes if one.after]
        if len(afters) == len(writes) <= _MAX_LISTED and sum(map(len, afters)) <= _VALUE_ROOM:
            text += (
                f": {quoted_code(last.label)} becomes {', '.join(afters[:-1])}, then {afters[-1]}"
            )
        elif last.after:
            text += f". After that, {quoted_code(last.label)} is {_text(last.after)}"
        if (test := reason_of(self._run, self._fact)) is not None:
            text += f". The last time, {self._outcome(test)}"
        return text

    def argument(self) -> str:
        write = self._fact.writes[-1]
        name = quoted_code(function_name(self._run.statement(write.time + 1)))
        return f"{name} is called with {quoted_code(write.label)} as {_text(write.after)}"

    def test(self) -> str:
        return self._outcome(self._step)

    def kept(self) -> str:
        run, steps, target = self._run, self._fact.repeats, self._fact.target
        assert target is not None
        lines = sorted({run.statement(one).line for one in steps})
        if len({run.steps[one].site for one in steps}) > 1:
            where = f"lines {lines[0]} to {lines[-1]}" if lines[1:] else "this line"
            return f"{len(steps)} tests on {where} are all false. Here {self._outcome(self._step)}"
        skipped = f"line {target.line}"
        if target.line == self._statement.line or run.outline.shares_its_line(target):
            skipped = quoted_code(target.site.source.of(target.node).rstrip(";"))
        if len(steps) == 1:
            return f"{self._outcome(self._step)}. So {skipped} does not run"
        rounds = self._for(steps)
        if not rounds and self._is_stretch(steps):
            return f"at times this test keeps {skipped} from running, as when {self._outcome(self._step)}"
        times = f"{_times(len(steps))}{rounds}"
        return f"this test keeps {skipped} from running {times}. The last time, {self._outcome(self._step)}"

    def jump(self) -> str:
        statement, steps = self._statement, self._fact.repeats
        does = {
            "break": "`break` leaves the loop",
            "continue": "`continue` skips the rest of the round",
            "exit": "the program ends here",
        }.get(statement.jump, f"{quoted_code(function_name(statement))} ends here")
        if len(steps) > 1:
            test = reason_of(self._run, self._fact)
            last = "" if test is None else f". The last time, {self._outcome(test)}"
            return f"{does} {_times(len(steps))}{last}"
        return f"{does}{self._in_round()}{self._since()}"

    def loop(self) -> str:
        known = _variables(self._run, self._step)
        if outer := self._run.outline.innermost_loop(self._statement):
            for name in self._counters(outer.number):
                if name in known:
                    return f"when {quoted_code(name)} {_is(known[name])}, {self._rounds()}"
        return self._rounds()

    def _rounds(self) -> str:
        run = self._run
        *rounds, _ = run.rounds(self._step)
        is_tested = self._statement.work.kind != "together" and self._statement.work.code
        if self._statement.node.type == "do_statement":
            return f"this loop goes round {_times(len(rounds) + 1)}, until {self.test()}"
        if not rounds and is_tested:
            return f"this loop does not go round at all, since {self.test()}"
        if not rounds:
            start = run.last_run(self._statement.start, self._step)
            items = "" if start is None else self._where(run.seen(start))
            return f"this loop does not go round at all: it has no items{items}"
        text = f"this loop goes round {_times(len(rounds))}"
        counted = self._for([run.end(one) + 1 for one in rounds], self._statement.number)
        return f"{text}{counted}" if counted or not is_tested else f"{text}, until {self.test()}"

    def one_round(self) -> str:
        run = self._run
        inside = min(run.end(self._step) + 1, len(run.steps) - 1)
        known = _variables(run, inside)
        names = (one for one in self._counters(self._statement.number) if one in known)
        said = listing([f"{quoted_code(one)} {_is(known[one])}" for one in names])
        number = len(run.rounds(self._step))
        if self._statement.node.type == "do_statement":  # Its first round has no test.
            number += 1
        if run.steps[self._step].outcome is False:
            return self.test()
        if not (said or self._values(run.seen(self._step))):
            return f"this loop starts round {number}"
        return f"in round {number} of this loop, {said or self.test()}"

    def endless(self) -> str:
        rounds = len(self._run.rounds(self._step))
        text = f"after {rounds:,} rounds, this loop still goes on"
        return f"{text}, since {self.test()}" if self._values(self._run.seen(self._step)) else text

    def crash(self) -> str:
        seen = self._run.seen(self._step)
        return f"the program stops here{self._where(seen)}"

    def _is_stretch(self, steps: Sequence[int]) -> bool:
        """Says whether the statement did the same at other steps of the call: a count is then no total."""
        run, known = self._run, set(steps)
        outcome, frame = run.steps[self._step].outcome, run.frame(self._step).number
        others = (one for one in run.runs[self._statement.number] if one not in known)
        return any(
            run.steps[one].outcome is outcome and run.frame(one).number == frame for one in others
        )

    def _outcome(self, step: int) -> str:
        """Returns words such as "`a < b` is true: `a` is 1 and `b` is 2"."""
        seen, outcome = self._run.seen(step), self._run.steps[step].outcome
        if outcome is None:
            return listing(self._values(seen, step)) or f"{quoted_code(seen.label)} is tested"
        part = deciding(seen, outcome)
        if seen.truth is (not outcome):  # The values are not those that were compared.
            return f"{quoted_code(seen.expression.code)} is {str(outcome).lower()}"
        values = listing(self._values(part, step))
        if part.value and part.kind != "assignment":
            return values
        is_too_long = part is seen and len(" ".join(seen.expression.code.split())) > MAX_QUOTED
        named = "the test" if is_too_long else quoted_code(part.expression.code)
        text = f"{named} is {str(outcome).lower()}"
        cells = [one.cell for one in part.parts]
        if part.kind == "binary" and values and cells[0] and cells[0] == cells[1]:
            return f"{text}: on both sides, {values}"
        return f"{text}: {values}" if values else text

    def _since(self) -> str:
        test = reason_of(self._run, self._fact)
        return "" if test is None else f", since {self._outcome(test)}"

    def _where(self, seen: Seen, but: Seen | None = None) -> str:
        values = self._values(seen, self._step, but)
        return f", where {listing(values)}" if values else ""

    def _given(self, write: Write) -> str:
        """Returns the values that a write was worked out from."""
        if write.store is None:
            return ""
        target, *given = write.store.parts
        return self._where(given[0], target) if given else ""

    def _in_round(self) -> str:
        run = self._run
        if loop := run.outline.innermost_loop(self._statement):
            test = run.last_run(loop.number, self._step)
            if test is not None and loop.node.type != "do_statement":
                return f" in round {len(run.rounds(test))} of the loop on line {loop.line}"
        return ""

    def _counters(self, site: int) -> list[str]:
        loop = self._run.outline[site]
        taken = (one.code for one in targets_of(loop.work) if loop.work.kind == "together")
        return [*sorted(loop.counters), *taken]

    def _for(self, steps: Sequence[int], site: int = 0) -> str:
        """Returns words such as ", for `i` = 0, 1, 2", if one loop's counter tells some steps apart."""
        run = self._run
        loops = (
            [site] if site else [one.number for one in run.outline.loops_around(self._statement)]
        )
        for name in (name for loop in loops for name in self._counters(loop)):
            values = [_variables(run, one).get(name) for one in steps]
            # Objects that are cut short look alike, and tell no round from another.
            known = (one for one in values if one and not _is_bulky(one))
            texts = [shorten(one.text, _VALUE_ROOM // 2) for one in known]
            if steps and len(texts) == len(steps) and (site or len(set(texts)) == len(texts)):
                if len(texts) > _MAX_LISTED or sum(map(len, texts)) > _VALUE_ROOM:
                    texts = [*texts[:2], "…", texts[-1]] if texts[3:] else texts
                return f", for {quoted_code(name)} = {', '.join(texts)}"
        return ""

    def _values(self, seen: Seen, step: int | None = None, but: Seen | None = None) -> list[str]:
        said: dict[str, str] = {}
        for one in _operands(seen):
            if one.value and not (but and but.cell and one.cell == but.cell):
                text = f"gives {_text(one.value)}" if one.call else self._held(one, step)
                said.setdefault(one.label, f"{quoted_code(one.label)} {text}")
        return list(said.values())[:_MAX_VALUES]

    def _held(self, seen: Seen, step: int | None) -> str:
        """Says a value, and also that it is left from an earlier round, if it is a flag that is."""
        run = self._run
        if step is None or seen.kind != "name" or not seen.cell or seen.is_fresh:
            return _is(seen.value)
        write = run.last_write(seen.cell, seen.value, step)
        loop = run.outline.innermost_loop(run.statement(step))
        if loop and write and write.store and write.store.expression.sets_a_flag:
            setter = run.statement(write.step)
            is_same_call = run.frame(write.step).number == run.frame(step).number
            is_in_body = setter.node != loop.node and loop.holds(setter)
            if is_same_call and is_in_body and run.runs_between(loop.number, write.step + 1, step):
                return f"is still {_text(seen.value)}, from line {setter.line} in an earlier round"
        return _is(seen.value)


def _variables(run: Dependencies, step: int) -> Mapping[str, Value]:
    stack = run.steps[step].stack
    return {**stack[0].variables, **stack[-1].variables}


def _operands(seen: Seen) -> Iterator[Seen]:
    """Yields the largest parts of an expression whose values were recorded."""
    if seen.kind == "address":
        yield from (one for index in seen.parts[0].parts[1:] for one in _operands(index))
    elif seen.expression.is_plain_store and not seen.value:
        parts = [*seen.parts[0].parts, *seen.parts[1:]]
        yield from (one for part in parts for one in _operands(part))
    elif seen.value and (seen.kind != "assignment" or seen.expression.word == "="):
        yield seen
    else:
        yield from (one for part in seen.parts for one in _operands(part))


def _change(write: Write) -> str:
    label, before, after = _narrowed(write.label, write.before, write.after)
    name = quoted_code(label)
    if after is None:
        return f"{name} is set"
    if not after.is_set or not re.search(r"[^?,{}\[\]… ]|^[\[{]?[\]}]?$", after.text):
        return f"{name} starts with no value"
    if before == after:
        return f"{name} is set to {_text(after)} again"
    if before and len(after.text) > _VALUE_ROOM and (item := _one_more(before, after)):
        return f"{name} gains {_text(item)}"
    if before and len(before.text) > _VALUE_ROOM and (item := _one_more(after, before)):
        return f"{name} loses {_text(item)}"
    if before is None or "?" in before.text or _text(before) == _text(after):
        return f"{name} is set to {_text(after)}"
    return f"{name} goes from {_text(before)} to {_text(after)}"


def _one_more(shorter: Value, longer: Value) -> Value | None:
    """Returns the item by which one list is longer than another, if they differ in no more."""
    few, many = ([part.text for _, part in one.parts] for one in (shorter, longer))
    if len(many) != len(few) + 1 or longer.parts[0][0] != "[0]" or longer.text[0] not in "[{(":
        return None
    at = shared_length(few, many)
    return longer.parts[at][1] if few[at:] == many[at + 1 :] else None


def _narrowed(
    label: str, before: Value | None, after: Value | None
) -> tuple[str, Value | None, Value | None]:
    """Returns the one field or entry that changed, in place of the whole. A short list stays whole."""
    while before and after and before.identity == after.identity and after.parts:
        if after.text.startswith(("{.", "&")):  # In C, it may take `->` or `*` to name the part.
            break
        olds, news = dict(before.parts), dict(after.parts)
        changed = [one for one in olds | news if olds.get(one) != news.get(one)]
        if len(changed) != 1 or changed[0] not in news or changed[0].startswith("{"):
            break
        is_list = after.parts[0][0] == "[0]"
        is_short = len(after.text) <= _VALUE_ROOM and "?" not in after.text
        if is_list and (is_short or _one_more(before, after)):
            break
        label, before, after = label + changed[0], olds.get(changed[0]), news[changed[0]]
    return label, before, after


def _first_use(name: str, code: str) -> int:
    """Returns where a statement names a variable, its texts aside."""
    found = re.search(rf"\b{re.escape(name)}(?!\w)", re.sub(LITERAL, "", code))
    return found.start() if found else len(code)


def _times(number: int) -> str:
    return {1: "once", 2: "twice"}.get(number, f"{number:,} times")


def _is(value: Value | None) -> str:
    return "has no value yet" if value and not value.is_set else f"is {_text(value)}"


def _text(value: Value | None) -> str:
    """Returns a value as it is told. A long list or object is cut between two of its parts."""
    if value is None:
        return "not known"
    if len(value.text) <= _VALUE_ROOM or not value.parts:
        return shorten(value.text, _VALUE_ROOM)
    closers, cut = "", ""
    for token in _TOKEN.finditer(value.text):
        if token.start() > _VALUE_ROOM:
            break
        if token[0] == ",":
            cut = f"{value.text[: token.end()]} …{closers}"
        elif token[0] in _CLOSERS:
            closers = _CLOSERS[token[0]] + closers
        elif token[0] in _CLOSERS.values():
            closers = closers[1:]
    return cut or shorten(value.text, _VALUE_ROOM)


def _is_bulky(value: Value) -> bool:
    return bool(value.parts) and value.text[:1] != '"' and len(value.text) > _VALUE_ROOM // 2
