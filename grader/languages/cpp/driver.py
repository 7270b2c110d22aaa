"""Writes the driver of calls for C++."""

from collections.abc import Iterator, Sequence

from grader.languages.c.driver import DriverText
from grader.languages.c.structs import StructFields
from grader.languages.calls import CallCode

# The names in `std` that a call may use, by their header.
_STD_NAMES = {
    "vector": ("vector",),
    "string": ("string",),
    "map": ("map",),
    "set": ("set",),
    "array": ("array",),
    "deque": ("deque",),
    "stack": ("stack",),
    "queue": ("queue",),
    "unordered_map": ("unordered_map",),
    "unordered_set": ("unordered_set",),
    "tuple": ("tuple",),
    "utility": ("pair", "make_pair"),
    "iostream": ("cout", "endl"),
    "sstream": ("ostringstream", "istringstream"),
    "stdexcept": (
        *("invalid_argument", "out_of_range", "runtime_error", "logic_error"),
        *("domain_error", "length_error", "overflow_error", "underflow_error"),
    ),
    "exception": ("exception",),
}
_IN_STD = {name for names in _STD_NAMES.values() for name in names}


class CppDriverText(DriverText):
    headers = {
        **{name: uses for name, uses in DriverText.headers.items() if name != "stdbool.h"},
        **{header: "|".join(names) for header, names in _STD_NAMES.items()},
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
            yield (
                f"inline void grader_fields(grader_driver::Rank<0>, const {one.type} *grader_it, "
                f"{one.type} **) {{ {inherited} {fields} {one.other_members()} }}"
            )

    def body(self, call: CallCode, library_names: set[str]) -> str:
        used = sorted(call.names & library_names & _IN_STD)
        start = "".join(f"using std::{name}; " for name in used)
        given = "".join(
            f"{self.notation.type_name(kind)} {name}; grader_driver::fill({name}); "
            for name, kind in call.kinds
        )
        expected = ""
        if call.raises:
            expected = (
                f'catch (const {call.raises} &) {{ grader_driver::raised("{call.raises}"); }}'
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
