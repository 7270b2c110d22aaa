"""How Python is read."""

import ast
import builtins
import collections
import io
import warnings

from grader.source.grammar import Grammar, Library
from grader.text import encoding_of

_BUILT_IN = (list, str, dict, set, tuple, collections.deque, io.TextIOWrapper)
_METHODS = {
    name: [kind.__name__ for kind in _BUILT_IN if hasattr(kind, name)]
    for one in _BUILT_IN
    for name in dir(one)
    if callable(getattr(one, name)) and not name.startswith("_")
}
_LIBRARY = Library(
    imported=("builtins",),
    functions=frozenset(dir(builtins)),
    types={"int": "int", "float": "float", "bool": "bool", "str": "str"},
    lists=("list", "List"),
    results={
        **dict.fromkeys(("list", "sorted", "split", "splitlines", "readlines", "choices", "sample"), "list"),
        **dict.fromkeys(("str", "input", "join", "strip", "lower", "upper", "format", "chr"), "str"),
        **dict.fromkeys(("int", "len", "ord", "round", "randint", "randrange", "count", "index"), "int"),
        **{name: name for name in ("float", "bool", "dict", "set", "tuple", "deque", "range")},
    },
    picking=("pop", "popleft", "get", "min", "max", "next", "choice", "heappop"),
    storing=("append", "appendleft", "add", "insert", "setdefault", "heappush"),
    changing=(
        "extend", "update", "pop", "popleft", "popitem", "remove", "discard", "clear", "sort",
        "reverse", "shuffle", "heappop",
    ),
    opaque=("deepcopy", "cast", "reduce", "replace", "field", "sum", "reader", "load", "loads"),
    pairing={"zip": 0, "zip_longest": 0, "enumerate": 1, "items": 1},
    methods=_METHODS,
    needing_arguments=("count", "index", "insert", "append", "add", "remove", "find", "get"),
)  # fmt: skip
GRAMMAR = Grammar("tree_sitter_python", ("python.scm",), _LIBRARY, declares=False)


def parse_quietly(source: str) -> ast.Module:
    """Parses as `ast.parse` does, without printing the warnings that others' code may give."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return ast.parse(source)


def python_tree(source: bytes) -> ast.Module | None:
    """Returns the tree whose statements the runtime counts; None if the source does not parse."""
    try:
        return parse_quietly(source.decode(encoding_of(source), "replace"))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None
