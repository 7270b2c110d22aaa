"""What is known of one failure, and the signs that are drawn from it."""

import dataclasses
import functools
from collections.abc import Mapping
from typing import NamedTuple

from grader.explain.failed_run import FailedRun
from grader.explain.history.evaluation import Seen
from grader.explain.history.outline import Guard, Outline, Statement, outline_of
from grader.explain.history.slicing import Fact
from grader.explain.history.telling import slice_of
from grader.explain.probed import Test
from grader.explain.search_record import SearchRecord
from grader.explain.suspects.amounts import Amounts, amounts_of
from grader.explain.tracing import Trace
from grader.text import shared_length


class Sign(NamedTuple):
    """A reason to suspect a statement, or to clear it."""

    name: str
    statement: Statement
    strength: float = 1
    """From 0 to 1."""
    fact: Fact | None = None
    """The moment of the run that shows it."""
    text: str = ""
    """What was seen, if the fact's own sentence does not say it."""
    is_enough: bool = False
    """The text stands alone, and not after a sentence on what the statement did."""


@dataclasses.dataclass(frozen=True, eq=False)
class Inquiry:
    failed: FailedRun
    trace: Trace
    tests: Mapping[Test, Trace]
    """A sample of the failing and passing tests. None is hidden."""
    record: SearchRecord

    @property
    def outline(self) -> Outline:
        return outline_of(self.failed.subject)

    @property
    def facts(self) -> list[Fact]:
        return slice_of(self.failed)

    @property
    def focus(self) -> Seen | None:
        """The argument of the print that made the wrong text; None if that text is fixed."""
        return next((one.focus for one in self.facts if one.kind == "printed"), None)

    @property
    def passing(self) -> list[Trace]:
        return [trace for test, trace in self.tests.items() if not test.wrong]

    @property
    def traces(self) -> list[Trace]:
        return [self.trace, *(one for one in self.tests.values() if one is not self.trace)]

    @functools.cached_property
    def amounts(self) -> Amounts:
        return amounts_of(self.failed)

    @functools.cached_property
    def gap(self) -> range:
        """How much had been printed when the output first went wrong, give or take some spaces."""
        if not (text := self.failed.text):
            return range(0)
        at = shared_length(text.due, text.printed)
        end = len(text.printed) - len(text.printed[at:].lstrip())
        return range(text.start + len(text.printed[:at].rstrip()), text.start + end + 1)

    @property
    def due_line(self) -> str:
        """The first line of due output that differs."""
        if not ((text := self.failed.text) and (found := self.failed.difference)):
            return ""
        at = len(text.due) - len(text.due[found.due.start :].lstrip())
        return text.due[text.due.rfind("\n", 0, at) + 1 :].partition("\n")[0]

    @functools.cached_property
    def statements(self) -> list[Statement]:
        """Those that ran. A loop is known by its rounds."""
        found = (self.whole(one) for one in self.outline.statements.values())
        return list({one.number: one for one in found if self.trace.has_run(one.start)}.values())

    @property
    def has_wrong_text(self) -> bool:
        """Whether something wrong was printed, and not just too little."""
        return bool(self.failed.difference and self.failed.difference.printed)

    @functools.cached_property
    def printer(self) -> Statement | None:
        """The statement that printed the wrong text, or else what stands just before the gap."""
        text, found = self.failed.text, self.failed.difference
        if not (text and found and text.printed):
            return None
        at = found.printed.start if found.printed else max(found.printed.start - 1, 0)
        # The letters of one word may come from several prints.
        at += min(shared_length(*text.differing(found)), max(len(found.printed) - 1, 0))
        printing = self.trace.print_at(text.start + at)
        return self.outline[printing.site] if printing and printing.site else None

    def branch(self, test: Statement, outcome: bool | None) -> list[Statement]:
        """Returns the statements that stand directly under one outcome of a test."""
        return self._branches.get(Guard(test.number, outcome), [])

    @functools.cached_property
    def _branches(self) -> dict[Guard | None, list[Statement]]:
        found: dict[Guard | None, list[Statement]] = {}
        for one in self.outline.statements.values():
            found.setdefault(one.guard, []).append(one)
        return found

    def whole(self, statement: Statement) -> Statement:
        """Returns a loop's rounds for its start, and any other statement as it is."""
        following = self.outline.statements.get(statement.number + 1)
        return following if following and following.site.is_round else statement

    def statement_of(self, fact: Fact) -> Statement:
        assert self.failed.dependencies is not None
        return self.whole(self.failed.dependencies.statement(fact.step))
