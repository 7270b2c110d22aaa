"""A language's parser and query files, and the marks that those put on a syntax tree.

In a query, `@call` marks a node as a call, and `@call.arguments` names one of its parts. Patterns
that mark one node in the same way add up. `queries/README.md` lists the marks.
"""

import functools
import importlib
from collections.abc import Collection, Mapping
from pathlib import Path

from msgspec import Struct, field
from tree_sitter import Language, Node, Parser, Query, QueryCursor

from grader.source.tree import text_of

_QUERIES = Path(__file__).with_name("queries")


class Mark(Struct):
    node: Node
    parts: dict[str, list[Node]] = field(default_factory=dict)
    settings: dict[str, str] = field(default_factory=dict)

    def part(self, name: str) -> Node | None:
        return self.parts[name][0] if name in self.parts else None

    def all(self, name: str) -> list[Node]:
        return self.parts.get(name, [])

    def has(self, name: str) -> bool:
        return name in self.parts

    def text(self, name: str) -> str:
        return text_of(self.part(name))


Marks = dict[Node, dict[str, Mark]]
"""Each marked node's marks, by their kind."""


class Library(Struct, frozen=True):
    """What a language's library does with the objects that it is given, by function name."""

    imported: tuple[str, ...] = ()
    """Packages whose names need no import."""
    functions: Collection[str] = ()
    """Those that need no import, and whose names a script may also give to its variables."""
    types: Mapping[str, str] = field(default_factory=dict)
    """Its names for numbers, letters and truth values, with the name that specs use."""
    families: Mapping[str, str] = field(default_factory=dict)
    """Types that no number and none of the program's objects converts to, each with its kin."""
    lists: Collection[str] = ()
    """Types that count as arrays."""
    results: Mapping[str, str] = field(default_factory=dict)
    """The type that a function returns, where that is always the same."""
    picking: Collection[str] = ()
    """These return an element of a collection."""
    storing: Collection[str] = ()
    """These put their last argument into a collection."""
    changing: Collection[str] = ()
    """These change a collection in another way."""
    opaque: Collection[str] = ()
    """These may return anything: one of the program's own objects, or the rows of a file."""
    pairing: Mapping[str, int] = field(default_factory=dict)
    """These yield tuples. The number is the place of the first collection's element in each."""
    methods: Mapping[str, Collection[str]] | None = None
    """Where types are not declared: each method of the built-in types, and which types have it."""
    needing_arguments: Collection[str] = ()
    """Those of `methods` that no built-in type lets one call without any."""


class Grammar(Struct, frozen=True, eq=False, dict=True):
    module: str
    """The package that holds its tree-sitter grammar."""
    queries: tuple[str, ...]
    library: Library
    declares: bool = True
    """Variables are declared, and files see each other's names. Else assignments and imports bind."""
    has_overloads: bool = False
    overloads_library: bool = False
    """A call that fits none of the program's functions goes to the library's of that name."""

    def parse(self, source: bytes) -> Node:
        return self._parser.parse(source).root_node

    def load(self) -> None:
        """Compiles the queries now, which takes longer than reading a program with them."""
        _ = self._query

    def marks(self, root: Node) -> Marks:
        marks: Marks = {}
        for pattern, captures in QueryCursor(self._query).matches(root):
            for kind, nodes in captures.items():
                if "." in kind or kind.startswith("_"):
                    continue
                mark = marks.setdefault(nodes[0], {}).setdefault(kind, Mark(nodes[0]))
                for key, value in self._query.pattern_settings(pattern).items():
                    mark.settings[key] = value or ""
                for name, parts in captures.items():
                    owner, _, part = name.partition(".")
                    if owner == kind and part:
                        mark.parts.setdefault(part, []).extend(parts)
        return marks

    @functools.cached_property
    def _language(self) -> Language:
        return Language(importlib.import_module(self.module).language())

    @functools.cached_property
    def _parser(self) -> Parser:
        return Parser(self._language)

    @functools.cached_property
    def _query(self) -> Query:
        texts = [(_QUERIES / name).read_text(encoding="utf-8") for name in self.queries]
        return Query(self._language, "\n".join(texts))
