"""Runs a course's doctests on a student's module. See checks/suites/runners/doctest_python.py."""

import ast
import builtins
import doctest
import os
import re
import sys
from pathlib import Path
from typing import Any

from ..channel import Channel
from ..notebooks import guarded, stand_in_for_ipython
from ..preloading import preload
from ..running import FOLDER, NOTEBOOK
from .guard import EXAMPLES, TurnGuard, with_watcher
from .shared import MAX_MESSAGE, Fields, Owner, lacking_package, message_of

_SKIP = "__skipped__"


def run(plan: Fields) -> None:
    channel, owner = Channel(plan["key"]), Owner(plan["own"])
    sys.stderr = open(os.devnull, "w")  # noqa: PTH123, SIM115
    sys.setrecursionlimit(1_000)  # An example may expect a RecursionError.
    channel.start_turn("loading", "")
    preload(plan["preload"])
    skipped: list[BaseException] = []
    vars(doctest)["compile"] = _compile
    guard = TurnGuard(plan["own"], {EXAMPLES: "\n".join(one["text"] for one in plan["tests"])})
    vars(builtins).update(guard.scope)  # A program may run doctest itself, in any scope.
    try:
        with guard.importing_program():
            scope = _load(plan["module"], skipped) if plan["module"] else {"__name__": "__main__"}
    except (SyntaxError, ValueError) as error:
        place = owner.place_of_error(error)
        channel.tell("broken", {"id": "", "problem": message_of(error), "place": place})
    else:
        for test in plan["tests"]:
            channel.start_turn("next", test["id"])
            guard.start_test()
            runner = _Runner(plan, scope["__name__"], owner, skipped)
            fields = runner.result_of(test, scope)
            objection = guard.objection()
            fields = fields or objection
            channel.tell("result", {"id": test["id"], **fields})
    channel.tell("done")
    os._exit(0)


def _compile(source: str, name: str, mode: str, flags: int, dont_inherit: bool) -> Any:
    """Compiles an example for doctest, with its comparisons watched."""
    tree = compile(source, name, mode, flags | ast.PyCF_ONLY_AST, dont_inherit)
    return compile(with_watcher(tree), name, mode, flags, dont_inherit)


def _load(path: str, skipped: list[BaseException]) -> Fields:
    """Imports a file. A statement that fails, such as a student's own trial, is passed over."""
    source, name = Path(path).read_bytes(), Path(path).stem
    if source.startswith(NOTEBOOK):
        stand_in_for_ipython()
    tree = ast.parse(source.decode("utf-8-sig", "replace"), path)
    module = type(sys)(name)
    module.__file__, module.__doc__ = FOLDER + path, ast.get_docstring(tree, clean=False)
    module.__package__ = path.rpartition("/")[0].replace("/", ".") or None
    sys.modules.setdefault(name, module)
    vars(builtins)[_SKIP] = lambda: skipped.append(sys.exc_info()[1] or Exception())
    tree = guarded(tree, lambda one: one.lineno, f"{_SKIP}()")
    exec(compile(tree, FOLDER + path, "exec", dont_inherit=True), vars(module))
    return vars(module)


class _Checker(doctest.OutputChecker):
    """Takes a class's name with either module: the file's own, or that of a file that is run."""

    def __init__(self, module: str) -> None:
        self._prefix = rf"\b{re.escape(module)}\.(?=\w)"

    def check_output(self, want: str, got: str, optionflags: int) -> bool:
        as_main = re.sub(rf"(?<=[<']){self._prefix}", "__main__.", got)
        as_raised = re.sub(rf"^{self._prefix}(?=\w*(?:Error|Exception))", "", got)
        check = super().check_output
        return any(check(want, one, optionflags) for one in (got, as_main, as_raised))


class _Runner(doctest.DocTestRunner):
    """Runs one docstring, up to its first failure."""

    def __init__(
        self, plan: Fields, module: str, owner: Owner, skipped: list[BaseException]
    ) -> None:
        flags = sum({doctest.OPTIONFLAGS_BY_NAME[name] for name in plan["options"]})
        super().__init__(_Checker(module), False, flags | doctest.FAIL_FAST)
        self._owner, self._skipped, self._fields = owner, skipped, Fields()

    def result_of(self, test: Fields, scope: Fields) -> Fields:
        self._subject = test["subject"]
        parsed = doctest.DocTestParser().get_doctest(test["text"], scope, test["id"], None, 0)
        self.run(parsed, out=lambda text: None)
        return self._fields

    def report_failure(self, out: Any, test: Any, example: Any, got: str) -> None:
        if "Traceback (most recent call last):" in got:  # Another exception was expected.
            got, want = got.rstrip().rpartition("\n")[2], example.exc_msg or example.want
        else:
            want = example.want
        got = re.sub(r" at 0x[0-9a-f]+", "", got)
        comparison = {
            "call": example.source.strip().partition("\n")[0],
            "actual": got.removesuffix("\n")[:MAX_MESSAGE] or "(nothing)",
            "expected": want.removesuffix("\n").replace("<BLANKLINE>", "") or "(nothing)",
        }
        place = self._owner.place_of_callee(example.source, test.globs)
        self._fields = {
            "problem": f"{comparison['call']} does not give what the example shows.",
            "comparison": comparison,
            "place": place or self._owner.place_of_callee(self._subject, test.globs),
            "test_end": ("", example.lineno + 1),
        }

    def report_unexpected_exception(self, out: Any, test: Any, example: Any, exc_info: Any) -> None:
        error = exc_info[1]
        self._fields = {
            "problem": message_of(error),
            "place": self._owner.place_of_error(error),
            "test_end": ("", example.lineno + 1),
            "undecided": lacking_package(error),
        }
        if isinstance(error, NameError) and self._skipped:
            earlier = self._skipped[0]
            self._fields["problem"] += f"\nAs the file was loaded: {message_of(earlier)}"
            self._fields["undecided"] = lacking_package(earlier)
