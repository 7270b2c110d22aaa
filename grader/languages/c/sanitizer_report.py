"""Turns a sanitizer's report into what a tutor would say."""

import re
from collections.abc import Callable, Mapping, Sequence

from msgspec import Struct

from grader.results.findings import Cause, Failure
from grader.run.executable import Executable
from grader.source.facts import Facts, Subscript, Where

_UNDEFINED = re.compile(r"^(?:\./)?([^\n:]+):(\d+):(?:(\d+):)? runtime error: (.*)", re.M)
_INDEX = re.compile(r"index (-?\d+) out of bounds for type '[^'\[]*((?:\[[\d*]+\])+)")
_KIND = re.compile(r"AddressSanitizer: (?:attempting )?([\w-]+)")
_ACCESS = re.compile(r"(READ|WRITE)(?: of size (\d+))?")
_FRAME = re.compile(r"^ *#\d+ .*\(\S*\.sanitized\+(0x[0-9a-f]+)\)", re.M)
_ON_STACK = re.compile(r"\[(\d+), (\d+)\) '(\w+)[^']*'.*<== Memory access at offset (\d+)")
_GLOBAL = re.compile(
    r"(\d+) bytes (to the right of|after|to the left of|before) global variable '(\w+)'"
    r".* of size (\d+)"
)
_OWN_TROUBLE = ("out", "allocator", "failed", "allocation-size-too-big", "requested", "CHECK")
_OTHER_KINDS = {
    "SEGV": ("bad-pointer", "uses a pointer that points nowhere"),
    "stack-overflow": ("endless-recursion", "runs out of room for calls and local variables"),
    "heap-buffer-overflow": (
        "heap-overrun",
        "goes outside an array or a block that it was given, or has allocated",
    ),
    "text-overrun": ("no-room-for-text", "writes a string that is too long for its array"),
    "outside-container": (
        "index-out-of-range",
        "uses a place that a vector, a string or another container does not have",
    ),
    "heap-use-after-free": ("use-after-free", "uses memory after it was freed"),
    "double-free": ("double-free", "frees the same memory twice"),
    "stack-use-after-scope": ("dead-variable", "uses a variable after its block has ended"),
    "stack-use-after-return": ("dead-variable", "uses a variable of a function that has returned"),
    "use-after-poison": ("index-out-of-range", "goes before the start of a global array"),
    "FPE": ("division-by-zero", "divides by zero"),
}
_HINTS = {
    "one-past-the-end": "An array of N places ends at N - 1. Look for a <= that should be <, or "
    "for a value from 1 to N used as an index.",
    "index-out-of-range": "Check the index before it is used, and where its value comes from.",
    "no-room-for-text": "A string needs one place more than its characters, for the closing '\\0'.",
    "string-not-ended": "A string must end with '\\0', or whatever reads it goes on past the array.",
    "bad-pointer": "Look for a pointer that was never set, an index far outside its array, or a "
    "variable given to scanf without its &.",
    "null-pointer": "The pointer is NULL here. Test it before it is used, and see where it comes from.",
    "dead-variable": "A local variable or array lasts only as long as its block.",
    "endless-recursion": "Look for calls that never reach a case that stops them, or for a very "
    "large local array.",
    "division-by-zero": "The right side of a / or a % can be 0.",
}

Locate = Callable[[Sequence[str]], Where | None]
"""Finds the first of some code addresses that is in the student's source."""


class SanitizerReader(Struct, frozen=True):
    executable: Executable | None
    facts: Callable[[], Facts]
    locate: Locate
    shown_names: Mapping[str, str]

    def error_in(self, report: str) -> str:
        if found := _UNDEFINED.search(report):
            return f"{found[1]}:{found[2]}"
        kind = _KIND.search(report)
        if not kind or kind[1] in _OWN_TROUBLE:
            return ""
        return " ".join([kind[1], *_FRAME.findall(report)[:1]])

    def gave_up(self, report: str) -> bool:
        return "Sanitizer" in report and not self.error_in(report)

    def explain(self, report: str) -> Failure:
        if found := _UNDEFINED.search(report):
            where = Where(found[1], int(found[2]))
            name, problem = _undefined_behaviour(found[4], where, int(found[3] or 0), self.facts())
        else:
            first_stack = report.partition("\n\n")[0]
            where = self.locate(_FRAME.findall(first_stack)[:12]) or Where("", 0)
            name, problem = _bad_access(report, where, self.facts())
        subject = f"Line {where.line}" if where.line else "The program"
        cause = Cause(name, _HINTS[name]) if name in _HINTS else None
        file = self.shown_names.get(where.file, where.file)
        return Failure(f"{subject} {problem}.", cause, file=file, line=where.line)


