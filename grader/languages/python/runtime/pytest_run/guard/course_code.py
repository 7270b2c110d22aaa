"""Loads the course's modules so that what their comparisons are given can be looked at.

pytest rewrites the asserts first, so its messages are those that it gives at home. A module is
always compiled from its source, since a submission can hold a `__pycache__`.
"""

import ast
import contextlib
import importlib.machinery
import importlib.util
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from importlib.machinery import ModuleSpec, SourceFileLoader
from types import CodeType, ModuleType
from typing import Any, Protocol

from ..owners import Owners

WATCHER = "@grader"
"""A global of each of the course's modules. No source can spell it."""
_REWRITING = "_pytest.assertion.rewrite"
"""It is not imported here, as doctests and cells run without pytest."""
_COMPARISONS = (ast.Eq, ast.NotEq, ast.In, ast.Lt, ast.LtE, ast.Gt, ast.GtE)


class ImportListener(Protocol):
    def importing_program(self) -> contextlib.AbstractContextManager[None]:
        """Surrounds the run of one of the student's modules."""

    def course_module_loaded(self, module: ModuleType) -> None: ...

    def library_shadowed(self, name: str, path: str) -> None:
        """Notes that the course's code asked for a library, and got this file of the student's."""


class ProjectFinder:
    """Finds the project's modules as the finders after it do, and gives them our loaders."""

    def __init__(self, owners: Owners, watcher: object, listener: ImportListener) -> None:
        self._owners, self._watcher, self._listener = owners, watcher, listener
        self._student_names = _module_names(owners.student_files)
        self._names = self._student_names | _module_names(owners.course_files)

    def find_spec(self, name: str, path: Sequence[str] | None, target: Any = None) -> Any:
        if name.rpartition(".")[2] not in self._names or self not in sys.meta_path:
            return None
        later = sys.meta_path[sys.meta_path.index(self) + 1 :]
        spec = next(filter(None, (one.find_spec(name, path, target) for one in later)), None)
        if spec and self._owners.is_student_file(spec.origin):
            spec = self._shadowed_helper(name, path) or spec
        if spec is None or not (spec.origin or "").endswith(".py"):
            return spec
        if self._owners.is_course_file(spec.origin):
            spec.loader = _CourseLoader(spec, self._watcher, self._loaded)
        elif self._owners.is_student_file(spec.origin):
            spec.loader = _ProgramLoader(spec.loader, self._listener)  # type: ignore[assignment]
        return spec

    def _shadowed_helper(self, name: str, path: Sequence[str] | None) -> ModuleSpec | None:
        """Returns the course's module that would be found but for a file of the student's."""
        last = name.rpartition(".")[2]
        folders = sys.path if path is None else path
        for folder in folders:
            for ending in ("/__init__.py", ".py"):
                file = os.path.abspath(f"{folder or '.'}/{last}{ending}")  # noqa: PTH100
                if self._owners.is_course_file(file):
                    return importlib.util.spec_from_file_location(name, file)
        return None

    def _loaded(self, module: ModuleType, imported: set[str]) -> None:
        with contextlib.suppress(ValueError):  # A test may have put a mock in `sys.modules`.
            self._check_imports(imported)
        self._listener.course_module_loaded(module)

    def _check_imports(self, names: set[str]) -> None:
        """Tells of a student's file that a module of the course's gets in place of a library.

        If it is all that the module imports of the student's, it is what is being tested.
        """
        specs = (importlib.util.find_spec(name) for name in sorted(names & self._student_names))
        own = [one for one in specs if one and self._owners.is_student_file(one.origin)]
        if len(own) < 2:
            return
        outside = [one for one in sys.path if one and not self._owners.path_of(f"{one}/x")]
        for spec in own:
            library = importlib.machinery.PathFinder.find_spec(spec.name, outside)
            if library and library.origin:
                self._listener.library_shadowed(spec.name, self._owners.path_of(spec.origin))


def _module_names(paths: Iterable[str]) -> set[str]:
    modules = (path.removesuffix(".py") for path in paths if path.endswith(".py"))
    return {part for module in modules for part in module.split("/")}


class _ProgramLoader:
    """Stands before the loader of one of the student's modules, until that has been run."""

    def __init__(self, loader: Any, listener: ImportListener) -> None:
        self._loader, self._listener = loader, listener

    def __getattr__(self, name: str) -> Any:
        return getattr(self._loader, name)

    def exec_module(self, module: Any) -> None:
        module.__loader__ = module.__spec__.loader = self._loader
        with self._listener.importing_program():
            self._loader.exec_module(module)


