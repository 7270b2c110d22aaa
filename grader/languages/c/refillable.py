"""Lets a fill reach the unset variables of a C program's sanitizer build.

That build can then show that no game depends on them, which spares the copies of `filling.py`.
Only variables that the sanitizers guard anyway get a call, so the build finds the same errors.
Blocks need none, since AddressSanitizer can fill those itself.

If runtime/reads.c can watch every read of those variables, most games need not even be replayed.
"""

import re
from collections.abc import Sequence

from tree_sitter import Node

from grader.languages.c.nodes import arguments_of, callee_of, nodes_of, raw_text
from grader.languages.c.preprocessed import Preprocessed
from grader.languages.c.unset.analysis import is_all_that_can_be_unset
from grader.languages.c.unset.variables import UnsetVariable, unset_locals
from grader.source.facts import Spot

_DECLARATION = "void *grader_refill(const volatile void *, unsigned long);"
_NUMBER_TYPES = ("primitive_type", "sized_type_specifier")
_LITERALS = ("string_literal", "concatenated_string", "number_literal", "char_literal")
_ESCAPES_WATCHING = ("attribute_specifier", "attribute_declaration", "gnu_asm_expression")
# The library's functions that take only numbers, or only write where they are pointed.
_READ_NOTHING = {
    *("srand", "srandom", "time", "exit", "sleep", "usleep", "abs", "labs", "toupper", "tolower"),
    *("pow", "sqrt", "fabs", "floor", "ceil", "round", "log", "log10", "putchar", "fflush"),
    *("getc", "fgetc", "fgets", "feof"),
}
# Those that read only strings, which runtime/reads.c looks at first.
_WATCHED = {"atoi", "atol", "atof", "strlen", "strcmp", "strcspn"}
_PRINTS_TEXT = re.compile(r"%[^a-zA-Z%]*[hl]*[sS]")


def add_fill_calls(unit: Preprocessed, tree: Node) -> bool:
    """Adds calls of runtime/fence.c to the unit, whose own text is `tree`.

    Returns False, and adds none, if something that they cannot reach may be used unset, or
    if they would spoil a report.
    """
    variables = [one for one in unset_locals(tree) if _has_address(one)]
    if not is_all_that_can_be_unset(variables, tree):
        return False
    calls = []
    for number, one in enumerate(variables):
        # One more declarator can stand wherever a declaration does.
        result = f"grader_filled_{number}"
        call = f"grader_refill(&{one.name}, sizeof {one.name})"
        calls.append((Spot(*one.declarator.end_point), f", *{result} = {call}"))
    if not calls:
        return True
    insertions = [(Spot(0, 0), _DECLARATION), *calls]
    if _moves_an_index([spot for spot, _ in insertions], tree):
        return False
    unit.insert(insertions)
    return True


def can_watch_every_read(tree: Node) -> bool:
    """Whether all that the program leaves unset is numbers, and runtime/reads.c sees each read of them.

    Where the syntax leaves any doubt, the answer is no, which costs only time.
    """
    nodes = nodes_of(tree)
    if any(node.type in _ESCAPES_WATCHING for node in nodes):
        return False
    for variable in filter(_has_address, unset_locals(tree)):
        declared = variable.declaration.child_by_field_name("type")
        if declared is None or declared.type not in _NUMBER_TYPES:
            return False
    own = {_function_name(node) for node in nodes if node.type == "function_definition"}
    calls = (node for node in nodes if node.type == "call_expression")
    return all(callee_of(call) in own or _reads_nothing_unseen(call) for call in calls)


def _function_name(function: Node) -> str:
    heading = raw_text(function.child_by_field_name("declarator"))
    return heading.partition("(")[0].strip("* \t\r\n")


def _reads_nothing_unseen(call: Node) -> bool:
    """Whether a call of the library neither reads a variable unwatched, nor gives a block."""
    name, arguments = callee_of(call), arguments_of(call)
    if name in _READ_NOTHING or name in _WATCHED:
        return True
    if not name.isidentifier() or "alloc" in name:
        return False
    if all(one.type in _LITERALS for one in arguments):
        return True
    if name == "fprintf" and len(arguments) > 1 and raw_text(arguments[0]) in ("stdout", "stderr"):
        name, arguments = "printf", arguments[1:]
    if arguments[0].type != "string_literal":
        return False
    return name == "scanf" or (name == "printf" and not _PRINTS_TEXT.search(raw_text(arguments[0])))


def _moves_an_index(spots: Sequence[Spot], tree: Node) -> bool:
    """Whether text at these spots would move an `a[i]`, which a report names by its column."""
    ends = [Spot(*one.end_point) for one in nodes_of(tree) if one.type == "subscript_expression"]
    return any(end.row == spot.row and end > spot for spot in spots for end in ends)


def _has_address(variable: UnsetVariable) -> bool:
    """Whether it is an array, or its address is taken. A call would move any other in memory."""
    if not variable.name.isascii():
        return False
    if "[" in raw_text(variable.declarator):
        return True
    address = rf"[(,=]\s*&\s*{re.escape(variable.name)}\b"
    return re.search(address, raw_text(variable.declaration.parent)) is not None
