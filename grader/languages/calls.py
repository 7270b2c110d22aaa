"""The code of a call, and what the drivers of all languages share."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from grader.errors import GraderError
from grader.languages.literals import MULTILINE_LITERAL
from grader.text import shorten

_IDENTIFIER = re.compile(rf"{MULTILINE_LITERAL}|\b([^\W\d]\w*)")


class CallCode(NamedTuple):
    """One call of a spec, as code for a driver."""

    check: str
    """Calls that share it stand or fall together if they do not compile."""
    setup: str
    expression: str
    kinds: tuple[tuple[str, str], ...] = ()
    """Each generated variable, with its type."""
    raises: str = ""
    length: int = -1
    """Of the list that is expected, which a bare pointer cannot tell."""

    @property
    def names(self) -> set[str]:
        lists = ["vector"] if any("[" in kind for _, kind in self.kinds) else []
        return names_in(" ".join([self.setup, self.expression, self.raises, *lists]))


class CallCompileError(NamedTuple):
    """Why a call does not compile."""

    message: str
    missing: str = ""
    """The name that the program lacks, if that is why."""


def names_in(code: str) -> set[str]:
    return set(_IDENTIFIER.findall(code)) - {""}


def with_names_replaced(code: str, replacement: Callable[[re.Match[str]], str]) -> str:
    """Returns the code with each name outside its strings replaced."""
    return _IDENTIFIER.sub(lambda found: replacement(found) if found[1] else found[0], code)


def numbered_request(index: int, values: Mapping[str, Any]) -> str:
    """Returns the line that asks a compiled driver for a call.

    A list is its length and its values, and text is `x` and hex.
    """

    def words(value: Any) -> Iterator[str]:
        if isinstance(value, list):
            yield str(len(value))
            for item in value:
                yield from words(item)
        elif isinstance(value, str):
            yield f"x{value.encode().hex()}"
        else:
            yield repr(value + 0)  # The sum makes a number of a truth value.

    return " ".join([str(index), *(word for value in values.values() for word in words(value))])


def without_compile_errors(
    calls: Sequence[CallCode],
    attempt: Callable[[Sequence[int]], Mapping[int, CallCompileError] | str],
) -> dict[int, CallCompileError]:
    """Builds until it works, leaving out each check with a call that does not compile.

    `attempt` builds the calls with these indexes. It gives those that are at fault, or else the
    compiler's words if it failed for another reason.
    """
    compile_errors: dict[int, CallCompileError] = {}
    while True:
        lost = {calls[index].check for index in compile_errors}
        kept = [index for index, call in enumerate(calls) if call.check not in lost]
        if not (found := attempt(kept)):
            return compile_errors
        if isinstance(found, str):
            raise GraderError(
                f"the calls could not be built with this program: {shorten(found, 300)}"
            )
        compile_errors |= found
