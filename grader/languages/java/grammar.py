"""How Java is read."""

from grader.source.facts import UNKNOWN
from grader.source.grammar import Grammar, Library
from grader.source.tree import text_of

TYPE_DECLARATIONS = {f"{word}_declaration" for word in ("class", "interface", "enum", "record")}

_LIBRARY = Library(
    imported=("java.lang",),
    types={
        **dict.fromkeys(("int", "long", "short", "Integer", "Long", "Short"), "int"),
        **dict.fromkeys(("char", "byte", "Byte", "Character"), "char"),
        **dict.fromkeys(("boolean", "Boolean"), "bool"),
        "Double": "double",
        "Float": "float",
        "var": UNKNOWN,
    },
    families={"String": "text"},
    lists=("ArrayList", "List", "LinkedList", "Vector"),
    results={
        **dict.fromkeys(("toString", "substring", "trim", "format", "toLowerCase", "toUpperCase"), "String"),
        **dict.fromkeys(("size", "length", "indexOf", "parseInt"), "int"),
        "charAt": "char",
        "toCharArray": "char[]",
        "split": "String[]",
    },
    picking=(
        "get", "getFirst", "getLast", "getValue", "getOrDefault", "next", "peek", "poll", "pop",
        "remove", "orElse", "requireNonNull",
    ),
    storing=("add", "addFirst", "addLast", "append", "offer", "push", "put", "putIfAbsent", "set"),
    changing=(
        "addAll", "putAll", "clear", "fill", "merge", "poll", "pop", "remove", "removeIf", "reverse",
        "shuffle", "sort", "incrementAndGet", "getAndIncrement",
    ),
    opaque=("clone", "computeIfAbsent"),
)  # fmt: skip
GRAMMAR = Grammar("tree_sitter_java", ("java.scm",), _LIBRARY, has_overloads=True)


def is_compact(source: bytes) -> bool:
    """Says whether it is a compact source file, whose methods stand outside any class."""
    return bool(compact_methods(source))


def compact_methods(source: bytes) -> set[str]:
    """Returns the names of the methods of a compact source file. Any other file has none."""
    nodes = GRAMMAR.parse(source).children
    # One brace too many also leaves methods outside, but then the last brace is left over.
    if any(node.is_error and text_of(node).endswith("}") for node in nodes):
        return set()
    methods = (node for node in nodes if node.type == "method_declaration")
    names = {text_of(node.child_by_field_name("name")) for node in methods}
    return names if "main" in names else set()


def public_type(source: bytes) -> str:
    """Returns the name of the file's public class, if it has one. In a compact file, all are members."""
    if is_compact(source):
        return ""
    for node in GRAMMAR.parse(source).named_children:
        modifiers = [one for one in node.children[:1] if one.type == "modifiers"]
        is_public = any(word.type == "public" for one in modifiers for word in one.children)
        if is_public and node.type not in ("method_declaration", "constructor_declaration"):
            return text_of(node.child_by_field_name("name"))
    return ""
