"""A spec's calls, made into games for one program's driver."""

import re
import textwrap
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from grader.errors import without_quotes
from grader.languages.build import Build
from grader.languages.caller import caller_for
from grader.languages.calls import CallCode, CallCompileError, with_names_replaced
from grader.languages.notation import Notation
from grader.languages.values import Value, value_of
from grader.run.transcript import Chance, Game
from grader.spec.assignment import Assignment
from grader.spec.input_checks import types_of
from grader.spec.script import parse_script
from grader.spec.tests import ScriptedCall

ROOM_FOR_A_VALUE = 4 << 20
"""In bytes, for one whose size is not known."""


class CallCase(NamedTuple):
    """A call with values for its variables, and what the reference gave, if that was needed."""

    at: int
    """Its index in the spec."""
    call: ScriptedCall
    values: Mapping[str, Any] = {}
    decisions: tuple[int, ...] = ()
    returns: Value | None = None
    prints: tuple[str, ...] | None = None


class Driver:
    """A build of a program that makes calls on request. `calls` are by their index in the spec."""

    def __init__(
        self, assignment: Assignment, build: Build, calls: Mapping[int, ScriptedCall]
    ) -> None:
        assert build.language.notation is not None
        self._assignment, self.notation = assignment, build.language.notation
        self.literals = {
            at: self.notation.parse(one.returns)
            for at, one in calls.items()
            if one.returns is not None
        }
        codes = {(at, False): _code(one, self.literals.get(at)) for at, one in calls.items()}
        # What is due is then worked out by the language itself, in a run of its own.
        for at, literal in self.literals.items():
            if literal is not None:
                continue
            code = codes[at, False]
            codes[at, True] = code._replace(
                check=f"{code.check} due", expression=str(calls[at].returns)
            )
        self._codes = list(codes.values())
        self._slots = {key: slot for slot, key in enumerate(codes)}
        self._program, self._hidden = build, {at for at, one in calls.items() if one.hidden}
        with without_quotes(bool(self._hidden)):
            self._caller = caller_for(build, self._codes)
        self.build = self._caller.build

    def build_without_hidden(self) -> Build:
        """Returns a build with only the public calls, so that none can read a hidden one's text."""
        codes = {
            slot: self._codes[slot]
            for (at, is_due), slot in self._slots.items()
            if at not in self._hidden and self.is_built(at, is_due)
        }
        if not (self._hidden and codes):
            return self.build
        filler = next(iter(codes.values()))  # So that each keeps the slot that its request names.
        return caller_for(
            self._program, [codes.get(n, filler) for n in range(max(codes) + 1)]
        ).build

    def compile_error(self, at: int) -> CallCompileError | None:
        return self._caller.compile_errors.get(self._slots[at, False])

    def is_built(self, at: int, is_due: bool = False) -> bool:
        check = self._codes[self._slots[at, is_due]].check
        return all(self._codes[slot].check != check for slot in self._caller.compile_errors)

    def game(self, case: CallCase, is_due: bool = False, seed: int = 0) -> Game:
        """Returns the game that makes the call; or with `is_due`, that works out its expected value."""
        call = case.call
        typed = call.types or parse_script(call.prints or "").moves
        request = self._caller.request(self._slots[case.at, is_due], case.values)
        files = self._assignment.bytes_of(call.files)
        return Game(
            (request, *typed),
            Chance(seed << 8),
            hidden=call.hidden,
            files=files,
            call=shown_code(case, self.notation),
        )


def calls_for(language: str, calls: Iterable[ScriptedCall]) -> dict[int, ScriptedCall]:
    """Returns the calls that a program in this language gets, by their index in the spec."""
    return {at: one for at, one in enumerate(calls) if one.language in (None, language)}


def shown_code(case: CallCase, notation: Notation) -> str:
    """Returns the call as a student could type it. The call itself is the last line."""
    setup = textwrap.dedent(case.call.setup).strip()
    call = re.sub(r"\s*\n\s*", " ", case.call.call.strip())
    kinds = dict(types_of(case.call.given))
    values = {name: value_of(value) for name, value in case.values.items()}
    is_plain = not setup and re.fullmatch(r"[\w.]+\([\w, ]*\)", call)
    inline = {
        k: notation.show(v)
        for k, v in values.items()
        if is_plain and notation.can_stand_in_a_call(kinds[k])
    }
    lines = [
        notation.declaration(name, kinds[name], one)
        for name, one in values.items()
        if name not in inline
    ]
    call = with_names_replaced(call, lambda found: inline.get(found[0], found[0]))
    if setup:
        lines.append(setup)
    return "\n".join([*lines, call])


def _code(call: ScriptedCall, literal: Value | None) -> CallCode:
    length = len(literal.items) if literal and literal.kind == "braces" else -1
    return CallCode(
        call.item, call.setup, call.call, types_of(call.given), call.raises or "", length
    )
