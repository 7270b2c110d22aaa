"""Writes the driver of calls for C. It includes the program, so `static` names are in reach."""

import re
from collections.abc import Iterator, Mapping, Sequence

from grader.languages.c.structs import StructFields
from grader.languages.calls import CallCode
from grader.languages.notation import Notation

_INCLUDE = re.compile(r"(?m)^[ \t]*#[ \t]*include.*$")
_FIRST_STRUCT = 128


class DriverText:
    """Writes a driver. Each call and struct has a file name of its own, so that errors name it."""

    headers: Mapping[str, str] = {
        "string.h": r"str(?:n?len|n?cmp|n?cpy|n?cat|r?chr|str|dup)|mem(?:cmp|cpy|set)",
        "stdlib.h": r"[mc]alloc|free|abs|srand",
        "stdio.h": r"s?n?printf|puts|FILE|fopen",
        "math.h": r"fabs|sqrt|pow|isnan",
        "stdbool.h": r"bool|true|false",
        "limits.h": r"U?(?:INT|LONG)_M(?:AX|IN)",
        "stddef.h": r"NULL|size_t",
    }
    """Those that a call may need though the program does not, by the names that ask for them."""
    runtime_header = "answer.h"
    errors: Sequence[str] = (
        "implicit-function-declaration",
        "int-conversion",
        "incompatible-pointer-types",
    )

    def __init__(self, notation: Notation, folder: str) -> None:
        self.notation, self._folder = notation, folder

    def write(
        self,
        included: Mapping[str, Sequence[str]],
        defined: set[str],
        structs: Sequence[StructFields],
        calls: Mapping[int, CallCode],
    ) -> str:
        """Returns the driver. `included` has each file with the names that it must not take."""
        names = {name for call in calls.values() for name in call.names} - defined
        lines = [f'#include "{self._folder}/{self.runtime_header}"']
        for number, (file, renamed) in enumerate(included.items()):
            lines += [f"#define {name} grader_{name}_{number}" for name in renamed]
            lines += [f'#include "{file}"', *(f"#undef {name}" for name in renamed)]
        for header, pattern in self.headers.items():
            if any(re.fullmatch(pattern, name) for name in names):
                lines.append(f"#include <{header}>")
        lines += dict.fromkeys(
            line for call in calls.values() for line in _INCLUDE.findall(call.setup)
        )
        lines += self.structs(structs)
        lines += [f'#pragma GCC diagnostic error "-W{name}"' for name in self.errors]
        for index, call in calls.items():
            lines += [f"#undef {name}" for name, _ in call.kinds]
            body = self.body(call._replace(setup=_INCLUDE.sub("", call.setup)), names)
            lines += [
                f'#line 1 "<call {index}>"',
                f"static void grader_call_{index}(void) {{ {body} }}",
            ]
        count = max(calls, default=0) + 1
        table = ", ".join(f"grader_call_{at}" if at in calls else "0" for at in range(count))
        lines += ['#line 1 "<driver>"', f"void (*const grader_calls[])(void) = {{{table}}};"]
        return "\n".join(lines) + "\n"

    def structs(self, structs: Sequence[StructFields]) -> Iterator[str]:
        """Yields the lines of code that print each struct."""
        kinds = (f"{one.type}: {_FIRST_STRUCT + at}," for at, one in enumerate(structs))
        for at, one in enumerate(structs):
            yield f'#line 1 "<struct {at}>"\ntypedef char grader_whole_{at}[sizeof({one.type})];'
        yield f"#define GRADER_STRUCTS {' '.join(kinds)}"
        for at, one in enumerate(structs):
            fields = " ".join(f"GRADER_FIELD({name})" for name in one.fields)
            yield f'#line 1 "<struct {at}>"'
            yield (
                f"static void grader_struct_{at}(const void *grader_at) {{ "
                f"const {one.type} *grader_it = grader_at; {fields} {one.other_members()} }}"
            )
        table = "".join(f"grader_struct_{at}, " for at in range(len(structs)))
        yield f"void (*const grader_structs[])(const void *) = {{{table}0}};"

    def body(self, call: CallCode, library_names: set[str]) -> str:
        """Returns the statements that read a call's arguments, make it and print its answer."""
        given, length = "", str(call.length)
        for name, kind in call.kinds:
            given += f"{self.notation.type_name(kind)} {name} = {_reader(kind)}; "
            if name == call.expression.strip() and kind.endswith("[]"):
                given += "long grader_given = grader_length; "
                length = "grader_given"
        return (
            f'{given}{call.setup}\n; grader_length = {length}; grader_mark("start"); '
            f"GRADER_ANSWER(({call.expression}\n))"
        )


def _reader(kind: str) -> str:
    """Returns the runtime's call that reads an argument of this kind."""
    base = kind.rstrip("[]").replace("truth", "int")
    if kind.endswith("[]"):
        inner_lists = "[" * (kind.count("[") - 1)
        return f'grader_list("{inner_lists}{base[0]}")'
    return f"grader_{base if base in ('real', 'text') else 'whole'}()"
