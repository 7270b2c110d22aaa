"""Finds what a C or C++ program may use before it is set.

Where the syntax leaves any doubt, the answer is "it may". That costs only time, since runs decide.
"""

import functools
import re
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from tree_sitter import Node

from grader.languages.source import REAL, WHOLE, kind_of_type
from grader.source.tree import JUMPS, above, around, children, walk

_ALLOCATORS = re.compile(rb"\b(?:(?:m|re|aligned_)alloc(?:array)?|posix_memalign|alloca|new)\b")
_LIBRARY_OBJECT = re.compile(
    r"(?:std::)?(?:string|\w*stream|mt19937\w*|random_device|\w+_engine"
    r"|(?:vector|list|deque|stack|\w*(?:queue|map|set|_ptr|_distribution)|optional|function)\s*<.*)",
    re.S,
)
_CLASSES = ("class_specifier", "struct_specifier", "union_specifier")
_NAMES = ("identifier", "field_identifier")
_SCOPES = {"compound_statement", "for_statement", "if_statement", "switch_statement"}
_LOOPS = ("while_statement", "for_statement", "for_range_loop")
_LEAVE_A_ROUND = ("break_statement", "continue_statement")
# Each part of these is always reached, and in the order in which it is written.
_IN_ORDER = (
    *("compound_statement", "expression_statement", "declaration", "init_declarator"),
    *("parenthesized_expression", "comma_expression", "unary_expression"),
    *("condition_clause", "else_clause", "labeled_statement"),
)
_NUMBER_FITS = {WHOLE: re.compile(rb"[-+]?\d+"), REAL: re.compile(rb"[-+]?\d+(?:\.\d*)?")}


class Declared(NamedTuple):
    """A variable or a member with no starting value."""

    name: str
    declarator: Node
    declaration: Node

    @property
    def type(self) -> str:
        return text_of(self.declaration.child_by_field_name("type"))


class Typed(NamedTuple):
    """What the tests give a program to read."""

    words: Collection[bytes]
    fewest_words: float
    """In any input that comes to an end."""


def text_of(node: Node | None) -> str:
    return node.text.decode("latin-1") if node and node.text else ""


@functools.lru_cache(maxsize=2)
def nodes_of(tree: Node) -> Sequence[Node]:
    """Returns a tree's nodes in order. They are kept, since each question goes through them all."""
    return list(walk(tree))


def unset_locals(tree: Node) -> Iterator[Declared]:
    for node in nodes_of(tree):
        if node.type == "declaration" and around(node, {"compound_statement"}):
            yield from _without_value(node)


def may_use_unset(trees: Sequence[Node], typed: Typed) -> bool:
    """Whether a program, whose files are these trees, may use anything before it is set."""
    nodes = [node for tree in trees for node in nodes_of(tree)]
    macros = b" ".join(node.text or b"" for node in nodes if node.type == "preproc_arg")
    if any(tree.has_error for tree in trees) or _ALLOCATORS.search(macros):
        return True
    if any(map(_allocates, nodes)):
        return True
    classes = _Classes(nodes)
    if classes.has_careless_constructor:
        return True
    variables = [one for tree in trees for one in unset_locals(tree) if not classes.sets(one)]
    can_skip = any(map(_may_skip_code, nodes))
    for variable in variables:
        if can_skip or re.search(rb"\b%s\b" % re.escape(variable.name.encode("latin-1")), macros):
            return True
        fits = _NUMBER_FITS.get(kind_of_type(variable.type))
        can_be_read = typed.fewest_words >= len(variables) and (
            fits is None or all(map(fits.fullmatch, typed.words))
        )
        if _VariableFlow(variable, can_be_read).may_use_it_unset():
            return True
    return False


def is_all_that_can_be_unset(variables: Collection[Declared], tree: Node) -> bool:
    """Whether preprocessed C sets all else on its stack before using it, whatever it reads."""
    if tree.has_error or any(map(_is_beyond_following, nodes_of(tree))):
        return False
    others = (one for one in unset_locals(tree) if one not in variables)
    return not any(_VariableFlow(one, can_be_read=False).may_use_it_unset() for one in others)


def _is_beyond_following(node: Node) -> bool:
    if node.type in ("parenthesized_declarator", "attributed_declarator"):
        return around(node, {"compound_statement"}) is not None
    if node.type == "identifier":
        return text_of(node).removeprefix("__builtin_") == "alloca"
    return _may_skip_code(node)


def _may_skip_code(node: Node) -> bool:
    """Whether it is a `goto`, other than one back to a label in a block around it, which only loops."""
    if node.type != "goto_statement":
        return False
    label = text_of(node.child_by_field_name("label"))
    for block in above(node):
        if block.type in ("function_definition", "lambda_expression"):
            break
        statements = children(block) if block.type == "compound_statement" else []
        for one in statements:
            if one.type == "labeled_statement" and label == text_of(one.children[0]):
                return one.start_byte > node.start_byte
    return True


def _allocates(node: Node) -> bool:
    if node.type == "identifier":
        return bool(_ALLOCATORS.fullmatch(node.text or b""))
    return node.type == "new_expression"


def _without_value(declaration: Node) -> Iterator[Declared]:
    storage = {text_of(one) for one in declaration.children if "storage_class" in one.type}
    if storage - {"auto", "register"}:
        return
    for declarator in declaration.children_by_field_name("declarator"):
        following = declarator.next_sibling
        if following and following.type in ("=", "initializer_list"):
            continue
        inner: Node | None = declarator
        while inner and inner.type in ("pointer_declarator", "array_declarator"):
            inner = inner.child_by_field_name("declarator")
        if inner and inner.type in _NAMES:
            yield Declared(text_of(inner), declarator, declaration)


