"""Writes the driver of calls for C++."""

from collections.abc import Iterator, Sequence

from grader.languages.c.driver import DriverText, StructFields
from grader.languages.calls import CallCode

_IN_STD = {
    **{
        name: name
        for name in ("vector", "string", "map", "set", "array", "deque", "stack", "queue")
    },
    **{name: name for name in ("unordered_map", "unordered_set", "tuple")},
    **dict.fromkeys(("pair", "make_pair"), "utility"),
    **dict.fromkeys(("cout", "endl"), "iostream"),
    **dict.fromkeys(("ostringstream", "istringstream"), "sstream"),
    **dict.fromkeys(
        ("invalid_argument", "out_of_range", "runtime_error", "logic_error"), "stdexcept"
    ),
    **dict.fromkeys(
        ("domain_error", "length_error", "overflow_error", "underflow_error"), "stdexcept"
    ),
    "exception": "exception",
}


class CppDriverText(DriverText):
    headers = {
        **{name: uses for name, uses in DriverText.headers.items() if name != "stdbool.h"},
        **{h: "|".join(n for n in _IN_STD if _IN_STD[n] == h) for h in _IN_STD.values()},
    }
    runtime_header = "answer.hpp"
    errors = ()

    def structs(self, structs: Sequence[StructFields]) -> Iterator[str]:
        yield "void (*const grader_structs[])(const void *) = {0};"  # Only C has a use for it.
        for at, one in enumerate(structs):
            fields = " ".join(
                f'grader_driver::field("{name}", grader_it->{name});' for name in one.fields
            )
            inherited = " ".join(_inherited(base, structs[:at]) for base in one.bases)
            yield f'#line 1 "<struct {at}>"'
            # The last parameter keeps a derived class from passing for its base.
            yield f"inline void grader_fields(grader_driver::Rank<0>, const {one.type} *grader_it, {one.type} **) {{ {inherited} {fields} {one.other_members()} }}"

    def body(self, call: CallCode, library_names: set[str]) -> str:
        used = sorted(call.names & library_names & _IN_STD.keys())
        start = "".join(f"using std::{name}; " for name in used)
        given = "".join(
            f"{self.notation.type_name(kind)} {name}; grader_driver::fill({name}); "
            for name, kind in call.kinds
        )
        expected = (
            f'catch (const {call.raises} &) {{ grader_driver::raised("{call.raises}"); }}'
            if call.raises
            else ""
        )
        return (
            f'{start}try {{ {given}{call.setup}\n; grader_length = {call.length}; grader_mark("start"); '
            f"grader_driver::finish((({call.expression}\n), grader_driver::Answer())); "
            f'}} {expected} catch (...) {{ grader_driver::raised(""); }}'
        )


def _inherited(base: str, earlier: Sequence[StructFields]) -> str:
    """Returns a statement that prints the fields that a class has from this base."""
    known = next((one.type for one in earlier if one.type.removeprefix("struct ") == base), None)
    if known is None:
        return "grader_unread_field();"
    return f"grader_fields(grader_driver::Rank<0>(), (const {known} *)grader_it, ({known} **)0);"
