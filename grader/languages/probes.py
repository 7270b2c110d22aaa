"""Writes the copy of a compiled program in which steps are counted, and edits can be switched on.

A build costs as much as a thousand games, so all the edits are compiled at once: each statement
or condition that some edit changes becomes a choice between its versions.
"""

import abc
import contextlib
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from msgspec.structs import replace
from tree_sitter import Node

from grader.languages.braces import BraceSyntax
from grader.languages.build import Build
from grader.languages.recording import Event
from grader.languages.sites import Site, numbered_sites
from grader.languages.source import Change, Edit, Source
from grader.languages.syntax import Probed
from grader.source.tree import (
    BLOCKS,
    DECLARATIONS,
    LOOPS,
    SIMPLE,
    bare,
    children,
    condition_of,
    is_in_sequence,
)
from grader.spec.model import Harness, Spec
from grader.text import decode

_MAX_BUILDS = 3
_MAX_COPIED_BYTES = 2500
_OWNER = re.compile(r"/\*@(\d+)\*/")
_ERROR = re.compile(r"^(?:\./)?([^\n:]+):(\d+):(?:\d+:)? (?:error: |  required from here)", re.M)
_CLOSES, _BETWEEN, _OPENS = range(3)
_STATEMENT, _TEST, _EFFECT, _VALUE = "statement", "test", "effect", "value"


class Wrapping(NamedTuple):
    """Code to put before and after a node."""

    node: Node
    before: str
    after: str = ""


class Recorder(NamedTuple):
    """What a copy needs besides its probes, to be recorded. Its wrappings go outside theirs."""

    prelude: str
    wrappings: Mapping[Source, Sequence[Wrapping]]
    read_events: Callable[[bytes], Iterable[Event]]


class Compiled(BraceSyntax):
    """The syntax of a compiled language. `runtime` starts the name of each function of a probe."""

    runtime = ""
    prelude = ""
    switch = ""
    """The test of whether the edit with some number is switched on."""
    truth = "({})"
    """Makes a condition one that can stand in a choice with others."""

    @abc.abstractmethod
    def around_functions(self, source: Source) -> Iterator[Wrapping]:
        """Yields what gives a caller its site back when a function returns."""

    @abc.abstractmethod
    def compiled_copy(
        self, build: Build, files: Mapping[str, bytes], checks_bounds: bool
    ) -> contextlib.AbstractContextManager[Build]: ...

    def effect(self, code: str) -> str | None:
        """Returns a `for` loop's start or step as an expression that can stand in a choice."""
        return None

    def recorder(self, build: Build, sites: Sequence[Site]) -> Recorder | None:
        return None

    def probed(
        self, build: Build, sites: Sequence[Site], edits: Sequence[Edit], checks_bounds: bool
    ) -> contextlib.AbstractContextManager[Probed | None]:
        return self._copy(build, sites, edits, checks_bounds, None)

    @contextlib.contextmanager
    def recordable(
        self, build: Build, sites: Sequence[Site], edits: Sequence[Edit], checks_bounds: bool
    ) -> Iterator[Probed | None]:
        """Gives a copy with probes alone, if the one that records does not compile."""
        if recorder := self.recorder(build, sites):
            with self._copy(build, sites, edits, checks_bounds, recorder) as copy:
                if copy:
                    yield copy._replace(read_events=recorder.read_events)
                    return
        with self.probed(build, sites, edits, checks_bounds) as copy:
            yield copy

    @contextlib.contextmanager
    def _copy(
        self,
        build: Build,
        sites: Sequence[Site],
        edits: Sequence[Edit],
        checks_bounds: bool,
        recorder: Recorder | None,
    ) -> Iterator[Probed | None]:
        kept = dict(enumerate(edits, 1))
        for _ in range(_MAX_BUILDS):
            writers = [_Writer(self, one, sites) for one in dict.fromkeys(s.source for s in sites)]
            kept = {n: edit for n, edit in kept.items() if any(w.take(n, edit) for w in writers)}
            texts = {writer.source.name: writer.text(recorder) for writer in writers}
            files = {name: text.encode("latin-1") for name, text in texts.items()}
            with self.compiled_copy(build, files, checks_bounds) as copy:
                if (result := copy.compile()).succeeded:
                    yield Probed(copy, [number - 1 for number in kept])
                    return
            if not (unfit := _edits_in_error(decode(result.log), texts)):
                break
            kept = {number: edit for number, edit in kept.items() if number not in unfit}
        yield None


