"""Guards the text that a library function writes into a member of a struct, or a row of a table.

AddressSanitizer guards only whole objects, so a name that runs on into the next member goes unseen.
In the sanitizers' build, each such call tells runtime/fence.c its room, which checks it afterwards.
"""

import re
from collections.abc import Callable, Iterable, Iterator

from tree_sitter import Node

from grader.languages.c.compiler_build import CompilerBuild
from grader.languages.c.nodes import arguments_of, callee_of, raw_text, with_insertions
from grader.languages.c.preprocessed import Preprocessed
from grader.source.tree import walk

GUARDED = ".guarded/"
# Each function that ends what it writes with a NUL, and the check that takes its result.
_WRITERS = {
    **dict.fromkeys(("strcpy", "strcat", "strncat", "gets", "fgets"), "grader_wrote_text"),
    **dict.fromkeys(("sprintf", "snprintf", "scanf", "fscanf", "sscanf"), "grader_wrote_count"),
}
_ANY_WRITER = re.compile(rf"\b(?:{'|'.join(_WRITERS)})\b".encode())
_ANY_HOLDER = re.compile(rb"\b(?:struct|class)\b|\bchar\b[^;]*\]\s*\[")
_CONVERSION = re.compile(r"%(\*?)\d*[hlLjzt]*(\[\^?.[^\]]*\]|.)")
_DECLARATIONS = (
    "char *grader_room(void *, unsigned long), *grader_wrote_text(char *);"
    "int grader_wrote_count(int);"
)
_IS_ARRAY = {
    "c": "__builtin_types_compatible_p(__typeof__({0}), char[sizeof({0})])",
    "c++": "__is_same(__typeof__({0}), char[sizeof({0})])",
}


def guarded_inputs(build: CompilerBuild, inputs: list[str]) -> list[str]:
    """Returns the inputs; or guarded copies of them, if the program has such calls."""
    if not (arrays := _inner_arrays(build.sources.files.values(), build.syntax_tree)):
        return inputs
    preprocessed = (one for one in inputs if one.endswith(".i"))
    names, language = {*build.stored_sources.files, *preprocessed}, build.tools.dialect.compile_as
    sources = {name: (build.folder / name).read_bytes() for name in names}
    # The system's headers are slow to parse, and most programs have nothing to guard.
    own_texts = (
        Preprocessed(source, build.own_files).own_text if name.endswith(".i") else source
        for name, source in sources.items()
    )
    if not any(_calls_to_guard(build.syntax_tree(text), arrays) for text in own_texts):
        return inputs
    for name, source in sources.items():
        (copy := build.folder / GUARDED / name).parent.mkdir(parents=True, exist_ok=True)
        copy.write_bytes(_guarded(name, source, build.syntax_tree(source), arrays, language))
    return [GUARDED + one if one in names else one for one in inputs]


def _inner_arrays(sources: Iterable[bytes], parse: Callable[[bytes], Node]) -> set[str]:
    """Returns the names of the char arrays within something larger, if any text is written."""
    sources = list(sources)
    text = b"\n".join(sources)
    if not (_ANY_WRITER.search(text) and _ANY_HOLDER.search(text)):
        return set()
    names = set()
    for node in (one for source in sources for one in walk(parse(source))):
        if node.type not in ("declaration", "field_declaration"):
            continue
        if raw_text(node.child_by_field_name("type")) != "char":
            continue
        for declarator in node.children_by_field_name("declarator"):
            # A last member of no places, or of one, is an old way to say "as many as are allocated".
            found = re.match(r"(\w+)\s*\[(?!\s*[01]?\s*\])[^\]]*\]\s*(\[)?", raw_text(declarator))
            if found and (node.type == "field_declaration" or found[2]):
                names.add(found[1])
    return names


def _calls_to_guard(tree: Node, arrays: set[str]) -> list[tuple[str, Node, list[Node]]]:
    """Returns each call that writes text into one of those arrays: its function, itself and its targets."""
    found = []
    for call in (one for one in walk(tree) if one.type == "call_expression"):
        function = callee_of(call).removeprefix("std::")
        if targets := [one for one in _targets(function, call) if _names_one_of(arrays, one)]:
            found.append((function, call, targets))
    return found


def _guarded(name: str, source: bytes, tree: Node, arrays: set[str], language: str) -> bytes:
    """Returns the source with those calls guarded, and each line where it was."""
    insertions = []
    for function, call, targets in _calls_to_guard(tree, arrays):
        insertions += [(call.start_byte, f"{_WRITERS[function]}("), (call.end_byte, ")")]
        for target in targets:
            code = raw_text(target)
            room = f", {_IS_ARRAY[language].format(code)} ? sizeof({code}) : 0)"
            insertions += [(target.start_byte, "grader_room("), (target.end_byte, room)]
    declarations = _DECLARATIONS if language == "c" else f'extern "C" {{ {_DECLARATIONS} }}'
    return f'{declarations}\n# 1 "{name}"\n'.encode() + with_insertions(source, insertions)


def _targets(function: str, call: Node) -> Iterator[Node]:
    """Yields the arguments into which the call writes a string."""
    if function not in _WRITERS:
        return
    arguments = arguments_of(call)
    if not function.endswith("scanf"):
        yield from arguments[:1]
        return
    format_at = 0 if function == "scanf" else 1
    if len(arguments) > format_at and arguments[format_at].type == "string_literal":
        conversions = _CONVERSION.findall(raw_text(arguments[format_at]))
        stored = [kind for is_skipped, kind in conversions if not is_skipped and kind != "%"]
        pairs = zip(stored, arguments[format_at + 1 :], strict=False)
        yield from (argument for kind, argument in pairs if kind[0] in "s[")


def _names_one_of(arrays: set[str], argument: Node) -> bool:
    # The argument is written out again for its size, so a row's index must change nothing.
    found = re.fullmatch(r"(?:[^&*\n][^\n]*?(?:\.|->))?(\w+)(?:\[[\w ]*\])*", raw_text(argument))
    return found is not None and found[1] in arrays
