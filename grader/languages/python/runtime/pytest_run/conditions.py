"""Tells from its text whether a condition in a course's tests is the same for every student.

It is if it reads only constants, pytest's options and facts about the machine. Whatever else it
reads may be the student's work.
"""

import ast
import builtins
import functools
import sys
from collections.abc import Collection, Iterator
from pathlib import Path

from .plan import Plan

_MACHINE = (
    "sys.platform", "sys.version", "sys.hexversion", "sys.maxsize", "sys.implementation",
    "sys.byteorder", "os.name", "os.environ", "os.getenv", "os.sep", "os.linesep", "os.uname",
    "os.getuid", "os.geteuid", "os.cpu_count", "platform.", "shutil.which", "struct.", "re.",
    "pytest.__version__", "pytest.version_tuple",
)  # fmt: skip
_CAN_LOOK_AROUND = ("open", "eval", "exec", "globals", "locals", "vars", "dir", "__import__")
_FROM_PYTEST = ("config", "pytestconfig", "request", "item", "items")
_TAKE_A_CONDITION = ("skipif", "skipIf", "skipUnless", "xfail")
_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)


class CourseFile:
    def __init__(self, path: str) -> None:
        self.path, self.tree = path, ast.parse(Path(path).read_bytes())
        self.parents = {
            child: node for node in ast.walk(self.tree) for child in ast.iter_child_nodes(node)
        }

    def around(self, node: ast.AST) -> Iterator[ast.AST]:
        """Yields the nodes that hold one, the innermost first."""
        while node in self.parents:
            node = self.parents[node]
            yield node

    def scope_of(self, node: ast.AST) -> ast.AST:
        """Returns the function in whose body a node is, or else the module."""
        for outer in self.around(node):
            if isinstance(outer, _FUNCTIONS) and node not in outer.decorator_list:
                return outer
            node = outer
        return self.tree

    def bindings(self, name: str, scope: ast.AST) -> list[ast.AST]:
        """Returns the nodes that may give a name its value, as seen from a scope."""
        found = self._bindings.get(name, [])
        own = [node for node in found if self.scope_of(node) is scope]
        if own or scope is self.tree:
            is_global = any(isinstance(node, ast.Global) for node in found)
            return found if is_global else own
        return self.bindings(name, self.scope_of(scope))

    @functools.cached_property
    def _bindings(self) -> dict[str, list[ast.AST]]:
        found: dict[str, list[ast.AST]] = {}
        for node in self.parents:
            for name in _bound_by(node):
                found.setdefault(name, []).append(node)
        return found


course_file = functools.cache(CourseFile)