def _undefined_behaviour(message: str, where: Where, column: int, facts: Facts) -> tuple[str, str]:
    """Returns the cause's id and the words for a report of UndefinedBehaviorSanitizer."""
    if "division by zero" in message:
        return _OTHER_KINDS["FPE"]
    if "null pointer" in message:
        return "null-pointer", "uses a null pointer"
    found = _INDEX.search(message)
    if found is None:
        return "undefined-behaviour", f"does something that C leaves undefined: {message}"
    index, sizes = int(found[1]), re.findall(r"[\d*]+", found[2])
    name = "one-past-the-end" if str(index) == sizes[0] else "index-out-of-range"
    places = f"places 0 to {int(sizes[0]) - 1}" if sizes[0].isdigit() else "no such place"
    suspects = _likeliest_subscripts(where, column, facts)
    arrays = list(dict.fromkeys(one.array for one in suspects))
    if len(arrays) != 1:
        among = f" ({' or '.join(arrays)})" if arrays else ""
        return name, f"uses place {index} of an array{among} that has {places}"
    verb = "writes" if all(one.is_write for one in suspects) else "reads"
    if suspects[0].text.count("]") > 1 and "][" in suspects[0].text:
        return name, f"{verb} {suspects[0].text} with an index of {index}, but it has {places}"
    return name, f"{verb} {arrays[0]}[{index}], but {arrays[0]} has {places}"


def _likeliest_subscripts(where: Where, column: int, facts: Facts) -> list[Subscript]:
    """Returns the innermost `a[i]` at a column, or else those on its line that may be at fault."""
    on_line = [one for one in facts.subscripts if one.where == where]
    computed = [one for one in on_line if not re.fullmatch(r"\w+(\[\d+\])+", one.text)]
    suspects = computed or on_line
    if at_column := [one for one in suspects if column - 1 in one.columns]:
        return [min(at_column, key=lambda one: len(one.columns))]
    return suspects


def _bad_access(report: str, where: Where, facts: Facts) -> tuple[str, str]:
    """Returns the cause's id and the words for a report of AddressSanitizer."""
    kind, access = _KIND.search(report), _ACCESS.search(report)
    if kind and kind[1] in _OTHER_KINDS:
        return _OTHER_KINDS[kind[1]]
    verb = "writes" if access and access[1] == "WRITE" else "reads"
    if found := _ON_STACK.search(report):
        array, start = found[3], int(found[1])
        size, offset = int(found[2]) - start, int(found[4]) - start
    elif found := min(_GLOBAL.finditer(report), key=lambda one: int(one[1]), default=None):
        array, size, is_after = found[3], int(found[4]), found[2] in ("to the right of", "after")
        offset = size + int(found[1]) if is_after else -int(found[1])
    else:
        return "index-out-of-range", f"{verb} memory that is not its own"
    width = int(access[2]) if access and access[2] else 0
    on_line = [one for one in facts.subscripts if one.where == where]
    declared = next((one.type for one in facts.variables if one.name == array), None)
    if declared and declared.base == "char" and declared.dimensions == 1 and not on_line:
        name = "no-room-for-text" if verb == "writes" else "string-not-ended"
        return name, f"{verb} past the end of {array}, which has {size} places"
    if not width or offset % width or size % width or (declared and declared.dimensions != 1):
        return "index-out-of-range", f"{verb} outside {array}"
    name = "one-past-the-end" if offset == size else "index-out-of-range"
    index, last = offset // width, size // width - 1
    return name, f"{verb} {array}[{index}], but {array} has places 0 to {last}"