def plain_spec(spec: Spec, flags: Sequence[str]) -> Spec:
    """Returns a spec that asks for a single build, and for nothing to be parsed."""
    rubric = tuple(replace(one, rules=None) for one in spec.rubric if one.check != "memory")
    build = replace(spec.build, flags=tuple(flags))
    return replace(spec, rubric=rubric, harness=Harness(), build=build)


def _edits_in_error(log: str, texts: Mapping[str, str]) -> set[int]:
    """Returns the numbers of the edits on whose lines the compiler found an error."""
    owners: dict[tuple[str, int], int] = {}
    for name, text in texts.items():
        owner = 0
        for number, line in enumerate(text.split("\n"), 1):
            owner = int(found[1]) if (found := _OWNER.match(line)) else owner
            owners[name, number] = owner
    return {owners.get((name, int(line)), 0) for name, line in _ERROR.findall(log)} - {0}


class _Writer:
    """Writes one file of the copy."""

    def __init__(self, syntax: Compiled, source: Source, sites: Sequence[Site]) -> None:
        self.source, self._syntax, self._call = source, syntax, syntax.runtime
        self._on = syntax.switch.format
        self._sites = numbered_sites(sites, source)
        units = (unit for statement in source.statements for unit in self._units_of(statement))
        # What no statement holds, such as a change of type, takes a second copy of its block.
        blocks = (
            one.parent for one in source.statements if one.parent and one.parent.type in BLOCKS
        )
        whole = [(one, _STATEMENT) for one in dict.fromkeys(blocks) if _can_be_copied(one)]
        self._units = sorted([*units, *whole], key=lambda one: one[0].end_byte - one[0].start_byte)
        self._versions = defaultdict[tuple[Node, str], list[tuple[int, str]]](list)
        self._between = defaultdict[int, list[tuple[int, str]]](list)

    def _units_of(self, statement: Node) -> Iterator[tuple[Node, str]]:
        """Yields the parts of a statement that can become a choice, each with its role."""
        if statement.type in SIMPLE:
            yield statement, _STATEMENT
        elif test := condition_of(statement):
            yield test, _TEST
        parts = [statement]
        if statement.type == "for_statement":
            fields = ("initializer", "init", "update")
            parts = [one for name in fields for one in statement.children_by_field_name(name)]
        for part in parts:
            if part.type not in DECLARATIONS:
                if part is not statement and self._syntax.effect(""):
                    yield part, _EFFECT
            elif not self.source.of(part).startswith(("static", "const", "final")):
                values = (one.child_by_field_name("value") for one in children(part))
                yield from ((one, _VALUE) for one in values if one and self.source.kind_of(one))

    def _unit_around(self, change: Change) -> tuple[Node, str] | None:
        """Returns the smallest part that holds a change and can become a choice, with its role."""
        for node, role in self._units:
            if node.start_byte <= change.start and change.end <= node.end_byte:
                return node, role
        return None

    def take(self, number: int, edit: Edit) -> bool:
        """Adds an edit. Returns False if a change of it lies in nothing that can become a choice."""
        if edit.source is not self.source:
            return False
        changes = edit.stand_in or edit.changes
        within = defaultdict[tuple[Node, str], list[Change]](list)
        for change in changes:
            if change.end == change.start:
                continue
            if (unit := self._unit_around(change)) is None:
                return False
            within[unit].append(change)
        for unit, own in within.items():
            counted = [*own, *self._round_counters(unit[0], own)]
            self._versions[unit].append((number, self.source.changed(counted, unit[0])))
        for change in changes:
            if change.end == change.start:
                self._between[change.start].append((number, change.text))
        return True

    def _round_counters(self, copied: Node, changes: Sequence[Change]) -> Iterator[Change]:
        """Yields probes for the loops in the copy of a block, or only the clock could stop those."""
        if copied.type not in BLOCKS:
            return
        for number, site in self._sites:
            body = site.statement.child_by_field_name("body")
            if not (site.is_round and body):
                continue
            if not copied.start_byte < body.start_byte < copied.end_byte:
                continue
            ends = body.start_byte, body.end_byte
            if not any(one.start <= at <= one.end for one in changes for at in ends):
                yield Change(ends[0], ends[0], f"{{ {self._call}at({number}); ")
                yield Change(ends[1], ends[1], "}")

    def text(self, recorder: Recorder | None) -> str:
        wrappings = [
            *self._syntax.around_functions(self.source),
            *(recorder.wrappings[self.source] if recorder else ()),
            *self._probes(),
            *self._choices(),
        ]
        pieces = []
        for at, codes in self._between.items():
            inserted = (f"if ({self._on(n)}) {{{_owned(n, code)}}}" for n, code in codes)
            pieces.append((at, _BETWEEN, 0, 0, "".join(inserted)))
        for order, (node, before, after) in enumerate(wrappings):
            pieces.append((node.start_byte, _OPENS, -node.end_byte, order, before))
            pieces.append((node.end_byte, _CLOSES, -node.start_byte, -order, after))
        text, done = [self._syntax.prelude, recorder.prelude if recorder else ""], 0
        for at, *_, piece in sorted(pieces):
            text += [self.source.text[done:at], piece]
            done = at
        return "".join([*text, self.source.text[done:]])

    def _probes(self) -> Iterator[Wrapping]:
        call = self._call
        for number, site in self._sites:
            seen = " && ".join(f"{call}see({at}, {one.code})" for at, one in enumerate(site.values))
            probe, node = f"({call}at({number}) || {seen or '0 == 0'})", site.statement
            test = condition_of(node)
            # A constant condition must stay one, since a compiler draws conclusions from it.
            if site.is_round and test and self.source.of(test) not in ("true", "1"):
                yield Wrapping(test, f"{probe} && (", ")")
            elif site.is_round:
                if body := node.child_by_field_name("body"):
                    yield Wrapping(body, f"{{ if {probe}; ", "}")
            else:
                if node.type in LOOPS and node.parent and node.parent.type == "labeled_statement":
                    node = node.parent
                braces = ("", "") if is_in_sequence(node) else ("{ ", "}")
                yield Wrapping(node, f"{braces[0]}if {probe}; ", braces[1])

    def _choices(self) -> Iterator[Wrapping]:
        for (node, role), versions in self._versions.items():
            tests = [(self._on(number), number, code) for number, code in versions]
            if role == _STATEMENT:
                chain = "".join(f"if ({on}) {{{_owned(n, code)}}} else " for on, n, code in tests)
                yield Wrapping(node, f"{{{chain}", "}")
                continue
            shape = "({})"
            if role == _TEST:
                shape = self._syntax.truth
            elif role == _EFFECT:
                shape = self._syntax.effect("{}") or shape
            before, after = shape.split("{}")
            chain = "".join(
                f"{on} ? {_owned(n, before + code + after)} : " for on, n, code in tests
            )
            yield Wrapping(bare(node) if role == _TEST else node, f"({chain}{before}", f"{after})")


def _can_be_copied(block: Node) -> bool:
    is_special = block.type == "constructor_body" or (
        block.parent and "switch" in block.parent.type
    )
    return not is_special and block.end_byte - block.start_byte <= _MAX_COPIED_BYTES


def _owned(number: int, code: str) -> str:
    """Returns an edit's code on lines of its own, so that an error names the edit."""
    return f"\n/*@{number}*/{code}\n/*@0*/"