class Conditions:
    def __init__(self, plan: Plan) -> None:
        self._plan, self._followed = plan, set[ast.AST]()

    def is_fixed_at(self, path: str, line: int) -> bool:
        """Says whether a skip that a line makes is the same for every student."""
        file = course_file(path)
        for node in ast.walk(file.tree):
            if isinstance(node, ast.Call | ast.Raise) and covers(node, line):
                if not self._is_reached_alike(node, file):
                    return False
                if not all(self.is_fixed(one, file) for one in conditions_in(node, file)):
                    return False
        return True

    def is_fixed(self, code: ast.AST, file: CourseFile, known: Collection[str] = ()) -> bool:
        """Says whether all the names that some code reads are fixed, as those in `known` are."""
        for node in ast.walk(code):
            is_read = isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load)
            if is_read and not self._is_name_fixed(node, file, known):  # type: ignore[arg-type]
                return False
        return True

    def _is_name_fixed(self, name: ast.Name, file: CourseFile, known: Collection[str]) -> bool:
        attributes = []
        for outer in file.around(name):
            if not isinstance(outer, ast.Attribute):
                break
            attributes.append(outer.attr)
        if name.id in known:
            return True
        if bindings := file.bindings(name.id, file.scope_of(name)):
            return all(self._is_binding_fixed(one, attributes, file) for one in bindings)
        if hasattr(builtins, name.id):
            return name.id not in _CAN_LOOK_AROUND
        # pytest gives these to a condition that is written as a string.
        return name.id == "config" or ".".join([name.id, *attributes]).startswith(_MACHINE)

    def _is_binding_fixed(self, node: ast.AST, attributes: list[str], file: CourseFile) -> bool:
        if node in self._followed:
            return True
        self._followed.add(node)
        try:
            return self._is_reached_alike(node, file) and self._has_fixed_value(
                node, attributes, file
            )
        finally:
            self._followed.remove(node)

    def _has_fixed_value(self, node: ast.AST, attributes: list[str], file: CourseFile) -> bool:
        source = next(
            (one for one in file.around(node) if isinstance(one, ast.stmt | ast.comprehension)),
            None,
        )
        match node, source:
            case ast.alias(name=name, asname=alias), ast.Import():
                module = name if alias else name.partition(".")[0]
                return self._is_import_fixed([*module.split("."), *attributes])
            case ast.alias(name=name), ast.ImportFrom(module=module):
                return self._is_import_fixed([*(module or "").split("."), name, *attributes])
            case ast.arg(arg=name), _:
                return name in _FROM_PYTEST
            case ast.FunctionDef(body=body), _:
                return all(self.is_fixed(statement, file) for statement in body)
            case ast.Name(), ast.Assign(value=value) | ast.AnnAssign(value=ast.expr() as value):
                return self.is_fixed(value, file)
            case ast.Name(), ast.For(iter=values) | ast.comprehension(iter=values):
                return self.is_fixed(values, file)
        return False

    def _is_import_fixed(self, parts: list[str]) -> bool:
        """Says whether a dotted name is a fact about the machine, or a fixed one of the course's."""
        dotted = ".".join(parts)
        if dotted.startswith(_MACHINE) or dotted in sys.stdlib_module_names:
            return True
        for at in reversed(range(1, len(parts))):
            path = getattr(sys.modules.get(".".join(parts[:at])), "__file__", None) or ""
            if self._plan.is_course_file(path):
                file = course_file(path)
                bindings = file.bindings(parts[at], file.tree)
                rest = parts[at + 1 :]
                return bool(bindings) and all(
                    self._is_binding_fixed(one, rest, file) for one in bindings
                )
        return False

    def _is_reached_alike(self, node: ast.AST, file: CourseFile) -> bool:
        """Says whether only fixed conditions decide that a node is run."""
        for outer in file.around(node):
            if isinstance(outer, ast.Try | ast.Match):
                return False
            if isinstance(outer, ast.If | ast.IfExp | ast.While) and not self.is_fixed(
                outer.test, file
            ):
                return False
        return True


def called_name(node: ast.AST | None) -> str:
    """Returns the last part of the name that a call calls, or that a node is."""
    named = node.func if isinstance(node, ast.Call) else node
    return str(getattr(named, "attr", None) or getattr(named, "id", ""))


def covers(node: ast.expr | ast.stmt, line: int) -> bool:
    return node.lineno <= line <= (node.end_lineno or node.lineno)


def conditions_in(node: ast.Call | ast.Raise, file: CourseFile) -> Iterator[ast.AST]:
    """Yields the conditions that a call gives to a skip."""
    if not isinstance(node, ast.Call) or called_name(node) not in _TAKE_A_CONDITION:
        return
    for one in (*node.args[:1], *(word.value for word in node.keywords if word.arg == "condition")):
        is_text = isinstance(one, ast.Constant) and isinstance(one.value, str)
        try:
            code = ast.parse(one.value, mode="eval") if is_text else one  # type: ignore[attr-defined]
        except SyntaxError:  # It is the reason of `pytest.xfail`.
            continue
        file.parents |= {
            child: top for top in ast.walk(code) for child in ast.iter_child_nodes(top)
        }
        yield code


def _bound_by(node: ast.AST) -> list[str]:
    match node:
        case ast.Name(id=name, ctx=ast.Store()) | ast.arg(arg=name):
            return [name]
        case ast.FunctionDef(name=name) | ast.AsyncFunctionDef(name=name) | ast.ClassDef(name=name):
            return [name]
        case ast.alias(name=name, asname=alias):
            return [alias or name.partition(".")[0]]
        case ast.Global(names=names):
            return names
    return []
