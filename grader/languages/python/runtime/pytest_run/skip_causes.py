"""Tells whether a skip is the program's doing: it came from there, or its condition reads the program.

Any other skip may be for want of something on this machine, which the grader then has to settle.
"""

import ast
import sys
import traceback
from collections.abc import Sequence

from .conditions import CourseFile, called_name, conditions_in, course_file, covers
from .plan import Plan


def is_programs_doing(skip: BaseException, plan: Plan) -> bool:
    # pytest raises a skip of its own while it handles one of unittest's.
    for error in filter(None, (skip, skip.__context__)):
        frames = traceback.walk_tb(error.__traceback__)
        lines = [(frame.f_code.co_filename, line) for frame, line in frames]
        if any(plan.is_student_file(path) for path, _ in lines):
            return True
        if in_course := [one for one in lines if plan.is_course_file(one[0])]:
            return reads_program_at(*in_course[-1], plan)
    return plan.skip_reasons.get(str(skip), False)


def reads_program_at(path: str, line: int, plan: Plan) -> bool:
    """Says whether the condition of the skip at a line reads the program."""
    file = course_file(path)
    reader = _Reader(file, plan)
    for node in ast.walk(file.tree):
        if isinstance(node, ast.Call | ast.Raise) and covers(node, line):
            deciding: Sequence[ast.AST] = [*conditions_in(node, file)] or _guard(node, file)
            if isinstance(node, ast.Call) and called_name(node) == "importorskip":
                deciding = node.args[:1]
            if any(map(reader.reads_program, deciding)):
                return True
    return False


def _guard(node: ast.AST, file: CourseFile) -> Sequence[ast.AST]:
    """Returns the nearest code that decides whether a node is run."""
    for outer in file.around(node):
        if isinstance(outer, ast.If | ast.IfExp):
            return [outer.test]
        if isinstance(outer, ast.Try):
            return outer.body
    return []


class _Reader:
    """Follows the names in a course's code back to the student's files."""

    def __init__(self, file: CourseFile, plan: Plan) -> None:
        self._file, self._plan = file, plan
        self._followed: set[ast.AST] = set()

    def reads_program(self, code: ast.AST) -> bool:
        match code:
            case ast.BoolOp(values=parts):  # Any one of them may be what decided.
                return all(map(self.reads_program, parts))
            case ast.Constant(value=str(name)):
                return name in self._plan.expected or f"{name}.py" in self._plan.expected
            case ast.Import(names=aliases):
                return all(self._is_students(one.name) for one in aliases)
            case ast.ImportFrom(module=module):
                return self._is_students(module or "")
            case ast.Name(id=name, ctx=ast.Load()):
                bindings = self._file.bindings(name, self._file.scope_of(code))
                return any(map(self._comes_from_program, bindings))
        return any(map(self.reads_program, ast.iter_child_nodes(code)))

    def _comes_from_program(self, binding: ast.AST) -> bool:
        if binding in self._followed:
            return False
        self._followed.add(binding)
        try:
            parent = self._file.parents[binding]
            if isinstance(binding, ast.alias) and isinstance(parent, ast.Import):
                return self._is_students(binding.name)
            source = binding if isinstance(binding, ast.FunctionDef) else parent
            return any(map(self.reads_program, [source, *_guard(binding, self._file)]))
        finally:
            self._followed.remove(binding)

    def _is_students(self, module: str) -> bool:
        if path := getattr(sys.modules.get(module), "__file__", None):
            return self._plan.is_student_file(path)
        return self._plan.expects_module(module)
