"""What the source alone says of each site: what it works out, may change, and stands under."""

import functools
import re
from collections.abc import Iterator
from typing import NamedTuple

from tree_sitter import Node

from grader.explain.history.expressions import (
    Expression,
    assignment,
    declared_name,
    expression_of,
)
from grader.explain.probed import Subject
from grader.languages.recording import Frame
from grader.languages.sites import Site
from grader.source.tree import (
    BRANCHES,
    FUNCTIONS,
    JUMPS,
    LOOPS,
    above,
    around,
    children,
    condition_of,
    heads_of,
    items_of,
    text_of,
)

_PRINTS = re.compile(r"f?print(f|ln)?|f?puts|f?putc(har)?|write")
_READS = re.compile(r"f?scanf|f?gets|f?getc(har)?|getline|(raw_)?input|read(l|L)ine|next(Line)?")
_CALLS = ("call", "method")
_EXITS = ("exit", "quit", "abort")


class Guard(NamedTuple):
    """A test on the way to a statement, and what it must come to. A `switch` has no outcome."""

    site: int
    outcome: bool | None


class Statement(NamedTuple):
    """A site. A loop has two: its start, and its rounds."""

    number: int
    site: Site
    work: Expression
    """All that it works out. Of a test, its condition."""
    function: Node | None
    guard: Guard | None
    """The nearest one."""
    jump: str
    """`return`, `break`, `continue`, `exit` and so on; empty if the next statement follows."""
    changes: frozenset[str]
    """The variables that it may store in, in whole or in part."""
    counters: frozenset[str]
    """Of a round, the variables that the loop moves on just before it."""
    is_test: bool
    prints: bool
    reads_input: bool

    @property
    def node(self) -> Node:
        return self.site.statement

    @property
    def line(self) -> int:
        return self.site.line

    @property
    def start(self) -> int:
        """The site that runs when it is reached: a loop's start for its rounds, and else its own."""
        return self.number - 1 if self.site.is_round else self.number

    def holds(self, other: "Statement") -> bool:
        inside = self.node.start_byte <= other.node.start_byte < self.node.end_byte
        return inside and self.site.source is other.site.source


class Outline:
    def __init__(self, subject: Subject) -> None:
        self.is_typed = subject.syntax.declares_types
        self._sources = subject.sources
        # A loop is known by its rounds, which come second.
        self._numbers = {one.statement: at for at, one in enumerate(subject.sites, 1)}
        self.statements = {at: self._read(at, one) for at, one in enumerate(subject.sites, 1)}

    def __getitem__(self, site: int) -> Statement:
        return self.statements[site]

    def shares_its_line(self, statement: Statement) -> bool:
        """Says whether its line starts another statement too, under some other test."""
        return any(
            (one.site.source, one.line) == (statement.site.source, statement.line)
            and one.guard != statement.guard
            and not (statement.holds(one) or one.holds(statement))
            for one in self.statements.values()
        )

    @functools.cached_property
    def constants(self) -> dict[str, str]:
        """The text of each macro."""
        found = (one for s in self._sources for one in s.nodes if one.type == "preproc_def")
        return {text_of(one.named_child(0)): text_of(one.named_child(1)).strip() for one in found}

    @functools.cached_property
    def storing(self) -> dict[str, list[int]]:
        """The sites that assign to each name. Those that may store in a part are under no name."""
        found: dict[str, list[int]] = {}
        for number, statement in self.statements.items():
            for target in targets_of(statement.work):
                found.setdefault(target.code if target.kind == "name" else "", []).append(number)
        return found

    @functools.cached_property
    def _statics(self) -> set[tuple[str, str]]:
        return {
            (function_name(one), declared_name(declarator).code)
            for one in self.statements.values()
            if _is_static(one.node)
            for declarator in one.node.children_by_field_name("declarator")
        }

    def home_of(self, frame: Frame, name: str) -> tuple[int, str]:
        """Returns the frame's number and the name under which a variable is kept.

        A `static` one is the same variable in every call, so it is kept with the globals.
        """
        if self._statics and (frame.function, name) in self._statics:
            return 0, f"{frame.function}.{name}"
        return frame.number, name

    def guards_of(self, statement: Statement) -> Iterator[Guard]:
        """Yields the tests that it stands under, from the inside out."""
        while guard := statement.guard:
            yield guard
            statement = self[guard.site]

    def loops_around(self, statement: Statement) -> list[Statement]:
        tests = (self[one.site] for one in self.guards_of(statement))
        return [one for one in tests if one.site.is_round]

    def within(self, loop: Statement) -> list[Statement]:
        """Returns a loop's own two sites, and those of its body."""
        return [one for one in self.statements.values() if loop.holds(one)]

    def innermost_loop(self, statement: Statement) -> Statement | None:
        return next(iter(self.loops_around(statement)), None)

    def callers_of(self, statement: Statement) -> list[Statement]:
        return self._callers.get(function_name(statement), [])

    @functools.cached_property
    def _callers(self) -> dict[str, list[Statement]]:
        found: dict[str, list[Statement]] = {}
        for statement in self.statements.values():
            for name in {one.word for one in statement.work.walk() if one.kind in _CALLS}:
                found.setdefault(name, []).append(statement)
        return found

    def _read(self, number: int, site: Site) -> Statement:
        node = site.statement
        work, counters = _work_of(site)
        called = [one.word for one in work.walk() if one.kind in _CALLS]
        streams = {one.parts[0].code.split("::")[-1] for one in work.walk() if one.kind == "binary"}
        jump = node.type.removesuffix("_statement") if node.type in JUMPS else ""
        if jump == "break" and (left := around(node, {*LOOPS, "switch_statement", "switch_block"})):
            jump = jump if left.type in LOOPS else ""
        changes = {target.root for target in targets_of(work)}
        if work.kind == "method" and node.type == "expression_statement":
            changes.add(work.parts[0].root)
        return Statement(
            number,
            site,
            work,
            around(node, FUNCTIONS),
            self._guard_of(node),
            "exit" if work.word in _EXITS and called else jump,
            frozenset(changes - {""}),
            counters,
            is_test=site.is_round or node.type in BRANCHES,
            prints="cout" in streams or any(map(_PRINTS.fullmatch, called)),
            reads_input="cin" in streams or any(map(_READS.fullmatch, called)),
        )

    def _guard_of(self, node: Node) -> Guard | None:
        for parent in above(node):
            if parent.type in FUNCTIONS:
                break
            is_otherwise = node in parent.children_by_field_name("alternative")
            if parent in self._numbers and parent.type in (*BRANCHES, *LOOPS):
                earlier = node.prev_named_sibling
                if is_otherwise and earlier and earlier.type == "elif_clause":
                    parent = earlier
                outcome = None if "switch" in parent.type else not is_otherwise
                return Guard(self._numbers[parent], outcome) if parent in self._numbers else None
            node = parent
        return None


