"""How C++ is read."""

from grader.languages.c.grammar import TYPES
from grader.source.facts import UNKNOWN
from grader.source.grammar import Grammar, Library

_LIBRARY = Library(
    types={**TYPES, "auto": UNKNOWN},
    families={"string": "text", "iterator": "iterator"},
    lists=("vector", "array"),
    results={
        **dict.fromkeys(("to_string", "substr", "str"), "string"),
        **dict.fromkeys(("begin", "end", "rbegin", "rend"), "iterator"),
        **dict.fromkeys(("size", "length", "strlen"), "size_t"),
        "stoi": "int",
    },
    picking=("at", "front", "back", "top"),
    storing=("push_back", "push_front", "push", "insert", "emplace_back"),
    opaque=("move", "forward", "make_shared", "make_unique", "static_cast", "dynamic_cast"),
)
GRAMMAR = Grammar(
    "tree_sitter_cpp", ("c.scm", "cpp.scm"), _LIBRARY, has_overloads=True, overloads_library=True
)