class _Classes:
    """Which of a program's types give every member a value."""

    def __init__(self, nodes: Sequence[Node]) -> None:
        self._setting: set[str] = set()
        self.has_careless_constructor = False
        functions = [node for node in nodes if node.type == "function_definition"]
        has_plain_data = has_inheritance = False
        for node in (one for one in nodes if one.type in _CLASSES):
            if (body := node.child_by_field_name("body")) is None:
                continue
            name = text_of(node.child_by_field_name("name"))
            fields = [one for one in walk(body) if one.type == "field_declaration"]
            members = [one for field in fields for one in _without_value(field)]
            bare = {one.name for one in members if not self.sets(one)}
            constructors = [one for one in functions if _name_of(one) == name]
            if any(bare - _members_set_by(one) for one in constructors):
                self.has_careless_constructor = True
            if constructors or not bare:
                self._setting.add(name)
            else:
                has_plain_data = True
            has_inheritance |= any(one.type == "base_class_clause" for one in node.children)
        self.has_careless_constructor |= has_plain_data and has_inheritance

    def sets(self, variable: Declared) -> bool:
        """Whether its type has a constructor that leaves nothing unset."""
        if "*" in text_of(variable.declarator):
            return False
        is_own = variable.type.partition("<")[0] in self._setting
        return is_own or bool(_LIBRARY_OBJECT.fullmatch(variable.type))


def _name_of(function: Node) -> str:
    heading = text_of(function.child_by_field_name("declarator"))
    return heading.partition("(")[0].rpartition("::")[2].strip()


def _members_set_by(constructor: Node) -> set[str]:
    """Returns the members in a constructor's list, and those that its body plainly assigns."""
    listed = {
        text_of(one.named_children[0])
        for one in walk(constructor)
        if one.type == "field_initializer"
    }
    own_names = {
        text_of(one.child_by_field_name("declarator"))
        for one in walk(constructor)
        if one.type.endswith(("declaration", "_declarator"))
    }
    body = constructor.child_by_field_name("body")
    if body is None:
        return listed
    for statement in children(body):
        found = re.match(r"(this\s*->\s*)?(\w+)\s*=(?!=)(.*)", text_of(statement), re.S)
        if found is None:
            continue
        through_this, name, value = found.groups()
        is_member = through_this or name not in own_names
        reads_itself = name not in own_names and re.search(rf"(?<![.>\w]){name}\b", value)
        if is_member and not reads_itself:
            listed.add(name)
    return listed


class _VariableFlow:
    """Follows one variable through its scope, up to where it is surely set."""

    def __init__(self, variable: Declared, can_be_read: bool) -> None:
        self._variable, self._can_be_read = variable, can_be_read
        self._name = variable.name.encode("latin-1")
        self._is_used = False

    def may_use_it_unset(self) -> bool:
        scope = around(self._variable.declaration, _SCOPES)
        try:
            self._sets(scope)
        except RecursionError:
            return True
        return self._is_used

    def _sets(self, node: Node | None) -> bool:
        """Whether every way through the node sets it. Notes each use that may come before that."""
        if node is None or node.end_byte <= self._variable.declarator.end_byte:
            return False
        if self._name not in (node.text or b""):
            return False
        field = node.child_by_field_name
        if node.type == "identifier":
            self._is_used |= node.text == self._name
            return False
        if self._is_target_of(node):
            self._sets(field("right") if node.type == "assignment_expression" else None)
            return True
        if node.type == "assignment_expression":
            return self._sets(field("right")) or self._sets(field("left"))
        if node.type == "binary_expression":
            is_optional = text_of(field("operator")) in ("&&", "||", "and", "or")
            return self._sets(field("left")) or (self._sets(field("right")) and not is_optional)
        if node.type == "if_statement":
            if self._sets(field("condition")):
                return True
            branches = field("consequence"), field("alternative")
            outcomes = [self._sets(one) or _leaves(one) for one in branches]
            return all(outcomes)
        if node.type in _LOOPS:
            if self._sets(field("initializer")) or self._sets(field("condition")):
                return True
            for name in ("right", "body", "update"):
                self._sets(field(name))
            return False
        if node.type == "do_statement":
            can_leave = any(one.type in _LEAVE_A_ROUND for one in walk(node))
            is_set = self._sets(field("body")) and not can_leave
            return is_set or (self._sets(field("condition")) and not can_leave)
        if node.type == "case_statement":
            any(map(self._sets, children(node)))
            return False
        if node.type in _IN_ORDER:
            return any(map(self._sets, children(node)))
        for part in children(node):
            self._sets(part)
        return False

    def _is_target_of(self, node: Node) -> bool:
        """Whether the node is an assignment to it, or a reading of it from the standard input."""
        name, field = self._variable.name, node.child_by_field_name
        if node.type == "assignment_expression":
            return text_of(field("left")) == name and text_of(field("operator")) == "="
        is_number = self._variable.declarator.type == "identifier" and kind_of_type(
            self._variable.type
        )
        if not (self._can_be_read and is_number):
            return False
        if node.type == "call_expression" and text_of(field("function")) == "scanf":
            return re.search(rf",\s*&\s*{re.escape(name)}\s*[,)]", text_of(node)) is not None
        is_extraction = node.type == "binary_expression" and text_of(field("right")) == name
        return is_extraction and bool(re.fullmatch(r"(?:std::)?cin(?:\s*>>\s*\w+)+", text_of(node)))


def _leaves(branch: Node | None) -> bool:
    """Whether the statement after it is never reached through it."""
    while branch and branch.type in ("compound_statement", "else_clause") and children(branch):
        branch = children(branch)[-1]
    return branch is not None and branch.type in JUMPS