@functools.lru_cache(1)
def outline_of(subject: Subject) -> Outline:
    """Returns one outline for all the failures of a program."""
    return Outline(subject)


def targets_of(work: Expression) -> Iterator[Expression]:
    return (one.parts[0] for one in work.walk() if one.kind in ("assignment", "address"))


def function_name(statement: Statement) -> str:
    function = statement.function
    return statement.site.source.name_of(function).split("::")[-1] if function else ""


def parameters_of(statement: Statement) -> list[str]:
    """Returns the names of the parameters of the function that a statement is in."""
    node = statement.function
    while node and not node.child_by_field_name("parameters"):
        node = node.child_by_field_name("declarator")
    listed = node and node.child_by_field_name("parameters")
    return [declared_name(one).code for one in children(listed)] if listed else []


def _is_static(node: Node) -> bool:
    return node.type == "declaration" and any(text_of(one) == "static" for one in node.children)


def _work_of(site: Site) -> tuple[Expression, frozenset[str]]:
    """Returns what a site works out, and the counters of a round."""
    node, source = site.statement, site.source

    def parts(*fields: str) -> Expression:
        nodes = [one for name in fields for one in node.children_by_field_name(name)]
        return together(nodes)

    def together(nodes: list[Node]) -> Expression:
        found = tuple(expression_of(source, one) for one in nodes)
        return found[0] if len(found) == 1 else Expression("other", "", found)

    if _is_static(node):  # Its value is stored once, before the program starts.
        return Expression("other", text_of(node)), frozenset()
    if node.type not in LOOPS:
        test = condition_of(node)
        return together([test] if test else heads_of(node)), frozenset()
    if items := items_of(node):
        over = expression_of(source, items)
        if not site.is_round:
            return over, frozenset()
        if left := node.child_by_field_name("left"):
            target = expression_of(source, left)
            names = target.parts if target.word == "," else (target,)
            return Expression("together", "", tuple(map(assignment, names))), frozenset()
        return Expression("other", ""), frozenset(
            declared_name(one).code
            for name in ("name", "declarator")
            for one in node.children_by_field_name(name)
        )
    if not site.is_round:
        return parts("initializer", "init"), frozenset()
    return parts("condition"), frozenset(one.root for one in targets_of(parts("update")))
