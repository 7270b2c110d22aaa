"""Reads Moodle VPL's `vpl_evaluate.cases`: lines of `tag = value`, where a value may go on below."""

import re
from dataclasses import dataclass, field

_MANY_LINES = ("input", "output")
_SETTINGS = (
    "gradereduction", "failmessage", "programtorun", "programarguments", "expectedexitcode",
    "variation",
)  # fmt: skip
_END_MARKS = ("inputend", "outputend")
# A file with one of these is for GIOTES, VPL's other evaluator, which reads it in another way.
LATER_TAGS = (
    "timelimit", "multilineend", "programargs", "failoutputmessage", "failexitcodemessage",
    "passmessage", "timeoutmessage", "casetitleformat", "finalreportmessage",
)  # fmt: skip


@dataclass
class Case:
    line: int
    name: str = ""
    input: str = ""
    outputs: list[str] = field(default_factory=list)
    settings: dict[str, str] = field(default_factory=dict)
    """The other values, by their tags' letters in lower case."""
    has_begun: bool = True
    """Until then, its settings go to the case that a `case` line starts."""


@dataclass
class Cases:
    cases: list[Case] = field(default_factory=list)
    unknown: list[int] = field(default_factory=list)
    """The lines with a tag that VPL does not know, and passes over."""
    misplaced: list[int] = field(default_factory=list)
    """The lines with a setting that VPL takes for more of the input or output above it."""


def read_cases(text: str) -> Cases:
    lines = text.rstrip("\x1a").removesuffix("\n").split("\n")
    found, end_marks, at = Cases(), dict[str, str](), 0
    while at < len(lines):
        tag, value = _tag_of(lines[at]), lines[at].partition("=")[2]
        at += 1
        if tag in _END_MARKS:
            end_marks[tag.removesuffix("end")] = value.strip()
        elif tag not in ("case", *_MANY_LINES, *_SETTINGS, *LATER_TAGS):
            if tag is not None and not lines[at - 1].startswith("#"):
                found.unknown.append(at)
        elif tag == "case":
            case = Case(at, value.strip())
            if len(found.cases) == 1 and not (first := found.cases[0]).has_begun:
                case.settings = first.settings
                found.cases.clear()
            found.cases.append(case)
        else:
            found.cases = found.cases or [Case(at, has_begun=False)]
            found.cases[-1].has_begun |= tag in (*_MANY_LINES, "gradereduction")
            if tag in _MANY_LINES:
                at = _read_value(found, tag, lines, at, end_marks.get(tag, ""))
            else:
                found.cases[-1].settings[tag] = value.strip()
    return found


def _tag_of(line: str) -> str | None:
    """Returns a line's tag: the letters before its first `=`, in lower case."""
    before, sign, _ = line.partition("=")
    return re.sub("[^a-zA-Z]", "", before).lower() if sign else None


def _read_value(found: Cases, tag: str, lines: list[str], at: int, end_mark: str) -> int:
    """Adds the input or output that starts on the line before `at`, and returns where it ends."""
    own = [lines[at - 1].partition("=")[2]]
    while at < len(lines) and not (end_mark and end_mark in own[-1]):
        following = _tag_of(lines[at])
        if not end_mark:
            is_next_input = following == "input" and tag == "output"
            if is_next_input or following in ("case", "output", "gradereduction"):
                break
            # Its author meant the setting, and no program would print it.
            if following in (*_SETTINGS, *LATER_TAGS) and lines[at][:1].isalpha():
                found.misplaced.append(at + 1)
                break
        own.append(lines[at])
        at += 1
    text = "\n".join(own)
    is_marked = bool(end_mark) and end_mark in text
    if is_marked:
        text = text.partition(end_mark)[0]
    if tag == "input":
        found.cases[-1].input += text if is_marked else f"{text}\n"
    else:
        found.cases[-1].outputs.append(text)
    return at
