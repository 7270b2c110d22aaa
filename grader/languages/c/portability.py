"""Notices calls and headers of Windows, which cost nothing here but would not build everywhere."""

import re

from grader.source.facts import Facts
from grader.text import listing

WINDOWS_HEADERS = ("conio.h", "windows.h", "dos.h", "process.h", "io.h", "tchar.h", "stdafx.h")
WINDOWS_CALLS = (
    "getch", "_getch", "getche", "_getche", "kbhit", "_kbhit", "clrscr", "Sleep", "_sleep", "delay",
    "scanf_s", "fscanf_s", "sscanf_s", "printf_s", "fprintf_s", "sprintf_s", "strcpy_s", "strcat_s",
    "fopen_s", "gets_s", "itoa", "_itoa", "GetTickCount", "gotoxy",
)  # fmt: skip
_WORDS = (*WINDOWS_HEADERS, *WINDOWS_CALLS, "fflush", "system")
# As whole words, or `stdio.h` would pass for `io.h`, and `getchar` for `getch`.
WINDOWS_WORDS = re.compile(rf"\b(?:{'|'.join(_WORDS)})\b".encode(), re.I)
_FLUSHES_INPUT = (("fflush", "stdin"), ("fflush", "__stdinp"))


def flushes_input(facts: Facts) -> bool:
    return any((use.name, use.first_argument) in _FLUSHES_INPUT for use in facts.library_uses)


def portability_note(facts: Facts) -> str:
    found = [f"<{name}>" for name, _ in facts.includes if name.lower() in WINDOWS_HEADERS]
    for use in facts.library_uses:
        if use.name in WINDOWS_CALLS:
            found.append(f"{use.name}()")
        elif (use.name, use.first_argument) in _FLUSHES_INPUT:
            found.append("fflush(stdin)")
        elif use.name == "system" and re.search("cls|clear|pause", use.first_argument, re.I):
            found.append(f"system({use.first_argument})")
    if not found:
        return ""
    return (
        f"Not standard C: {listing(list(dict.fromkeys(found)))}. That costs nothing here, but the "
        "program may not build or work on another system."
    )
