"""The names that a part of a Python suite uses or changes.

A module's own is `module.name`, a fixture `@name`, a file `file:module`, an attribute of a test's
class `self.name`, and an attribute of anything `*.name`.
"""

import ast
import builtins
import dataclasses
from collections.abc import Collection, Iterable, Iterator, Mapping

from grader.languages.suite_pieces import quoted

Function = ast.FunctionDef | ast.AsyncFunctionDef
_ITSELF = ("self", "cls", "__class__", "instance", "super", "type")
_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)


@dataclasses.dataclass(frozen=True)
class NameScope:
    module: str
    imported: Mapping[str, str]
    """The real name of each that is imported under another."""
    starred: Collection[str]
    """The modules from which all names are imported."""
    defined: Collection[str]
    """The names that the module sets itself, and does not import."""
    nearer: Mapping[str, str] = dataclasses.field(default_factory=dict)
    """What the names of a class or a function stand for, where they hide the module's."""

    def within(self, names: Iterable[str], owner: str) -> "NameScope":
        nearer = {**self.nearer, **{name: f"{owner}.{name}" for name in names}}
        return dataclasses.replace(self, nearer=nearer)

    def own(self, name: str) -> str:
        return self.nearer.get(name, f"{self.module}.{name}")

    def uses(self, node: ast.AST, skipped: Collection[ast.AST] = ()) -> Iterator[str]:
        if node in skipped:
            return
        inner, parts = self, list(ast.iter_child_nodes(node))
        if isinstance(node, Function | ast.Lambda):
            outer = [node.args, *getattr(node, "decorator_list", ())]
            for part in outer:
                yield from self.uses(part, skipped)
            parts = [part for part in parts if part not in outer]
            # A method does not see its class's names.
            nearer = {k: v for k, v in self.nearer.items() if not v.startswith(("self.", "*."))}
            inner = dataclasses.replace(self, nearer=nearer).within(locals_of(node), "local")
        elif isinstance(node, _COMPREHENSIONS):
            yield from self.uses(node.generators[0].iter)
            inner = self.within(stored_in(one.target for one in node.generators), "local")
        elif isinstance(node, ast.For):
            yield from self.uses(node.iter)
            inner = self.within(stored_in([node.target]), "local")
        else:
            yield from self._named_by(node)
        for part in parts:
            yield from inner.uses(part, skipped)

    def _named_by(self, node: ast.AST) -> Iterator[str]:
        match node:
            case ast.Name(name, ast.Load() | ast.Del()):
                yield self.own(name)
                if name not in self.nearer:
                    yield from (f"{module}.{name}" for module in self.starred)
            case ast.Attribute(owner, name, ast.Load() | ast.Del()):
                yield f"*.{name}"
                yield f"{self.imported.get(last_name(owner), last_name(owner))}.{name}"
                if _may_be_a_test_class(owner):
                    yield f"self.{name}"
            case ast.Constant(str(text)):
                yield quoted(text)
            case ast.Import(aliases) | ast.ImportFrom(_, aliases):
                for alias in aliases:
                    yield from imported_by(node, alias)

    def variable(self, node: ast.AST) -> str:
        """Returns the variable that an expression like `cases[0].append` starts from, if it is the suite's.

        To change anything else, such as `sys.path`, is an effect that any test may depend on.
        """
        match node:
            case ast.Name(name) if name in self.defined or name in self.nearer:
                return self.own(name)
            case ast.Attribute(owner, name) if last_name(owner) in _ITSELF:
                return f"self.{name}"
            case ast.Attribute(owner) | ast.Subscript(owner) | ast.Call(owner):
                return self.variable(owner)
        return ""

    def changed_by(self, statement: ast.stmt) -> set[str]:
        """Returns the variables that it sets, or on which it calls a method for the effect alone."""
        loops = (one for one in ast.walk(statement) if isinstance(one, ast.For | ast.comprehension))
        inner, changed = self.within(stored_in(one.target for one in loops), "loop"), set()
        for node in ast.walk(statement):
            if isinstance(getattr(node, "ctx", None), ast.Store):
                changed.add(inner.variable(node))
            elif isinstance(node, ast.Expr) and isinstance(node.value, ast.Call):
                if isinstance(node.value.func, ast.Attribute):
                    changed.add(inner.variable(node.value.func.value))
            elif isinstance(node, Function | ast.ClassDef):
                changed.add(inner.own(node.name))
            elif isinstance(node, ast.alias):
                changed.add(inner.own(bound_by(node)))
        return {name for name in changed if name and not name.startswith("loop.")}

    def touched_by(self, statement: ast.stmt) -> set[str]:
        calls = (one for one in ast.walk(statement) if isinstance(one, ast.Call))
        others = (one for one in calls if not hasattr(builtins, getattr(one.func, "id", "")))
        return {name for call in others for name in self.uses(call)}


def _may_be_a_test_class(node: ast.expr) -> bool:
    name = last_name(node)
    is_class = name[:1].isupper() and not name.isupper()
    return is_class or name in _ITSELF


def last_name(node: ast.AST) -> str:
    """Returns the last name in an expression: `fixture`, for `pytest.fixture(scope=...)`."""
    if isinstance(node, ast.Call):
        return last_name(node.func)
    return str(getattr(node, "attr", "") or getattr(node, "id", ""))


def may_act(call: ast.Call) -> bool:
    """Says whether it may do more than make a value, as a built-in function or a class does."""
    name = getattr(call.func, "id", "")
    return not (name[:1].isupper() or hasattr(builtins, name))


def bound_by(alias: ast.alias) -> str:
    return alias.asname or alias.name.partition(".")[0]


def imported_by(statement: ast.Import | ast.ImportFrom, alias: ast.alias) -> set[str]:
    path = [*(getattr(statement, "module", None) or "").split("."), *alias.name.split(".")]
    return {f"{path[-2]}.{path[-1]}", *(f"file:{part}" for part in path)}


def stored_in(nodes: Iterable[ast.AST]) -> set[str]:
    """Returns the variables that they set, but for those of a scope within them."""
    names = set()
    for node in nodes:
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            names.add(node.id)
        elif not isinstance(node, Function | ast.ClassDef | ast.comprehension):
            names |= stored_in(ast.iter_child_nodes(node))
    return names


def locals_of(function: Function | ast.Lambda) -> set[str]:
    arguments = {one.arg for one in ast.walk(function.args) if isinstance(one, ast.arg)}
    declared = (one for one in ast.walk(function) if isinstance(one, ast.Global))
    body = function.body if isinstance(function.body, list) else [function.body]
    return (arguments | stored_in(body)) - {name for one in declared for name in one.names}
