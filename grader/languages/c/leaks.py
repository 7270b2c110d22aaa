"""Builds a program with runtime/leaks.c, and reads its reports."""

import functools
import re
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from grader.errors import GraderError
from grader.languages.c.addresses import own_place, places_of
from grader.languages.c.compiler_build import CompilerBuild
from grader.languages.debugging import Leak
from grader.run.executable import Executable
from grader.source.facts import Where
from grader.text import decode, shorten

_OUTPUT = ".leaks"
_FLAGS = ("-g1", "-gdwarf-4", "-O0", "-fno-omit-frame-pointer", "-no-pie", "-w")
_ROW = re.compile(rb"(?m)^[0-9a-f]{1,16}(?: [0-9a-f]{1,16}){2,14}$")
_MAX_ROWS = 201


@dataclass(frozen=True)
class NativeLeakFinder:
    executable: Executable
    places: Callable[[Sequence[str]], Sequence[Where]]
    own_place: Callable[[Where], Where | None]
    report_file = ".leaks"

    def leaks_in(self, reports: Sequence[bytes]) -> list[list[Leak]]:
        tables = [
            [[int(word, 16) for word in row.split()] for row in _ROW.findall(report)[:_MAX_ROWS]]
            for report in reports
        ]
        addresses = sorted({address for table in tables for row in table for address in row[2:]})
        # An address to return to may be the first of the next line.
        found = self.places([hex(max(address - 1, 0)) for address in addresses])
        places = dict(zip(addresses, found, strict=True))
        return [self._leaks(table, places) for table in tables]

    def _leaks(self, table: Sequence[Sequence[int]], places: Mapping[int, Where]) -> list[Leak]:
        """Adds up a report. Its first row is for the exit; others hold blocks, bytes and a stack."""
        # exit() runs no local's destructor, so a container's own blocks are then no leak.
        has_left_early = bool(table and self.own_place(places[table[0][2]]))
        totals = defaultdict[Where, tuple[int, int]](lambda: (0, 0))
        for blocks, size, *frames in table[1:]:
            if where := self._owner([places[one] for one in frames], has_left_early):
                totals[where] = totals[where][0] + blocks, totals[where][1] + size
        return [Leak(*where, *total) for where, total in sorted(totals.items())]

    def _owner(self, stack: Sequence[Where], innermost_only: bool) -> Where | None:
        """Returns the student's line that answers for a block. A call's own code has no line."""
        for place in stack[:1] if innermost_only else stack:
            if own := self.own_place(place):
                return own
        return Where("", 0) if stack[0].file.startswith("<call") else None


def build_leak_finder(build: CompilerBuild) -> NativeLeakFinder:
    if not build.tools.can_wrap:
        raise GraderError("leaks can be checked only on Linux")
    ours = [f"{build.tools.folder}/leaks.o", f"@{build.tools.folder}/leaks.wrap", "-ldl"]
    built = build.result_of(build.link(_OUTPUT, _FLAGS, ours))
    if not built.succeeded:
        why = shorten(decode(built.log), 200)
        raise GraderError(f"the check for leaks could not be built: {why}")
    return NativeLeakFinder(
        build.executable_of(_OUTPUT),
        functools.partial(places_of, build, _OUTPUT),
        functools.partial(own_place, build),
    )
