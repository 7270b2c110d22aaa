"""Finds which of a C++ program's classes give every member a value."""

import re
from collections.abc import Sequence

from tree_sitter import Node

from grader.languages.c.nodes import raw_text
from grader.languages.c.unset.variables import UnsetVariable, declared_without_value
from grader.source.tree import children, walk

_LIBRARY_OBJECT = re.compile(
    r"(?:std::)?(?:string|\w*stream|mt19937\w*|random_device|\w+_engine"
    r"|(?:vector|list|deque|stack|\w*(?:queue|map|set|_ptr|_distribution)|optional|function)\s*<.*)",
    re.S,
)
_CLASSES = ("class_specifier", "struct_specifier", "union_specifier")


class Classes:
    """Which of a program's types give every member a value."""

    def __init__(self, nodes: Sequence[Node]) -> None:
        self._fully_set: set[str] = set()
        self.has_incomplete_constructor = False
        """Whether some constructor may leave a member unset, its own or one that it inherits."""
        functions = [node for node in nodes if node.type == "function_definition"]
        has_plain_data = has_inheritance = False
        for node in (one for one in nodes if one.type in _CLASSES):
            if (body := node.child_by_field_name("body")) is None:
                continue
            name = raw_text(node.child_by_field_name("name"))
            fields = [one for one in walk(body) if one.type == "field_declaration"]
            members = [one for field in fields for one in declared_without_value(field)]
            unset = {one.name for one in members if not self.sets(one)}
            constructors = [one for one in functions if _unqualified_name(one) == name]
            if any(unset - _members_set_by(one) for one in constructors):
                self.has_incomplete_constructor = True
            if constructors or not unset:
                self._fully_set.add(name)
            else:
                has_plain_data = True
            has_inheritance |= any(one.type == "base_class_clause" for one in node.children)
        if has_plain_data and has_inheritance:
            self.has_incomplete_constructor = True

    def sets(self, variable: UnsetVariable) -> bool:
        """Whether the variable's type has a constructor that leaves nothing unset."""
        if "*" in raw_text(variable.declarator):
            return False
        is_own = variable.type.partition("<")[0] in self._fully_set
        return is_own or bool(_LIBRARY_OBJECT.fullmatch(variable.type))


def _unqualified_name(function: Node) -> str:
    heading = raw_text(function.child_by_field_name("declarator"))
    return heading.partition("(")[0].rpartition("::")[2].strip()


def _members_set_by(constructor: Node) -> set[str]:
    """Returns the members in a constructor's list, and those that its body plainly assigns."""
    listed = {
        raw_text(one.named_children[0])
        for one in walk(constructor)
        if one.type == "field_initializer"
    }
    own_names = {
        raw_text(one.child_by_field_name("declarator"))
        for one in walk(constructor)
        if one.type.endswith(("declaration", "_declarator"))
    }
    body = constructor.child_by_field_name("body")
    if body is None:
        return listed
    for statement in children(body):
        found = re.match(r"(this\s*->\s*)?(\w+)\s*=(?!=)(.*)", raw_text(statement), re.S)
        if found is None:
            continue
        through_this, name, value = found.groups()
        is_member = through_this or name not in own_names
        reads_itself = name not in own_names and re.search(rf"(?<![.>\w]){name}\b", value)
        if is_member and not reads_itself:
            listed.add(name)
    return listed
