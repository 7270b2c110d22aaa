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
        # exit() runs no local's destructor, so a container's own blocks are then no leak.
        has_left_early = bool(table and self.own_place(places[table[0][2]]))
        totals = defaultdict[Where, tuple[int, int]](lambda: (0, 0))
        for blocks, size, *frames in table[1:]:
            owners = (
                self.own_place(places[one]) for one in frames[: 1 if has_left_early else None]
            )
            is_the_calls = places[frames[0]].file.startswith("<call")
            if where := next(filter(None, owners), Where("", 0) if is_the_calls else None):
                totals[where] = totals[where][0] + blocks, totals[where][1] + size
        return [Leak(*where, *total) for where, total in sorted(totals.items())]


def build_leak_finder(build: CompilerBuild) -> NativeLeakFinder:
    if not build.tools.can_wrap:
        raise GraderError("leaks can be checked only on Linux")
    ours = [f"{build.tools.folder}/leaks.o", f"@{build.tools.folder}/leaks.wrap", "-ldl"]
    built = build.checked(build.link(_OUTPUT, _FLAGS, ours))
    if not built.succeeded:
        why = shorten(decode(built.log), 200)
        raise GraderError(f"the check for leaks could not be built: {why}")
    return NativeLeakFinder(
        build.started(_OUTPUT),
        functools.partial(places_of, build, _OUTPUT),
        functools.partial(own_place, build),
    )