class _CourseLoader(SourceFileLoader):
    def __init__(
        self, spec: ModuleSpec, watcher: object, on_loaded: Callable[[ModuleType, set[str]], None]
    ) -> None:
        super().__init__(spec.name, spec.origin or "")
        self._watcher, self._on_loaded = watcher, on_loaded
        is_pytests = type(spec.loader).__module__ == _REWRITING
        self._rewriter: Any = spec.loader if is_pytests else None

    def exec_module(self, module: ModuleType) -> None:
        vars(module)[WATCHER] = self._watcher
        source = self.get_data(self.path)
        tree = ast.parse(source, self.path)
        statements = list(_statements(tree))
        exec(self._watched_code(source, tree, statements), vars(module))
        imported = [one.module or "" for one in statements if isinstance(one, ast.ImportFrom)]
        imported += [n.name for one in statements if isinstance(one, ast.Import) for n in one.names]
        self._on_loaded(module, {name.partition(".")[0] for name in imported})

    def _watched_code(self, source: bytes, tree: ast.Module, statements: list[ast.AST]) -> CodeType:
        asserts = (one for one in statements if isinstance(one, ast.Assert))
        if self._rewriter:
            sys.modules[_REWRITING].rewrite_asserts(tree, source, self.path, self._rewriter.config)
        # A module of the course's that only serves the program keeps its speed.
        is_judging = self._rewriter or b"assert" in source or b"fail" in source
        tree = watched(tree, asserts) if is_judging else tree
        return compile(tree, self.path, "exec", dont_inherit=True)


def watched(tree: ast.AST, asserts: Iterable[ast.Assert]) -> Any:
    """Returns code with its comparisons sent through the global `WATCHER`."""
    lines = {n for one in asserts for n in range(one.lineno, (one.end_lineno or 0) + 1)}
    return _Watching(lines.__contains__).visit(tree)


def _statements(node: ast.AST) -> Iterator[ast.AST]:
    for child in ast.iter_child_nodes(node):
        if not isinstance(child, ast.expr):
            yield child
            yield from _statements(child)


class _Watching(ast.NodeTransformer):
    """Sends comparisons, an assert's differences and `assert...` functions through the watcher."""

    def __init__(self, is_in_assert: Callable[[int], bool]) -> None:
        self._is_in_assert = is_in_assert

    def visit_If(self, node: ast.If) -> ast.AST:
        first = node.body[0]
        target = first.targets[0] if isinstance(first, ast.Assign) else None
        is_pytests_message = isinstance(target, ast.Name) and target.id.startswith("@py_format")
        return node if is_pytests_message else self.generic_visit(node)

    def visit_match_case(self, node: ast.match_case) -> ast.AST:
        node.body = [self.visit(one) for one in node.body]
        return node

    def visit_Compare(self, node: ast.Compare) -> ast.AST:
        self.generic_visit(node)
        if len(node.ops) > 1 or not isinstance(node.ops[0], _COMPARISONS):
            return node
        operator = ast.copy_location(ast.Constant(type(node.ops[0]).__name__), node)
        return _call("compare", node, operator, node.left, node.comparators[0])

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        self.generic_visit(node)
        if isinstance(node.op, ast.Sub) and self._is_in_assert(getattr(node, "lineno", 0)):
            return _call("subtract", node, node.left, node.right)
        return node

    def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
        node.value = self.visit(node.value)
        return _as_assertion(node, node.attr)

    def visit_Constant(self, node: ast.Constant) -> ast.AST:
        """Skips the search for older names of this method, which a table of cases makes slow."""
        return node

    def visit_Name(self, node: ast.Name) -> ast.AST:
        return _as_assertion(node, node.id)


def _as_assertion(node: ast.Attribute | ast.Name, name: str) -> ast.AST:
    if name.startswith("assert") and isinstance(node.ctx, ast.Load):
        return _call("assertion", node, ast.copy_location(ast.Constant(name), node), node)
    return node


def _call(method: str, place: ast.expr, *arguments: ast.expr) -> ast.Call:
    watcher = ast.copy_location(ast.Name(WATCHER, ast.Load()), place)
    function = ast.copy_location(ast.Attribute(watcher, method, ast.Load()), place)
    return ast.copy_location(ast.Call(function, list(arguments), []), place)
