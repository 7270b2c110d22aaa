"""Plain words for a compiler's message or an uncaught error."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Literal, NamedTuple

from msgspec.structs import replace

from grader.results.findings import Cause, Diagnostic
from grader.text import shorten

MAX_DIAGNOSTICS = 20

_MESSAGE = re.compile(r"^(?:\./)?([^\n:]+):(\d+):(?:\d+:)? (?:fatal )?(error|warning): (.*)", re.M)


class Hint(NamedTuple):
    """Advice for a message, with a program that triggers it."""

    id: str
    trigger: str
    """A pattern in the message."""
    advice: str
    """{0} is the name that the pattern caught."""
    example: str
    """A program that must get this hint, which a test tries."""
    stage: Literal["compile", "crash"] = "compile"
    code: str = ""
    """A pattern that the line of the message must hold as well."""


def cause_for(
    message: str, hints: Iterable[Hint], stage: str = "compile", code: str = ""
) -> Cause | None:
    """Returns the advice of the first hint that a message triggers."""
    for hint in hints:
        if (
            hint.stage == stage
            and re.search(hint.code, code)
            and (found := re.search(hint.trigger, message))
        ):
            advice = hint.advice.replace("{0}", next(filter(None, found.groups()), ""))
            return Cause(f"{stage}-{hint.id}", advice)
    return None


def describe_error(name: str, detail: str, line: str, hints: Iterable[Hint]) -> str:
    """Returns a sentence on an uncaught error, with its line and its usual cause."""
    said = f"{name}: {shorten(detail, 200)}" if detail else name
    cause = cause_for(said, hints, "crash")
    return f"{said}{f', on line {line}' if line else ''}. {cause.text if cause else ''}".strip()


def read_messages(log: str, shown_names: Mapping[str, str]) -> list[Diagnostic]:
    """Returns the messages of the form `file:line: error: text` about the student's files."""
    return [
        Diagnostic(
            "error" if level == "error" else "warning",
            message,
            shown_names.get(file, file),
            int(line),
        )
        for file, line, level, message in _MESSAGE.findall(log)
        if not file.startswith(("/", "<"))
    ]


def advised(
    found: Iterable[Diagnostic], hints: Sequence[Hint], line_at: Callable[[Diagnostic], str]
) -> tuple[Diagnostic, ...]:
    """Returns the errors, or else the warnings, each with its advice."""
    ordered = sorted(dict.fromkeys(found), key=lambda diagnostic: diagnostic.level)
    # After an error the compiler has lost its way, and its warnings mislead.
    worst = [one for one in ordered if one.level == ordered[0].level][:MAX_DIAGNOSTICS]
    causes = (cause_for(one.message, hints, code=line_at(one)) for one in worst)
    return tuple(
        replace(one, advice=c.text if c else "") for one, c in zip(worst, causes, strict=True)
    )
