"""Lets a fill reach the unset variables of a C program's sanitizer build.

That build can then show that no game depends on them, which spares the copies of `filling.py`.
Only variables that the sanitizers guard anyway get a call, so the build finds the same errors.
Blocks need none, since AddressSanitizer can fill those itself.
"""

import re
from collections.abc import Sequence

from tree_sitter import Node

from grader.languages.c.preprocessed import Preprocessed
from grader.languages.c.unset import Declared, is_all_that_can_be_unset, text_of, unset_locals
from grader.source.facts import Spot
from grader.source.tree import walk

_DECLARATION = "void *grader_refill(const volatile void *, unsigned long);"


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


def _moves_an_index(spots: Sequence[Spot], tree: Node) -> bool:
    """Whether text at these spots would move an `a[i]`, which a report names by its column."""
    ends = [Spot(*node.end_point) for node in walk(tree) if node.type == "subscript_expression"]
    return any(end.row == spot.row and end > spot for spot in spots for end in ends)


def _has_address(variable: Declared) -> bool:
    """Whether it is an array, or its address is taken. A call would move any other in memory."""
    if not variable.name.isascii():
        return False
    if "[" in text_of(variable.declarator):
        return True
    address = rf"[(,=]\s*&\s*{re.escape(variable.name)}\b"
    return re.search(address, text_of(variable.declaration.parent)) is not None
